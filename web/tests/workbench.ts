// What the tests do to the page, in a user's terms. Every test also fails on a script error, or a request to another host.
import { readFileSync } from "node:fs";
import { test as base, expect, type Page } from "@playwright/test";
import { unzipSync } from "fflate";

export type Files = Record<string, string | Buffer>;

export class Workbench {
  constructor(readonly page: Page) {}

  card = (title: string) => this.page.getByRole("region", { name: title, exact: true });
  button = (name: string | RegExp) => this.page.getByRole("button", { name, exact: true });
  field = (label: string) => this.page.getByLabel(label, { exact: true });
  slider = (name: string) => this.page.getByRole("slider", { name, exact: true });
  number = (name: string) => this.page.getByRole("spinbutton", { name, exact: true });
  explanation = () => this.page.getByRole("complementary", { name: "Explanation" });
  worn = () => this.page.locator(".worn .name");
  editor = () => this.page.locator(".cm-content");
  file = () => this.page.getByRole("combobox", { name: "File" });
  yours = () => this.page.locator("optgroup[label=Yours] option");
  notice = () => this.page.locator(".notice");
  /** The one in the message at the foot of the page. */
  undo = () => this.notice().getByRole("button", { name: "Undo" }).click();
  /** A row of the table, without its heading. */
  row = (index: number) => this.page.locator("tbody tr").nth(index).getByRole("cell");
  /** A cell of a sheet's grid. Both count from 0, and the headings are no row. */
  cell = (row: number, column: number) => this.page.locator(`.tabulator-row [tabulator-field=c${column}]`).nth(row);
  clipboard = () => this.page.evaluate(() => navigator.clipboard.readText());

  statRow = (label: string) => this.page.locator(".sheet button", { has: this.page.getByText(label, { exact: true }) });
  stat = (label: string) => this.statRow(label).locator("strong");

  async open(game?: string): Promise<void> {
    await this.page.goto(".");
    if (game) await this.field("Game").selectOption(game);
    await expect(this.card("Stats")).toBeVisible();
  }

  async go(view: string): Promise<void> {
    await this.page.getByRole("navigation").getByRole("button", { name: view }).click();
  }

  async menu(item: string, menu = "File"): Promise<void> {
    await this.page.locator("summary").getByText(menu, { exact: true }).click();
    await this.button(item).click();
  }

  async choose(files: Files | string, click: () => Promise<void>): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await click();
    const inMemory = ([name, text]: [string, string | Buffer]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(text),
    });
    await (await chooser).setFiles(typeof files === "string" ? files : Object.entries(files).map(inMemory));
  }

  /** Opens these files as a project, which starts in the editor. */
  async openFiles(files: Files): Promise<void> {
    await this.page.goto(".");
    await this.choose(files, () => this.menu("Open files…"));
    await expect(this.page.locator(".cm-content")).toBeVisible();
  }

  /** Replaces the editor's line that holds `old`. */
  async rewrite(old: string, text: string): Promise<void> {
    await this.page.locator(".cm-line", { hasText: old }).first().click();
    await this.page.keyboard.press("End");
    await this.page.keyboard.press("Shift+Home");
    await this.page.keyboard.insertText(text);
  }

  addFiles = (files: Files) => this.choose(files, () => this.button("Add files…").click());

  /** Accepts the question that `click` leads to. */
  async confirm(click: () => Promise<void>): Promise<void> {
    this.page.once("dialog", (dialog) => void dialog.accept());
    await click();
  }

  /** Gives this answer to the question that `click` leads to. */
  async answer(text: string, click: () => Promise<void>): Promise<void> {
    this.page.once("dialog", (dialog) => void dialog.accept(text));
    await click();
  }

  showSheetsAsText = () => this.page.addInitScript(() => localStorage.setItem("statwright/sheets", "text"));

  async drop(files: Files): Promise<void> {
    const bytes = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]] as const);
    const dataTransfer = await this.page.evaluateHandle((all) => {
      const data = new DataTransfer();
      for (const [name, content] of all) data.items.add(new File([new Uint8Array(content)], name));
      return data;
    }, bytes);
    await this.page.getByRole("main").dispatchEvent("drop", { dataTransfer });
  }

  async saved(click: () => Promise<void>): Promise<[name: string, bytes: Buffer]> {
    const started = this.page.waitForEvent("download");
    await click();
    const download = await started;
    return [download.suggestedFilename(), readFileSync(await download.path())];
  }

  /** The files of "Download the rules", unzipped. */
  async download(): Promise<Record<string, Buffer>> {
    const [name, bytes] = await this.saved(() => this.menu("Download the rules"));
    if (!name.endsWith(".zip")) return { [name]: bytes };
    return Object.fromEntries(Object.entries(unzipSync(bytes)).map(([path, each]) => [path, Buffer.from(each)]));
  }

  async link(): Promise<string> {
    await this.button("Copy link").click();
    await expect(this.page.getByText("Link copied.")).toBeVisible();
    return this.clipboard();
  }

  async anotherTab(): Promise<Workbench> {
    const other = new Workbench(await this.page.context().newPage());
    await other.page.goto(".");
    await expect(other.field("Game")).toBeVisible();
    return other;
  }

  async enter(label: string, text: string): Promise<void> {
    await this.field(label).fill(text);
    await this.field(label).press("Enter");
  }
}

export const test = base.extend<{ app: Workbench }>({
  app: async ({ page, context, baseURL }, provide) => {
    const problems: string[] = [];
    context.on("weberror", (error) => problems.push(error.error().message));
    context.on(
      "console",
      (message) => message.text().includes("Content Security Policy") && problems.push(message.text()),
    );
    context.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(String(baseURL)) && !/^(blob|data):/.test(url)) problems.push(`asked for ${url}`);
    });
    await provide(new Workbench(page));
    expect(problems).toEqual([]);
  },
});

export const buffers = (files: Files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]));

export { expect };
