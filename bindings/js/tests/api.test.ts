import assert from "node:assert/strict";
import { test } from "node:test";
import { Entity, loadEngine, StatwrightError, type Status } from "statwright";

const text = `
enum element { fire, cold, acid }
world { input depth = 1 }
input strength "Strength ⚔": int in 1..20 = 10
input affinity: element = fire
input wards: set of element = []
input flying = false
link master: entity
slot hand holds 1
stat max_hp = 20 + 5 * strength
stat aim(distance = 1) = strength / distance
stat danger = 2 * world.depth
roll damage = 1d6 + strength
pool hp in 0..max_hp
preset ogre = entity(strength = 18)
effect rage "Battle rage" (boost = 4) { lasts 10 seconds; strength += boost }
effect sword { uses hand }
effect shield { on struck { amount -= 3 } }
effect curse by entity { phase mild 1 second { strength -= 1 }; phase forever { strength -= source.strength / 6 } }
event struck(amount = 0, attacker: entity = none)
action stronger(a: entity, b: entity) { return a.strength > b.strength }
`;

const engine = await loadEngine();
const rules = engine.parseRules(text);

const failsWith = (status: Status, message: RegExp) => (error: unknown) =>
  error instanceof StatwrightError && error.status === status && message.test(error.message);

await test("values cross in their own types", () => {
  const world = rules.createWorld();
  const master = world.create("ogre");
  const imp = world.create("entity", { affinity: "cold", wards: ["fire", "acid"], flying: true, master });
  assert.deepEqual([imp.value("affinity"), imp.value("wards"), imp.value("flying")], ["cold", ["fire", "acid"], true]);
  const linked = imp.value("master");
  assert.ok(linked instanceof Entity);
  assert.equal(linked.get("max_hp"), 110);
  assert.equal(imp.get("aim", { distance: 4 }), 2.5);
  assert.deepEqual(imp.bounds("hp"), { low: 0, high: 70 });
  assert.equal(world.call("stronger", { a: master, b: imp }), true);
  world.entity.set("depth", 7);
  assert.equal(imp.get("danger"), 14);
  assert.ok(imp.roll("damage") >= 11);
  assert.equal(rules.find("member", "strength")?.label, "Strength ⚔");
  assert.equal(rules.find("member", "strength")?.high, 20);
});

await test("effects run their time, and leave notices", () => {
  const world = rules.createWorld({ notices: ["started", "ended"] });
  const orc = world.create();
  orc.watch("max_hp");
  const rage = orc.apply("rage", { boost: 6 });
  assert.ok(rage);
  assert.deepEqual([orc.get("strength"), orc.base("strength"), rage.get("boost")], [16, 10, 6]);
  const changed = world.poll().find(({ kind }) => kind === "changed");
  assert.deepEqual([changed?.name, changed?.before, changed?.after], ["max_hp", 70, 100]);

  world.advance(4);
  assert.deepEqual([world.now, rage.inspect().elapsed, rage.inspect().remaining], [4, 4, 6]);
  rage.setRemaining(Infinity);
  assert.equal(rage.inspect().remaining, Infinity);
  rage.setRemaining(6);
  world.advance(6);
  const ended = world.poll().find(({ kind }) => kind === "ended");
  assert.deepEqual([ended?.name, ended?.reason, ended?.time, rage.exists], ["rage", "expired", 10, false]);

  const curse = orc.apply("curse", {}, world.create("ogre"));
  assert.deepEqual([curse?.inspect().phase, curse?.inspect().remaining], ["mild", Infinity]);
  world.advance(1);
  assert.equal(orc.get("strength"), 7);
  assert.equal(orc.remove("curse"), 1);

  orc.apply("shield");
  assert.deepEqual(orc.emit("struck", { amount: 10 }), { args: { amount: 7, attacker: null }, cancelled: false });
});

await test("loot modifiers stack and explain", () => {
  const orc = rules.createWorld().create();
  orc.addModifiers([
    { member: "max_hp", operator: "+=", amount: 30, label: "Belt" },
    { member: "max_hp", operator: "increased by", amount: 0.5, label: "Blessing" },
  ]);
  const explanation = orc.explain("max_hp");
  assert.equal(explanation.shown, "150");
  const modifiers = explanation.children.flatMap(({ children }) => children).filter(({ role }) => role === "modifier");
  assert.deepEqual(
    modifiers.map(({ label, operator, amount, applied }) => [label, operator, amount.low, applied]),
    [
      ["Belt", "+=", 30, true],
      ["Blessing", "increased by", 0.5, true],
    ],
  );
});

await test("previews, failed batches and snapshots put the world back", () => {
  const world = rules.createWorld();
  const orc = world.create();
  const before = world.hash();
  assert.equal(
    world.preview(() => orc.apply("rage") && orc.get("max_hp")),
    90,
  );
  const twoSwords = () => ["rage", "sword", "sword"].map((effect) => orc.apply(effect));
  assert.throws(() => world.batch(twoSwords), failsWith("refused", /hand/i));
  assert.equal(world.hash(), before);

  const snapshot = world.snapshot();
  const rolls = () => Array.from({ length: 20 }, () => orc.roll("damage"));
  const first = rolls();
  assert.notEqual(world.hash(), before);
  world.restore(snapshot);
  assert.deepEqual(rolls(), first);
});

