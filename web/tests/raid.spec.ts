// Rules with cells, dice, lists, auras and effects as values.
import { readFileSync } from "node:fs";
import { expect, test, type Workbench } from "./workbench";

const extras = `
input knows(page: int in 1..100) = 0
stat lore = sum(page in 1..100: knows(page))
effect nimble for creature { delay -= 0.25 }
effect blade(die: dice) for creature { damage += die }
effect secret not shown for creature { attack += 5 }
preset warded = creature(resist = 10%, resist(fire) = 50%, weapon = 2d6, readied = burn) with ward(cold)
preset boss = creature with [secret, fierce]
preset bannerman = creature(party = party()) with banner
`;

async function open(app: Workbench): Promise<void> {
  await app.openFiles({ "raid.stat": readFileSync("../tests/unit/raid.stat", "utf8") + extras });
  await app.go("Character");
  await expect(app.stat("Damage")).toHaveText("11 to 14");
}

test("cells, dice, lists and choices have controls", async ({ app }) => {
  await open(app);
  await app.number("Resist (Fire)").fill("90");
  await expect(app.stat("Taken (Fire)")).toHaveText("0.25");
  await expect(app.stat("Taken (Cold)")).toHaveText("1");
  await app.number("Slots (1)").fill("1");
  await expect(app.stat("Slots (1)")).toHaveText("1 / 2");

  await app.number("Knows: Page").fill("70");
  await app.number("Knows (70)").fill("3");
  await app.number("Knows: Page").fill("2");
  await app.number("Knows (2)").fill("4");
  await expect(app.stat("Lore")).toHaveText("7");
  await expect(app.number("Knows (70)")).toHaveValue("3");

  await app.enter("Weapon", "2d6 + 1");
  await expect(app.stat("Damage")).toHaveText("13 to 23");
  await app.enter("Pets", "[imp, imp]");
  await expect(app.stat("Pack size")).toHaveText("2");

  await expect(app.field("Readied").locator("option")).toHaveText(["None", "Haste", "Burn"]);
  await app.field("Readied").selectOption("burn");
  await app.field("Weakness").selectOption("cold");
  await app.field("Weakness").selectOption("none");
  await app.enter("Weapon", "1d4");
  await expect(app.stat("Damage")).toHaveText("11 to 14");
  await expect(app.card("Character").getByRole("alert")).toHaveCount(0);
  await expect(app.field("Seed")).toHaveCount(0);
});

test("a cell is explained, and so is an aura", async ({ app }) => {
  await open(app);
  await app.field("Start from").selectOption("warded");
  await expect(app.worn()).toHaveText(["Ward"]);
  await expect(app.field("Weapon")).toHaveValue("2d6");
  await expect(app.stat("Resist (Fire)")).toHaveText("50%");
  await app.statRow("Resist (Cold)").click();
  await expect(app.explanation().locator(".total")).toHaveText("30%");
  await app.explanation().getByLabel("E", { exact: true }).selectOption("acid");
  await expect(app.explanation().locator(".total")).toHaveText("10%");

  await app.field("Start from").selectOption("bannerman");
  await expect(app.stat("Attack")).toHaveText("12");
  await app.statRow("Attack").click();
  await expect(app.explanation()).toContainText("Rallied");
});

test("a preset with parts that are not shown stays whole", async ({ app }) => {
  await open(app);
  await app.field("Start from").selectOption("boss");
  await expect(app.stat("Attack")).toHaveText("17"); // 10 + 5 + 1 × 2
});

test("effects take dice, and a lower delay is a gain", async ({ app }) => {
  await open(app);
  await app.field("Search effects").fill("blade");
  await app.field("Search effects").press("Enter");
  await expect(app.stat("Damage")).toHaveText("12 to 20");
  await app.field("Search effects").fill("nimble");
  await app.page.locator(".offers li").first().hover();
  await expect(app.statRow("Delay").locator(".badge.gain")).toHaveText("−0.25");
});

test("every view opens without a complaint, and new words are coloured", async ({ app }) => {
  await open(app);
  await app.field("Start from").selectOption("warded");
  await expect(app.worn()).toHaveText(["Ward"]);
  for (const view of ["Time", "Odds", "Tables", "Best build", "Compare"]) {
    await app.go(view);
    await expect(app.page.locator("[aria-busy=true]")).toHaveCount(0);
    await expect(app.page.getByRole("alert")).toHaveCount(0);
  }
  await app.go("Rules");
  for (const word of ["pace", "many"]) {
    await expect(app.editor().locator(".code-keyword", { hasText: word }).first()).toBeVisible();
  }
});
