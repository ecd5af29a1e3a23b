import { zipSync } from "fflate";
import { buffers, expect, test, type Files } from "./workbench";

const reading = (...sheets: string[]) =>
  `stat attack = 1\nabstract effect weapon(edge = 0) { attack += edge }\n` +
  sheets.map((sheet) => `effects weapon from "${sheet}"\n`).join("");

const zipped = (files: Files) => ({ "all.zip": Buffer.from(zipSync(buffers(files))) });

test.beforeEach(({ app }) => app.showSheetsAsText());

const encodings = {
  "UTF-8 with a mark": (text: string) => Buffer.from(`\uFEFF${text}`),
  "UTF-16 LE": (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  "UTF-16 BE": (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
};

for (const [name, encode] of Object.entries(encodings)) {
  test(`a .tsv in ${name} is read, edited and downloaded as that`, async ({ app, page }) => {
    const sheet = (edge: number) => encode(`name\tlabel\tedge\r\nsword\tÉpée 🗡\t${edge}\r\n`);
    const files = { "pack.stat": encode(reading("gear.tsv")), "gear.tsv": sheet(4) };
    await app.openFiles(files);
    await app.go("Character");
    await app.button("Add Épée 🗡").click();
    await expect(app.stat("Attack")).toHaveText("5");
    expect(await app.download()).toEqual(files);

    await app.go("Rules");
    await app.file().selectOption("gear.tsv");
    await app.rewrite("sword", "sword\tÉpée 🗡\t6");
    await expect(app.explanation().locator("output")).toHaveText("7");
    await page.reload();
    await expect(app.editor()).toContainText("sword");
    expect(await app.download()).toEqual({ ...files, "gear.tsv": sheet(6) });

    await app.rewrite("sword", "sword\tÉpée 🗡\t4");
    await expect(app.button("Revert")).toBeHidden();
  });
}

test("bytes that the page cannot decode are kept, through typing, a reload and a link", async ({ app, page }) => {
  const files = buffers({
    "pack.stat": "stat attack = 1 # \uFFFD\n",
    "old.csv": Buffer.from("name,label\r\nsword,Épée\r\n", "latin1"),
    "every.tsv": Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)),
    "half.csv": Buffer.from([0xff, 0xfe, 0x41, 0, 0, 0xd8]),
    "empty.csv": "",
  });
  await app.openFiles(files);
  await expect(app.explanation().locator("output")).toHaveText("1");
  await app.file().selectOption("old.csv");
  await expect(page.getByText("cannot be edited here")).toBeVisible();
  await app.rewrite("sword", "axe");
  await expect(app.editor()).toContainText("sword");
  await page.reload();
  expect(await app.download()).toEqual(files);

  const link = await app.link();
  await app.confirm(() => app.menu("Remove from this browser"));
  await page.goto(link);
  await expect(app.editor()).toContainText("sword");
  expect(await app.download()).toEqual(files);

  await app.addFiles({ "old.csv": "name,label\r\nsword,Épée\r\n" });
  await expect(app.editor()).toContainText("Épée");
  await app.rewrite("sword", "axe,Hache");
  await expect(app.editor()).toContainText("Hache");
});

test("a file that the rules ask for is opened whatever its name, and one too large for them stops nothing", async ({
  app,
  page,
}) => {
  const files = buffers({
    "game/pack.stat": `use "gear.rules"`,
    "game/gear.rules": reading(".data/gear.txt"),
    "game/.data/gear.txt": "name,edge\nsword,4\n",
  });
  const others = { "game/README.txt": "Hello", "game/._pack.stat": "junk", "game/log.csv": Buffer.alloc(9 << 20) };
  await app.openFiles(zipped({ ...files, ...others }));
  await expect(page.getByText("no file over 8 MiB: game/log.csv")).toBeVisible();
  await app.go("Character");
  await app.button("Add Sword").click();
  await expect(app.stat("Attack")).toHaveText("5");
  expect(await app.download()).toEqual(files);
});

test("Add files asks before it replaces edits", async ({ app, page }) => {
  const sheet = (edge: number) => `name,edge\nsword,${edge}\n`;
  await app.openFiles({ "pack.stat": reading("gear.csv"), "gear.csv": sheet(4) });
  await app.addFiles({ "gear.csv": sheet(5) }); // Nothing is lost: Revert has the original.
  await expect(page.getByText("Added 1 file, in place of gear.csv.")).toBeVisible();
  await app.rewrite("sword,5", "sword,6");

  await app.addFiles({ "gear.csv": sheet(7) });
  await app.button("Leave it out").click();
  await app.addFiles({ "gear.csv": sheet(7) });
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.keyboard.press("Escape");
  await app.addFiles({ "gear.csv": sheet(7) });
  await app.button("Add it as gear 2.csv").click();
  const both = buffers({ "pack.stat": reading("gear.csv"), "gear.csv": sheet(6), "gear 2.csv": sheet(7) });
  expect(await app.download()).toEqual(both);

  await app.addFiles({ "gear.csv": sheet(8) });
  await app.button("Replace gear.csv and your edits to it").click();
  await expect(app.editor()).toContainText("sword,8");
  await app.undo();
  expect(await app.download()).toEqual(both);
});

test("Add files asks whose place a sheet takes, unless a zip gives its folder", async ({ app }) => {
  const files = {
    "game/pack.stat": reading("melee/gear.csv", "ranged/gear.csv"),
    "game/melee/gear.csv": "name,edge\nsword,4\n",
    "game/ranged/gear.csv": "name,edge\nbow,2\n",
  };
  await app.openFiles(zipped(files));
  await app.addFiles({ "gear.csv": "name,edge\nbow,3\n" });
  await app.button("Replace ranged/gear.csv").click();
  await app.addFiles({ "gear.csv": "name,edge\nwand,1\n" });
  await app.button("Add it as gear.csv").click();
  const fromZip = { "game/melee/gear.csv": "name,edge\nsword,5\n", "game/magic/gear.csv": "name,edge\nrod,1\n" };
  await app.addFiles(zipped(fromZip));
  await expect(app.file()).toHaveValue("game/magic/gear.csv");
  const byHand = { "game/ranged/gear.csv": "name,edge\nbow,3\n", "game/gear.csv": "name,edge\nwand,1\n" };
  expect(await app.download()).toEqual(buffers({ ...files, ...byHand, ...fromZip }));
});
