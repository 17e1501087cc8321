// The page never freezes, and exceeding a limit gives Walk's own error report.

import { expect, test } from "./playground";

/** Each iteration is slow, so this would take minutes to reach the work limit. */
const INFINITE_LOOP = 'world plane; print "begun"; while true { 2R; assert len(sort(0..60)) > 0 }';

test("typing and Stop answer when the page opens on an infinite loop", async ({
  playground,
  page,
}) => {
  await playground.open();
  await playground.write({ script: INFINITE_LOOP });
  await page.reload();
  await expect(playground.output).toHaveText("begun");
  await expect(page.getByRole("status")).toHaveText("Running…");
  await playground.button("Stop").click();
  await expect(playground.output).toContainText("Stopped.");
  await expect(playground.timeline).toHaveAttribute("aria-valuetext", /stopped$/);
  await playground.seek(7);
  await expect(playground.reading("here")).toHaveText("point(0, 2)");

  await playground.button("Run").click();
  await expect(page.getByRole("status")).toHaveText("Running…");
  await playground.script.press("Control+Home");
  await page.keyboard.type("print 3 # ");
  await expect(playground.output).toHaveText("3");
});

test("Stop rolls back a running console entry", async ({ playground, page }) => {
  await playground.open();
  await playground.run({ script: "world plane; forward" });
  await playground.enter("let n = 6");
  await playground.enter("while true { n = len(sort(0..60)) }");
  await expect(page.getByRole("status")).toHaveText("Running…");
  await playground.button("Stop").click();
  await playground.enter("n * 7 + steps");
  await expect(playground.replies).toContainText(/Stopped\..*43\n$/s);
});

test("the answer does not wait for the recording, which says what it leaves out", async ({
  playground,
  page,
}) => {
  await playground.open();
  const activityAtAnswer = playground.output.evaluate(async (output) => {
    while (output.textContent !== "1000000000000\n") await new Promise(requestAnimationFrame);
    return document.body.dataset.activity;
  });
  // The loop is skipped when the answer is computed, but not when the run is recorded.
  await playground.run({ script: "world plane; repeat 1_000_000_000_000 { 1 }; print steps" });
  expect(await activityAtAnswer).not.toBe("idle");
  await expect(page.getByText(/skips from moment [\d,]+ to the end/)).toBeVisible();
  await expect(playground.reading("steps")).toHaveText("1,000,000,000,000");
});

test("the console continues from the end of a run that is too long to keep", async ({
  playground,
}) => {
  await playground.open();
  await playground.run({ script: "world plane; let n = 0; repeat 5_000_000 { n += 1; 1R }" });
  await playground.enter("n + steps");
  await expect(playground.replies).toContainText("10000000");
});

const nested = (open: string, middle: string, close: string, depth: number) =>
  open.repeat(depth) + middle + close.repeat(depth);

const LIMITS = [
  ["a loop", "while true {}", "max-steps"],
  ["a list", "let all = []; while true { all += [[len(all)]] }", "max-memory"],
  ["a search", "world h { regular 5, 4 }; explore", "max-memory"],
  ["a function", "def f(n) { return f(n + 1) + 1 }; print f(0)", "call-depth"],
  ["a key", 'def again() { follow "k" }; world w { key "k" { again() } }; again()', "call-depth"],
  [
    "searches",
    "def f() { with walker() { explore until f() }; return true }; print f()",
    "call-depth",
  ],
  ["an answer", "def f() { return answer }; world w { answer f() }; left", "call-depth"],
  ["brackets", `print ${nested("(", "1", ")", 5000)}`, "nesting"],
] as const;

for (const [what, script, code] of LIMITS) {
  test(`${what} without end gives \`${code}\``, async ({ playground }) => {
    await playground.open();
    await playground.write({ script });
    await expect(playground.output).toContainText(`error[${code}]`);
    await expect(playground.output).toHaveAttribute("aria-busy", "false");
    await expect(playground.notice).toBeEmpty();
  });
}

test("the deepest nesting that is allowed runs", async ({ playground }) => {
  await playground.open();
  const scripts = [
    `print len(${nested("[", "1", "]", 195)})`,
    nested("if true { ", "print 1", " }", 195),
    `print ${nested('int("{', "1", '}")', 95)}`,
    "let deep = []; repeat 200000 { deep = [deep] }; left; print len(deep)",
  ];
  for (const script of scripts) {
    await playground.run({ script });
    await expect(playground.output).toHaveText("1");
  }
  await expect(playground.notice).toBeEmpty();
});
