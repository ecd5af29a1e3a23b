import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { loadEngine, StatwrightError, type Refusal } from "statwright";

const engine = await loadEngine();
const text = readFileSync(`${process.env.STATWRIGHT_ROOT ?? "."}/tests/bindings/screens.stat`, "utf8");
const rules = engine.parseRules(text);

function start() {
  const world = rules.createWorld();
  return { world, hero: world.create() };
}

function refusalOf(work: () => unknown): Refusal | undefined {
  try {
    work();
  } catch (error) {
    if (error instanceof StatwrightError) return error.refusal;
  }
  return undefined;
}

await test("each change is told with its cause", () => {
  const { world, hero } = start();
  const orc = world.create();
  const thorns = hero.apply("thorns");
  assert.ok(thorns);
  [orc.userData, hero.userData, thorns.userData] = [1, 2, 2n ** 64n - 1n];
  for (const name of ["hp", "struck"]) world.subscribe(name);
  world.call("hit", { a: orc, d: hero });
  const notices = world.poll();
  assert.deepEqual(
    notices.map(({ kind, cause, depth }) => [kind, cause, depth]),
    [
      ["event", "hit", 0],
      ["stored", "thorns", 1],
      ["stored", "hit", 0],
    ],
  );
  const { before, after, asked, source, userData, sourceUserData, instanceUserData } = notices[1] ?? assert.fail();
  assert.deepEqual([before, after, asked, source?.handle], [60, 0, -10, hero.handle]);
  assert.deepEqual(
    [userData, sourceUserData, instanceUserData, thorns.userData],
    [1n, 2n, 2n ** 64n - 1n, 2n ** 64n - 1n],
  );

  for (const name of ["hp", "struck"]) world.unsubscribe(name);
  world.call("hit", { a: orc, d: hero });
  assert.deepEqual([world.poll(), thorns.inspect().charges, thorns.inspect().maxStacks], [[], 4 - 2, null]);
  assert.throws(() => world.subscribe("typo"), /no member or event 'typo'/);
  assert.throws(() => world.subscribe("damage"), /damage/);
});

await test("a buff has its phase's time and its most stacks", () => {
  const { phaseRemaining, remaining, maxStacks, charges } = start().hero.apply("fever")?.inspect() ?? assert.fail();
  assert.deepEqual([phaseRemaining, remaining, maxStacks, charges], [3, 5, 5, null]);
});

await test("tooltips are data, and print", () => {
  const { world, hero } = start();
  const tooltip = hero.tooltip("ruby");
  assert.deepEqual([tooltip.role, tooltip.text, tooltip.applied], ["effect", "Ruby ring", false]);
  const [fixed, varying] = tooltip.children.filter(({ role }) => role === "modifier");
  assert.deepEqual([fixed?.amount, fixed?.context, fixed?.line], [{ low: 8, high: 15 }, { of: "fire" }, 21]);
  assert.deepEqual([fixed?.varies, varying?.varies], [false, true]);
  assert.deepEqual([world.tooltip("fever").name, hero.apply("thorns")?.tooltip().name], ["fever", "thorns"]);
  const [aura] = hero.tooltip("song").children;
  assert.deepEqual([aura?.role, aura?.children.map((line) => line.text)], ["aura", ["+1 Damage"]]);
  assert.match(engine.print(tooltip), /\n {2}Requires strength >= 18 \[Too weak\] {2}\(rules.stat:20\)\n/);
});

await test("refusals are data, and a preview can ignore requirements", () => {
  const { world, hero } = start();
  const weak = { kind: "requirement", effect: "ruby", slot: null, instance: null, reason: "Too weak" };
  assert.deepEqual(
    refusalOf(() => hero.apply("ruby")),
    weak,
  );
  const [worn, full] = world.preview(() => [hero.apply("ruby"), refusalOf(() => hero.apply("ruby"))] as const, {
    ignoreRequirements: true,
  });
  assert.deepEqual([full?.kind, full?.slot, full?.instance?.handle], ["slot", "finger", worn?.handle]);
});

await test("loot is rolled from a seed, and a modifier is limited to a context", () => {
  const { world, hero } = start();
  const rolled = world.rollArguments("ruby", 1234);
  assert.deepEqual([rolled.power, rolled.icon], [world.rollArguments("ruby", 1234n).power, "ruby.png"]);
  assert.notEqual(rolled.power, world.rollArguments("ruby", 1235).power);
  hero.set("strength", 18);
  hero.apply("ruby", rolled);
  hero.addModifiers([{ member: "damage", operator: "+=", amount: 100, when: { of: "fire" } }]);
  assert.deepEqual([hero.get("damage"), hero.get("damage", { of: "fire" })], [20, 20 + (Number(rolled.power) + 100)]);
});

await test("other rules are told by their fingerprint, and another language is not", () => {
  const { world, hero } = start();
  const frail = engine.parseRules(text, { selection: "+frail" });
  assert.throws(() => frail.createWorld().load(world.save(), { sameRules: true }), { status: "bad_save" });
  hero.set("strength", 18);
  world.reload(frail, { clampMisfits: true });
  assert.deepEqual([hero.get("strength"), frail.fingerprint === rules.fingerprint], [12, false]);

  const translated = engine.parseRules(text, {
    translation: 'msgctxt "effect ruby"\nmsgid "Ruby ring"\nmsgstr "紅玉"\n',
  });
  assert.deepEqual([translated.find("effect", "ruby")?.label, translated.fingerprint], ["紅玉", rules.fingerprint]);
});
