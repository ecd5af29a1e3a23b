import { expect, test } from "./workbench";

test("opens on a built character, whose controls move its stats", async ({ app }) => {
  await app.open();
  await expect(app.stat("Evasion")).toHaveText("31.03"); // ((4 + 9) × 1.125^4 + 4) × 1.25
  await expect(app.stat("Maximum health")).toHaveText("60");

  await app.slider("Level").press("ArrowRight");
  await expect(app.stat("Maximum health")).toHaveText("65");

  await app.page.getByRole("switch", { name: "Into Darkness challenge" }).check();
  await expect(app.stat("View distance")).toHaveText("2");

  await app.button("Ring of Evasion Level 3").click();
  await app.card("Effects").getByRole("spinbutton", { name: "Level" }).fill("0");
  await expect(app.stat("Evasion")).toHaveText("24.69"); // (14 × 1.125 + 4) × 1.25

  await app.card("Character").getByRole("spinbutton", { name: "Level" }).fill("99");
  await expect(app.card("Character").getByRole("alert")).toContainText("30");
});

test("a preset shows its link, sheds its effects, and goes on following the rules", async ({ app, page }) => {
  await app.openFiles({
    "pack.stat": `kind weapon { input power = 0 }
      presets weapon from "weapons.csv"
      kind hero {
        input level: int in 1..30 = 1
        link weapon: weapon
        stat damage = level + (if weapon then weapon.power else 0)
        slot finger holds 2
      }
      presets hero from "heroes.csv"
      abstract effect ring for hero { uses finger }
      effect ruby: ring { damage += 10 }
      effect jade: ring { damage *= 2 }
      effect crown for hero { replaces ring; damage += 1 }
      preset ace = bob(level = 3) with ruby`,
    "weapons.csv": "name,power\nclub,2\ntrident,7\n",
    "heroes.csv": "name,level,weapon\nbob,5,trident\n",
  });
  await app.go("Character");
  await app.field("Start from").selectOption("ace");
  await expect(app.stat("Damage")).toHaveText("20");
  await expect(app.field("Weapon")).toHaveValue("trident");
  await app.button("Add Crown").hover();
  await expect(app.field("Preview")).toContainText("Crown in place of Ruby");

  await app.go("Tables");
  await app.field("Rows").selectOption("ring");
  await expect(page.locator("tbody td:nth-child(2)")).toHaveText(["20", "20"]); // 3 + 7 + 10, and (3 + 7) × 2
  await expect(app.card("Table")).toContainText("Taken off for this table: Ruby.");
  await app.go("Best build");
  await app.button("Remove crown").click();
  await app.button("Find the best").click();
  await expect(app.card("Best builds").getByTitle("See why").first()).toHaveText("40"); // Both rings, once each
  await expect(app.card("Best builds")).toContainText("Gains are from 10, with nothing added to Ace.");

  await app.go("Character");
  await app.button("Remove Ruby").click();
  await expect(app.stat("Damage")).toHaveText("10");
  await app.go("Rules");
  await app.rewrite("preset ace", "preset ace = bob(level = 9) with ruby");
  await app.go("Compare");
  await expect(app.card("Your character")).toContainText("10 →16");
  await app.enter("Formulas", "damage + 1d3");
  await expect(app.field("Before and after")).toContainText("12 on average → 18 on average");
  await app.go("Character");
  await expect(app.field("Start from")).toHaveValue("ace");
  await app.field("Weapon").selectOption("none");
  await expect(app.stat("Damage")).toHaveText("9");
});

test("rules open on a kind that can be made, and one that cannot says what it needs", async ({ app, page }) => {
  await app.openFiles({
    "a.stat": `kind unit { input hp = 7; stat guard = hp }
      kind blow {
        link giver: unit; link taker: unit; input force = 3
        stat damage = giver.hp + force
        on start { taker.hp += giver.hp }
      }`,
  });
  await app.go("Character");
  await expect(app.stat("Guard")).toHaveText("7");
  await app.field("Start from").selectOption("blow");
  await app.go("Odds");
  await expect(page.getByRole("alert")).toContainText("Give it its Giver and Taker");
  await app.field("Formula").fill("2d6");
  await expect(app.field("Average")).toHaveText("Average7");
  await app.button("Go to the character").click();
  await app.field("Giver").selectOption("unit()");
  await app.field("Taker").selectOption("unit()");
  await expect(app.stat("Damage")).toHaveText("10");
});

test("reordering by keyboard and by dragging changes the chain", async ({ app, page }) => {
  await app.open("discworld");
  await app.button("Remove Muddled contemplation").click();
  await expect(app.stat("Strength")).toHaveText("9");

  await app.button("Move Flat cap").press("ArrowDown");
  await expect(app.worn()).toHaveText(["Bless", "Prayer beads", "Flat cap"]);
  await expect(app.button("Move Flat cap")).toBeFocused();
  await expect(app.stat("Strength")).toHaveText("7");
  await expect(app.stat("Wisdom")).toHaveText("16");

  const top = await app.button("Move Bless").boundingBox();
  await app.button("Move Flat cap").hover();
  await page.mouse.down();
  await expect(async () => {
    await page.mouse.move((top?.x ?? 0) + 20, (top?.y ?? 0) + 20, { steps: 3 });
    await page.mouse.move((top?.x ?? 0) + 20, (top?.y ?? 0) + 2, { steps: 3 });
    await expect(app.worn().first()).toHaveText("Flat cap", { timeout: 500 });
  }).toPass();
  await page.mouse.up();
  await expect(app.worn()).toHaveText(["Flat cap", "Bless", "Prayer beads"]);

  await app.button("Remove Bless").click();
  await expect(app.stat("Wisdom")).toHaveText("17");
});

