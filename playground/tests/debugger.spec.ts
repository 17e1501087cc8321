// The debugger: statements, frames, values, searches on the timeline, and long runs.

import { ROOM, expect, test } from "./playground";

const BUGGY = `def inner(xs, i) {
  return xs[i + 1]
}
def outer(rows) {
  let total = 0
  for row in rows {
    total += inner(row, 1)
    print total
  }
  return total
}
let grid = [[1, 2, 3], [4, 5, 6], [7, 8]]
print outer(grid)`;

test.use({ reducedMotion: "reduce" });
test.beforeEach(({ playground }) => playground.open());

test("an error shows each frame, and the console evaluates in the chosen one", async ({
  playground,
  page,
}) => {
  await playground.run({ script: BUGGY });
  const frames = page.getByRole("region", { name: "Call stack" }).getByRole("button");
  await expect(frames).toHaveText(["inner line 2", "outer line 7", "top level line 13"]);
  await expect(playground.picture).toBeHidden();
  await expect(playground.reading("xs")).toHaveText("[7, 8]");
  await playground.enter("len(xs) - i");
  await expect(playground.replies).toContainText("inner> len(xs) - i1");

  await frames.first().press("ArrowDown");
  await page.keyboard.press("Enter");
  await playground.expectAt("total += inner(row, 1)");
  await expect(playground.reading("total")).toHaveText("9");
  await expect(playground.reading("xs")).toHaveCount(0);
  await playground.enter("inner(rows[0], 0) * total");
  await expect(playground.replies).toContainText("18");

  await playground.button("Back over").click();
  await playground.button("Step back").click();
  await playground.expectAt("for row in rows");
  await playground.enter("total = 100");
  await expect(playground.replies).toContainText("This ran on a copy");
  await expect(playground.reading("total")).toHaveText("9");
});

test("steps go into a call or over it, also by keyboard", async ({ playground, page }) => {
  await playground.run({ script: BUGGY });
  await playground.seek(0);
  for (let step = 0; step < 6; step++) await page.keyboard.press("F7");
  await playground.expectAt("total += inner(row, 1)");
  await page.keyboard.press("F7");
  await playground.expectAt("return xs[i + 1]");
  await page.keyboard.press("Shift+F7");
  await playground.button("Step over").click();
  await playground.expectAt("print total");
  await expect(playground.row("total")).toHaveClass(/changed/);
  await expect(playground.row("row")).not.toHaveClass(/changed/);
});

test("the gutter and the output lead to their moments", async ({ playground, page }) => {
  await playground.run({ script: BUGGY });
  const lineTwo = page.locator("#script .cm-gutterElement", { hasText: /^2$/ });
  await lineTwo.click();
  await expect(playground.reading("xs")).toHaveText("[1, 2, 3]");
  await expect(playground.notice).toContainText("this is the first");
  await playground.script.press("F9");
  await expect(playground.reading("xs")).toHaveText("[4, 5, 6]");
  await lineTwo.click({ modifiers: ["Shift"] });
  await expect(playground.reading("xs")).toHaveText("[1, 2, 3]");
  await page.locator("#script .cm-gutterElement", { hasText: /^3$/ }).click();
  await expect(playground.notice).toContainText("No statement on line 3 runs.");

  await playground.output.getByText("9", { exact: true }).click();
  await expect(playground.reading("row")).toHaveText("[4, 5, 6]");
  await playground.expectAt("print total");
  await playground.output.press("ArrowUp");
  await playground.output.press("Enter");
  await expect(playground.reading("total")).toHaveText("3");
});

test("an answer of a world file leads to its route", async ({ playground }) => {
  await playground.run({ script: "world warped", input: "1\n\n3R1\n2" });
  await playground.output.getByText("0369a").click();
  await expect(playground.reading("trail")).toHaveText('"0369a"');
});

test("a cell leads to its visits and changes", async ({ playground, page }) => {
  await playground.run({
    ...ROOM,
    script: `${ROOM.script}\nfor n in 1..3 { cell(2, 2).mark = n }`,
  });
  await page.mouse.click(...(await playground.cell(2, 2, 5)));
  await playground.button("Previous change or visit").click();
  await expect(playground.reading("n")).toHaveText("2");
  await playground.button("Deselect the cell").click();

  // Enter selects the cell in the middle.
  await playground.picture.press("Enter");
  await playground.picture.press("[");
  await expect(page.getByRole("group", { name: "Selected cell" })).toContainText(
    "cell(2, 2), mark 1",
  );
  await playground.seek(0);
  await playground.picture.press("]");
  await expect(playground.timeline).toHaveAttribute("aria-valuetext", /search$/);
  await expect(playground.reading("here")).toHaveText('"." at cell(2, 2)');
});

