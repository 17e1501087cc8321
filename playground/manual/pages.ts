// Converts the project's Markdown to the pages of the site's manual. They keep their relative paths,
// and the README becomes the index.

import { readFileSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { Marked, Renderer, type Token, type Tokens } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import { EXAMPLE_FRAGMENT, toFragment } from "../src/work/link.ts";
import { type Example, ExampleReader, PROJECT } from "./examples.ts";

/** The folder of the site that has the manual. */
export const FOLDER = "manual";
const INDEX = "README.md";

/** The paths of the pages in the project. */
export function sourcePages(): string[] {
  const docs = readdirSync(join(PROJECT, "docs")).filter((name) => name.endsWith(".md"));
  return [INDEX, "CHANGELOG.md", "CONTRIBUTING.md", ...docs.map((name) => `docs/${name}`)];
}

export function tokensOf(page: string): Token[] {
  return new Marked().lexer(readFileSync(join(PROJECT, page), "utf8"));
}

export function isCode(token: Token): token is Tokens.Code {
  return token.type === "code";
}

export function sitePathOf(page: string): string {
  return `${FOLDER}/${page === INDEX ? "index.html" : page.replace(/\.md$/, ".html")}`;
}

/** The path in the site for a link on `page`. Returns undefined if the site lacks that file. */
function resolve(href: string, page: string): string | undefined {
  const [path = "", anchor] = href.split("#");
  const target = path ? posix.join(posix.dirname(page), path) : page;
  const [, example] = /^examples\/(.*)\.walk$/.exec(target) ?? [];
  if (example) return EXAMPLE_FRAGMENT + example;
  return target.endsWith(".md") ? sitePathOf(target) + (anchor ? `#${anchor}` : "") : undefined;
}

/**
 * A converter for the Markdown of `page`. `root` leads to the site's own folder, and `attributes`
 * are added to each link.
 */
export function converter(page: string, root: string, attributes = ""): Marked {
  return new Marked({
    renderer: {
      link(token) {
        if (URL.canParse(token.href)) return false;
        const [target, text] = [resolve(token.href, page), this.parser.parseInline(token.tokens)];
        return target ? `<a href="${root}${target}"${attributes}>${text}</a>` : text;
      },
    },
  });
}

async function linksTo(examples: Example[], root: string): Promise<string> {
  const links = examples.map(async ({ work }, index) => {
    const which = examples.length > 1 ? ` command ${index + 1}` : "";
    return `<a href="${root}${await toFragment(work)}">Open${which} in the playground</a>`;
  });
  return examples.length > 0 ? `<p class="open">${(await Promise.all(links)).join(" ")}</p>` : "";
}

/** The list of all pages, from the README's table of them. */
function contents(current: string, root: string): string {
  const table = tokensOf(INDEX).findLast((token): token is Tokens.Table => token.type === "table");
  const items = (table?.rows ?? []).map(([cell]) => {
    const isCurrent = cell?.text.includes(`(${current})`);
    const link = converter(INDEX, root, isCurrent ? ' aria-current="page"' : "");
    return `<li>${link.parseInline(cell?.text ?? "", { async: false })}</li>`;
  });
  return `<ul>${items.join("")}</ul>`;
}

export async function renderPage(page: string): Promise<string> {
  const root = "../".repeat(sitePathOf(page).split("/").length - 1);
  const [reader, links] = [new ExampleReader(), new Map<Token, string>()];
  const marked = converter(page, root).use(gfmHeadingId(), {
    async: true,
    walkTokens: async (token) => {
      if (isCode(token)) links.set(token, await linksTo(reader.read(token), root));
    },
    renderer: {
      // A block that scrolls must be reachable with the keyboard.
      code(token) {
        const name = token.lang?.split(" ")[1];
        const block = new Renderer().code(token).replace("<pre", '<pre tabindex="0"');
        return (name ? `<p class="file">${name}</p>` : "") + block + (links.get(token) ?? "");
      },
      table(token) {
        return `<div class="table" tabindex="0">${Renderer.prototype.table.call(this, token) as string}</div>`;
      },
    },
  });
  const body = await marked.parse(readFileSync(join(PROJECT, page), "utf8"));
  const title = /<h1.*?>(.*)<\/h1>/.exec(body)?.[1]?.replace(/<.*?>/g, "");
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title ?? page} - the Walk manual</title>
<link rel="icon" href="${root}icon.svg">
<link rel="stylesheet" href="${root}${FOLDER}/manual.css">
<header>
<a href="${root}${sitePathOf(INDEX)}"><strong>The Walk manual</strong></a>
<a href="#contents">Contents</a>
<a href="${root}">Playground</a>
</header>
<main>${body}</main>
<nav id="contents" aria-label="Contents">${contents(page, root)}</nav>
</html>
`;
}
