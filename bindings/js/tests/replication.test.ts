import assert from "node:assert/strict";
import { test } from "node:test";
import { loadEngine } from "statwright";

const rules = (await loadEngine()).parseRules(`
  kind hero { input gold = 5; input strength = 10; pool hp in 0..60 }
  kind chest { input gold = 9 }
  effect blessed for hero
  effect greedy for chest { active when gold > 0 }
  action split(d: hero, among) { d.gold = 60 / among }
  action hit(d: hero, hard = false) {
    if d.hp < 45 { refuse "mercy" }
    d.hp -= d.strength
    return d.hp > 0
  }
`);

function start() {
  const [server, replica] = [rules.createWorld(), rules.createWorld({ replica: true })];
  const hero = server.create("hero");
  const client = server.addClient(["started"]);
  client.show(hero, "owned");
  client.subscribe("hp");
  function exchange() {
    replica.readUpdate(new Uint8Array(client.writeUpdate()).buffer);
    client.readReply(replica.writeReply());
    return replica.poll();
  }
  exchange();
  return { server, replica, client, hero, copy: replica.entityAt(hero.handle), exchange };
}

await test("a client sees its share", () => {
  const { server, replica, client, hero, copy, exchange } = start();
  const chest = server.create("chest");
  const greed = chest.apply("greedy") ?? assert.fail();
  server.share("gold", "owner");
  client.showOthers();
  exchange();
  assert.equal(copy.get("gold"), 5);
  assert.throws(() => replica.entityAt(chest.handle).get("gold"), { status: "hidden" });
  const told = replica.instanceAt(greed.handle);
  assert.deepEqual([greed.inspect().restsOnSecret, told.inspect().restsOnSecret], [false, true]);

  const blessing = hero.apply("blessed") ?? assert.fail();
  hero.set("hp", 7);
  assert.deepEqual(
    exchange().map(({ kind }) => kind),
    ["started", "stored"],
  );
  assert.equal(replica.instanceAt(blessing.handle).inspect().effect, "blessed");
  client.unsubscribe("hp");
  hero.set("hp", 6);
  assert.deepEqual([exchange(), copy.get("hp")], [[], 6]);
});

await test("a prediction is corrected, and a refusal is an answer", () => {
  const { replica, client, hero, copy, exchange } = start();
  const number = replica.predict("hit", { d: copy });
  replica.ask("hit", { d: copy, hard: true });
  assert.equal(copy.get("hp"), 50);
  exchange();
  hero.set("strength", 20);
  assert.deepEqual(client.nextRequest(), { action: "hit", args: { d: hero } });
  assert.deepEqual([client.answer(true), client.answer(true), client.nextRequest()], [true, undefined, null]);
  assert.deepEqual(
    exchange().map(({ kind, foretold, request, after }) => [kind, foretold, request, after]),
    [
      ["corrected", "stored", number, 40],
      ["answered", undefined, number, 1],
      ["answered", undefined, number + 1, 0],
    ],
  );
});

await test("a request that faults does not stop the server", () => {
  const { replica, client, copy, exchange } = start();
  replica.ask("split", { d: copy, among: 0 });
  replica.ask("split", { d: copy, among: 2 });
  exchange();
  assert.deepEqual([client.answer(true), client.failure?.status], [undefined, "fault"]);
  assert.deepEqual([client.answer(true), client.failure], [null, undefined]);
  assert.throws(() => client.answer(true), /no request/);
});

await test("bad packets and wrong words are errors", () => {
  const { server, replica, client, hero } = start();
  assert.throws(() => replica.readUpdate(Uint8Array.of(1, 2, 3)), { status: "bad_packet" });
  assert.throws(() => server.share("glod", "nobody"), /no member 'glod'/);
  assert.throws(() => server.share("gold", "me" as never), /no audience 'me'; there are: all, owner, nobody/);
  client.remove();
  assert.throws(() => client.show(hero), { name: "StatwrightError" });
});
