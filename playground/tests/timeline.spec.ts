// The Timeline and the console.

import { ROOM, expect, test, walk } from "./playground";

test.beforeEach(({ playground }) => playground.open());

test("it steps either way through each walk, world and change, and shows the variables", async ({
  playground,
}) => {
  await playground.run({
    script:
      "world plane\nfor n in 1..3 { forward n; here.mark = n }\nworld hex\nlet done = [1]\nleft",
  });
  const end = await playground.pixels();
  await playground.seek(0);
  await expect(playground.picture).toHaveAccessibleDescription(/^plane:/);
  await playground.button("Step forward").click();
  const expected = [
    ["forward n", "1", "0"],
    ["here.mark = n", "1", "1"],
    ["for n in 1..3", "1", "1"],
    ["forward n", "2", "1"],
    ["forward n", "2", "2"],
    ["here.mark = n", "2", "3"],
  ];
  for (const [statement = "", n = "", steps = ""] of expected) {
    await playground.button("Step forward").click();
    await expect(playground.reading("steps")).toHaveText(steps);
    await expect(playground.reading("n")).toHaveText(n);
    await playground.expectAt(statement);
  }
  await playground.button("Step back").click();
  await expect(playground.reading("steps")).toHaveText("2");
  await expect(playground.reading("done")).toHaveCount(0);
  await playground.timeline.press("End");
  await expect(playground.picture).toHaveAccessibleDescription(/^hex:/);
  await expect(playground.reading("done")).toHaveText("[1]");
  await expect(playground.reading("n")).toHaveCount(0);
  await expect.poll(() => playground.pixels()).toBe(end);
});

test("the statement in a key is highlighted, and so is its command in the route", async ({
  playground,
  page,
}) => {
  await playground.run({ script: 'world w { key "é" { back } }\nfollow input', input: "12éR" });
  await playground.seek(16);
  await expect(page.locator("#script .highlight-statement")).toHaveText("back");
  await expect(page.locator("#input .highlight-command")).toHaveText("é");
  await playground.seek(5);
  await expect(page.locator("#input .highlight-command")).toHaveText("12");
});

test("a search spreads", async ({ playground }) => {
  await playground.run(ROOM);
  await playground.seek(6);
  await expect(playground.reading("len(reached)")).toHaveText("4");
  await expect(playground.reading("cost")).toHaveText("2");
});

test("it plays at the chosen speed, and pauses", async ({ playground, page }) => {
  await playground.run({ script: "world plane; repeat 2000 { forward; left; forward; right }" });
  await expect(page.getByText("1,000/s")).toBeVisible();
  await page.getByRole("slider", { name: "Speed" }).fill("0.5");
  await expect(page.getByText("3/s")).toBeVisible();
  await playground.button("Play").click();
  await expect(playground.timeline).toHaveValue(/^[1-9]\d?$/);
  await playground.button("Pause").click();
  const paused = await playground.timeline.inputValue();
  await page.waitForTimeout(700);
  await expect(playground.timeline).toHaveValue(paused);
  await page.getByRole("slider", { name: "Speed" }).press("End");
  await playground.button("Play").click();
  await expect(playground.reading("steps")).toHaveText("4,000");
  await expect(playground.button("Play")).toBeVisible();
});

test("the timeline ends at an error", async ({ playground, page }) => {
  await playground.run({
    script: "world plane\ndef go(n) { forward 6 / n }\nfor left_over in [2, 0] { go(left_over) }",
  });
  await expect(playground.timeline).toHaveAttribute("aria-valuetext", /^(\d+) of \1, error$/);
  await expect(playground.reading("n")).toHaveText("0");
  await expect(playground.reading("steps")).toHaveText("3");
  await expect(
    page.locator(".cm-line", { has: page.locator(".highlight-statement") }),
  ).toContainText("def go");
});

test("the console continues from the end of the run, as the REPL does", async ({ playground }) => {
  await playground.run({ script: "world plane; let n = 2; def leg() { forward n; right }; leg()" });
  await playground.enter("leg(); n += 1");
  await playground.enter("n * 14");
  await expect(playground.replies).toContainText("42");
  await expect(playground.reading("here")).toHaveText("point(2, 2)");
  await playground.enter("forward 5; print 1 / (n - 3)");
  await expect(playground.replies).toContainText("error[");
  await playground.enter("repeat 2 {");
  await expect(playground.console).toHaveValue("repeat 2 {\n");
  await playground.console.pressSequentially("forward }\n");
  await expect(playground.reading("here")).toHaveText("point(2, 0)");
  await playground.enter(":undo");
  await expect(playground.reading("here")).toHaveText("point(2, 2)");
  await playground.seek(5);
  await expect(playground.reading("n")).toHaveText("2");

  const saved = await playground.download(() => playground.enter(":save mine.walk"));
  expect(walk(["-e", `${saved}print here, n`]).stdout).toBe("2,2 3\n");
  await playground.console.press("ArrowUp");
  await expect(playground.console).toHaveValue(":save mine.walk");
  await playground.console.fill("disti");
  await playground.console.press("Tab");
  await expect(playground.console).toHaveValue("distinct");
  await playground.enter(":load mine.walk");
  await expect(playground.replies).toContainText("cannot read the file `mine.walk`");
});