test("pointing previews, and a refusal says why", async ({ app }) => {
  await app.open("phoenix");
  await expect(app.stat("Armor class")).toHaveText("81"); // 3 × 7 + 2 × 5 + 50

  await app.field("Search effects").fill("flash");
  await expect(app.button(/^Add /)).toHaveCount(1);
  await app.button(/^Add Flash/).hover();
  await expect(app.field("Preview")).toContainText("Armor class +50");
  await expect(app.statRow("Armor class").locator(".badge")).toHaveText("+50");
  await expect(app.stat("Armor class")).toHaveText("81");

  await app.field("Search effects").fill("kamikaze");
  await app.button("Add Kamikaze").click();
  await expect(app.card("Add an effect").getByRole("alert")).toContainText(/Kamikaze.*Dodger|Dodger.*Kamikaze/);
  await expect(app.worn()).toHaveText(["Dodger"]);

  await app.button("Take off Dodger for it").click();
  await expect(app.stat("Armor class")).toHaveText("0");
});

test("a number leads to its waterfall, and a step to its line", async ({ app, page }) => {
  await app.open("phoenix");
  await app.statRow("Effective armor class").click();
  const steps = app.explanation().getByRole("listitem");
  await expect(steps.locator("strong")).toHaveText(["81", "54", "54", "54"]);
  await expect(steps.nth(1)).toContainText("Walking");

  await app.button("Show 1 step that does not apply").click();
  await expect(steps.nth(2)).toContainText("Standing still");

  await steps.nth(1).getByTitle("Show in the rules").click();
  await expect(page.locator(".cm-activeLine")).toContainText("*= walking_share");

  await steps.first().getByRole("button", { name: "armor_class 81" }).click();
  await expect(steps.locator("strong")).toHaveText(["31", "81", "81"]);
});

test("any pack gets controls, even for sets and for effects that need a giver", async ({ app }) => {
  await app.openFiles({
    "mage.stat": `enum element { fire, cold }
      input wards: set of element = []
      input power: int in 0..10 = 4
      stat resistance = 0 { warded: += 30 when fire in wards }
      effect curse(depth: int in 1..5) by entity { resistance -= depth * source.power }`,
  });
  await app.go("Character");
  await app.button("Fire").click();
  await expect(app.stat("Resistance")).toHaveText("30");
  await app.button("Add Curse").click();
  await expect(app.stat("Resistance")).toHaveText("26");
});

test("a preset keeps its stacks", async ({ app }) => {
  await app.open("discworld");
  await app.field("Start from").selectOption("scroll_hoarder");
  await expect(app.stat("Total power of scrolls carried")).toHaveText("150");
  await expect(app.button("Scroll Power 10, Stacks 15").or(app.button("Scroll Stacks 15"))).toBeVisible();
});

test("an effect that is on already gets a second row only if it makes a second instance", async ({ app }) => {
  await app.openFiles({
    "a.stat": `stat power = 0
      effect bless { lasts 10 seconds; again extend; power += 1 }
      effect venom { stacks up to 3; power += 10 * stacks }
      effect coin { again separate; power += 100 }`,
  });
  await app.go("Character");
  for (const [name, power] of [
    ["Bless", "1"],
    ["Venom", "11"],
    ["Venom", "21"],
    ["Coin", "121"],
    ["Coin", "221"],
  ] as const) {
    await app.button(`Add ${name}`).click();
    await expect(app.stat("Power")).toHaveText(power);
  }
  await app.button("Add Bless").click();
  await expect(app.card("Add an effect")).toContainText("Bless is on already");
  await expect(app.worn()).toHaveText(["Bless", "Venom", "Coin", "Coin"]);
  await expect(app.card("Effects")).toContainText("10 s");
});

test("the sheet shows changes from the base, and a lower delay is a gain there and in its waterfall", async ({
  app,
}) => {
  await app.openFiles({
    "a.stat": "stat delay = 2 lower is better\nstat power = 3\neffect quick { delay *= 0.5; power -= 1 }",
  });
  await app.go("Character");
  await app.button("Add Quick").click();
  await app.button("Changes from the base").click();
  await expect(app.statRow("Delay").locator(".badge.gain")).toHaveText("−1");
  await expect(app.statRow("Power").locator(".badge.loss")).toHaveText("−1");
  await app.statRow("Delay").click();
  await expect(app.explanation().locator(".bar.gain")).toHaveCount(1);
});

test("a modifier's line shows what it did, so that the column adds up", async ({ app }) => {
  await app.open("discworld");
  await app.field("Start from").selectOption("priest");
  await app.statRow("Strength").click();
  const beads = app.explanation().getByRole("listitem").filter({ hasText: "Prayer beads" });
  await expect(beads.locator(".change")).toHaveText("− 2");
  await expect(beads).toContainText("+ 0 as written");
});

test("every view says what was left out", async ({ app, page }) => {
  await app.open();
  await app.card("Character").getByRole("spinbutton", { name: "Level" }).fill("31");
  const warning = page.getByText("These numbers leave out part of your character");
  for (const view of ["Time", "Odds", "Tables", "Best build", "Balance", "Compare"]) {
    await app.go(view);
    await expect(warning.locator("..")).toContainText(/Level.*30/);
  }
  await app.button("Undo").click();
  await expect(warning).toBeHidden();
});
