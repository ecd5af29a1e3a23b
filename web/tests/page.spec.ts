import { expect, test, Workbench } from "./workbench";

const views = ["Character", "Time", "Odds", "Tables", "Best build", "Balance", "Compare", "Rules"];

test("work survives a reload, and a link holds the character and the edits", async ({ app, page, browser }) => {
  await app.open("phoenix");
  await app.number("Luck").fill("10");
  await app.go("Rules");
  await page.getByRole("combobox", { name: "File" }).selectOption("phoenix/armor_class.stat");
  await app.rewrite("const walking_share", "const walking_share = 1 / 7");
  await app.go("Character");
  await expect(app.stat("Effective armor class")).toHaveText("13"); // (21 + 20 + 50) / 7

  await page.reload();
  await expect(app.stat("Effective armor class")).toHaveText("13");

  const link = await app.link();

  // Someone else, who has work of their own on the same game.
  const reader = new Workbench(await browser.newPage());
  await reader.open("phoenix");
  await reader.number("Luck").fill("2");
  await reader.page.goto("about:blank");
  await reader.page.goto(link);
  await expect(reader.stat("Effective armor class")).toHaveText("13");
  await reader.button("Go to yours").click();
  await expect(reader.stat("Effective armor class")).toHaveText("50"); // (21 + 4 + 50) × 2/3

  await reader.page.goto(link.slice(0, -40));
  await expect(reader.page.getByText("That link is damaged or cut short.")).toBeVisible();
  await expect(reader.stat("Effective armor class")).toHaveText("50");
  await reader.go("Time");
  await expect(reader.notice()).toBeHidden();
  await reader.page.close();
});

test("labels are text, from a pack and from a link", async ({ app, page }) => {
  const label = "<img src=x id=injected><b>&amp;</b>";
  await app.openFiles({
    "<i id=injected>.stat": `pack marked "${label}"
      ## ${label}
      input level "${label}": int in 1..3 = 1
      stat power "${label}!" = level { boost "${label}": += 1 }
      effect potion "${label}" { lasts 5 seconds; power += 2 }
      variant other "${label}" { replace stat power = 2 * level }
      test "${label}" { expect false }`,
  });
  await app.go("Character");
  await app.button(`Add ${label}`).click();
  await expect(app.stat(`${label}!`)).toHaveText("4");
  await app.button("Copy link").click();
  await expect(page.getByText("Link copied.")).toBeVisible();
  await page.goto(await app.clipboard());

  for (const view of views.filter((each) => each !== "Odds")) {
    await app.go(view);
    if (view === "Best build") await app.button("Find the best").click();
    await expect(page.getByRole("main")).toContainText(label);
    await expect(page.locator("#injected")).toHaveCount(0);
  }
});

test("the keyboard alone adds an effect and reaches its explanation", async ({ app, page }) => {
  const tabTo = async (target: ReturnType<typeof app.button>) => {
    for (
      let presses = 0;
      presses < 60 && !(await target.evaluate((each) => each === document.activeElement));
      ++presses
    ) {
      await page.keyboard.press("Tab");
    }
    await expect(target).toBeFocused();
  };
  await app.open("phoenix");
  await tabTo(app.field("Search effects"));
  await page.keyboard.type("flash");
  await tabTo(app.button(/^Add Flash/));
  await expect(app.field("Preview")).toContainText("Armor class +50");
  await page.keyboard.press("Enter");
  await tabTo(app.statRow("Armor class"));
  await page.keyboard.press("Enter");
  await expect(app.explanation().locator("output")).toHaveText("131");
  await expect(app.explanation()).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(app.statRow("Armor class")).toBeFocused();
});

test("Back goes through views and games", async ({ app, page }) => {
  await app.open();
  await app.go("Time");
  await app.field("Game").selectOption("phoenix");
  await app.go("Rules");
  await page.goBack();
  await expect(app.card("Clock")).toBeVisible();
  await page.goBack();
  await expect(app.field("Game")).toHaveValue("shattered");
  await page.goBack();
  await expect(app.card("Effects")).toBeVisible();
  await page.goForward();
  await expect(app.card("Clock")).toBeVisible();
});

test.describe("on a dark phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, colorScheme: "dark" });

  test("the answer to a tap is on the screen, and so are the clock and its sheet", async ({ app, page }) => {
    await app.open("phoenix");
    await expect(app.button("Scroll for more, or show all")).toBeInViewport();
    await app.field("Search effects").fill("kamikaze");
    await app.button("Add Kamikaze").evaluate((button) => button.parentElement?.scrollIntoView({ block: "end" }));
    await app.button("Add Kamikaze").tap();
    await expect(app.button("Take off Dodger for it")).toBeInViewport({ ratio: 1 });
    await app.button("Close the answer").tap();
    await page.locator(".offers").getByText("Kamikaze").tap();
    await expect(app.field("Preview")).toContainText("in place of Dodger");
    await expect(app.field("Preview")).toBeInViewport({ ratio: 1 });

    await app.go("Time");
    await expect(app.slider("Time")).toBeInViewport();
    await expect(app.stat("Armor class")).toBeInViewport();
    await app.statRow("Armor class").tap();
    await expect(app.explanation()).toBeVisible();
    await page.goBack();
    await expect(app.explanation()).toBeHidden();
    await expect(app.card("Clock")).toBeVisible();
  });

  test("every view fits, and the theme can be changed", async ({ app, page }) => {
    await app.open();
    await app.field("Search effects").scrollIntoViewIfNeeded();
    await expect(app.stat("Evasion")).toBeInViewport();
    await app.statRow("Evasion").tap();
    await expect(app.explanation().locator("output")).toBeInViewport();
    await app.button("Close the explanation").tap();

    for (const view of views) {
      await app.go(view);
      await expect(page.getByRole("main").locator(".card").first()).toBeVisible();
      await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
      await expect(page.getByRole("alert")).toHaveCount(0);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(360);
    }

    await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
    await app.button("Light theme").tap();
    await expect(page.locator("html")).toHaveCSS("color-scheme", "light");
  });
});
