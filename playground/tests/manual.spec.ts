// The manual that is built into the site, and the size of the rest.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { AxeBuilder } from "@axe-core/playwright";
import { ExampleReader } from "../manual/examples";
import { isCode, sitePathOf, sourcePages, tokensOf } from "../manual/pages";
import { toFragment } from "../src/work/link";
import { Playground, SITE, expect, firstLoadBytes, test } from "./playground";

const MAX_FIRST_LOAD_BYTES = 1_700_000;

test.use({ reducedMotion: "reduce" });

test("the manual is a link away, and its examples open", async ({ playground, page }) => {
  await playground.open();
  const [manual] = await Promise.all([
    page.waitForEvent("popup"),
    page.getByRole("link", { name: "Manual" }).click(),
  ]);
  await manual.getByRole("navigation").getByRole("link", { name: "Worlds" }).click();
  await manual.setViewportSize({ width: 320, height: 720 });
  await expect(manual.getByRole("heading", { level: 1 })).toHaveText("Worlds");
  expect((await new AxeBuilder({ page: manual }).analyze()).violations).toEqual([]);
  expect(await manual.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  await manual.getByRole("link", { name: "Open in the playground" }).nth(1).click();
  await expect(new Playground(manual).output).toHaveText("abcdefg\nabcd!");
});

test("each link and picture of the manual exists", () => {
  const broken = sourcePages().flatMap((page) => {
    const path = join(SITE, sitePathOf(page));
    const links = [
      ...readFileSync(path, "utf8").matchAll(/<(?:a|img|link) [^>]*(?:href|src)="(.*?)"/g),
    ];
    return links.flatMap(([, link = ""]) => {
      const url = new URL(link, pathToFileURL(path));
      if (url.protocol !== "file:") return [];
      const [target, id] = [fileURLToPath(url), url.hash.slice(1)];
      const hasId = () =>
        !id || target.endsWith("/") || readFileSync(target, "utf8").includes(` id="${id}"`);
      return existsSync(target) && hasId() ? [] : [`${page}: ${link}`];
    });
  });
  expect(broken).toEqual([]);
});

test("each example of the manual prints in the playground what its page shows", async ({
  playground,
}) => {
  const examples = sourcePages().flatMap((page) => {
    const reader = new ExampleReader();
    return tokensOf(page)
      .filter(isCode)
      .flatMap((block) => reader.read(block));
  });
  expect(examples.length).toBeGreaterThan(60);
  await playground.open();
  for (const { work, output } of examples.filter(({ output }) => output)) {
    await playground.goTo(await toFragment(work));
    await expect(playground.output).toHaveAttribute("aria-busy", "false");
    const [line = ""] = (await playground.output.textContent())?.trim().split("\n") ?? [];
    expect(line !== "" && output.includes(line), `${work.script}\n${line}`).toBe(true);
  }
});

test("the site is small enough, without the manual", () => {
  expect(firstLoadBytes()).toBeLessThanOrEqual(MAX_FIRST_LOAD_BYTES);
});
