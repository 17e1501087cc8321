// The picture: pointing, panning and saving.

import { ROOM, expect, test, walk } from "./playground";

test.use({ reducedMotion: "reduce" });
test.beforeEach(({ playground }) => playground.open());

test("pointing at a cell gives its position, label, mark and cost", async ({
  playground,
  page,
}) => {
  await playground.run({ ...ROOM, script: `${ROOM.script}\ncell(1, 2).mark = 7` });
  await page.mouse.move(...(await playground.cell(1, 2, 5)));
  await expect(page.locator("#pointed")).toHaveText('"." at cell(1, 2), mark 7, cost 3');
  await playground.seek(1);
  await expect(page.locator("#pointed")).toHaveText('"." at cell(1, 2), mark 0');
});

test("it pans, zooms and fits", async ({ playground, page }) => {
  await playground.run(ROOM);
  const [middle, corner] = [await playground.cell(2, 2, 5), await playground.cell(1, 1, 5)];
  const expectAt = async (point: [number, number], cell: string) => {
    await page.mouse.move(...point);
    await expect(page.locator("#pointed")).toContainText(cell);
  };
  await page.mouse.move(...corner);
  await page.mouse.down();
  await page.mouse.move(...middle, { steps: 4 });
  await page.mouse.up();
  await expectAt([middle[0] + 1, middle[1]], "cell(1, 1)");
  await page.mouse.wheel(0, -800);
  await expectAt(corner, "cell(1, 1)");
  await playground.button("Fit").click();
  await expectAt(middle, "cell(2, 2)");
  await playground.button("Zoom out").click({ clickCount: 2 });
  await expectAt(corner, "cell(0, 0)");
});

test("each kind of world is drawn, and saved as --svg draws it", async ({ playground, page }) => {
  const worlds = [
    "warped",
    "hex",
    "cairo",
    "w { regular 3, 5 }",
    "w { regular 5, 4 }",
    'w { node "a" to "b"; node "b" to "a" }',
  ];
  const pictures = new Set<string>();
  for (const world of worlds) {
    const script = `world ${world}; forward; here.mark = 2; right`;
    await playground.run({ script });
    pictures.add(await playground.pixels());
    const saved = await playground.download(() => playground.button("Save SVG").click());
    expect(saved).toBe(walk(["-e", `${script}; assert true`, "--svg", "-"]).stdout);
  }
  await page.emulateMedia({ colorScheme: "dark" });
  await expect
    .poll(async () => pictures.add(await playground.pixels()).size)
    .toBe(worlds.length + 1);
});

test("the disc glides until the walker is in its middle", async ({ playground, page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await playground.run({
    script: 'world h { regular 7, 3 }; here.label = "from"; forward; here.label = "to"',
  });
  await playground.picture.hover();
  await expect(page.locator("#pointed")).toContainText('"to"');
  const seen = await playground.timeline.evaluate(async (slider: HTMLInputElement) => {
    slider.value = "3";
    slider.dispatchEvent(new Event("input"));
    const pictures = new Set<string>();
    const pointed = () => document.getElementById("pointed")?.textContent ?? "";
    while (!pointed().includes('"from"') || pictures.size < 3) {
      await new Promise(requestAnimationFrame);
      pictures.add(document.querySelector("canvas")?.toDataURL() ?? "");
    }
    return pointed();
  });
  expect(seen).toContain("mark 0");
});
