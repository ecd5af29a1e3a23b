// What comes from a game's players: their language, and their saves.
import { readFileSync } from "node:fs";
import { expect, test } from "./workbench";

const entry = (context: string, text: string, translated: string) =>
  `msgctxt "${context}"\nmsgid "${text}"\nmsgstr "${translated}"\n`;

test("the rules speak a catalogue's language", async ({ app, page }) => {
  await app.openFiles({
    "a.stat": `enum mood { calm }
      input strength = 10
      stat feeling = calm
      effect maul { requires strength >= 15 else "Too heavy" }`,
  });
  const [name, template] = await app.saved(() => app.menu("Download the texts to translate"));
  expect([name, String(template)]).toEqual(["a.pot", expect.stringContaining('msgid "Too heavy"')]);

  const german = [
    'msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"\n',
    entry("effect maul", "Maul", "Hammer"),
    entry("stat feeling", "Feeling", "Gefühl"),
    entry("enum mood.calm", "Calm", "Ruhig"),
    entry("refusal", "Too heavy", "Zu schwer"),
  ];
  await app.drop({ "de.po": german.join("\n") });
  await expect(app.field("Language").locator("option:checked")).toHaveText("Deutsch");
  await page.reload();
  await app.go("Character");
  await app.button("Add Hammer").click();
  await expect(app.card("Add an effect").getByRole("alert")).toContainText("Zu schwer");
  await app.go("Tables");
  await app.enter("Columns", "feeling");
  await expect(app.row(0).last()).toHaveText("Ruhig");

  await app.go("Character");
  await expect(app.statRow("Gefühl")).toBeVisible();
  await app.field("Language").selectOption("");
  await expect(app.statRow("Feeling")).toBeVisible();
});

test("every view works on a player's save", async ({ app, page }) => {
  const sample = (name: string) => ({ [name]: readFileSync(`../docs/debugging/${name}`) });
  await app.openFiles(sample("game.stat"));
  await expect(app.card("Problems")).toContainText("None.");
  await app.drop({ "junk.save": "Hello" });
  await expect(app.notice()).toContainText("junk.save");

  await app.choose(sample("server.save"), () => app.menu("Open a player's save…"));
  await expect(app.stat("Damage")).toHaveText("30"); // 2 × 12 + 6
  await app.number("Strength").fill("13");
  await expect(app.stat("Damage")).toHaveText("32");
  await app.go("Tables");
  await expect(page.getByText("This view uses a new character")).toBeVisible();
  await expect(app.row(0).first()).toHaveText("6"); // The axe, at strength 0

  await app.go("Character");
  await app.field("Start from").selectOption({ label: "Goblin 2 (user data 12)" });
  await page.reload();
  await expect(app.card("Effects")).toContainText("In the save: Poison (7 s)");
  await app.go("Time");
  await app.slider("Time").fill("5");
  await expect(app.stat("Hp")).toHaveText("36 / 40"); // 39, less the ticks at 4, 6 and 8 seconds
  await expect(app.field("Effects over time")).toContainText("until 7 s");
  await app.go("Odds");
  await app.field("Formula").fill("hp + hero_1.strength + 1d2");
  await expect(app.field("Average")).toHaveText("Average52.5");
  await expect(page.getByRole("alert")).toHaveCount(0);
});
