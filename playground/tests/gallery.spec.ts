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

test("the tutorial leads through its steps, which print what its page shows", async ({
  playground,
  page,
}) => {
  await playground.open();
  await playground.button("Tutorial").click();
  const panel = page.getByRole("region", { name: "Tutorial" });
  expect(STEPS.length).toBeGreaterThan(5);
  for (const step of STEPS) {
    const title = step.slice(0, step.indexOf("\n"));
    await expect(panel.getByRole("heading")).toHaveText(title);
    await expect(panel.locator("p:has-text('Try it:')")).toHaveCount(1);
    await expect(panel).not.toContainText(/--\w|terminal/);
    await playground.shown();
    const [, firstLine] = /^\$ .*\n([^$].*)/m.exec(step) ?? [];
    expect((await playground.output.textContent())?.trim().split("\n")[0], title).toBe(firstLine);
    if (step !== STEPS.at(-1)) await playground.button("Next").click();
  }
  await playground.button("Back").click();
  await playground.replace(playground.input, "ULR");
  await expect(playground.output).toHaveText("ebab");
  await page.reload();
  await expect(panel).toContainText("Make a mistake");
  await expect(playground.output).toHaveText("ebab");
});

test("a double click on a card only opens it", async ({ playground, page }) => {
  await playground.open();
  await playground.button("Gallery").click();
  const card = page.getByRole("button", { name: /^2\. Write a script/ });
  const { x = 0, y = 0 } = (await card.boundingBox()) ?? {};
  // The first card is over the picture. The second click comes when that can be steered.
  for (const pause of [0, 700]) {
    await page.mouse.move(x - 100, y + 20);
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await page.waitForTimeout(pause);
    }
    await playground.shown();
    await playground.button("Gallery").click();
    await expect(playground.input).toHaveText("3R2");
    expect(await page.evaluate(() => localStorage.length)).toBe(0);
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
