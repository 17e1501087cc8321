// Drawing on a map.

import { LETTERS, type Playground, ROOM, expect, test } from "./playground";

/** Drags along a row of a map of 5 by 5, and waits for the run at each cell. */
async function dragSlowly(playground: Playground, row: number, columns: number[]): Promise<void> {
  const { page } = playground;
  const spots = [];
  for (const column of columns) spots.push(await playground.cell(row, column, 5));
  for (const [index, spot] of spots.entries()) {
    await page.mouse.move(...spot);
    if (index === 0) await page.mouse.down();
    await page.waitForTimeout(150);
    await playground.shown();
  }
  await page.mouse.up();
}

test.use({ reducedMotion: "reduce" });
test.beforeEach(({ playground }) => playground.open());

test("a drag draws in the input, the search follows it, and one undo reverts it", async ({
  playground,
  page,
}) => {
  await playground.run({ ...ROOM, input: ROOM.input.replace("S....", "S...E").replace(/E$/, ".") });
  const before = await playground.text(playground.input);
  await playground.button("Draw #").click();
  const [top, bottom] = [await playground.cell(0, 2, 5), await playground.cell(3, 2, 5)];
  await page.mouse.move(...top);
  await page.mouse.down();
  await expect(playground.output).toHaveText("6");
  // This is longer than the editor waits before it starts a new undo step.
  await page.waitForTimeout(700);
  await page.mouse.move(...bottom);
  await expect(playground.output).toHaveText("12");
  await page.mouse.up();
  expect(await playground.text(playground.input)).toBe("S.#.E\n..#..\n..#..\n..#..\n.....");
  await page.keyboard.press("Control+z");
  await expect(playground.output).toHaveText("4");
  expect(await playground.text(playground.input)).toBe(before);
});

test("a goal is moved, and any label can be drawn in the script", async ({ playground, page }) => {
  await playground.run(ROOM);
  await playground.button("Draw E").click();
  await page.mouse.click(...(await playground.cell(0, 1, 5)));
  await expect(playground.output).toHaveText("1");
  expect(await playground.text(playground.input)).toBe("SE...\n.....\n.....\n.....\n.....");

  await playground.run({ script: LETTERS, input: "2" });
  await page.getByRole("textbox", { name: "Another label" }).fill('"');
  await page.mouse.click(...(await playground.cell(0, 1, 3)));
  await expect(playground.output).toHaveText('a"c');
  await expect(playground.script).toContainText('["a\\"c", ');
});

test("only the dragged label moves", async ({ playground }) => {
  const rest = "\n11111".repeat(4);
  await playground.run({ ...ROOM, input: `2S34E${rest}` });
  await playground.button("Draw E").click();
  await dragSlowly(playground, 0, [4, 3, 2, 1, 0]);
  await expect.poll(() => playground.text(playground.input)).toBe(`ES341${rest}`);
  await playground.button("Undo").click();
  await expect.poll(() => playground.text(playground.input)).toBe(`2S34E${rest}`);
});

test("undo and redo leave what was typed after the drawing", async ({ playground, page }) => {
  await playground.run({ script: LETTERS, input: "2" });
  await page.getByRole("textbox", { name: "Another label" }).fill("x");
  await page.mouse.click(...(await playground.cell(0, 1, 3)));
  await expect(playground.output).toHaveText("axc");
  await playground.script.press("ControlOrMeta+Home");
  await page.keyboard.type("# mine\n");
  await playground.button("Undo").click();
  await expect.poll(() => playground.text(playground.script)).toBe(`# mine\n${LETTERS}`);
  await page.keyboard.press("Control+Shift+Z");
  await expect(playground.output).toHaveText("axc");
  await expect(playground.script).toContainText("# mine");
});

test("a map can be drawn on a blank grid, with a start and a goal", async ({ playground }) => {
  await playground.run({ script: ROOM.script.replace('map input; walls "#"', "size 5, 5") });
  await expect(playground.output).toContainText("error[");
  for (const [label, row, columns] of [
    ["#", 2, [0, 1, 2, 3]],
    ["S", 0, [2, 1, 0]],
    ["E", 4, [0]],
  ] as const) {
    await playground.button(`Draw ${label}`).click();
    await dragSlowly(playground, row, [...columns]);
  }
  await expect(playground.output).toHaveText("12");
  expect(await playground.text(playground.script)).toContain(
    'map """\n  S....\n  .....\n  ####.\n  .....\n  E....\n  """',
  );
});

test("where drawing cannot work, the page says why", async ({ playground, page }) => {
  await playground.run({ script: "world plane" });
  await expect(page.getByText("Drawing needs a map, a maze")).toBeVisible();
  await playground.run({ script: "world warped" });
  await expect(page.getByText("written in the script or the input")).toBeVisible();
});
