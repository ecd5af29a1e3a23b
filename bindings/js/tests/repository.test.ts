// What the package must agree with: the native builds' hashes, and its own manual.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { loadEngine } from "statwright";

const read = (path: string) => readFileSync(`${process.env.STATWRIGHT_ROOT ?? "."}/${path}`, "utf8");

await test("each game ends on the hash of the native builds, through a save halfway", async () => {
  const engine = await loadEngine();
  const games = read("tests/determinism/hashes.txt").trim().split("\n");
  assert.ok(games.length >= 3);
  for (const [name = "", hash] of games.map((line) => line.split(" "))) {
    const rules = engine.parseRules(read(`tests/determinism/${name}.stat`));
    let world = rules.createWorld({ seed: 2024 });
    world.call("setup");
    for (let round = 0; round < 2000; ++round) {
      if (round === 1000) {
        const save = world.save();
        world.dispose();
        world = rules.createWorld();
        world.load(save);
      }
      world.call("play");
      world.advance(7 / 3);
    }
    assert.equal(world.hash().toString(16).padStart(16, "0"), hash, name);
  }
});

await test("the examples print what their comments say", () => {
  for (const page of ["docs/javascript.md", "bindings/js/README.md"]) {
    const code = [...read(page).matchAll(/^```js\n(.*?)^```/gms)].map(([, block]) => block).join("\n");
    const expected = [...code.matchAll(/console\.log\(.*\/\/ (.*)$/gm)].map(([, line = ""]) => `${line}\n`);
    assert.ok(expected.length > 0, page);
    const options = { input: code, encoding: "utf8", env: { NO_COLOR: "1" } } as const;
    assert.equal(execFileSync(process.execPath, ["--input-type=module"], options), expected.join(""), page);
  }
});
