import { expect, test } from "./workbench";

test("time: the clock moves stats, and the timeline shows each effect", async ({ app }) => {
  await app.open("discworld");
  await app.go("Time");
  await expect(app.stat("Intelligence")).toHaveText("9"); // The three items cancel out, and contemplation takes 4.
  await expect(app.field("Effects over time").getByRole("listitem").filter({ hasText: "contemplation" })).toContainText(
    "until 50 min",
  );
  await expect(app.field("Stats over time")).toBeVisible();

  for (const item of ["Bless", "Flat cap", "Prayer beads"]) {
    await app.go("Character");
    await app.button(`Remove ${item}`).click();
  }
  await app.go("Time");
  await app.slider("Time").fill("900");
  await expect(app.stat("Intelligence")).toHaveText("11");
  await app.button("Next change").click();
  await expect(app.card("Clock")).toContainText("35 min");
  await expect(app.stat("Intelligence")).toHaveText("12");

  await app.statRow("Intelligence").click();
  await expect(app.explanation().locator("output")).toHaveText("12");
});

test("odds: of two fighters, and of a formula", async ({ app }) => {
  await app.openFiles({
    "duel.stat": `input aim = 50%
      preset ace = entity(aim = 75%)
      ## True if a wins.
      action shootout(a: entity, b: entity) {
        while true {
          if chance(a.aim) { return true }
          if chance(b.aim) { return false }
        }
      }`,
  });
  await app.go("Odds");
  await expect(app.field("Your character wins")).toContainText("57.14%"); // 1/2 ÷ (1 - 1/2 × 1/4)
  await expect(app.field("Ace wins")).toContainText("42.86%");
  await app.field("Against (b)").selectOption("entity()");
  await expect(app.field("Your character wins")).toContainText("66.67%");
  await app.page.getByText("Its inputs and effects").click();
  await app.field("Against (b): inputs and effects").getByLabel("Aim").fill("100");
  await expect(app.field("Your character wins")).toContainText("50%");

  await app.button("Type a formula").click();
  await app.field("Formula").fill("2d6");
  await expect(app.field("Average")).toHaveText("Average7");
  await expect(app.field("Outcomes").getByRole("row", { name: /^7 / }).getByRole("cell")).toHaveText([
    "16.67%",
    "58.33%",
    "58.33%",
  ]);
  await expect(app.card("Odds")).toContainText("Exact");

  await app.field("Formula").fill("2d6 + aimm");
  await expect(app.card("Odds").getByRole("alert")).toContainText("aimm");
});

test("best build: finds the +9, proven, and puts it on", async ({ app }) => {
  await app.open("discworld");
  await app.go("Best build");
  await app.button("Find the best").click();
  await expect(app.card("Best builds").getByTitle("See why").first()).toHaveText("74");
  await expect(app.card("Best builds")).toContainText("Proven");

  await app.button("Use").first().click();
  await expect(app.stat("Constitution")).toHaveText("16");
  await expect(app.stat("Strength")).toHaveText("16");
});

test("a long search shows progress, leaves the page working, and can be cancelled", async ({ app }) => {
  // No bound can see through the remainder, so all 2^40 builds would have to be tried.
  const charms = Array.from(
    { length: 40 },
    (_, index) => `effect charm_${index}: charm { total += ${(index + 3) ** 5 * 2} }`,
  );
  await app.openFiles({
    "charms.stat": ["input seed: int in 0..9 = 0", "stat total = seed", "abstract effect charm", ...charms].join("\n"),
  });
  await app.go("Best build");
  await app.field("Formula").fill("mod(total, 1000000007) - mod(total * 7, 999999937)");
  await app.enter("Choose from", "charm");
  await app.button("Find the best").click();
  await expect(app.page.getByRole("progressbar")).toHaveAttribute("max");

  await app.go("Character");
  await app.number("Seed").fill("7");
  await expect(app.stat("Total")).toHaveText("7");

  await app.go("Best build");
  await app.button("Cancel").click();
  await expect(app.card("Best builds")).toContainText("Not proven");
  await expect(app.button("Use").first()).toBeVisible();
});