await test("saves and hot reload keep entities", () => {
  const world = rules.createWorld();
  const orc = world.create("entity", { strength: 12 });
  orc.apply("rage");
  assert.equal(rules.createWorld().loadEntity(orc.save()).get("strength"), 16);
  assert.throws(() => world.load(world.save().subarray(0, 20)), failsWith("bad_save", /./));

  world.reload(engine.parseRules(`stat first = 1\n${text.replace("20 + 5", "20 + 10")}`));
  assert.equal(orc.get("max_hp"), 180);
  const bare = engine.parseRules("input strength = 10");
  assert.throws(() => world.reload(bare), failsWith("bad_save", /./));
  assert.match(world.misfits().join(), /rage/);
  world.reload(bare, { dropMisfits: true });
  assert.equal(orc.get("strength"), 12);
});

await test("a crowd large enough to grow the memory", () => {
  const world = rules.createWorld();
  const crowd = Array.from({ length: 100_000 }, () => world.create());
  const strengths = crowd.map((_, index) => 1 + (index % 20));
  world.setMany(crowd, "strength", strengths);
  assert.deepEqual(
    [...world.getMany(crowd, "max_hp")],
    strengths.map((strength) => 20 + 5 * strength),
  );
  assert.equal(world.entities().length, 100_000);
  world.dispose();
});

await test("mistakes are errors that name their cause", () => {
  assert.throws(
    () =>
      engine.loadRules("game", { files: { "game/pack.stat": 'use "more.stat"', "game/more.stat": "\nstat a = bb" } }),
    ({ status, diagnostics: [first] }: StatwrightError) =>
      status === "bad_rules" && first?.file === "game/more.stat" && first.line === 2,
  );
  assert.throws(() => engine.parseRules("use no_such_pack"), failsWith("bad_rules", /no_such_pack/));
  assert.throws(() => engine.parseRules(`stat a = ${"(".repeat(100_000)}`), failsWith("bad_rules", /deep|nest/));

  const world = rules.createWorld();
  const orc = world.create();
  assert.throws(() => orc.get("strenght"), failsWith("invalid", /strenght/));
  assert.throws(() => orc.set("affinity", "mud"), failsWith("invalid", /mud/));
  assert.throws(() => orc.set("strength", "high"), failsWith("invalid", /number/));
  assert.throws(() => orc.set("master", rules.createWorld().create()), failsWith("invalid", /another world/));
  assert.throws(() => orc.get("aim", { distance: 0 }), failsWith("fault", /zero/));
  assert.throws(() => world.advance(-1), failsWith("invalid", /-1/));
  orc.destroy();
  assert.throws(() => orc.get("strength"), failsWith("stale", /./));
  world.dispose();
  assert.throws(() => world.create(), failsWith("invalid", /disposed/));
});

await test("the tools answer, report progress, and can be cancelled", () => {
  const odds = engine.tools({ command: "odds", pack: "orc.stat", files: { "orc.stat": text }, formula: "ogre.damage" });
  assert.ok(odds.ok);
  assert.ok(Math.abs((odds.mean ?? 0) - 21.5) < 1e-12);

  const endless = { command: "odds", pack: "phoenix", formula: "100d6", trials: 100_000_000 } as const;
  assert.equal(engine.tools(endless, ({ total }) => total !== endless.trials).ok, false);
  assert.throws(() => engine.tools(endless, () => assert.fail("from the callback")), /from the callback/);
});

await test("a file may be given as its bytes", () => {
  const pack = `stat attack = 1\nabstract effect weapon(edge = 0) { attack += edge }\neffects weapon from "gear.tsv"`;
  const rows = Array.from({ length: 2000 }, (_, edge) => `blade_${edge}\tÉpée ${edge}\t${edge}\n`);
  const sheet = Buffer.from(`\uFEFFname\tlabel\tedge\n${rows.join("")}`, "utf16le");
  for (const bytes of [sheet, new Uint8Array(sheet)]) {
    const files = { "game/pack.stat": pack, "game/gear.tsv": bytes };
    assert.equal(engine.loadRules("game", { files }).find("effect", "blade_1999")?.label, "Épée 1999");
    const who = "entity() with blade_1999";
    assert.equal(engine.tools({ command: "eval", pack: "game", files, who, formula: "attack" }).value, 2000);
  }
});

await test("rules read only inside their own folder, and those that the caller names", () => {
  const files = { "mod/pack.stat": `use "../private/notes.stat"`, "private/notes.stat": "input secret = 1" };
  assert.throws(() => engine.loadRules("mod", { files }), failsWith("bad_rules", /outside the folders.*`folders`/));
  assert.ok(engine.loadRules("mod", { files, folders: ["other", "private"] }).find("member", "secret"));
  assert.equal(engine.tools({ command: "eval", pack: "mod", files, formula: "entity().secret" }).value, 1);
});

await test("work and memory are limited", () => {
  const heavy = engine.parseRules("input x = 0\neffect heavy { on start { repeat 100 { x = 10000d6 } } }");
  const world = heavy.createWorld({ workBudget: 80_000, memoryLimit: 2 ** 20 });
  assert.throws(() => world.create().apply("heavy"), failsWith("budget", /10000 steps/));
  const fill = () => Array.from({ length: 2 ** 20 }, () => world.create());
  assert.throws(fill, failsWith("memory", /limit of 1 MiB/));

  const odds = engine.tools({ command: "odds", pack: "phoenix", formula: "100d6", trials: 1e6, "max-work": 1e6 });
  assert.match(odds.diagnostics[0]?.message ?? "", /budget of 1000000 steps/);
});
