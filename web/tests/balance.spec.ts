import { expect, test } from "./workbench";

const rules = `const boost = 2
input strength: int in 1..20 = 10
input luck: int in 1..20 = 10
stat hits = ceil(100 / (boost * strength))
stat attack = 0
stat guard = 0
slot hand holds 1
abstract effect gear { uses hand }
effect axe: gear { attack += 5 }
effect shield: gear { guard += 5 }
effect stick: gear { attack += 1 }
`;

test("worth: the next breakpoint of each input", async ({ app }) => {
  await app.openFiles({ "a.stat": rules });
  await app.go("Balance");
  await expect(app.row(0)).toHaveText(["10", "0", "4 at 13", "6 at 9"]); // 100 / 26 and 100 / 18, rounded up
  await expect(app.card("Worth")).toContainText("It does not depend on Luck.");
  await expect(app.field("Hits by Strength")).toBeVisible();
});

test("solve: finds a value, writes the revision, and says when none will do", async ({ app }) => {
  await app.openFiles({ "a.stat": rules });
  await app.go("Balance");
  await app.button("Solve for a value").click();
  await app.field("Add to What may change").selectOption({ label: "Boost (2)" });
  await app.enter("Goals", "boost * strength == 900");
  await app.button("Solve").click();
  await expect(app.card("Solution")).toContainText("Not met");

  await app.button("boost * strength == 900").click();
  await app.enter("Goals", "boost * strength == 50");
  await app.button("Solve").click();
  await expect(app.field("Values")).toHaveText("boost2 →5");
  await app.button("Add it to the rules").click();
  await app.go("Character");
  await expect(app.stat("Hits")).toHaveText("2");
});

test("two goals: the builds that are best for some mix, and what none of them picks", async ({ app }) => {
  await app.openFiles({ "a.stat": rules });
  await app.go("Best build");
  await app.field("Formula").fill("attack");
  await app.field("Trade it against").fill("guard");
  await app.button("Find the best").click();
  await expect(app.card("Best builds").locator(".builds .tag")).toHaveCount(2);
  await expect(app.card("Never picked").getByRole("listitem")).toHaveText(["Stick is beaten by Axe"]);
  await expect(app.field("The best builds for Attack and Guard")).toBeVisible();
});
