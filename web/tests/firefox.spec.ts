// One walk through the page in a second browser. Playwright drives only its own builds of Firefox, so Puppeteer does it.
import { test as base, expect } from "@playwright/test";
import { launch, type Browser } from "puppeteer-core";

const test = base.extend<{ firefox: Browser }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  firefox: async ({}, provide) => {
    const browser = await launch({ browser: "firefox", executablePath: process.env.FIREFOX, timeout: 0 });
    await provide(browser);
    await browser.close();
  },
});

const files = {
  "pack.stat": `input level: int in 1..3 = 1
    stat attack = level
    abstract effect weapon(edge = 0) { attack += edge }
    effects weapon from "sheets/gear.csv"
  `,
  "gear.csv": "name,edge\nsword,4\n",
};

test("the engine, the editor, the grid, a table and storage work in Firefox", async ({ firefox, baseURL }) => {
  test.slow();
  const page = await firefox.newPage();
  const errors: unknown[] = [];
  page.on("pageerror", (error) => errors.push(error));
  page.setDefaultTimeout(0);
  const shows = (selector: string, text: string) =>
    expect.poll(() => page.$$eval(selector, (all) => all.map((each) => each.textContent))).toContain(text);
  const choose = (label: string, value: string) =>
    expect.poll(() => page.select(`select[aria-label=${label}]`, value).catch(() => [])).toEqual([value]);

  await page.setViewport({ width: 1440, height: 900 });
  await page.goto(String(baseURL));
  await page.waitForSelector(".sheet");
  await shows(".sheet strong", "31.03");

  await page.evaluate((all) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(all)) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, files);
  await page.locator(".cm-line:nth-child(2)").click();
  await page.keyboard.press("End");
  await page.keyboard.type(" * 10");
  await shows(".explain output", "10");

  await choose("File", "sheets/gear.csv");
  await page.locator(".tabulator-row [tabulator-field=c1]").click();
  await page.keyboard.type("7\n");
  await shows(".tabulator-cell", "7");

  await page.locator(".tabs ::-p-text(Tables)").click();
  await choose("Across", "weapon");
  await shows("tbody td", "37");
  await page.reload();
  await shows("tbody td", "37");
  expect(await page.$(".chart canvas")).not.toBeNull();
  expect(errors).toEqual([]);
});
