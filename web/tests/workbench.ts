// What the tests do to the page, in a user's terms. Every test also fails on a script error, or a request to another host.
import { test as base, expect, type Page } from "@playwright/test";

export class Workbench {
  constructor(readonly page: Page) {}

  card = (title: string) => this.page.getByRole("region", { name: title, exact: true });
  button = (name: string | RegExp) => this.page.getByRole("button", { name, exact: true });
  field = (label: string) => this.page.getByLabel(label, { exact: true });
  slider = (name: string) => this.page.getByRole("slider", { name, exact: true });
  number = (name: string) => this.page.getByRole("spinbutton", { name, exact: true });
  explanation = () => this.page.getByRole("complementary", { name: "Explanation" });
  worn = () => this.page.locator(".worn .name");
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

  async menu(item: string): Promise<void> {
    await this.page.locator("summary", { hasText: "File" }).click();
    await this.button(item).click();
  }

  async choose(files: Record<string, string> | string, click: () => Promise<void>): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await click();
    const inMemory = ([name, text]: [string, string]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
    await (await chooser).setFiles(typeof files === "string" ? files : Object.entries(files).map(inMemory));
  }

  /** Opens these files as a project, which starts in the editor. */
  async openFiles(files: Record<string, string>): Promise<void> {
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

  async addTag(label: string, text: string): Promise<void> {
    await this.field(label).fill(text);
    await this.field(label).press("Enter");
  }
}

export const test = base.extend<{ app: Workbench }>({
  app: async ({ page, context, baseURL }, provide) => {
    const problems: string[] = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on(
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

export { expect };
