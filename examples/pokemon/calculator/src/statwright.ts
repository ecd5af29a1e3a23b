// Asks the command line about the pack.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";

interface Reply {
  cpuSeconds: number;
  diagnostics: { text: string; severity: string }[];
}
interface Listing extends Reply {
  files: string[];
  effects: { name: string; abstract: boolean; families: string[] }[];
}
export interface TestResults extends Reply {
  tests: { passed: boolean; line: number; diagnostics: { text: string }[] }[];
}
export interface Evaluation extends Reply {
  value: number;
}

export class Statwright {
  constructor(
    private readonly program: string,
    private readonly pack: string,
  ) {}

  private run(...words: string[]): Reply {
    // Node cannot tell a child's CPU time, and bash can.
    const timed = ["-c", 'LC_ALL=C TIMEFORMAT="%U %S"; time "$@"', "bash", this.program, ...words, "--json"];
    const done = spawnSync("bash", timed, { encoding: "utf8", maxBuffer: Infinity });
    if (done.error) throw done.error;
    if (!done.stdout) throw new Error(`statwright ended with ${done.signal ?? String(done.status)}: ${done.stderr}`);
    const reply = JSON.parse(done.stdout) as Reply;
    const errors = reply.diagnostics.filter(({ severity }) => severity === "error");
    // A test that fails is an answer. Rules that do not load are a failed test with no place.
    const ranTests = (reply as Partial<TestResults>).tests?.some(({ line }) => line > 0);
    if (errors[0] && !ranTests) throw new Error(errors[0].text);
    const [user, system] = done.stderr.trim().split(/\s/).slice(-2);
    return { ...reply, cpuSeconds: Number(user) + Number(system) };
  }

  /** Runs a command on the pack together with more rules. */
  runWith(rules: string, command: string, ...words: string[]): Reply {
    const folder = mkdtempSync(join(tmpdir(), "pokemon-"));
    try {
      const file = join(folder, "cases.stat");
      writeFileSync(file, `use "${relative(folder, this.pack)}/pack.stat"\n${rules}\n`);
      return this.run(command, file, ...words, "--allow", this.pack);
    } finally {
      rmSync(folder, { recursive: true });
    }
  }

  describe() {
    const { files, effects } = this.run("list", this.pack) as Listing;
    const rules = files.filter((file) => file.endsWith(".stat")).map((file) => readFileSync(file, "utf8"));
    return {
      words: new Set(rules.join(" ").match(/\w+/g)),
      family: (name: string) =>
        effects.filter((effect) => !effect.abstract && effect.families.includes(name)).map((effect) => effect.name),
    };
  }
}
