// Times both sides on the same battles: from a description of each to its 16 rolls.
import { type Battle, judge, rollsOf, statementsOf } from "./battle.js";
import type { Evaluation, Statwright } from "./statwright.js";

const attempts = 5;

function cpuSeconds(work: () => void): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

export function printTimes(statwright: Statwright, drawn: Battle[]) {
  const battles = drawn.filter(({ use }) => use.hits === 1).slice(0, 500);
  if (!battles.length) throw new Error("no case has a single strike; ask for more cases");
  const rounds = Math.ceil(25_000 / battles.length);
  const rules = [
    ...battles.map((battle, at) =>
      [
        `action case_${at}() {`,
        ...statementsOf(battle),
        "let total = sum(luck in 85..100: blow.damage(luck))",
        "destroy blow; destroy user; destroy target",
        "return total }",
      ].join("\n"),
    ),
    "scenario play(rounds) { let total = 0; repeat rounds {",
    ...battles.map((_, at) => `total += case_${at}()`),
    "}; return total }",
  ].join("\n");
  const total = battles.flatMap((battle) => rollsOf(judge(battle)).flat()).reduce((sum, roll) => sum + roll);
  const play = (times: number) => {
    const reply = statwright.runWith(rules, "eval", `play(${times})`, "--max-call-work", "1e11") as Evaluation;
    if (reply.value !== times * total) throw new Error(`the rolls add up to ${reply.value}, not ${times * total}`);
    return reply.cpuSeconds;
  };

  const best = { loading: Infinity, ours: Infinity, theirs: Infinity };
  for (let attempt = 0; attempt < attempts; attempt++) {
    best.loading = Math.min(best.loading, play(0));
    best.ours = Math.min(best.ours, play(rounds));
    const theirs = cpuSeconds(() => {
      for (let round = 0; round < rounds; round++) battles.forEach(judge);
    });
    best.theirs = Math.min(best.theirs, theirs);
  }
  const each = (time: number) => `${((1e6 * time) / (rounds * battles.length)).toFixed(1)} µs`;
  const ours = best.ours - best.loading;
  console.log(`CPU time of one calculation: Statwright ${each(ours)}, the calculator ${each(best.theirs)}`);
  console.log(`Statwright takes ${(ours / best.theirs).toFixed(2)} of the calculator's time\n`);
}
