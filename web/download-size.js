// Prints the size of each file of the built workbench, as it is and as a host would compress it.
import { readdirSync, readFileSync } from "node:fs";
import { stdout } from "node:process";
import { URL } from "node:url";
import { gzipSync } from "node:zlib";

const folder = new URL("../build/web/", import.meta.url);
const paths = ["index.html", "icon.svg", ...readdirSync(new URL("assets", folder)).map((name) => `assets/${name}`)];
const sizes = paths.map((path) => {
  const bytes = readFileSync(new URL(path, folder));
  return { path, plain: bytes.length, gzip: gzipSync(bytes, { level: 9 }).length };
});
const sum = (key) => sizes.reduce((total, size) => total + size[key], 0);
const kilobytes = (bytes) => `${Math.round(bytes / 1000)} kB`.padStart(8);

for (const { path, plain, gzip } of [...sizes, { path: "in all", plain: sum("plain"), gzip: sum("gzip") }]) {
  stdout.write(`${kilobytes(plain)} ${kilobytes(gzip)} with gzip  ${path}\n`);
}
