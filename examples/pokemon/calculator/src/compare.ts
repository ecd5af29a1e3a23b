// Compares the rules with the calculator. ../../compare builds and starts this.
import { parseArgs } from "node:util";
import { type Battle, judge, rollsOf, statementsOf } from "./battle.js";
import { drawBattles } from "./draw.js";
import { generation, movesLeftOut, nameOf } from "./game.js";
import { Statwright, type TestResults } from "./statwright.js";
import { printTimes } from "./timing.js";

const casesInAFile = 2000;
const differencesShown = 10;

function wholeNumber(flag: string, text: string, least: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least && Number.isSafeInteger(Number(text))) return Number(text);
  throw new Error(`--${flag} takes a whole number from ${least} up, not '${text}'`);
}

/** Those of the calculator's abilities or items that the rules have. The rules may have no others. */
function shared<Name extends string>(ours: string[], theirs: Iterable<{ name: Name }>): Name[] {
  const labels = new Map([...theirs].map(({ name }) => [nameOf(name), name]));
  return ours.map((name) => {
    const label = labels.get(nameOf(name));
    if (!label) throw new Error(`the calculator has nothing named ${name}`);
    return label;
  });
}

function printNames(heading: string, names: string[]) {
  const text = `${heading} (${names.length}): ${names.toSorted().join(", ")}`;
  console.log(text.replace(/(.{1,118}(?:,|$)) ?/g, "$1\n"));
}

function testOf(battle: Battle, number: number): string {
  const checks = rollsOf(judge(battle)).flatMap((rolls, strike) => [
    `blow.strike = ${strike + 1}`,
    ...rolls.map((roll, at) => `expect blow.damage(${85 + at}) == ${roll}`),
  ]);
  return [`test "case ${number}" {`, ...statementsOf(battle), ...checks, "}"].join("\n");
}

/** Prints the first few battles that differ, and counts them all. */
function countDifferences(statwright: Statwright, battles: Battle[]): number {
  let differences = 0;
  for (let first = 0; first < battles.length; first += casesInAFile) {
    const cases = battles.slice(first, first + casesInAFile);
    const rules = cases.map((battle, at) => testOf(battle, first + at + 1)).join("\n");
    const { tests } = statwright.runWith(rules, "test", "--filter", "case ") as TestResults;
    if (tests.length !== cases.length) throw new Error(`${tests.length} of ${cases.length} cases were run`);
    for (const [at, battle] of cases.entries()) {
      if (tests[at]?.passed || ++differences > differencesShown) continue;
      const heading = `Case ${first + at + 1} differs. The calculator has ${rollsOf(judge(battle)).join("; ")}`;
      console.log([heading, ...statementsOf(battle), tests[at]?.diagnostics[0]?.text].join("\n"));
    }
  }
  return differences;
}

function compare(): number {
  const [program = "", pack = "", ...args] = process.argv.slice(2);
  const { values } = parseArgs({
    args,
    options: {
      seed: { type: "string", default: "1" },
      cases: { type: "string", default: "2000" },
      time: { type: "boolean", default: false },
    },
  });
  const seed = wholeNumber("seed", values.seed, 0);
  const count = wholeNumber("cases", values.cases, 1);

  const statwright = new Statwright(program, pack);
  const { words, family } = statwright.describe();
  const abilities = shared(family("ability"), generation.abilities);
  const items = shared(family("item"), generation.items);
  for (const [reason, names] of movesLeftOut) printNames(`Moves left out: ${reason}`, names);
  printNames(
    "Abilities left out",
    [...generation.abilities].map(({ name }) => name).filter((name) => !abilities.includes(name)),
  );
  console.log(`Drawing from ${abilities.length} abilities and ${items.length} items, with seed ${seed}\n`);

  const battles = drawBattles(seed, count, { abilities, items, words });
  const differences = countDifferences(statwright, battles);
  if (values.time && !differences) printTimes(statwright, battles);
  console.log(`${count - differences} agree, ${differences} differ`);
  return differences ? 1 : 0;
}

try {
  process.exitCode = compare();
} catch (error) {
  console.error(`error: ${(error as Error).message}`);
  process.exitCode = 2;
}
