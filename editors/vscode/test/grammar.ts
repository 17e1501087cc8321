// Runs the TextMate grammar in the tokenizer that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { OnigScanner, OnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, Registry, parseRawGrammar } from "vscode-textmate";

const GRAMMAR = "../../grammar/walk.tmLanguage.json";
const EXAMPLES = "../../examples";

const registry = new Registry({
  onigLib: loadWASM(
    readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")),
  ).then(() => ({
    createOnigScanner: (patterns) => new OnigScanner(patterns),
    createOnigString: (text) => new OnigString(text),
  })),
  loadGrammar: () =>
    Promise.resolve(parseRawGrammar(readFileSync(GRAMMAR, "utf8"), GRAMMAR)),
});

/** Returns each token of the script with its innermost scope, and the number of rules left open. */
async function tokenize(script: string) {
  const grammar = await registry.loadGrammar("source.walk");
  assert.ok(grammar);
  const pieces: { text: string; scope: string }[] = [];
  let state = INITIAL;
  for (const line of script.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    for (const { startIndex, endIndex, scopes } of tokens) {
      pieces.push({
        text: line.slice(startIndex, endIndex),
        scope: scopes.at(-1) ?? "",
      });
    }
    state = ruleStack;
  }
  return { pieces, open: state.depth - 1 };
}

const CASES: [script: string, piece: string, scope: string][] = [
  ["repeat 2 { 5R1 L; left }", "5R1 L", "string.regexp.route"],
  ["RL # a route", "RL", "string.regexp.route"],
  ["Rows = 1", "Rows", "variable.other"],
  ["let xs = [\n  12,\n]", "12", "constant.numeric"],
  ["print if fell { 12 } else { 3 }", "12", "constant.numeric"],
  ["if fell { 12 }", "12", "string.regexp.route"],
  ['map """\n#.{\n"""', "#.{", "constant.character.map"],
  ['print "a # {steps + 1}"', "steps", "support.variable"],
  ['print "{len("}")} b"', " b", "string.quoted.double"],
  ['print "\\{a}"', "\\{", "constant.character.escape"],
  ['print "a\nleft', "left", "keyword.control"],
  ["world w { size 1, 1; edge wrap }", "wrap", "keyword.other.choice"],
  ["world w { like hex }", "hex", "entity.name.type"],
  ["let size = 1; size += 1", "size", "variable.other"],
  ["explore until fell", "until", "keyword.control"],
  ["for to in xs { print to }", "to", "variable.other"],
  ["print here.wall", "wall", "variable.other.property"],
  ["let leftover = 1", "leftover", "variable.other"],
];

for (const [script, piece, scope] of CASES) {
  void test(`${piece} in ${JSON.stringify(script)}`, async () => {
    const { pieces } = await tokenize(script);
    const found = pieces.filter(({ text }) => text === piece);
    assert.ok(
      found.length > 0 && found.every((one) => one.scope.startsWith(scope)),
      JSON.stringify(pieces),
    );
  });
}

void test("no example leaves a rule open, or has an invalid piece", async () => {
  for (const name of readdirSync(EXAMPLES).filter((file) =>
    file.endsWith(".walk"),
  )) {
    const { pieces, open } = await tokenize(
      readFileSync(`${EXAMPLES}/${name}`, "utf8"),
    );
    assert.equal(open, 0, name);
    assert.ok(!pieces.some(({ scope }) => scope.startsWith("invalid")), name);
  }
});
