// The browser's private file system stands in for the disk: only the dialogue that picks the folder is replaced.
import type { Page } from "@playwright/test";
import { stallSaves, stored } from "./store";
import { expect, test, type Workbench } from "./workbench";

/** Gives the files of the folder, after writing these. Null deletes one. */
const disk = (page: Page, changes: Record<string, string | null> = {}) =>
  page.evaluate(async (given) => {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("orcs", { create: true });
    for (const [name, text] of Object.entries(given)) {
      const stream =
        text === null
          ? await folder.removeEntry(name)
          : await (await folder.getFileHandle(name, { create: true })).createWritable();
      await stream?.write(text ?? "");
      await stream?.close();
    }
    const files: Record<string, string> = {};
    for await (const [name, entry] of folder.entries()) {
      if (entry.kind === "file")
        files[name] = await entry
          .getFile()
          .then((file) => file.text())
          .catch(() => "");
    }
    return files;
  }, changes);

/** No tab reads or writes the linked folder until the function that it gives is called. */
async function holdFolder(page: Page): Promise<() => Promise<void>> {
  const held = await page.evaluateHandle(async () => {
    const key = await new Promise<string>((give) => {
      const opening = indexedDB.open("statwright-folders");
      opening.onsuccess = () => {
        const keys = opening.result.transaction("links").objectStore("links").getAllKeys();
        keys.onsuccess = () => give(keys.result[0] as string);
      };
    });
    return new Promise<{ release: () => void }>((give) => {
      void navigator.locks.request(`statwright folder ${key}`, () => new Promise<void>((release) => give({ release })));
    });
  });
  return () => held.evaluate(({ release }) => release());
}

const pack = (speed: number, hp: number) =>
  `stat max_hp = ${hp}\r\n\r\nuse "more.stat"\r\n\r\nstat speed = ${speed}\r\n`;

async function openLinked(app: Workbench): Promise<void> {
  await app.open();
  await disk(app.page, { "pack.stat": pack(3, 20), "more.stat": "const luck = 1\n", "notes.txt": "Mine" });
  await app.menu("Open a folder…");
  await expect(app.field("Linked to")).toBeVisible();
}

test.beforeEach(({ context }) =>
  context.addInitScript(() => {
    const showDirectoryPicker = async () =>
      (await navigator.storage.getDirectory()).getDirectoryHandle("orcs", { create: true });
    Object.assign(window, { showDirectoryPicker });
  }),
);

test("a folder stays linked, from two tabs and after a reload, and no change on either side is lost", async ({
  app,
  page,
}) => {
  await openLinked(app);
  const other = await app.anotherTab();

  await other.rewrite("stat speed", "stat speed = 4");
  await expect.poll(() => disk(page)).toMatchObject({ "pack.stat": pack(4, 20) });
  await page.reload();
  await disk(page, { "pack.stat": pack(4, 25), "new.stat": "# New\n" });
  for (const tab of [app, other]) await expect(tab.explanation().locator("output")).toHaveText("25");
  await other.page.close();

  await app.file().selectOption("orcs/more.stat");
  await app.answer("luck.stat", () => app.menu("Rename or move…", "This file"));
  await expect
    .poll(async () => Object.keys(await disk(page)).sort())
    .toEqual(["luck.stat", "new.stat", "notes.txt", "pack.stat"]);
  await disk(page, { "new.stat": null });
  await expect(app.file().locator("option")).toHaveCount(2);

  const release = await holdFolder(page);
  await app.rewrite("const luck", "const luck = 2");
  await disk(page, { "luck.stat": "const luck = 3\n" });
  await release();
  await expect(app.notice()).toContainText("changed both here and on the disk");
  await expect
    .poll(() => disk(page))
    .toMatchObject({ "luck.stat": "const luck = 2\n", "luck, from the disk.stat": "const luck = 3\n" });

  const before = await disk(page);
  await app.confirm(() => app.menu("Remove from this browser"));
  await expect(app.yours()).toHaveCount(0);
  expect(await disk(page)).toEqual(before);
});

test("a file that changes on the disk after the page has read it is not overwritten", async ({ app, page }) => {
  await openLinked(app);
  const releaseFolder = await holdFolder(page);
  const releaseSaves = await stallSaves(page);
  await app.rewrite("stat speed", "stat speed = 4");
  const read = await page.evaluateHandle(() => {
    const names: string[] = [];
    File.prototype.arrayBuffer = async function () {
      const bytes = await Blob.prototype.arrayBuffer.call(this);
      names.push(this.name);
      return bytes;
    };
    return names;
  });
  await releaseFolder();
  await expect.poll(() => read.jsonValue()).toContain("pack.stat");
  await disk(page, { "pack.stat": pack(3, 25) });
  await releaseSaves();
  await expect.poll(() => disk(page)).toMatchObject({ "pack.stat": pack(4, 25) });
  await expect(app.explanation().locator("output")).toHaveText("25");
});

test("removing a game whose folder is busy removes that game, and not the next one opened", async ({ app, page }) => {
  await app.openFiles({ "elf.stat": "stat grace = 1\n" });
  await app.go("Character");
  await openLinked(app);
  const release = await holdFolder(page);
  await app.confirm(() => app.menu("Remove from this browser"));
  await app.field("Game").selectOption("elf");
  await release();
  await expect.poll(() => stored(page, "orcs")).toBe("");
  await expect(app.yours()).toHaveText(["elf"]);
});

test("a game moves into an empty folder, and never over other rules", async ({ app, page }) => {
  await app.openFiles({ "elf.stat": "stat grace = 1\n" });
  await disk(page, { "elf.stat": "stat grace = 9\n" });
  await app.menu("Keep in a folder…");
  await expect(app.notice()).toContainText("orcs already has elf.stat");
  await disk(page, { "elf.stat": null });
  await app.menu("Keep in a folder…");
  await expect.poll(() => disk(page)).toEqual({ "elf.stat": "stat grace = 1\n" });

  await disk(page, { "elf.stat": null });
  await expect(page.getByText("elf.stat, which the rules start from, is no longer in it.")).toBeVisible();
  await expect(app.editor()).toContainText("grace");
});
