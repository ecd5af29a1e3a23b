import { expect, test } from "./workbench";

const camp = `input strength: int in 1..20 = 10
stat max_hp = 5 * strength
effect rage { strength += 1 }
effect calm { strength += 3 }
preset ogre = entity(strength = 18)
preset imp = entity(strength = 2)
`;

test("one undo covers the character and its questions, also after a reload", async ({ app, page }) => {
  await app.openFiles({ "camp.stat": camp });
  await app.go("Character");
  await app.number("Strength").fill("1");
  await app.number("Strength").pressSequentially("3"); // One step with the 1.
  await app.button("Add Rage").click();
  await expect(app.stat("Max hp")).toHaveText("70");
  await app.field("Start from").selectOption("ogre");
  await expect(app.stat("Max hp")).toHaveText("90");
  await app.go("Tables");
  await app.enter("Columns", "2 * max_hp");
  await page.reload();

  await app.button("Undo").click();
  await expect(app.button("Remove 2 * max_hp")).toBeHidden();
  await app.go("Character");
  await page.keyboard.press("Control+z");
  await expect(app.stat("Max hp")).toHaveText("70");
  await app.button("Undo").click();
  await expect(app.stat("Max hp")).toHaveText("65");
  await app.button("Undo").click();
  await expect(app.stat("Max hp")).toHaveText("50");
  await expect(app.button("Undo")).toBeDisabled();
  await page.keyboard.press("Control+y");
  await expect(app.stat("Max hp")).toHaveText("65");

  // A new change from here keeps the ogre, which Redo would have led to.
  await app.field("Start from").selectOption("imp");
  await expect(app.stat("Max hp")).toHaveText("10");
  await app.button("Undo").click();
  await app.button("Undo").click();
  await expect(app.stat("Max hp")).toHaveText("90");
});

test("using a build that the search found can be undone", async ({ app }) => {
  await app.openFiles({ "camp.stat": camp });
  await app.go("Character");
  await app.button("Add Rage").click();
  await app.go("Best build");
  await app.button("Find the best").click();
  await app.button("Use").first().click();
  await expect(app.stat("Max hp")).toHaveText("70");
  await app.button("Undo").click();
  await expect(app.stat("Max hp")).toHaveText("55");
});

test("Revert, Delete and Remove can be undone, without losing what was done since", async ({ app }) => {
  await app.openFiles({ "camp.stat": camp });
  await app.rewrite("stat max_hp", "stat max_hp = 6 * strength");
  await app.confirm(() => app.button("Revert").click());
  await expect(app.editor()).toContainText("5 * strength");
  await app.rewrite("preset imp", "preset imp = entity(strength = 1)");
  await app.undo();
  await expect(app.editor()).toContainText("6 * strength");
  await expect(app.editor()).toContainText("strength = 1)");

  await app.confirm(() => app.button("Revert").click());
  await app.rewrite("stat max_hp", "stat max_hp = 7 * strength");
  await app.undo();
  await app.button("Leave it as it is").click();
  await expect(app.yours()).toHaveText(["camp"]);

  await app.addFiles({ "notes.stat": "# Mine" });
  await app.confirm(() => app.menu("Delete", "This file"));
  await expect(app.file()).toHaveValue("camp.stat");
  await app.undo();
  await expect(app.editor()).toHaveText("# Mine");

  await app.confirm(() => app.menu("Remove from this browser"));
  await expect(app.yours()).toHaveCount(0);
  await app.undo();
  await app.page.reload();
  await expect(app.editor()).toHaveText("# Mine");
});

test("Start over can be undone", async ({ app }) => {
  await app.open("phoenix");
  await app.number("Luck").fill("2");
  await app.confirm(() => app.menu("Start over"));
  await expect(app.number("Luck")).toHaveValue("5");
  await app.undo();
  await expect(app.number("Luck")).toHaveValue("2");
});
