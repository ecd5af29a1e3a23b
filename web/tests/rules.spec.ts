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

  await app.showSheetsAsText();
  await page.goto(".");
  await app.choose(folder, () => app.menu("Open a copy of a folder…"));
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
  await expect(page.getByText("There is no .stat file, sheet or workbook among those.")).toBeVisible();
});

test("a new game starts from rules whose tests pass", async ({ app }) => {
  await app.open();
  await app.menu("New game");
  await expect(app.card("Tests")).toContainText(/[1-9]\d* passed, 0 failed/);
});

test("Enter makes an indented line, and only Tab or an arrow takes a completion", async ({ app, page }) => {
  await app.openFiles({ "a.stat": "clock turns\nfn turns_to_kill(x) = x\nstat speed = 1\n" });
  await app.editor().click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("effect slow {\nlasts 3 turns");
  await expect(page.getByRole("option", { name: /^turns/ }).first()).toBeVisible();
  await page.keyboard.type("\nspe");
  await expect(page.getByRole("option", { name: /^speed/ })).toBeVisible();
  await page.keyboard.press("Tab");
  await page.keyboard.type(" -= 1");
  expect(String((await app.download())["a.stat"])).toContain("effect slow {\n  lasts 3 turns\n  speed -= 1\n}");
});

const gear =
  'stat attack = 1\nabstract effect weapon(edge = 0) { attack += edge }\neffects weapon from "sheets/weapons.csv"\n';

test("files are placed as they are asked for, and can be moved, used and started from", async ({ app, page }) => {
  await app.openFiles({ "pack.stat": gear, "weapons.csv": "name,edge\nsword,4\n", "extra.stat": "stat luck = 7\n" });
  await expect(app.file().locator("option")).toHaveText([
    "extra.stat (unused)",
    "pack.stat (start)",
    "sheets/weapons.csv",
  ]);
  await app.button('Add use "extra.stat" to pack.stat').click();
  await expect(app.card("Problems")).toContainText("None.");

  await app.answer("rules/main", () => app.menu("Rename or move…", "This file"));
  await expect(app.file()).toHaveValue("rules/main.stat");
  await expect(app.editor()).toContainText('from "../sheets/weapons.csv"');
  await expect(app.editor()).toContainText('use "../extra.stat"');
  await app.undo();
  await expect(app.editor()).toContainText('use "extra.stat"');

  await app.file().selectOption("sheets/weapons.csv");
  await app.answer("extra.stat", () => app.menu("Rename or move…", "This file"));
  await expect(app.notice()).toContainText("There is a file called extra.stat already.");
  await app.answer("data/arms", () => app.menu("Rename or move…", "This file"));
  await page.reload();
  expect(Object.keys(await app.download()).sort()).toEqual(["data/arms.csv", "extra.stat", "pack.stat"]);
  await app.go("Character");
  await app.button("Add Sword").click();
  await expect(app.stat("Attack")).toHaveText("5");

  await app.go("Rules");
  await app.file().selectOption("extra.stat");
  await app.menu("Start from this file", "This file");
  await expect(app.file().locator("option")).toContainText(["extra.stat (start)", "unused", "unused"]);
});

test("the editor describes a name, leads to it, renames it in every file, and formats", async ({ app, page }) => {
  await app.openFiles({
    "pack.stat": 'use "more.stat"\r\nstat power=3*boost\r\n',
    "more.stat": "## What each point is worth.\nconst boost = 1 + 1\n",
  });
  await page.locator(".cm-line", { hasText: "stat power" }).click();
  await page.keyboard.press("End");
  await page.keyboard.press("Shift+Alt+F");
  await expect(app.editor()).toContainText("stat power = 3 * boost");
  await page.keyboard.press("End");
  await page.keyboard.press("F12");
  await expect(app.file()).toHaveValue("more.stat");

  await app.editor().getByText("boost").hover();
  await expect(page.locator(".hover")).toContainText(/= 2.*What each point is worth/);
  await app.answer("bonus", () => page.keyboard.press("F2"));
  await expect(app.notice()).toContainText("Renamed it in 2 places.");
  expect(String((await app.download())["pack.stat"])).toContain("stat power = 3 * bonus\r\n");
});
