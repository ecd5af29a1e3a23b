import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { stallSaves, stored } from "./store";
import { expect, test, type Workbench } from "./workbench";

/** Two links and all of localStorage, as the workbench of that release made them. Never make them again. */
const released = JSON.parse(readFileSync(new URL("released/1.0.0.json", import.meta.url), "utf8")) as {
  links: { game: string; own: string };
  localStorage: Record<string, string>;
};

const linkTo = (work: object) => `#work=${deflateRawSync(JSON.stringify(work)).toString("base64url")}`;
const workIn = (link: string) =>
  JSON.parse(inflateRawSync(Buffer.from(link.split("#work=")[1] ?? "", "base64url")).toString()) as object;

/** Loads the page with these in localStorage. */
async function openWith(page: Page, entries: Record<string, string>): Promise<void> {
  await page.goto("icon.svg");
  await page.evaluate(
    (all) => Object.entries(all).forEach(([key, value]) => localStorage.setItem(key, value)),
    entries,
  );
  await page.goto(".");
}

async function expectWhole(app: Workbench, before: object): Promise<void> {
  expect(workIn(await app.link())).toMatchObject({ ...before, version: 2 });
}

const orc = { "orc.stat": "input strength: int in 1..20 = 10\nstat max_hp = 20 + strength\n" };

test("the links of release 1.0.0 open whole", async ({ app, page }) => {
  await page.goto(released.links.game);
  await expect(app.stat("Effective armor class")).toHaveText("13"); // (21 + 20 + 50) / 7
  await expectWhole(app, workIn(released.links.game));

  await page.goto("about:blank");
  await page.goto(released.links.own);
  await expect(app.stat("Attack")).toHaveText("30"); // 2 × 12 + 6
  await expect(app.worn()).toHaveText(["Épée ⚔"]);
  await expectWhole(app, workIn(released.links.own));
});

test("the storage of release 1.0.0 opens whole", async ({ app, page }) => {
  await openWith(page, released.localStorage);
  await expect(app.field("Game")).toHaveValue("armory");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(app.yours()).toHaveText(["armory", "orc"]);

  for (const [id, label, value] of [
    ["armory", "Attack", "30"],
    ["orc", "Max hp", "80"], // Its last good edit.
    ["phoenix", "Effective armor class", "13"],
    ["shattered", "Level", undefined],
  ] as const) {
    await app.field("Game").selectOption(id);
    await (value ? expect(app.stat(label)).toHaveText(value) : expect(app.number(label)).toHaveValue("9"));
    await expectWhole(app, JSON.parse(released.localStorage[`statwright/work/${id}`] ?? "") as object);
    await app.button("Dismiss").click();
  }
});

test("a tab of release 1.0.0 that is still open adds its changes, and undoes none", async ({ app, page }) => {
  await openWith(page, released.localStorage);
  await app.number("Strength").fill("20");
  await expect(app.stat("Attack")).toHaveText("46");
  const key = "statwright/work/armory";
  await openWith(page, { [key]: released.localStorage[key]?.replace("⚔,6", "⚔,7") ?? "" });
  await expect(app.stat("Attack")).toHaveText("47");
  await expect(app.yours()).toHaveText(["armory", "orc"]);

  await app.confirm(() => app.menu("Remove from this browser"));
  await page.reload();
  await expect(app.yours()).toHaveText(["orc"]);
});

test("unknown keys survive edits, a reload and a link", async ({ app, page }) => {
  const effects = [{ name: "rage", args: {}, colour: "red" }];
  const files = {
    "a.stat":
      "input prototype: int in 1..9 = 1\ninput size: int in 1..9 = 1\nstat sum_of = prototype + size\neffect rage { size += 1 }",
  };
  const work = { pack: "a", own: { files, entry: "a.stat", origin: 1 }, notes: { a: [1] }, time: { zoom: 2 } };
  await page.goto(linkTo({ ...work, character: { name: "Grub", inputs: { prototype: "5" }, effects } }));
  await app.number("Size").fill("3");
  await page.reload();
  await expect(app.stat("Sum of")).toHaveText("9");
  const expected = { ...work, version: 2, character: { name: "Grub", effects } };
  expect(workIn(await app.link())).toMatchObject(expected);
  expect(JSON.parse((await stored(page, "a, from a link")) ?? "")).toMatchObject(expected);
});

for (const [what, json, told] of [
  ["of a newer version", `{"version":3,"pack":"phoenix","character":"ahead of its time"}`, "kept by a newer workbench"],
  ["that is damaged", `{"pack":"phoenix","edits":{"a`, "is damaged"],
] as const) {
  test(`work ${what} is never overwritten`, async ({ app, page }) => {
    await app.open("phoenix");
    for (const id of ["phoenix", "orc"]) await stored(page, id, json);
    await page.reload();
    await expect(page.getByText(told)).toBeVisible();
    await expect(app.yours()).toHaveAttribute("disabled");
    await app.number("Luck").fill("2");
    await expect(app.field("Game")).toHaveValue("phoenix, a copy");
    await page.reload();
    await expect(app.number("Luck")).toHaveValue("2");

    await app.openFiles(orc);
    await expect(app.field("Game")).toHaveValue("orc 2");

    // And under a tab that already has the project open.
    await expect.poll(() => stored(page, "orc 2")).toBeTruthy();
    await stored(page, "orc 2", json);
    await app.rewrite("stat max_hp", "stat max_hp = 1");
    await expect(app.field("Game")).toHaveValue("orc 2, a copy");
    await expect(app.editor()).toContainText("stat max_hp = 1");
    for (const id of ["phoenix", "orc", "orc 2"]) expect(await stored(page, id)).toBe(json);
  });
}

