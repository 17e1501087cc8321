// Compares the gallery with the files that it is built from.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { PROJECT, expect, test, walk } from "./playground";

const EXAMPLES = readdirSync(join(PROJECT, "examples")).map((file) => file.replace(".walk", ""));
const STEPS = readFileSync(join(PROJECT, "docs/tutorial.md"), "utf8").split("\n## ").slice(1);

test.use({ reducedMotion: "reduce" });

test("each example prints what the binary prints", async ({ playground, page }) => {
  await playground.open();
  expect(EXAMPLES.length).toBeGreaterThan(30);
  for (const name of EXAMPLES) {
    await playground.button("Gallery").click();
    await page.getByRole("button", { name: new RegExp(`^${name} `) }).click();
    await playground.shown();
    expect(await playground.output.textContent(), name).toBe(
      walk(["examples", name, "--run"]).stdout,
    );
  }
});

test("each step of the tutorial prints what its page shows", async ({ playground, page }) => {
  await playground.open();
  expect(STEPS.length).toBeGreaterThan(5);
  for (const step of STEPS) {
    const title = step.slice(0, step.indexOf("\n"));
    await playground.button("Gallery").click();
    await page.getByRole("button", { name: title }).click();
    await playground.shown();
    const [, firstLine] = /^\$ .*\n([^$].*)/m.exec(step) ?? [];
    expect((await playground.output.textContent())?.trim().split("\n")[0], title).toBe(firstLine);
  }
});

test("each has a thumbnail", async ({ playground, page }) => {
  await playground.open();
  await playground.button("Gallery").click();
  await expect(page.locator("#gallery canvas.drawn")).toHaveCount(EXAMPLES.length + STEPS.length);
  const thumbnails = await page
    .locator("#example-list canvas")
    .evaluateAll((all: HTMLCanvasElement[]) => all.map((canvas) => canvas.toDataURL()));
  expect(new Set(thumbnails).size).toBe(EXAMPLES.length);
});
