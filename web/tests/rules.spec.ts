import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "./workbench";

const orc = `input strength: int in 1..20 = 10
stat max_hp = 20 + 5 * strength
test "an orc has 70" { expect entity().max_hp == 70 }
`;

test("every view follows an edit, and a broken one keeps the last good numbers", async ({ app, page }) => {
  await app.openFiles({ "orc.stat": orc });
  await expect(page.locator(".code-keyword").first()).toHaveText("input");
  await expect(app.card("Tests")).toContainText("1 passed, 0 failed");

  await app.rewrite("stat max_hp", "stat max_hp = 30 + 5 * ");
  await page.keyboard.type("stren");
  await page.getByRole("option", { name: /^strength/ }).click();
  await expect(app.card("Tests")).toContainText("0 passed, 1 failed");
  await expect(app.explanation().locator("output")).toHaveText("80");

  await app.go("Compare");
  await expect(app.card("Changes to the rules")).toContainText(/20.*→.*30/);
  await expect(app.card("Your character")).toContainText("70 →80");

  await app.go("Rules");
  await app.rewrite("stat max_hp", "stat max_hp = 40 + 5 * strenght");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("strenght");
  await expect(app.card("Problems")).toContainText("strength");

  await app.go("Character");
  await expect(page.getByText("These are the last good numbers.")).toBeVisible();
  await expect(app.stat("Max hp")).toHaveText("80");

  await page.reload();
  await expect(page.getByText("These are the last good numbers.")).toBeVisible();
  await expect(app.stat("Max hp")).toHaveText("80");

  await app.button("orc.stat:2").first().click();
  page.once("dialog", (dialog) => void dialog.accept());
  await app.button("Revert").click();
  await expect(app.card("Tests")).toContainText("1 passed, 0 failed");
});

test("a folder with a sheet opens, takes a new sheet, and downloads again", async ({ app, page }, info) => {
  const folder = info.outputPath("armory");
  const rules = `stat attack = 1\nabstract effect weapon(edge = 0) { attack += edge }\neffects weapon from "sheets/weapons.csv"\n`;
  mkdirSync(`${folder}/sheets`, { recursive: true });
  writeFileSync(`${folder}/pack.stat`, rules);
  writeFileSync(`${folder}/sheets/weapons.csv`, "name,edge\r\nsword,4\r\n");

  await page.goto(".");
  await app.choose(folder, () => app.menu("Open a folder…"));
  await expect(app.field("Game")).toHaveValue("armory");
  await app.go("Character");
  await app.button("Add Sword").click();
  await expect(app.stat("Attack")).toHaveText("5");

  await app.go("Rules");
  await app.choose({ "weapons.csv": "name,edge\r\nsword,6\r\n" }, () => app.button("Add files…").click());
  await app.button("Replace sheets/weapons.csv").click();
  await expect(app.explanation().locator("output")).toHaveText("7");
  await app.rewrite("sword,6", "sword,9");
  await expect(app.explanation().locator("output")).toHaveText("10");

  const download = page.waitForEvent("download");
  await app.button("Download").click();
  const unzipped = Object.entries(unzipSync(readFileSync(await (await download).path())));
  expect(Object.fromEntries(unzipped.map(([path, bytes]) => [path, strFromU8(bytes)]))).toEqual({
    "armory/pack.stat": rules,
    "armory/sheets/weapons.csv": "name,edge\r\nsword,9\r\n",
  });

  await app.choose({ "notes.txt": "" }, () => app.menu("Open files…"));
  await expect(page.getByText("There is no .stat, .csv or .tsv file among those.")).toBeVisible();
});

test("a new game starts from rules whose tests pass", async ({ app }) => {
  await app.open();
  await app.menu("New game");
  await expect(app.card("Tests")).toContainText(/[1-9]\d* passed, 0 failed/);
});
