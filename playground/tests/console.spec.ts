// The console's work at the end of a run, which must outlast the next run.

import { expect, test, walk } from "./playground";

test.use({ reducedMotion: "reduce" });
test.beforeEach(({ playground }) => playground.open());

test("a variable outlasts steering and another line of the input", async ({ playground }) => {
  await playground.run({ script: "world pentagon", input: "FcF\nF" });
  await playground.enter("let mine = 42");
  await playground.picture.press("ArrowRight");
  await expect.poll(() => playground.text(playground.input)).toBe("FcF\nFc");
  await playground.input.getByText("FcF").click();
  await expect(playground.reading("steps")).toHaveText("2");
  await expect(playground.reading("mine")).toHaveText("42");
  await playground.enter("mine + steps");
  await expect(playground.replies).toContainText(/let mine = 42.*44/s);
});

test("steering continues a move of the console, which belongs to its route", async ({
  playground,
  page,
}) => {
  await playground.run({ script: "world warped", input: "1\n3" });
  await playground.enter("R1");
  await playground.picture.press("ArrowUp");
  await expect(playground.reading("trail")).toHaveText('"0369ab"');
  await playground.button("Undo").click();
  await expect(playground.reading("trail")).toHaveText('"0369a"');
  await page.mouse.dblclick(...(await playground.findCell('"d"')));
  await expect(playground.reading("trail")).toHaveText('"0369ad"');

  await playground.input.press("ControlOrMeta+Home");
  await expect(playground.reading("trail")).toHaveText('"03"');
  await expect(page.getByText("2 entries were made after another")).toBeVisible();
  await playground.input.press("ControlOrMeta+End");
  await expect(playground.reading("trail")).toHaveText('"0369ad"');
  expect(await playground.text(playground.input)).toBe("1\n3");
});

test("after an edit of the script, the entries can be made again", async ({ playground, page }) => {
  await playground.run({ script: "world plane; 1" });
  await playground.enter("let far = 4");
  await playground.enter("forward far");
  await expect(playground.reading("steps")).toHaveText("5");
  await playground.run({ script: "world plane; 2" });
  await expect(playground.reading("steps")).toHaveText("2");
  await playground.button("Enter again").click();
  await expect(playground.reading("steps")).toHaveText("6");
  await expect(page.locator("#set-aside")).toBeHidden();
});

test("an else on its own line continues the entry before it", async ({ playground }) => {
  await playground.run({ script: "world plane; 1" });
  for (const [limit, steps] of [
    [0, "3"],
    [9, "13"],
  ] as const) {
    await playground.enter(`if steps > ${limit} { forward 2; print "yes" }`);
    await playground.enter("else {");
    await expect(playground.console).toHaveValue("else {\n");
    await playground.console.pressSequentially("forward 10 }\n");
    await expect(playground.console).toHaveValue("");
    await playground.enter('"at {steps}"');
    await expect(playground.replies).toContainText(`at ${steps}`);
  }
  await expect(playground.replies.locator(".printed", { hasText: "yes" })).toHaveCount(1);
  await expect(playground.replies).not.toContainText("error");
});

test("after an error, :save writes a file that replays, or says why not", async ({
  playground,
}) => {
  await playground.run({ script: "world plane\nforward 2\nlet n = 1 / 0\nforward 9" });
  await playground.enter("R1");
  const saved = await playground.download(() => playground.enter(":save mine.walk"));
  expect(walk(["-e", saved])).toMatchObject({ stdout: "1,2 east\n", stderr: "" });

  await playground.run({ script: "world plane\nrepeat 5 { forward; assert steps < 3 }" });
  await playground.enter(":save mine.walk");
  await expect(playground.replies).toContainText("no script can reproduce this state");
});
