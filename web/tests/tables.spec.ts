import { expect, test, type Workbench } from "./workbench";

const arena = `input level: int in 1..12 = 1
stat power = level
stat guard = 0
slot body holds 1
slot finger holds 2
abstract effect armor { uses body }
abstract effect ring { uses finger }
effect cloth: armor { guard += 1 }
effect leather: armor { guard += 2 }
effect plate: armor { guard += 5 }
effect ruby: ring { power += 10 }
effect jade: ring { power += 20 }
effect opal: ring { power += 40 }
kind enemy
preset rat = enemy(level = 1)
preset wolf = enemy(level = 3)
preset bear = enemy(level = 9)
action duel(a: entity, b: entity) { return chance(a.power / (a.power + b.power)) }
`;

async function open(app: Workbench, rules = arena, ...worn: string[]): Promise<void> {
  await app.openFiles({ "arena.stat": rules });
  await app.go("Character");
  for (const name of worn) {
    await app.button(`Add ${name}`).click();
    await expect(app.worn().last()).toHaveText(name);
  }
  await app.go("Tables");
}

const tick = (app: Workbench, axis: string, name: string) => app.field(`${axis}: which`).getByLabel(name).check();

test("curves, cells that explain themselves, and copies", async ({ app }) => {
  await app.open("phoenix");
  await app.go("Tables");
  await expect(app.row(9)).toHaveText(["90", "60"]);
  await expect(app.field("Armor class and Effective armor class by Agility")).toBeVisible();

  await app.row(0).first().getByRole("button").click();
  await expect(app.explanation().locator("output")).toHaveText("63");

  await app.button("Copy as CSV").click();
  await expect.poll(app.clipboard).toMatch(/^10,90,60\r?$/m);
  await app.button("Copy as Wikitext").click();
  await expect.poll(app.clipboard).toContain("|-\n| 10 || 90 || 60\n|}");

  await app.button("Remove armor_class").click();
  await app.field("Across").selectOption("movement");
  await expect(app.row(9)).toHaveText(["90", "60", "30"]);
  await app.button("Copy as Markdown").click();
  await expect.poll(app.clipboard).toContain("| 10 | 90 | 60 | 30 |");
});

test("a family and a list of its members take the same things off, and say so", async ({ app, page }) => {
  await open(app, arena, "Plate", "Opal");
  const cells = page.locator("tbody td");
  await app.field("Rows").selectOption("ring");
  await expect(cells).toHaveText(["11", "5", "21", "5", "41", "5"]);
  await expect(app.card("Table")).toContainText("Taken off for this table: Opal.");
  await tick(app, "Rows", "Ruby");
  await expect(cells).toHaveText(["11", "5"]);

  await app.field("Across").selectOption("armor");
  await tick(app, "Across", "Cloth");
  await tick(app, "Across", "Leather");
  await expect(app.field("Across, as text")).toHaveValue("[cloth, leather]");
  await expect(cells).toHaveText(["11", "11", "1", "2"]);
  await expect(app.card("Table")).toContainText("Plate and Opal");
});

test("an axis of enemies brings the chance of winning, and takes it away again", async ({ app }) => {
  await open(app);
  await app.field("Across").selectOption("foe=enemy");
  await expect(app.row(0)).toHaveText(["50%", "25%", "10%"]);
  await tick(app, "Across", "Bear");
  await expect(app.row(2)).toHaveText(["25%"]);
  await app.field("Add to Columns").selectOption("power");
  await expect(app.row(2)).toHaveText(["25%", "3"]);
  await app.field("Across").selectOption("");
  await expect(app.row(2)).toHaveText(["3"]);
});

