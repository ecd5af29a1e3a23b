import { stallSaves, stored } from "./store";
import { expect, test, type Workbench } from "./workbench";

const orc = `input strength: int in 1..20 = 10
input luck: int in 1..20 = 10
stat max_hp = 20 + strength

stat speed = 3
`;

async function twoTabs(app: Workbench): Promise<Workbench> {
  await app.openFiles({ "orc.stat": orc });
  await expect.poll(() => stored(app.page, "orc")).toBeTruthy();
  const other = await app.anotherTab();
  await expect(other.editor()).toContainText("stat speed = 3");
  return other;
}

test("a change in either tab shows in the other, and each keeps its own view", async ({ app, page }) => {
  const other = await twoTabs(app);
  await app.rewrite("stat max_hp", "stat max_hp = 30 + strength");
  await other.go("Character");
  await expect(other.stat("Max hp")).toHaveText("40");
  await other.number("Strength").fill("15");
  await expect(app.explanation().locator("output")).toHaveText("45");
  await expect(app.editor()).toBeVisible();

  await other.choose({ "elf.stat": "stat grace = 1" }, () => other.menu("Open files…"));
  await expect(app.yours()).toHaveText(["elf", "orc"]);
  await expect(app.field("Game")).toHaveValue("orc");

  await other.page.close();
  await page.reload();
  await app.field("Game").selectOption("orc");
  await app.go("Character");
  await expect(app.stat("Max hp")).toHaveText("45");
});

test("edits of different lines and inputs at the same time are joined", async ({ app, page }) => {
  const other = await twoTabs(app);
  const release = await stallSaves(page);
  await app.rewrite("stat max_hp", "stat max_hp = 30 + strength");
  await other.rewrite("stat speed", "stat speed = luck");
  await other.go("Character");
  await other.number("Luck").fill("7");
  await app.go("Character");
  await app.number("Strength").fill("15");
  await expect(app.stat("Speed")).toHaveText("3");
  await release();

  for (const tab of [app, other]) {
    await expect(tab.stat("Max hp")).toHaveText("45");
    await expect(tab.stat("Speed")).toHaveText("7");
    await expect(tab.yours()).toHaveText(["orc"]);
  }
});

test("the first edits of a bundled game's file are joined too", async ({ app, page }) => {
  await app.open("phoenix");
  const other = await app.anotherTab();
  for (const tab of [app, other]) {
    await tab.go("Rules");
    await tab.file().selectOption("phoenix/armor_class.stat");
  }
  const release = await stallSaves(page);
  await app.rewrite("const walking_share", "const walking_share = 1 / 7");
  await other.rewrite("input luck", `input luck "Luck": int in 1..10 = 10`);
  await release();
  for (const tab of [app, other]) {
    await tab.go("Character");
    await expect(tab.stat("Effective armor class")).toHaveText("13"); // (21 + 20 + 50) / 7
  }
});

test("edits of one line at the same time are both kept, and both tabs are told", async ({ app, page }) => {
  const other = await twoTabs(app);
  const release = await stallSaves(page);
  await app.rewrite("stat speed", "stat speed = 4");
  await other.rewrite("stat speed", "stat speed = 5");
  await release();
  for (const tab of [app, other]) await expect(tab.page.getByText("Two tabs changed the same part")).toBeVisible();

  await page.reload();
  await expect(app.yours()).toHaveText(["orc", "orc, from another tab"]);
  const kept = [];
  for (const id of ["orc", "orc, from another tab"]) {
    await app.field("Game").selectOption(id);
    await expect(app.editor()).toContainText("stat speed");
    kept.push((await app.download())["orc.stat"]?.toString());
  }
  expect(kept.sort()).toEqual([orc.replace("= 3", "= 4"), orc.replace("= 3", "= 5")]);
});

test("another tab's edit leaves the cursor and the undo history alone", async ({ app, page }) => {
  const other = await twoTabs(app);
  await app.rewrite("stat speed", "stat speed = 4");
  await expect(other.editor()).toContainText("stat speed = 4");
  await other.rewrite("stat max_hp", "stat max_hp = 3000 + strength");
  await expect(app.editor()).toContainText("3000");
  await page.keyboard.type("2");
  await expect(other.editor()).toContainText("stat speed = 42");
  for (let presses = 0; presses < 3; ++presses) await page.keyboard.press("Control+z");
  await expect(other.editor()).toContainText("stat speed = 3");
  await expect(other.editor()).toContainText("3000");
});

test("a game that is renamed stays open in both tabs, under its new name", async ({ app }) => {
  const other = await twoTabs(app);
  await app.answer("Orcs of the north", () => app.menu("Rename the game…"));
  for (const tab of [app, other]) {
    await expect(tab.field("Game")).toHaveValue("Orcs of the north");
    await expect(tab.yours()).toHaveText(["Orcs of the north"]);
  }
  await other.rewrite("stat speed", "stat speed = 4");
  await expect(app.editor()).toContainText("stat speed = 4");
});

test("the other tab follows a renaming, though this one has gone on to another game", async ({ app, page }) => {
  const other = await twoTabs(app);
  const release = await stallSaves(page);
  await app.answer("Orcs of the north", () => app.menu("Rename the game…"));
  await app.field("Game").selectOption("phoenix");
  await release();
  await expect(other.field("Game")).toHaveValue("Orcs of the north");
  await expect(app.field("Game")).toHaveValue("phoenix");
});

test("files of one name, opened in two tabs at once, are two projects", async ({ app, page }) => {
  await app.open();
  const other = await app.anotherTab();
  const release = await stallSaves(page);
  for (const [index, tab] of [app, other].entries()) {
    await tab.choose({ "orc.stat": `stat speed = ${index}` }, () => tab.menu("Open files…"));
    await expect(tab.editor()).toBeVisible();
  }
  await release();
  for (const [index, tab] of [app, other].entries()) {
    await expect(tab.yours()).toHaveText(["orc", "orc 2"]);
    await expect(tab.editor()).toHaveText(`stat speed = ${index}`);
  }
});

test("a removal reaches the other tab, which can undo it, and never takes an edit that it had not seen", async ({
  app,
  page,
}) => {
  const other = await twoTabs(app);
  await app.confirm(() => app.menu("Remove from this browser"));
  await expect(other.page.getByText(`"orc" was removed in another tab.`)).toBeVisible();
  await expect(other.yours()).toHaveCount(0);
  await other.undo();
  await app.field("Game").selectOption("orc");

  const release = await stallSaves(page);
  await other.rewrite("stat speed", "stat speed = 5");
  await app.confirm(() => app.menu("Remove from this browser"));
  await release();
  await app.field("Game").selectOption("orc");
  await app.go("Rules");
  await expect(app.editor()).toContainText("stat speed = 5");
});
