// Cells, lists, dice, texts and effects as values cross the boundary right.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { loadEngine, type Declaration, type Dice } from "statwright";

const engine = await loadEngine();
const rules = engine.parseRules(readFileSync(`${process.env.STATWRIGHT_ROOT ?? "."}/tests/unit/raid.stat`, "utf8"));
const invalid = { status: "invalid" };

await test("declarations describe them", () => {
  const members = rules.list("member", rules.find("kind", "creature"));
  const names = (wanted: (member: Declaration) => boolean) => members.filter(wanted).map(({ name }) => name);
  assert.deepEqual(
    names(({ form }) => form === "many"),
    ["pets"],
  );
  assert.deepEqual(
    names(({ type }) => type === "dice" || type === "effect"),
    ["weapon", "readied"],
  );
  assert.deepEqual(
    names(({ isOptional }) => isOptional),
    ["weakness", "readied"],
  );
  assert.deepEqual(
    names(({ isHidden }) => isHidden),
    ["seed"],
  );
  assert.deepEqual(
    names(({ lowerIsBetter }) => lowerIsBetter),
    ["delay"],
  );
  assert.deepEqual(
    names(({ indexed }) => indexed?.name === "slots"),
    ["slots(1)", "slots(2)", "slots(3)"],
  );
});

await test("a cell goes by its name", () => {
  const world = rules.createWorld();
  const orc = world.create("creature", { resist: 0.25, "resist(fire)": 0.5 });
  assert.deepEqual([orc.get("taken(fire)"), orc.get("taken", { e: "cold" })], [0.5, 0.75]);
  assert.equal(orc.shown("resist(acid)"), "25%");
  assert.deepEqual(orc.bounds("slots(2)"), { low: 0, high: 1 });
  orc.watch("slots(1)");
  world.call("cast", { c: orc, s: "haste", t: orc });
  assert.deepEqual(
    world.poll().map(({ name, after }) => [name, after]),
    [["slots(1)", 1]],
  );
});

await test("lists are linked and listed", () => {
  const world = rules.createWorld();
  const band = world.create("party");
  const orc = world.create("creature", { party: band });
  const wolf = world.create("creature");
  orc.link("pets", wolf);
  orc.link("pets", orc);
  orc.apply("whistle");
  assert.deepEqual(orc.linked("pets"), [wolf, orc]);
  assert.deepEqual(band.linked("members"), [orc]);
  assert.equal(wolf.explain("attack").children[1]?.children[0]?.entity?.handle, orc.handle);
  orc.unlink("pets", wolf);
  assert.equal(wolf.get("attack"), 10);
  assert.throws(() => band.link("members", wolf), invalid);
  assert.throws(() => orc.link("pets", rules.createWorld().create("creature")), /another world/);
});

await test("dice cross whole, or not at all", () => {
  const orc = rules.createWorld().create("creature");
  const d6 = { count: 2, sides: 6 };
  const d4 = { count: 1, sides: 4 };
  orc.set("weapon", { terms: [d4, d6], bonus: -3 });
  const wrong: Dice[] = [
    { terms: [d6, d4, d4], bonus: 0 },
    { terms: [{ count: 1.5, sides: 6 }], bonus: 0 },
    { terms: [{ count: 256, sides: 6 }], bonus: 0 },
    { terms: [], bonus: 2 ** 32 },
  ];
  for (const dice of [...wrong, "2d6", null]) assert.throws(() => orc.set("weapon", dice), invalid);
  assert.deepEqual(orc.value("weapon"), { terms: [d6, d4], bonus: -3 });
  assert.equal(orc.shown("weapon"), "2d6 + 1d4 - 3");
});

await test("effects go by name, and none is null", () => {
  const world = rules.createWorld();
  const orc = world.create("creature", { readied: "burn", weakness: "cold" });
  assert.deepEqual([orc.value("readied"), orc.value("weakness")], ["burn", "cold"]);
  orc.set("readied", null);
  orc.set("weakness", null);
  assert.deepEqual(
    [orc.value("readied"), orc.value("weakness"), world.call("hardiest", { c: orc })],
    [null, null, null],
  );
  assert.deepEqual(orc.emit("blasted", { by_spell: "haste" }).args, {
    die: { terms: [{ count: 1, sides: 6 }], bonus: 0 },
    of: null,
    by_spell: "haste",
  });
  assert.throws(() => orc.set("readied", "ward"), invalid);
  assert.throws(() => orc.apply("ward", { of: null }), invalid);
});

await test("constants need no world", () => {
  assert.deepEqual(rules.constants("burn"), { cost: 3, power: 1, icon: "flamme brûlante.png" });
  assert.deepEqual(rules.fields("scroll", "flame"), {
    casts: "burn",
    price: 25,
    blast: { terms: [{ count: 2, sides: 6 }], bonus: 1 },
    title: "Of flames",
  });
  assert.equal(rules.fields("scroll", "blank").casts, null);
  assert.throws(() => rules.fields("scroll", "typo"), invalid);
});
