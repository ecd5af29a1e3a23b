import { defineConfig } from "@playwright/test";

const port = Number(process.env.STATWRIGHT_WEB_PORT ?? 4179);

// Not at the root, since the built folder has to work under any path.
const path = "/some/folder/";
const baseURL = `http://127.0.0.1:${port}${path}`;

export default defineConfig({
  testDir: "tests",
  outputDir: "../build/web-tests",
  forbidOnly: true,
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    baseURL,
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    screenshot: "only-on-failure",
    launchOptions: { executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] },
  },
  webServer: { command: `vite preview --host 127.0.0.1 --port ${port} --strictPort --base ${path}`, url: baseURL },
});