test("a long table is paged and sorted, and inputs are swept over the values that they have", async ({ app, page }) => {
  const rows = Array.from({ length: 205 }, (_, index) => `imp_${index},${12 + (index % 79)},5%\n`).join("");
  await app.open();
  await app.drop({ "monsters.csv": `name,Max HP,Dodge\n${rows}` });
  await expect(app.field("Game")).toHaveValue("monsters");
  await app.go("Tables");
  await expect(app.row(1)).toHaveText(["13"]);
  await app.button("Next").click();
  await expect(page.locator("tbody tr")).toHaveCount(5);
  await page.getByTitle("Sort by this").click();
  await expect(app.row(0)).toHaveText(["90"]);
  await app.row(0).getByRole("button").click();
  await expect(app.explanation().getByTitle("Show in the rules")).toHaveText("monsters.csv:80");

  await app.field("Rows").selectOption({ label: "Max HP" });
  await expect(app.field("Rows, as text")).toHaveValue("max_hp=0..90");
  await app.field("Rows").selectOption({ label: "Dodge" });
  await expect(app.field("Rows, as text")).toHaveValue("dodge=0..1 step 0.1");
});

test("a slow table fills as it goes, outlives its view, is copied as it stands, and can be estimated", async ({
  app,
}) => {
  // The first row is at once. The others have far too many states to follow.
  await open(
    app,
    `input level: int in 1..3 = 1
    action walk(steps: int) {
      let at = 0
      repeat steps { at = mod(7 * at + 1d1000, 1_000_003) }
      return at >= 0
    }`,
  );
  await app.enter("Columns", "odds(walk(if level == 1 then 1 else 12))");
  await expect(app.row(0).last()).toHaveText("100%");
  await app.go("Character");
  await app.go("Tables");
  await expect(app.row(0).last()).toHaveText("100%", { timeout: 1 });
  await app.button("Copy as CSV").click();
  await expect.poll(app.clipboard).toMatch(/^1,1\r\n2,/m);

  await app.button("Estimate each cell from 1,000 trials").click();
  await expect(app.row(2).last()).toHaveText("100%");
  await expect(app.card("Table")).toContainText("Estimate");
  await expect(app.card("Table")).not.toContainText("--");
});

test.describe("in the dark", () => {
  test.use({ colorScheme: "dark", viewport: { width: 900, height: 900 } });

  test("a chart of many curves is saved for a white page, and a wide grid keeps its first column", async ({
    app,
    page,
  }) => {
    await open(app, `input level: int in 1..5 = 1\ninput rank "Rank <b>": int in 1..30 = 1\nstat power = level * rank`);
    await expect(app.button("Remove level")).toHaveCount(0);
    await app.button("Remove rank").click();
    await app.field("Across").selectOption("rank=1..30");
    await expect(app.row(4).last()).toHaveText("150");
    await expect(page.locator("td button:disabled")).toHaveCount(0);
    await app.row(4).last().scrollIntoViewIfNeeded();
    await expect(page.locator("tbody th").last()).toBeInViewport({ ratio: 0.9 });

    const [name, svg] = await app.saved(() => app.menu("Save as SVG", "Picture"));
    expect(name).toBe("Power by Level and Rank b.svg");
    const { texts, inks, paper } = await page.evaluate((source) => {
      const picture = new DOMParser().parseFromString(source, "image/svg+xml");
      const all = Array.from(picture.querySelectorAll("text"));
      return {
        texts: all.map((text) => text.textContent),
        inks: [...new Set(all.map((text) => text.getAttribute("fill")))].sort(),
        paper: picture.querySelector("rect")?.getAttribute("fill"),
      };
    }, String(svg));
    expect(texts).toEqual(expect.arrayContaining(["Power by Level and Rank <b>", "Level", "Power", "Rank <b> 30"]));
    expect(String(svg).match(/ d="\s*M [^"LAZ]*( L [^"LAZ]*){4,}"/g)).toHaveLength(30); // Curves of 5 points
    expect({ inks, paper }).toEqual({ inks: ["#1a1d29", "#5f6577"], paper: "#ffffff" });

    await app.menu("Copy as PNG", "Picture");
    await expect(app.notice()).toContainText("PNG copied.");
    const corner = await page.evaluate(async () => {
      const [item] = await navigator.clipboard.read();
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      if (item) context?.drawImage(await createImageBitmap(await item.getType("image/png")), 0, 0);
      return Array.from(context?.getImageData(0, 0, 1, 1).data ?? []);
    });
    expect(corner).toEqual([255, 255, 255, 255]);
  });
});