test("a link of a newer version says so, and stays in the address", async ({ app, page }) => {
  const link = linkTo({ version: 3, pack: "phoenix" });
  await page.goto(link);
  await expect(page.getByText("That link was made by a newer workbench.")).toBeVisible();
  await expect(app.yours()).toHaveCount(0);
  expect(page.url()).toContain(link);
});

test("a link opens once, forgives a full stop, and can still be had as it was sent", async ({ app, page }) => {
  await page.goto(`${released.links.own}.`);
  await app.number("Strength").fill("20");
  await expect(app.stat("Attack")).toHaveText("46");
  await page.goto(`${released.links.own}).`);
  await expect(app.notice()).toContainText("You have opened this link before");
  await expect(app.yours()).toHaveText(["armory, from a link"]);
  await expect(app.stat("Attack")).toHaveText("46");

  await app.button("Open it as it was sent").click();
  await expect(app.stat("Attack")).toHaveText("30");
  await app.field("Game").selectOption("armory, from a link");
  await expect(app.stat("Attack")).toHaveText("46");
  await expect(app.notice()).toBeHidden();
});

test("rules too large for localStorage are kept, and no link is given that would not open", async ({ app, page }) => {
  const files = { ...orc, "dump.csv": randomBytes(6 << 20) };
  await app.openFiles(files);
  await app.button("Copy link").click();
  await expect(page.getByText("too large for a link")).toBeVisible();
  await expect.poll(async () => (await stored(page, "orc"))?.length).toBeGreaterThan(6 << 20);
  await page.reload();
  await expect(app.explanation().locator("output")).toHaveText("30");
  expect((await app.download())["dump.csv"]?.equals(files["dump.csv"])).toBe(true);
});

test("an edit that is not yet saved when its tab closes is there at the next start", async ({ app, page }) => {
  await app.openFiles(orc);
  await expect.poll(() => stored(page, "orc")).toBeTruthy();
  const closing = await app.anotherTab();
  const release = await stallSaves(page);
  await closing.rewrite("stat max_hp", "stat max_hp = 1");
  await closing.page.goto("about:blank");
  await release();
  expect(await stored(page, "orc")).not.toContain("max_hp = 1");
  await page.reload();
  await expect(app.editor()).toContainText("stat max_hp = 1");
  expect(await page.evaluate(() => Object.keys(localStorage))).toEqual(["statwright/project"]);
});

test("a game that is removed while its last change is being saved stays removed", async ({ app, page }) => {
  await app.openFiles({ "orc.stat": `${orc["orc.stat"]}preset chief = entity(strength = 15)\n` });
  await app.go("Character");
  await expect.poll(() => stored(page, "orc")).toContain(`"view":"character"`);
  const release = await stallSaves(page);
  // This clears parts of the character, which JSON then leaves out.
  await app.field("Start from").selectOption("chief");
  await app.confirm(() => app.menu("Remove from this browser"));
  await release();
  await expect.poll(() => stored(page, "orc")).toBe("");
  await expect(app.yours()).toHaveCount(0);
});

const warning = "This browser could not keep your work.";

async function expectQuestionOnLeaving(page: Page): Promise<void> {
  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).dismiss();
}

test("a full store is told of, holds the tab open, and takes the work once there is room", async ({
  app,
  page,
  context,
  baseURL,
}) => {
  const browser = await context.newCDPSession(page);
  const origin = new URL(String(baseURL)).origin;
  await page.goto("icon.svg");
  await browser.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 500_000 });
  await app.openFiles({ ...orc, "dump.csv": randomBytes(1 << 20) });
  await expect(page.getByText(warning)).toBeVisible();
  await expectQuestionOnLeaving(page);

  await browser.send("Storage.overrideQuotaForOrigin", { origin });
  await app.rewrite("stat max_hp", "stat max_hp = 1");
  await expect(page.getByText(warning)).toBeHidden();
  await page.reload();
  await expect(app.editor()).toContainText("stat max_hp = 1");
  await expect(app.yours()).toHaveText(["orc"]);
});

test("with all storage forbidden, work lasts for the visit, and leaving asks first", async ({ app, page }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
    for (const name of ["localStorage", "indexedDB"]) Object.defineProperty(window, name, { get });
  });
  await app.openFiles(orc);
  await app.rewrite("stat max_hp", "stat max_hp = 1");
  await expect(page.getByText(warning)).toBeVisible();
  await app.field("Game").selectOption("phoenix");
  await expectQuestionOnLeaving(page);
  await app.field("Game").selectOption("orc");
  await expect(app.editor()).toContainText("stat max_hp = 1");
});
