// Steering with keys, buttons and double clicks.

import { LETTERS, expect, test } from "./playground";

test.use({ reducedMotion: "reduce" });
test.beforeEach(({ playground }) => playground.open());

test("arrow keys and the world's own buttons add to the route", async ({ playground, page }) => {
  await playground.run({ script: "world warped", input: "2" });
  await playground.picture.focus();
  for (const key of ["ArrowUp", "ArrowRight", "ArrowUp", "ArrowUp", "ArrowLeft"])
    await page.keyboard.press(key);
  await expect(playground.input).toHaveText("3R2L");
  await expect(playground.output).toHaveText("0369ab");
  await page.keyboard.press("Backspace");
  await expect(playground.input).toHaveText("3R2");

  await playground.run({ script: `world w { keys none; key "hop" { 2 }; arrows "N E S W" }` });
  await playground.button("hop").click();
  await page.keyboard.press("ArrowLeft");
  await expect(playground.input).toHaveText("hopW");
  await expect(playground.reading("here")).toHaveText("point(-1, 2)");
});

test("a double click adds the shortest route", async ({ playground, page }) => {
  await playground.run({ script: LETTERS, input: "1" });
  await page.mouse.dblclick(...(await playground.cell(2, 2, 3)));
  await expect(playground.input).toHaveText("2R2");
  await expect(playground.output).toHaveText("abcfi");
});

test("a double click avoids a trail that would stop the walk", async ({ playground, page }) => {
  await playground.open("#example=pentagon");
  await expect(playground.reading("steps")).toHaveText("4");
  await page.mouse.dblclick(...(await playground.findCell("point(0, -1")));
  await expect(playground.reading("here")).toContainText("point(0, -1");
  expect(await playground.printed()).toMatch(/^14,11\n3,0\n-\n$/);
});

test("both pentagon examples open on a walk that can be steered", async ({ playground }) => {
  for (const name of ["pentagon", "hyperbolic-pentagons"]) {
    await playground.open(`#example=${name}`);
    const steps = Number(await playground.reading("steps").textContent());
    await playground.button("F, forward").or(playground.button("1, forward")).click();
    await expect(playground.reading("steps")).toHaveText(String(steps + 1));
  }
});

test("where steering cannot work, the page says why", async ({ playground, page }) => {
  await playground.run({ script: LETTERS.replace("block", "fall"), input: "L1" });
  await expect(page.locator("#route-end")).toContainText("The walker has fallen");
  await playground.picture.press("ArrowRight");
  await expect(playground.notice).toContainText("The walker has fallen");
  await playground.button("Start a new route").click();
  await playground.picture.press("ArrowUp");
  await expect.poll(() => playground.text(playground.input)).toBe("L1\n1");

  await playground.run({ script: 'world w { map ["a#b", "c#d", "e#f"]; walls "#" }' });
  await page.mouse.dblclick(...(await playground.cell(1, 2, 3)));
  await expect(playground.notice).toContainText("Found no route");
  await playground.run({ script: `${LETTERS}; forward` });
  await expect(page.getByText("Steering needs a script of only definitions")).toBeVisible();
});

test("undo and redo take back only the steering", async ({ playground }) => {
  await playground.run({ script: "world warped", input: "2" });
  for (const key of ["ArrowRight", "ArrowUp", "ArrowUp"]) await playground.picture.press(key);
  await expect(playground.input).toHaveText("2R2");
  await playground.input.press("Home");
  await playground.input.pressSequentially("LR");
  for (const [button, route] of [
    ["Undo", "LR2R1"],
    ["Undo", "LR2R"],
    ["Undo", "LR2"],
    ["Redo", "LR2R"],
    ["Redo", "LR2R1"],
    ["Redo", "LR2R2"],
  ] as const) {
    await playground.button(button).click();
    await expect(playground.input).toHaveText(route);
  }
  await expect(playground.button("Redo")).toBeDisabled();
});
