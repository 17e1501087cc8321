// Makes the steps of the playground's tutorial from docs/tutorial.md. A step is a numbered section:
// its first example, and its paragraphs other than pictures and those that start with "In a
// terminal".

import type { Token, Tokens } from "marked";
import type { TutorialStep } from "../src/gallery/item.ts";
import { ExampleReader } from "./examples.ts";
import { converter, isCode, tokensOf } from "./pages.ts";

const PAGE = "docs/tutorial.md";

function isExplanation(token: Token): token is Tokens.Paragraph {
  return token.type === "paragraph" && !/^(In a terminal|!\[)/.test(token.raw);
}

export function tutorialSteps(): TutorialStep[] {
  const sections: { title: string; tokens: Token[] }[] = [];
  for (const token of tokensOf(PAGE)) {
    const title = token.type === "heading" && /^## (\d+\..*)/.exec(token.raw)?.[1];
    if (title) sections.push({ title, tokens: [] });
    else sections.at(-1)?.tokens.push(token);
  }
  const [reader, marked] = [new ExampleReader(), converter(PAGE, "./", ' target="_blank"')];
  return sections.map(({ title, tokens }, index) => {
    const [example] = tokens.filter(isCode).flatMap((block) => reader.read(block));
    if (!example) throw new Error(`${PAGE}: the step "${title}" has no example`);
    // The colon that introduced a block now ends a paragraph.
    const paragraphs = tokens.filter(isExplanation).map(({ text }) => text.replace(/:$/, "."));
    return {
      name: `tutorial-${index + 1}`,
      title,
      summary: paragraphs[0]?.replaceAll("*", "") ?? "",
      html: marked.parse(paragraphs.join("\n\n"), { async: false }),
      work: example.work,
    };
  });
}
