// Opening, naming and deleting pieces of work, and the browser's history of them.

import { Playground, expect, test } from "./playground";

test.use({ reducedMotion: "reduce" });

test("a later visit edits the same piece", async ({ playground, context, page }) => {
  await playground.open();
  await playground.run({ script: "print 1" });
  await page.close();
  for (const script of ["print 2", "print 3"]) {
    const visit = new Playground(await context.newPage());
    await visit.open();
    await visit.run({ script });
    expect(await visit.page.evaluate(() => Object.values(localStorage) as string[])).toEqual([
      expect.stringContaining(script),
    ]);
    await visit.page.close();
  }
});

test("without locks, a tab does not overwrite what another has saved", async ({
  playground,
  context,
}) => {
  await context.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "locks"));
  await playground.open();
  await playground.run({ script: "print 1" });
  const second = new Playground(await context.newPage());
  await second.open();
  await second.run({ script: "print 2" });
  await playground.run({ script: "print 3" });
  await playground.button("Gallery").click();
  await expect(playground.page.locator("#own li strong")).toHaveText(["print 3", "print 2"]);
});

test("copies of an example can be told apart, and renamed", async ({ playground, page }) => {
  for (const remark of ["# one", "# two"]) {
    await playground.open("#example=taxicab");
    await playground.script.press("ControlOrMeta+End");
    await page.keyboard.type(remark);
  }
  await playground.button("Gallery").click();
  const rows = page.locator("#own li");
  await expect(rows).toHaveText([/^taxicab # two/, /^taxicab # one/]);
  page.once("dialog", (dialog) => void dialog.accept("<b>Mine</b>"));
  await playground.button("Rename taxicab").first().click();
  await playground.button("Close").click();
  await playground.run({ script: "print 1" });
  await page.reload();
  await expect(page.getByRole("heading", { name: "Script <b>Mine</b>" })).toBeVisible();
});

test("Back and Forward go through the pieces, with their edits", async ({ playground, page }) => {
  await playground.open();
  await playground.button("New").click();
  await playground.run({ script: "print 1" });
  await playground.button("Gallery").click();
  await page.getByRole("button", { name: /^taxicab / }).click();
  await playground.button("Tutorial").click();
  for (const output of ["7\n3", "1", "0369cfgdab"]) {
    await page.goBack();
    await expect(playground.output).toHaveText(output);
  }
  await page.goForward();
  await expect(playground.output).toHaveText("1");
});

test("deleted work is not said to be kept", async ({ playground, page }) => {
  await playground.open();
  await playground.run({ script: "print 1" });
  await playground.button("Gallery").click();
  page.once("dialog", (dialog) => void dialog.accept());
  await playground.button("Delete print 1").click();
  await page.getByRole("button", { name: /^taxicab / }).click();
  await expect(playground.output).toHaveText("7\n3");
  expect(await playground.notice.textContent()).toBe("");

  await playground.run({ script: "print 2" });
  await playground.button("New").click();
  await expect(playground.notice).toContainText("Your earlier work is kept");
});

test("a piece with an error has nothing left of the previous one", async ({ playground, page }) => {
  await playground.open();
  await playground.write({ script: "forwrd" });
  await playground.open("#example=reindeer");
  await expect(playground.reading("steps")).toHaveText("38");
  await page.goBack();
  await expect(playground.output).toContainText("unknown statement");
  await expect(page.getByText("There is no picture yet")).toBeVisible();
  await expect(page.locator("#moment :is(dt, li), .tools button:visible")).toHaveCount(0);
  expect(await playground.pixels()).toBe("data:,");
  await expect(playground.timeline).toHaveAttribute("max", "0");
});

test("a blank script suggests beginnings, and each one runs", async ({ playground, page }) => {
  await playground.open();
  const starters = page.locator("#starters button");
  await expect(starters.first()).toBeHidden();
  for (const [index, output] of ["3,-2 south", "12", "0,0 northeast"].entries()) {
    await playground.button("New").click();
    await starters.nth(index).click();
    await expect(playground.output).toHaveText(output);
  }
  await expect(starters).toHaveCount(3);
});
