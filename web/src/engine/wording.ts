// The engine words its messages for the command line. Here they name the page's own fields.
import type { Tools } from "statwright";

const fields: Record<string, string> = {
  WHO: "the character",
  "--over": "the axis",
  "--column": "column",
  "--choose": "“Choose from”",
  "--spend": "“Points to spend”",
  "--require": "“Only if”",
  "--maximize": "“Maximize”",
  "--minimize": "“Minimize”",
  "--let": "the character",
  "--do": "the character",
  "--sheets-in": "the encoding",
};

const flag = /(?<=^|[\s(])`?(--[a-z][a-z-]+|WHO)\b`?/g;

const reworded = (text: string) => text.replace(flag, (_, name: string) => fields[name] ?? name.slice(2));

/** Whether the question is too large for exact odds, so that an estimate would help. */
export const asksForTrials = ({ hint }: Tools.Diagnostic) => hint.includes("trials");

export function forThePage(diagnostic: Tools.Diagnostic): Tools.Diagnostic {
  const canBeFollowed = (advice: string) => [...advice.matchAll(flag)].every(([, name = ""]) => name in fields);
  const hint = diagnostic.hint.includes("--trials")
    ? "An estimate from trials has no such limit."
    : reworded(diagnostic.hint.split("; ").filter(canBeFollowed).join("; ").replace("as in --over", "as in"));
  // Any other message may quote the rules' own words, which stay as they are.
  const { message } = diagnostic;
  return { ...diagnostic, message: message.includes("--") ? reworded(message) : message, hint };
}
