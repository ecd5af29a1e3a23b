// Runs what `statwright bindings` prints for the rules in tests/bindings. `run` writes those files.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { bindings, loadEngine } from "statwright";
import * as after from "./printed/after.js";
import { bind } from "./printed/before.js";
import * as raid from "./printed/raid.js";
import * as shattered from "./printed/shattered.js";

const read = (path: string) => readFileSync(`${process.env.STATWRIGHT_ROOT ?? "."}/${path}`, "utf8");
const engine = await loadEngine();
const rules = engine.parseRules(read("tests/bindings/before.stat"));
const game = bind(rules);
const { creature } = game;

function start() {
  const world = rules.createWorld({ notices: ["event"] });
  return { world, orc: creature.create(world, { strength: 12, stance: "wild", "resist(class)": 0.5 }) };
}

await test("members have their own types", () => {
  const { world, orc } = start();
  creature.resists.set(orc, ["fire", "class"]);
  const values: [number, string, string[]] = [
    creature.max_hp.get(orc),
    creature.stance.get(orc),
    creature.resists.get(orc),
  ];
  assert.deepEqual(values, [24, "wild", ["fire", "class"]]);
  assert.equal(creature.stance.decode(orc, 1), "wild");
  creature.pets.link(orc, game.presets.wolf.create(world));
  assert.deepEqual(
    creature.pets.linked(orc).map((pet) => creature.strength.get(pet)),
    [6],
  );
  assert.equal(creature.aim.get(orc, { distance: 5, moving: true }), 10);
  assert.equal(creature.damage.roll(orc, { bonus: 2 }), 1 + 12 + 2);
});

await test("cells go by their index", () => {
  const { orc } = start();
  creature.resist.cell({ e: "cold" }).set(orc, 0.25);
  assert.deepEqual([creature.taken.get(orc, { e: "cold" }), creature.taken.cell({ e: "class" }).get(orc)], [0.75, 0.5]);
  assert.equal(creature.slots.cell({ upcast: true, circle: 2 }).get(orc), 21);
  assert.throws(() => creature.slots.cell({ circle: 4, upcast: true }), /no cell 'slots\(4, true\)'/);
});

await test("effects, events and calls take typed arguments", () => {
  const { world, orc } = start();
  const shield = game.effects.shield.apply(orc, { new: 4, stacks: 2 });
  assert.equal(shield && game.effects.shield.parameters.stacks.get(shield), 2);
  const { args } = game.events.struck.emit(orc, { amount: 10, attacker: orc, with_: "cold" });
  assert.deepEqual([args.amount, args.attacker?.handle, args.with_, args.constructor], [6, orc.handle, "cold", 0]);
  const read = world
    .poll()
    .map((notice) => [game.events.struck.read(notice)?.args.amount, game.events.rested.read(notice)]);
  assert.deepEqual(read, [[6, undefined]]);
  assert.equal(game.actions.struck.call(world, { target: orc }), 5 - 4);
  game.actions.ready.call(world, { c: orc, what: "slow" });
  assert.equal(game.effects.spell.constants(game.functions.favourite.call(world, { c: orc }) ?? "").cost, 3);
  assert.deepEqual([game.constants.home.value, game.enums.element.fields("cold").color], ["cold", "blue"]);

  // @ts-expect-error `new` has no default.
  assert.throws(() => game.effects.shield.apply(orc));
  // @ts-expect-error There is no such element.
  assert.throws(() => game.events.struck.emit(orc, { with_: "acid" }));
});

await test("a request is typed at both ends", () => {
  const { world, orc } = start();
  const [client, replica] = [world.addClient(), rules.createWorld({ replica: true })];
  client.show(orc);
  replica.readUpdate(client.writeUpdate());
  game.actions.struck.predict(replica, { target: replica.entityAt(orc.handle) });
  client.readReply(replica.writeReply());
  const request = client.nextRequest() ?? assert.fail();
  assert.deepEqual([game.actions.struck.read(request), game.actions.ready.read(request)], [{ target: orc }, undefined]);
});

await test("awkward names stay apart", () => {
  const hero = game.presets.names.create(start().world);
  const { maxHp, MaxHp, int, id, errno, __proto__, declaration_, to_string, create_, hero_kind } = game.hero;
  const members = [maxHp, MaxHp, int, id, errno, __proto__, declaration_, to_string, create_, hero_kind];
  assert.deepEqual(
    members.map((member) => member.get(hero)),
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
  );
  assert.equal(game.effects_.declaration.sort, "kind");
});

await test("stale bindings name all that differs, and fresh ones do not compile", () => {
  const changed = engine.parseRules(read("tests/bindings/after.stat"));
  const problems = read("tests/bindings/problems.txt")
    .trim()
    .split("\n")
    .filter((line) => !line.includes("was `at "));
  assert.throws(() => bind(changed), new bindings.BindingError(problems));

  const fresh = after.bind(changed);
  const orc = fresh.creature.create(changed.createWorld());
  // @ts-expect-error It is now `sleeping`.
  assert.equal(fresh.creature.asleep, undefined);
  // @ts-expect-error It is now `striker`.
  assert.equal(fresh.events.struck.emit(orc).args.attacker, undefined);
});

await test("fresh bindings fit their rules", () => {
  assert.equal(raid.bind(engine.parseRules(read("tests/determinism/raid.stat"))).party.declaration.name, "party");
  assert.equal(shattered.bind(engine.parseRules("use shattered")).hero.declaration.name, "hero");
});
