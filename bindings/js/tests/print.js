// Writes the typed bindings that the other tests import.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { loadEngine } from "statwright";

const engine = await loadEngine();
const root = process.env.STATWRIGHT_ROOT ?? ".";

function print(text, path) {
  const reply = engine.tools({ command: "bindings", files: { "a.stat": text }, pack: "a.stat", for: "typescript" });
  if (!reply.ok) throw new Error(reply.diagnostics.map(({ text }) => text).join(""));
  writeFileSync(path, reply.source);
}

mkdirSync("printed", { recursive: true });
print(readFileSync(`${root}/tests/bindings/before.stat`, "utf8"), "printed/before.ts");
print(readFileSync(`${root}/tests/bindings/after.stat`, "utf8"), "printed/after.ts");
print(readFileSync(`${root}/tests/determinism/raid.stat`, "utf8"), "printed/raid.ts");
print("use shattered", "printed/shattered.ts");
print(readFileSync("guide/camp.stat", "utf8"), "guide/camp.ts");
