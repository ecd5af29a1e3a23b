import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

export default defineConfig({
  base: "./", // The built folder works under any path.
  build: { outDir: "../build/web", emptyOutDir: true, target: "es2022", license: { fileName: "licenses.md" } },
  worker: { format: "es" },
  resolve: { alias: { "workbook-reader": fileURLToPath(new URL("../build/workbook/workbook.js", import.meta.url)) } },
  server: { fs: { allow: [".", "../bindings/js", "../build/workbook"] } },
});
