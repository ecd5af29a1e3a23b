import { readFileSync } from "node:fs";
import { expect, test, type Workbench } from "./workbench";

const rules = `stat attack = 1\nabstract effect weapon(edge = 0, weight = 0) { attack += edge }\neffects weapon from "gear.csv"\n`;

async function open(app: Workbench, sheet: string): Promise<void> {
  await app.openFiles({ "pack.stat": rules, "gear.csv": sheet });
  await app.go("Character");
  await app.button("Add Sword").click();
  await app.go("Rules");
  await app.file().selectOption("gear.csv");
}

const total = (app: Workbench) => app.explanation().locator("output");
const sheetOf = async (app: Workbench) => String((await app.download())["gear.csv"]);

test("typing in the grid changes one row of the file, every view follows, and an error is in its cell", async ({
  app,
  page,
}) => {
  const sheet = (edge: string) =>
    `\uFEFFWeapons;;;\r\n\r\nname;notes;edge;weight\r\naxe;"<b>Heavy</b>;\r\nslow" ;2,5;  3\r\nsword;;${edge};1\r\n`;
  await open(app, sheet("4"));
  await expect(page.locator(".tabulator-col-title")).toContainText(["name", "notes", "edge", "weight"]);
  await expect(app.cell(0, 1)).toContainText("<b>Heavy</b>");

  await app.cell(1, 2).click();
  await page.keyboard.type("12\n");
  await expect(total(app)).toHaveText("13");
  expect(await sheetOf(app)).toBe(sheet("12"));

  await app.cell(1, 2).click();
  await app.enter("Cell", "sharp");
  await expect(page.locator("[data-problem=error]")).toHaveText("sharp");
  await app.cell(0, 0).click();
  await app.card("Problems").getByTitle("Show in the rules").click();
  await expect(app.field("Cell")).toHaveValue("sharp");
  await page.keyboard.press("Control+z");
  await expect(page.locator("[data-problem=error]")).toHaveCount(0);
  expect(await sheetOf(app)).toBe(sheet("12"));
});

test("cells are pasted from a spreadsheet and copied to one, and the headings stay in sight", async ({ app, page }) => {
  await open(app, "name,edge\nsword,4\n");
  const more = Array.from({ length: 60 }, (_, index) => `club_${index}\t${index}\r\n`).join("");
  await page.evaluate(
    (text) => navigator.clipboard.writeText(text),
    `name\tedge\r\nsword\t9\r\n"Axe, big"\t7\r\n${more}`,
  );
  await app.cell(0, 0).click();
  await page.keyboard.press("Control+v");
  await expect(total(app)).toHaveText("10");

  await app.cell(0, 0).click();
  await app.cell(1, 1).click({ modifiers: ["Shift"] });
  await page.keyboard.press("Control+c");
  await expect.poll(app.clipboard).toMatch(/^sword\t9\r?\nAxe, big\t7$/);

  await app.cell(2, 0).click();
  await app.menu("Delete row", "Edit");
  await app.answer("weight", () => app.menu("Add column…", "Edit"));
  expect(await sheetOf(app)).toMatch(/^name,edge,weight\nsword,9,\n"Axe, big",7,\nclub_1,1,\n/);

  await page.locator(".tabulator-tableholder").evaluate((holder) => holder.scrollTo(0, holder.scrollHeight));
  await expect(page.getByText("club_59", { exact: true })).toBeInViewport();
  await expect(page.locator(".tabulator-col-title").getByText("edge")).toBeInViewport();
});

test("rows are found and sorted, edits reach the rows that are shown, and names stay in sight", async ({
  app,
  page,
}) => {
  await page.setViewportSize({ width: 500, height: 900 });
  const wide = "slow ".repeat(9).trim();
  const sheet = (...edges: number[]) =>
    `name,notes,edge\nsword,${wide},4\nbig_axe,,${edges[0]}\nclub,,1\nold_axe,,${edges[1]}\n`;
  await open(app, sheet(9, 10));
  await app.field("Find rows").fill("AXE");
  await expect(page.getByText("2 of 4 rows.")).toBeVisible();
  await app.cell(0, 2).click();
  await app.menu("Highest edge first", "Sort");
  await expect(app.cell(0, 0)).toHaveText("old_axe");
  await page.evaluate(() => navigator.clipboard.writeText("20\n30"));
  await app.cell(0, 2).click();
  await page.keyboard.press("Control+v");
  await expect(app.cell(1, 2)).toHaveText("30");
  await page.locator(".tabulator-tableholder").evaluate((holder) => holder.scrollTo(holder.scrollWidth, 0));
  await expect(app.cell(0, 0)).toBeInViewport({ ratio: 1 });
  expect(await sheetOf(app)).toBe(sheet(30, 20));
});

test("dropped sheets start a game, in Excel's plain CSV too", async ({ app }) => {
  await app.open();
  await app.drop({ "monsters.csv": Buffer.from("Name;HP;Delay (ms)\r\nFée;1,5;1200\r\nRat;8;0\r\n", "latin1") });
  await app.button("Yes, read it as Windows-1252").click();
  await expect(app.field("Game")).toHaveValue("monsters");
  await app.go("Character");
  await app.field("Start from").selectOption({ label: "Fée" });
  await expect(app.number("Hp")).toHaveValue("1.5");
  await expect(app.number("Delay (s)")).toHaveValue("1.2");
});

test("a dropped workbook starts a game, and a damaged one says so", async ({ app }) => {
  const workbook = (name: string) => readFileSync(`../tests/cli/workbooks/${name}`);
  await app.open();
  await app.drop({ "cut.xlsx": workbook("game.xlsx").subarray(0, 900) });
  await expect(app.notice()).toContainText("cannot read the workbook cut.xlsx: it is damaged");
  for (const ending of ["xlsx", "ods"]) {
    await app.drop({ [`${ending}.${ending}`]: workbook(`game.${ending}`) });
    if (ending === "ods") await app.button("Start a new game from them").click(); // Its sheets have the same names.
    await expect(app.field("Game")).toHaveValue(ending);
    await expect(app.card("Problems")).toContainText("None.");
    expect(String((await app.download())[`${ending}/Monsters.csv`])).toContain("Cave Bear,90,90,2.5%");
  }
});
