// Finds the examples on a page of the manual. An example is a `walk` command that the playground can
// imitate, together with the files that the page has shown before it.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Tokens } from "marked";
import { parse } from "shell-quote";
import type { Work } from "../src/work/work.ts";

export const PROJECT = join(import.meta.dirname, "../..");

/** The page always draws and records, so these options make no difference there. */
const PICTURE_OPTIONS = ["--show", "--animate", "--trace"];

export interface Example {
  work: Work;
  /** What the manual says that the command prints. */
  output: string;
}

/** Splits a command into words. An operator, such as `|`, is a word too. */
function wordsOf(command: string): string[] {
  return parse(command).map((word) => {
    if (typeof word === "string") return word;
    return "op" in word ? word.op : "#";
  });
}

function textPrintedBy([program, ...words]: string[]): string | undefined {
  if (program === "echo") return words.join(" ");
  return program === "printf" ? words[0]?.replaceAll("\\n", "\n").trimEnd() : undefined;
}

export class ExampleReader {
  private readonly files = new Map<string, string>();

  /** Takes the code blocks of one page, in order. */
  read({ lang = "", text }: Tokens.Code): Example[] {
    const [language, name] = lang.split(" ");
    if (name) this.files.set(name, text);
    if (language === "walk" && !name)
      return [{ work: { script: `${text}\n`, input: "" }, output: "" }];
    if (language !== "console") return [];
    return text.split(/^\$ /m).flatMap((run) => {
      const [command = "", ...output] = run.split("\n");
      const work = this.run(wordsOf(command));
      return work ? [{ work, output: output.join("\n") }] : [];
    });
  }

  private run(words: string[]): Work | undefined {
    const pipe = words.indexOf("|");
    const [program, ...rest] = words.slice(pipe + 1);
    if (program === "sed") this.substitute(rest);
    const input = pipe < 0 ? "" : textPrintedBy(words.slice(0, pipe));
    return program === "walk" && input !== undefined ? this.workOf(rest, input) : undefined;
  }

  /** Imitates `sed s/OLD/NEW/ FROM > TO`. */
  private substitute([expression = "", from = "", , to = ""]: string[]): void {
    const [, old = "", replacement = ""] = expression.split("/");
    this.files.set(to, this.file(from)?.replace(old, replacement) ?? "");
  }

  private workOf(words: string[], piped: string): Work | undefined {
    let [script, input]: (string | undefined)[] = ["world warped", piped];
    for (let word = words.shift(); word !== undefined; word = words.shift()) {
      if (word === "-e") script = words.shift();
      else if (word === "--world") script = `world ${words.shift() ?? ""}`;
      else if (word === "<") input = this.file(words.shift() ?? "");
      else if (word.endsWith(".walk")) script = this.file(word);
      else if (word === "--svg") words.shift();
      else if (word === "examples" && words[1] === "--run") {
        const [name = ""] = words.splice(0, 2);
        [script, input] = [
          this.file(`examples/${name}.walk`),
          this.file(`samples/${name}.txt`) ?? "",
        ];
      } else if (!PICTURE_OPTIONS.includes(word)) return undefined;
    }
    return script === undefined || input === undefined
      ? undefined
      : { script: `${script}\n`, input };
  }

  private file(name: string): string | undefined {
    const path = join(PROJECT, name);
    return (
      this.files.get(name) ?? (existsSync(path) ? readFileSync(path, "utf8").trimEnd() : undefined)
    );
  }
}
