// Prints the playground's figures for docs/speed.md. The environment variable WALK names the
// release build to compare with. PLAIN may name another script for that comparison, which reads an
// iteration count.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "@playwright/test";
import { PROJECT, Playground, expect, firstLoadBytes, test, walk } from "../tests/playground";

const ITERATIONS = "30000000";
const LOOP = `world torus { size 256, 256; edge wrap }
def hashed(sum, mark) { return (sum * 33 + mark + here.row) % 999_983 }
let [sum, last] = [0, int(input)]
while steps < last {
  if (ahead.mark + here.mark) % 3 == 1 { left } else { right }
  here.mark += 1
  sum = hashed(sum, here.mark)
  forward
}
print sum`;
const REINDEER = readFileSync(join(PROJECT, "examples/reindeer.walk"), "utf8");

/** A draw on the canvas: its time, and whether it used a new picture from a worker. */
interface Draw {
  time: number;
  isNew: boolean;
}

declare global {
  interface Window {
    draws: Draw[];
    keyTime: number;
  }
}

test.beforeEach(({ context }) =>
  context.addInitScript(() => {
    window.draws = [];
    addEventListener("keydown", ({ timeStamp }) => (window.keyTime = timeStamp), { capture: true });
    let last: unknown;
    const { prototype } = CanvasRenderingContext2D;
    prototype.drawImage = new Proxy(Reflect.get(prototype, "drawImage"), {
      apply(draw, context, [image, ...rest]: unknown[]) {
        Reflect.apply(draw, context, [image, ...rest]);
        window.draws.push({ time: performance.now(), isNew: image !== last });
        last = image;
      },
    });
  }),
);

function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))] ?? NaN;
}

function report(what: string, times: number[]): void {
  const [median, high] = [0.5, 0.95].map((share) => quantile(times, share).toFixed(0));
  console.log(`| ${what} | ${median ?? ""} ms | ${high ?? ""} ms |`);
}

/** Generates a maze with loops, from a fixed seed. */
function maze(size: number): string {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const sign = (row: number, column: number) => {
    if (row === size - 2 && column === 1) return "S";
    if (row === 1 && column === size - 2) return "E";
    if (row % (size - 1) === 0 || column % (size - 1) === 0) return "#";
    const isNearAnEnd = Math.abs(row - column) > size - 8;
    return (row | column) % 2 === 0 || ((row + column) % 2 === 1 && !isNearAnEnd && random() < 0.33)
      ? "#"
      : ".";
  };
  const all = [...Array(size).keys()];
  return all.map((row) => all.map((column) => sign(row, column)).join("")).join("\n");
}

/** Returns the time from `since` to the first new picture after it. */
async function untilNewPicture({ page }: Playground, since: number): Promise<number> {
  const found = await page.waitForFunction(
    (since) => window.draws.find(({ time, isNew }) => isNew && time > since)?.time,
    since,
    { polling: 50 },
  );
  return ((await found.jsonValue()) ?? NaN) - since;
}

/** Returns the intervals between draws while `during` runs. */
async function frames(
  { page }: Playground,
  during: () => Promise<unknown>,
): Promise<{ all: number[]; fresh: number[] }> {
  await page.evaluate(() => (window.draws = []));
  await during();
  const draws = await page.evaluate(() => window.draws);
  const gaps = (draws: Draw[]) =>
    draws.slice(1).map(({ time }, index) => time - (draws[index]?.time ?? NaN));
  return { all: gaps(draws), fresh: gaps(draws.filter(({ isNew }) => isNew)) };
}

test("size", () => {
  console.log(`| the first load, with gzip | ${(firstLoadBytes() / 1e6).toFixed(3)} MB | |`);
});

test("first picture", async ({ playground, browser }) => {
  await playground.open();
  const times = [];
  for (let index = 0; index < 9; index++) {
    const page = await browser.newPage();
    await page.goto(playground.page.url());
    const seen = await page.waitForFunction(
      () => document.querySelector("#facts dt") && performance.now(),
    );
    times.push(Number(await seen.jsonValue()));
    await page.close();
  }
  report("from opening the page to the first picture", times);
});

test("keys", async ({ playground, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const byName = new Map<string, number[]>();
  for (const file of readdirSync(join(PROJECT, "examples"))) {
    const name = file.replace(".walk", "");
    await playground.open(`#example=${name}`);
    await playground.script.press("ControlOrMeta+End");
    const times = [];
    for (let index = 0; index < 5; index++) {
      await page.waitForTimeout(200);
      await page.keyboard.press("#");
      times.push(await untilNewPicture(playground, await page.evaluate(() => window.keyTime)));
    }
    byName.set(name, times);
  }
  report("from a key to the new picture, on all samples", [...byName.values()].flat());
  const slowest = [...byName].sort(([, a], [, b]) => quantile(b, 0.5) - quantile(a, 0.5));
  for (const [name, times] of slowest.slice(0, 3)) report(`the same, on \`${name}\``, times);
});

/** Moves the slider, and returns the time until the page shows that moment with its variables. */
function reach({ timeline }: Playground, share: number): Promise<number> {
  return timeline.evaluate(async (slider: HTMLInputElement, share) => {
    const [moment, began] = [Math.round(Number(slider.max) * share), performance.now()];
    slider.valueAsNumber = moment;
    slider.dispatchEvent(new Event("input"));
    while (
      !slider.ariaValueText?.startsWith(`${moment} of`) ||
      !document.querySelector("#stack li")
    )
      await new Promise(requestAnimationFrame);
    return performance.now() - began;
  }, share);
}

/** Presses a button, and returns the time until the frame that shows another moment. */
function step(playground: Playground, name: string): Promise<number> {
  return playground.button(name).evaluate(async (button: HTMLButtonElement) => {
    const position = () => document.getElementById("timeline")?.ariaValueText;
    const [before, began] = [position(), performance.now()];
    button.click();
    while (position() === before) await new Promise(requestAnimationFrame);
    return performance.now() - began;
  });
}

/** The resident memory of the largest of the browser's processes, which has the page and its workers. */
async function pageMegabytes(browser: Browser): Promise<number> {
  const { processInfo } = await (
    await browser.newBrowserCDPSession()
  ).send("SystemInfo.getProcessInfo");
  const peak = (id: number) =>
    Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]);
  return Math.max(...processInfo.map(({ id }) => peak(id))) / 1024;
}

