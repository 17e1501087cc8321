// The script editor, and running the script as it is typed.

import type { Page } from "@playwright/test";
import { expect, test, walk } from "./playground";

function token(page: Page, text: string) {
  return page.locator("#script [class*=token-]").getByText(text, { exact: true }).last();
}

test.beforeEach(({ playground }) => playground.open());

test("the first screen walks the warped ring, and the picture is its largest part", async ({
  playground,
  page,
}) => {
  await expect(playground.output).toHaveText("0369cfgdab");
  await expect(playground.reading("trail")).toHaveText('"0369cfgdab"');
  expect(await playground.text(playground.input)).toBe("5R1R2L1");
  const area = async (id: string) => {
    const { width = 0, height = 0 } = (await page.locator(id).boundingBox()) ?? {};
    return width * height;
  };
  for (const other of ["#script", "#input", "#results"]) {
    expect(await area("#picture")).toBeGreaterThan(await area(other));
  }
});

test("it runs as one types, and the last picture stays dimmed until it runs again", async ({
  playground,
  page,
}) => {
  await playground.run({ script: "world plane; forward 2; print steps" });
  const picture = await playground.pixels();
  await page.keyboard.type(" +");
  await expect(playground.output).toContainText("error[");
  await expect(playground.picture).toHaveCSS("opacity", "0.4");
  expect(await playground.pixels()).toBe(picture);
  await page.keyboard.type(" 5");
  await expect(playground.output).toHaveText("7");
  await expect(playground.picture).toHaveCSS("opacity", "1");
});

test("random numbers are the same as on the command line", async ({ playground }) => {
  const script = "print [random(1000) for _ in 0..5], random(9_223_372_036_854_775_807)";
  await playground.run({ script });
  await expect(playground.output).toHaveText("[883, 431, 26, 970, 106] 3019047300631581044");
  // The page always uses the seed 0. One draw later, the generator is as this seed leaves it.
  const second = "[431, 26, 970, 106, 327] 1603648013000153456";
  expect(walk(["--seed", "11400714819323198485", "-e", script]).stdout).toBe(`${second}\n`);
  await playground.run({ script: `let _ = random(2); ${script}` });
  await expect(playground.output).toHaveText(second);
});

test("typed text is indented, and Enter accepts no completion", async ({ playground, page }) => {
  await playground.write({ script: "" });
  await page.keyboard.type('repeat 2 {\nif true {\nleft\n}\n}\nprint "{facing}"', { delay: 100 });
  expect(await playground.text(playground.script)).toBe(
    'repeat 2 {\n  if true {\n    left\n  }\n}\nprint "{facing}"',
  );
  await expect(playground.output).toHaveText("3");
});

test("Ctrl-Enter and Run run it again", async ({ playground }) => {
  const script = "world plane; forward";
  await playground.run({ script });
  for (const run of [
    () => playground.script.press("Control+Enter"),
    () => playground.button("Run").click(),
  ]) {
    await playground.enter("3");
    await expect(playground.reading("steps")).toHaveText("4");
    await run();
    await expect(playground.reading("steps")).toHaveText("1");
  }
  expect(await playground.text(playground.script)).toBe(script);
});

test("mistakes are underlined with their help and a quick fix", async ({ playground, page }) => {
  await playground.write({ script: "world plane\nif true { let unread = 1 }\nprint stpes" });
  await expect(page.locator(".cm-lintRange-warning")).toHaveText("unread");
  await page.locator(".cm-lintRange-error", { hasText: "stpes" }).hover();
  await expect(page.locator(".cm-diagnostic")).toContainText("did you mean `steps`?");
  await page.getByText("Write `steps`").click();
  await expect(playground.output.locator(".printed")).toHaveText("0");
});

test("hovering gives help, and the picture of a world", async ({ playground, page }) => {
  await playground.run({ script: '# <img src=x>\nworld yard { map ["ab", "cd"] }\nforward' });
  await token(page, "yard").hover();
  await expect(page.locator(".cm-tooltip-hover")).toContainText(/<img src=x>.*a→ +b/s);
  await token(page, "forward").hover();
  await expect(page.locator(".cm-tooltip-hover")).toContainText("step");
});

test("it completes words and shows the parameters of a call", async ({ playground, page }) => {
  await playground.run({ script: "def far(r, a) { forward r + a }\n" });
  await page.keyboard.type("print here.la");
  await expect(page.getByRole("option", { name: /^label/ })).toBeVisible();
  await expect(async () => {
    await page.keyboard.press("ArrowDown");
    await expect(page.getByRole("option", { selected: true, name: /^label/ })).toBeVisible({
      timeout: 100,
    });
  }).toPass();
  await page.keyboard.press("Tab");
  await expect(playground.output.locator(".printed")).toHaveText("0");
  await page.keyboard.type("\nfar(1,");
  await expect(page.locator(".cm-lsp-signature")).toContainText("far(r, a)");
  const active = page.locator(".cm-lsp-active-parameter");
  await expect
    .poll(() => active.evaluate((name) => name.previousSibling?.textContent))
    .toMatch(/far\(r, $/);
});

test("the likeliest completion comes first", async ({ playground, page }) => {
  await playground.run({ script: "" });
  await page.keyboard.type("wor");
  await expect(page.getByRole("listbox").getByRole("option")).toHaveText([/^world/, /^words/]);
});

test("names can be found, listed and renamed", async ({ playground, page }) => {
  await playground.run({ script: 'def leg(n) { forward n }\nleg(1)\nprint "{steps}"; leg(2)' });
  await token(page, "leg").click();
  await page.keyboard.press("Shift+F12");
  await expect(page.locator(".cm-lsp-reference")).toHaveCount(3);
  await page.keyboard.press("Escape");
  await token(page, "leg").click();
  await page.keyboard.press("F12");
  await expect
    .poll(() =>
      page.evaluate(
        () => getSelection()?.anchorNode?.parentElement?.closest(".cm-line")?.textContent,
      ),
    )
    .toMatch(/^def/);
  await page.keyboard.press("F2");
  await page.getByLabel("New name").fill("stretch");
  await page.keyboard.press("Enter");
  await expect(playground.script).toHaveText(
    'def stretch(n) { forward n }stretch(1)print "{steps}"; stretch(2)',
  );
  await page.getByRole("combobox", { name: "Outline" }).selectOption("def stretch(n)");
  await page.keyboard.type("long_");
  await expect(playground.script).toContainText("def long_stretch");
});

test("it is coloured and formatted", async ({ playground, page }) => {
  await playground.run({ script: "repeat 2{\n2R1\n}" });
  await expect(page.locator(".token-regexp")).toHaveText("2R1");
  await playground.button("Format").click();
  await expect.poll(() => playground.text(playground.script)).toBe("repeat 2 {\n  2R1\n}\n");
});