test("values unfold, and pointing at a cell marks it", async ({ playground, page }) => {
  await playground.run({
    ...ROOM,
    script: `${ROOM.script}\nlet t = table()\nt["far"] = [cell(4, 0)] + [0] * 300\nt["far"][250] = 1`,
  });
  await playground.button("t").press("ArrowRight");
  await playground.button('"far"').click();
  await expect(playground.reading("0")).toHaveText('"." at cell(4, 0)');
  await expect(playground.row("200..300")).toHaveClass(/changed/);
  await playground.button("200..300").click();
  await expect(playground.row("250")).toHaveClass(/changed/);
  await expect(playground.row("251")).not.toHaveClass(/changed/);

  await page.mouse.move(0, 0);
  await playground.timeline.focus();
  await playground.seek(Number(await playground.timeline.getAttribute("max")) - 1);
  await playground.shown();
  const unmarked = await playground.pixels();
  await playground.row("0").hover();
  await expect.poll(() => playground.pixels()).not.toBe(unmarked);
  await page.mouse.move(0, 0);
  await expect.poll(() => playground.pixels()).toBe(unmarked);
});

test("any moment of a long run can be reached, with its variables", async ({ playground }) => {
  await playground.run({
    script: "let xs = [0, 0]\nfor i in 0..3_000_000 {\n  xs[i / 1_400_000] += 1\n}",
  });
  await expect(playground.reading("i")).toHaveText("2800000");
  await playground.button("Step back").click({ clickCount: 2 });
  await expect(playground.reading("i")).toHaveText("2799999");
  await playground.seek(2_000_002);
  await expect(playground.reading("xs")).toHaveText("[1000000, 0]");
  await playground.enter("i + xs[0]");
  await expect(playground.replies).toContainText("2000000");
  await playground.script.press("Control+Home");
  await playground.script.press("Shift+F9");
  await playground.expectAt("let xs = [0, 0]");
});

test("Stop shows where the run was", async ({ playground, page }) => {
  await playground.write({
    script: 'let i = 0\nprint "begun"\nwhile true {\n  i += len(sort(0..60))\n}',
  });
  await expect(playground.output).toHaveText("begun");
  await expect(page.getByRole("status")).toHaveText("Running…");
  await playground.button("Stop").click();
  await expect(playground.timeline).toHaveAttribute("aria-valuetext", /stopped$/);
  expect(await playground.highlighted()).toMatch(/^(while true|i \+= )/);
  const stopped = Number(await playground.reading("i").textContent());
  await playground.button("Step back").click({ clickCount: 2 });
  await expect(playground.reading("i")).toHaveText(String(stopped - 60));
});

test("an edit keeps the moment", async ({ playground, page }) => {
  await playground.run({ script: "for i in 0..50 {\n  let square = i * i\n  print square\n}" });
  await playground.output.getByText("900", { exact: true }).click();
  await expect(playground.reading("i")).toHaveText("30");
  await playground.script.press("Control+Home");
  await page.keyboard.press("End");
  await page.keyboard.type("\nprint -i");
  await expect(playground.output).toContainText("-49");
  await playground.shown();
  await expect(playground.reading("i")).toHaveText("30");
  await playground.expectAt("print square");
});

test("a zoomed picture follows the walker, and a new map is fitted", async ({
  playground,
  page,
}) => {
  const pointed = async (point: [number, number]) => {
    await page.mouse.move(point[0] + 1, point[1]);
    await page.mouse.move(...point);
    return page.locator("#pointed").textContent();
  };
  await playground.run({
    script: "world w { map input }; forward 40; forward 40",
    input: ".".repeat(81),
  });
  const middle = await playground.cell(0, 0, 1);
  await playground.button("Zoom in").click({ clickCount: 6 });
  await expect.poll(() => pointed(middle)).toContain("cell(0, 40)");
  await playground.seek(1);
  await expect.poll(() => pointed(middle)).toMatch(/cell\(0, \d\)/);
  await playground.run({ script: "world w { map input }; forward", input: "abc" });
  await expect.poll(() => pointed(middle)).toContain('"b"');
});

test("the panes can be resized by dragging and by keyboard", async ({ playground, page }) => {
  const width = async () => (await playground.picture.boundingBox())?.width ?? 0;
  const before = await width();
  await page.mouse.move(before, 300);
  await page.mouse.down();
  await page.mouse.move(before - 200, 300);
  await page.mouse.up();
  expect(await width()).toBeCloseTo(before - 200, -1);
  const variables = page.getByRole("region", { name: "Variables" });
  const height = (await variables.boundingBox())?.height ?? Infinity;
  await page.getByRole("separator", { name: "Height of the variables" }).press("ArrowUp");
  expect((await variables.boundingBox())?.height).toBeGreaterThan(height + 10);
});