test("moments", async ({ playground, page }) => {
  await playground.open();
  await playground.run({
    script: readFileSync(join(PROJECT, "examples/ant.walk"), "utf8"),
    input: "RLR 33333",
  });
  const times = [];
  for (let index = 1; index <= 60; index++) {
    times.push(await reach(playground, (index * 0.61803) % 1));
    await page.waitForTimeout(20);
  }
  report("reaching a moment of 33,333 steps of `ant`", times);
});

test("ten million statements", async ({ playground, page, browser }) => {
  await playground.open();
  // Each iteration is the loop's test, five statements and the one in the function.
  await playground.run({ script: LOOP, input: String(Math.ceil(10_000_000 / 7)) });
  const [reaches, steps] = [[] as number[], [] as number[]];
  const gaps = await page.evaluateHandle(() => {
    const gaps: number[] = [];
    const measure = (before: number) => (now: number) => {
      gaps.push(now - before);
      requestAnimationFrame(measure(now));
    };
    requestAnimationFrame(measure(performance.now()));
    return gaps;
  });
  for (let index = 0; index < 20; index++) {
    if (index > 0) reaches.push(await reach(playground, (index * 0.61803) % 1));
    for (const name of ["Step back", "Step back", "Back over", "Step forward", "Step over"])
      steps.push(await step(playground, name));
  }
  report("a step in a run of 10 million statements", steps);
  report("reaching any of its moments", reaches);
  report("a frame meanwhile", await gaps.jsonValue());
  console.log(`| the slowest of those reaches | ${Math.max(...reaches).toFixed(0)} ms | |`);
  console.log(`| the page's peak memory | ${(await pageMegabytes(browser)).toFixed(0)} MB | |`);
});

test("playing", async ({ playground, page }) => {
  await playground.open();
  await playground.run({ script: REINDEER, input: maze(141) });
  await playground.button("Play").click();
  report(
    "a frame while playing on 141 by 141",
    (await frames(playground, () => page.waitForTimeout(7500))).fresh,
  );
  const drag = () =>
    playground.timeline.evaluate(async (slider: HTMLInputElement) => {
      for (let index = 300; index > 0; index--) {
        slider.valueAsNumber = Math.round((Number(slider.max) * index) / 300);
        slider.dispatchEvent(new Event("input"));
        await new Promise(requestAnimationFrame);
      }
    });
  report("a frame while dragging the timeline back there", (await frames(playground, drag)).fresh);
});

test("panning", async ({ playground, page }) => {
  await playground.open();
  const script =
    'world m { map input; walls "#"; start "S" }\nexplore until here.label == "E"\nprint cost';
  await playground.run({ script, input: maze(1001) });
  const pan = async () => {
    await page.mouse.move(200, 200);
    await page.mouse.down();
    await page.mouse.move(500, 400, { steps: 150 });
    await page.mouse.move(200, 200, { steps: 150 });
    await page.mouse.up();
  };
  for (const zoom of ["all of it", "zoomed in"]) {
    const { all, fresh } = await frames(playground, pan);
    report(`a frame while panning 1,001 by 1,001, ${zoom}`, all);
    report("until the edges that this uncovers are drawn", fresh);
    for (let index = 0; index < 9; index++) await playground.button("Zoom in").click();
  }
});

test("an ordinary loop", async ({ playground, page }) => {
  const script = process.env.PLAIN ? readFileSync(process.env.PLAIN, "utf8") : LOOP;
  await playground.open();
  await playground.run({ script, input: ITERATIONS });
  const [native, browser] = [[] as number[], [] as number[]];
  for (let index = 0; index < 5; index++) {
    const began = performance.now();
    const { stdout } = walk(["-e", script], ITERATIONS);
    native.push(performance.now() - began);
    const answered = page.evaluate(async () => {
      const [began, output] = [performance.now(), document.getElementById("output") ?? document];
      document.getElementById("run")?.click();
      await new Promise((resolve) =>
        new MutationObserver(resolve).observe(output, { childList: true, subtree: true }),
      );
      return performance.now() - began;
    });
    browser.push(await answered);
    await playground.shown();
    expect(await playground.printed()).toBe(stdout);
  }
  const [here, there] = [Math.min(...browser), Math.min(...native)];
  console.log(
    `| an ordinary loop | ${here.toFixed(0)} ms, ${(here / there).toFixed(1)} times native | |`,
  );
});