test("compare: two revisions, and choosing one", async ({ app }) => {
  await app.open("phoenix");
  await app.go("Compare");
  await expect(app.field("Before")).toHaveValue("original@formula_shown");
  await expect(app.card("Changes to the rules")).toContainText("Dodger: armor class +35 → +50");
  await expect(
    app.card("Who gains and who loses").getByTitle("Rises in 90, stays in 4, falls in 6").first(),
  ).toBeVisible();
  await expect(app.card("Your character")).toContainText("59 →81"); // 5 + 2 × 7 + 5 + 35

  await app.go("Time");
  await app.page.goBack();
  await expect(app.field("Before")).toBeVisible();
  await expect(app.card("Who gains and who loses")).toContainText("Armor class", { timeout: 1 });

  await app.field("Revision").selectOption("formula_shown");
  await app.go("Character");
  await expect(app.stat("Armor class")).toHaveText("59");

  await app.field("Revision").selectOption("base");
  await expect(app.card("Effects").getByRole("alert")).toContainText("dodger");
  await expect(app.stat("Effective armor class")).toHaveText("0");
});

test("time: a gradual change is drawn as the sheet has it", async ({ app }) => {
  await app.openFiles({
    "a.stat": "clock turns\nstat speed = 1\neffect chilled { lasts 10 turns; speed *= max(0.5, 1 - 0.1 * remaining) }",
  });
  await app.go("Character");
  await app.button("Add Chilled").click();
  await app.go("Time");
  await app.slider("Time").fill("8");
  await expect(app.stat("Speed")).toHaveText("0.8");
  await expect(app.card("What happens")).toContainText("8 turnsSpeed 0.7 → 0.8");

  // Flat for 5 turns, and then up by equal steps.
  const [, svg] = await app.saved(() => app.menu("Save as SVG", "Picture"));
  const lines = [...String(svg).matchAll(/<path[^>]*stroke="#4f46e5"[^>]* d="([^"]*)"/g)].map(([, path = ""]) => path);
  const [curve = ""] = lines.sort((a, b) => b.length - a.length); // The other is in the legend.
  const heights = [...new Set([...curve.matchAll(/[ML] \S+ (\S+)/g)].map(([, y]) => Math.round(Number(y))))];
  expect(heights).toHaveLength(6);
});

test("best build: a tag stays while it is edited, and no build is not a proven one", async ({ app }) => {
  await app.open("phoenix");
  await app.go("Best build");
  await app.button("armor(ac = 20)").click();
  await expect(app.button("Remove armor(ac = 20)")).toBeVisible();
  await app.enter("Choose from", "armor(ac = 30)");
  await expect(app.card("Goal").getByTitle("Edit")).toHaveText(["dodger", "flash", "kamikaze", "armor(ac = 30)"]);

  await app.field("Only if").fill("armor_class > 1000");
  await app.button("Find the best").click();
  await expect(app.card("Best builds")).toContainText("No build meets the conditions");
  await expect(app.card("Best builds")).not.toContainText("Proven");

  await app.field("Points to spend").fill("some");
  await app.button("Find the best").click();
  await expect(app.card("Best builds").getByRole("alert")).toContainText("“Points to spend” cannot read");
  await app.field("Points to spend").fill("");
  await expect(app.card("Best builds").getByRole("alert")).toBeHidden();
});

test("compare: leads to the new value, follows an edit, and knows a revision written in the page", async ({
  app,
  page,
}) => {
  await app.open("phoenix");
  await app.go("Compare");
  await app.field("Before").selectOption("original@base");
  await app.field("Before").selectOption("original@formula_shown");
  await app
    .card("Changes to the rules")
    .getByRole("listitem")
    .filter({ hasText: "Dodger:" })
    .getByRole("button")
    .click();
  await expect(page.locator(".cm-activeLine")).toContainText("set dodger.bonus = 50");

  await app.rewrite("## The page writes 66%", 'revision mine "Mine" dated "2030-01-01" { set dodger.bonus = 60 }');
  await app.go("Compare");
  await expect(app.field("After")).toHaveValue("edited");
  await expect(app.card("Changes to the rules")).toContainText("+50 → +60");
  await app.field("After").selectOption("edited@mine");
  await app.field("Before").selectOption("original@formula_shown");
  await expect(app.card("Changes to the rules")).toContainText("+35 → +60");
  await app.button("Copy as Markdown").click();
  await expect.poll(app.clipboard).toContain("+60");
});
