// Vite's dev server moves a package's code into a folder of its own, and before version 8 leaves its other files behind.
/* global fetch, URL, WebAssembly */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { createServer } from "vite";

await test("Vite 7's dev server finds the engine with no configuration", async (context) => {
  writeFileSync("index.html", '<script type="module" src="/page.js"></script>');
  writeFileSync("page.js", 'import { loadEngine } from "statwright"; await loadEngine();');
  const server = await createServer({ configFile: false, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  context.after(() => server.close());
  await server.listen();

  /** What a browser would ask for next. */
  async function follow(from, pattern) {
    return new URL(pattern.exec(await (await fetch(from)).text())?.[1] ?? "missing", from);
  }
  const moved = await follow(new URL("page.js", server.resolvedUrls.local[0]), /from "(.+?)"/);
  assert.match(moved.pathname, /\.vite\/deps/);
  const wasm = await follow(moved, /new URL\("(.+?\.wasm)"/);
  assert.ok(WebAssembly.validate(await (await fetch(wasm)).arrayBuffer()), wasm.href);
});
