import { defineConfig } from "@playwright/test";

const port = Number(process.env.STATWRIGHT_WEB_PORT ?? 4179);

// A plain static server, and not at its root, since the built folder has to work on any host and under any path.
const baseURL = `http://127.0.0.1:${port}/web/`;

export default defineConfig({
  testDir: "tests",
  outputDir: "../build/web-tests",
  forbidOnly: true,
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    baseURL,
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    screenshot: "only-on-failure",
    launchOptions: { executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] },
  },
  webServer: {
    command: `python3 -m http.server ${port} --bind 127.0.0.1 --directory ../build`,
    url: baseURL,
    stderr: "ignore",
  },
});
