// The grammar, in the tokenizer that VS Code uses, and what the .vsix holds.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import test from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm").buffer);
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(readFileSync("stat.tmLanguage.json", "utf8")),
}).loadGrammar("source.stat");

/** The innermost scope of the last place where a word stands in a line. */
function scopeOf(line, word) {
  const at = line.lastIndexOf(word);
  const token = grammar.tokenizeLine(line, null).tokens.find(({ endIndex }) => endIndex > at);
  return token.scopes.at(-1).replace(/\.stat$/, "");
}

const cases = [
  ["## About it", "About", "comment.line.documentation"],
  ['stat a = 1 # "quoted"', "quoted", "comment.line.number-sign"],
  ['stat a "No. #1 \\" if" = 1', "if", "string.quoted.double"],
  ["replace abstract effect gear", "effect", "storage.type"],
  ["replace abstract effect gear", "gear", "entity.name.type"],
  ["kind hero { input hero.luck = 1 }", "luck", "variable.other.declared"],
  ["fn twice(x) = 2 * x", "twice", "entity.name.function"],
  ["  lasts 2d6 seconds", "lasts", "keyword.control"],
  ["  lasts 2d6 seconds", "d6", "constant.numeric"],
  ["  lasts 2d6 seconds", "seconds", "keyword.other.unit"],
  ["input level: int in 1..20 = 1", "int", "support.type"],
  ["input level: int in 1..20 = 1", "..", "keyword.operator"],
  ["pool hp in 0..max_hp", "max_hp", "source"],
  ["  speed increased by 12.5% into boots when not slow", "increased", "keyword.operator.word"],
  ["  speed increased by 12.5% into boots when not slow", "%", "constant.numeric"],
  ["  speed increased by 12.5% into boots when not slow", "into", "keyword.other"],
  ["effect e { on struck { apply burn to source } }", "apply", "keyword.control"],
  ["effect e { on struck { apply burn to source } }", "source", "variable.language"],
  // Most of the language's words are free to be names.
  ["  order += 1", "order", "source"],
  ["  pace at least 1", "pace", "source"],
  ["  stat = 1", "stat", "source"],
  ["stat a = wait + 1", "wait", "source"],
  ["stat a = e.source", "source", "variable.other.property"],
  ["stat tier2 = d20", "20", "source"],
];

for (const [line, word, scope] of cases) test(`${word} in ${line}`, () => assert.equal(scopeOf(line, word), scope));

test("each unindented line of the packs starts with a keyword or a comment", () => {
  const files = globSync("../../{packs,examples}/**/*.stat");
  assert.ok(files.length > 40);
  for (const file of files) {
    let state = null;
    for (const line of readFileSync(file, "utf8").split("\n")) {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
      state = ruleStack;
      if (/^[\w#]/.test(line)) assert.match(tokens[0].scopes.at(-1), /^(storage|keyword|comment|variable.lang)/, line);
    }
  }
});

test("the .vsix holds each file that its manifest names", () => {
  const held = execFileSync("cmake", ["-E", "tar", "tf", "../../build/statwright.vsix"], { encoding: "utf8" });
  const { main, contributes } = JSON.parse(readFileSync("package.json", "utf8"));
  for (const path of [main, contributes.grammars[0].path, contributes.languages[0].configuration])
    assert.ok(held.split("\n").includes(path.replace("./", "extension/")), path);
});
