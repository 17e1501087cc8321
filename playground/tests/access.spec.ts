// Accessibility: a phone's width, the dark theme, keyboard-only use and reduced motion.

import { AxeBuilder } from "@axe-core/playwright";
import { ROOM, expect, test } from "./playground";

const SCREENS = { desktop: { width: 1280, height: 800 }, phone: { width: 320, height: 720 } };

for (const colorScheme of ["light", "dark"] as const) {
  for (const [screen, viewport] of Object.entries(SCREENS)) {
    test(`an accessibility scan passes on a ${colorScheme} ${screen}`, async ({
      playground,
      page,
    }) => {
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      await page.setViewportSize(viewport);
      const scan = async () => {
        const { violations } = await new AxeBuilder({ page }).analyze();
        expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
          viewport.width,
        );
      };
      await playground.open();
      await scan();
      await playground.run({
        ...ROOM,
        script: `${ROOM.script}\nlet n = 0 # none\n1R\nprint 1 / n`,
      });
      await playground.enter(":help forward");
      await expect(playground.replies).toContainText("step");
      await scan();
      await playground.button("Gallery").click();
      await scan();
    });
  }
}

test("Tab reaches each part, and no editor traps it", async ({ playground, page }) => {
  await playground.open();
  const reached: string[] = [];
  while (reached.at(-1) !== "Console" && reached.length < 60) {
    await page.keyboard.press("Tab");
    reached.push(
      await page.evaluate(
        () => document.activeElement?.ariaLabel ?? document.activeElement?.textContent.trim() ?? "",
      ),
    );
  }
  const parts = [
    "Gallery",
    "Run",
    "Stop",
    "Share",
    "Fit",
    "Picture",
    "Timeline",
    "Script",
    "Input",
    "Output",
    "Console",
  ];
  expect(reached.filter((name) => parts.includes(name))).toEqual(parts);
});

test("an example plays by itself, unless motion is reduced", async ({ playground, page }) => {
  await playground.open("#example=ant");
  await expect(playground.button("Pause")).toBeVisible();
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.reload();
  await playground.shown();
  await expect(playground.button("Play")).toBeVisible();
  await expect(playground.reading("steps")).toHaveText("11,000");
});

for (const viewport of [
  { width: 320, height: 568 },
  { width: 375, height: 667 },
  { width: 740, height: 360 },
]) {
  test(`a phone of ${viewport.width} by ${viewport.height} shows the route, the answer and the picture together`, async ({
    playground,
    page,
  }) => {
    await page.setViewportSize(viewport);
    await playground.open();
    const about = page.getByText(/Walk is a tiny language.*the input is a route/s);
    await playground.button("1, forward").click();
    await expect(playground.output).toHaveText("0369cfgdab!");
    await playground.button("Undo").click();
    await expect(playground.output).toHaveText("0369cfgdab");
    const { y: bottom = 0 } = (await playground.button("Run").boundingBox()) ?? {};
    for (const part of [
      about,
      playground.button("Tutorial"),
      playground.picture,
      playground.input,
      playground.output,
    ]) {
      const { y = -1, height = 0 } = (await part.boundingBox()) ?? {};
      expect([y >= 0, y + height <= bottom], String(part)).toEqual([true, true]);
    }
  });
}
