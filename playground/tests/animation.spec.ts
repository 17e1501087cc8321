// Plays the files of `--animate --svg` as a web page would: in an <img>.

import { type Page, chromium } from "@playwright/test";
import { expect, test, walk } from "./playground";

/** A search, a walk across a seam, and cells whose marks and labels change. */
const SCRIPT = `world w { map [["S", "<b>", "."], ["#", "&", "E"]]; walls "#"; edge wrap }
explore until here.label == "E"
here.mark = 11
cell(0, 1).label = "</style>"`;
const STILL = walk(["-e", SCRIPT, "--svg", "-"]).stdout;
const ANIMATION = walk(["-e", SCRIPT, "--svg", "-", "--animate"]).stdout;

async function display(page: Page, svg: string): Promise<void> {
  await page.setContent(`<img src="data:image/svg+xml,${encodeURIComponent(svg)}">`);
  await page.locator("img").evaluate((image: HTMLImageElement) => image.decode());
}

async function pixels(page: Page): Promise<string> {
  return (await page.locator("img").screenshot()).toString("base64");
}

/** Whether two screenshots are the same, apart from the rounding that a group's opacity causes. */
function looksSame(page: Page, shots: [string, string]): Promise<boolean> {
  return page.evaluate(async (shots) => {
    const channels = async (shot: string) => {
      const image = await createImageBitmap(await (await fetch(`data:;base64,${shot}`)).blob());
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context?.drawImage(image, 0, 0);
      return context?.getImageData(0, 0, image.width, image.height).data;
    };
    const [a, b] = await Promise.all(shots.map(channels));
    return a?.every((value, index) => Math.abs(value - (b?.[index] ?? NaN)) <= 2) ?? false;
  }, shots);
}

async function stillPixels(page: Page): Promise<string> {
  await display(page, STILL);
  return pixels(page);
}

test("an animation plays in an image, ends on the still and starts again", async ({ page }) => {
  const still = await stillPixels(page);
  await display(page, ANIMATION);
  const seen = new Set<string>();
  const isStill = async () => {
    const now = await pixels(page);
    seen.add(now);
    return looksSame(page, [now, still]);
  };
  const often = { intervals: [20] };
  await expect.poll(isStill, often).toBe(false);
  await expect.poll(isStill, often).toBe(true);
  await expect.poll(isStill, often).toBe(false);
  await expect.poll(() => isStill().then(() => seen.size), often).toBeGreaterThan(4);
});

test("a reader who prefers reduced motion gets the still", async ({ launchOptions }) => {
  // Playwright's emulation of the preference does not reach into an image.
  const args = ["--force-prefers-reduced-motion"];
  const browser = await chromium.launch({ ...launchOptions, args });
  const page = await browser.newPage({ reducedMotion: null });
  const still = await stillPixels(page);
  await display(page, ANIMATION);
  const shots = [await pixels(page), await pixels(page)];
  await browser.close();
  expect(shots.map((shot) => shot === still)).toEqual([true, true]);
});

test("labels stay text while they change", async ({ page }) => {
  await page.setContent(ANIMATION);
  const labelsAt = (share: number) =>
    page.evaluate((share) => {
      for (const animation of document.getAnimations()) {
        animation.pause();
        animation.currentTime = share * Number(animation.effect?.getTiming().duration);
      }
      const shown = [...document.querySelectorAll(".labels text, .marks text")].filter((text) =>
        text.checkVisibility({ opacityProperty: true, visibilityProperty: true }),
      );
      return shown.map((text) => text.textContent).sort();
    }, share);
  expect(await labelsAt(0)).toEqual(["#", "&", ".", "<b>", "E", "S"]);
  expect(await labelsAt(0.99)).toEqual(["#", "&", ".", "11", "</style>", "E", "S"]);
});

test("the playground saves the same animation, with the console's moves", async ({
  playground,
}) => {
  const save = () => playground.download(() => playground.button("Save animation").click());
  await playground.open();
  await playground.run({ script: SCRIPT });
  expect(await save()).toBe(ANIMATION);

  await playground.run({ script: "world plane", input: "1\n2R1" });
  await playground.input.press("ControlOrMeta+End");
  await playground.shown();
  await playground.enter("L3");
  await expect(playground.replies).toContainText("1,5");
  expect(await save()).toBe(walk(["-w", "plane", "--animate", "--svg", "-"], "2R1L3").stdout);
});
