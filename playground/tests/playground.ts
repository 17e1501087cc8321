// A page object for the browser tests. It finds elements by their accessible names, as a user
// would.

import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { type Locator, type Page, test as base, expect } from "@playwright/test";
import { PROJECT } from "../manual/examples";

export { PROJECT, expect };

export const SITE = join(PROJECT, "playground/dist");

/** The size of all that the page loads, with gzip. */
export function firstLoadBytes(): number {
  const assets = readdirSync(join(SITE, "assets")).map((name) => `assets/${name}`);
  const files = ["index.html", "icon.svg", ...assets].map((name) => readFileSync(join(SITE, name)));
  return files.reduce((sum, file) => sum + gzipSync(file).length, 0);
}

export const ROOM = {
  script:
    'world room { map input; walls "#"; start "S" }\nexplore until here.label == "E"\nprint cost',
  input: "S....\n.....\n.....\n.....\n....E",
};

export const LETTERS = 'world w { map ["abc", "def", "ghi"]; edge block }';

/** Runs the debug build of `walk`, or the binary named by the environment variable WALK. */
export function walk(
  words: string[],
  input: string | Buffer = "",
): { stdout: string; stderr: string } {
  const built = join(process.env.CARGO_TARGET_DIR ?? join(PROJECT, "target"), "debug/walk");
  const ran = spawnSync(process.env.WALK ?? built, words, { input, encoding: "utf8" });
  if (ran.status === null) throw ran.error ?? new Error("`walk` was killed");
  return ran;
}

export class Playground {
  readonly script: Locator;
  readonly input: Locator;
  readonly output: Locator;
  readonly picture: Locator;
  readonly timeline: Locator;
  readonly console: Locator;
  readonly replies: Locator;
  readonly notice: Locator;

  constructor(readonly page: Page) {
    this.script = page.getByRole("textbox", { name: "Script" });
    this.input = page.getByRole("textbox", { name: "Input" });
    this.output = page.getByRole("region", { name: "Output" });
    this.picture = page.getByRole("img", { name: "Picture" });
    this.timeline = page.getByRole("slider", { name: "Timeline" });
    this.console = page.getByRole("textbox", { name: "Console" });
    this.replies = page.getByRole("log");
    this.notice = page.getByRole("alert");
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** The page gives an entry of the history a state once it has decoded the fragment. */
  async goTo(fragment: string): Promise<void> {
    await this.page.goto(`./${fragment}`);
    await this.page.waitForFunction(() => history.state !== null);
  }

  async open(fragment = ""): Promise<void> {
    await this.goTo(fragment);
    await this.shown();
  }

  /** Waits until the moment on display belongs to the current script and input. */
  async shown(): Promise<void> {
    await expect(this.timeline).toHaveAttribute("aria-valuetext");
    await expect(this.page.getByRole("region", { name: "This moment" })).not.toHaveClass(/stale/);
    await expect(this.page.locator("body")).toHaveAttribute("data-activity", "idle");
    // The canvas is painted one frame after the picture arrives.
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  /** Replaces an editor's text by pasting, so that the editor does not indent it. */
  async replace(editor: Locator, text: string): Promise<void> {
    await editor.press("ControlOrMeta+a");
    await editor.press("Delete");
    await editor.evaluate((element, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      element.dispatchEvent(
        new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
      );
    }, text);
  }

  async write({ script, input = "" }: { script: string; input?: string }): Promise<void> {
    await this.replace(this.input, input);
    await this.replace(this.script, script);
  }

  async run(work: { script: string; input?: string }): Promise<void> {
    await this.write(work);
    await this.shown();
  }

  /**
   * Returns an editor's text. It must be short, because CodeMirror renders only the visible lines.
   */
  async text(editor: Locator): Promise<string> {
    return (await editor.locator(".cm-line").allTextContents()).join("\n");
  }

  /** Returns the printed output, without error reports. */
  async printed(): Promise<string> {
    return (await this.output.locator(".printed").allTextContents()).join("");
  }

  /** Locates the value of a walk property or a variable at the current moment. */
  reading(name: string): Locator {
    return this.row(name).getByRole("definition").locator("span:last-child");
  }

  row(name: string): Locator {
    return this.page.locator("#moment dl > div", { has: this.button(name) });
  }

  async highlighted(): Promise<string> {
    return (await this.page.locator("#script .highlight-statement").allTextContents()).join("");
  }

  /** Waits until this statement is highlighted. */
  async expectAt(statement: string): Promise<void> {
    await expect.poll(() => this.highlighted()).toBe(statement);
  }

  async seek(moment: number): Promise<void> {
    await this.timeline.fill(String(moment));
    await expect(this.timeline).toHaveAttribute("aria-valuetext", new RegExp(`^${moment} of`));
  }

  async enter(entry: string): Promise<void> {
    await this.console.fill(entry);
    await this.console.press("Enter");
  }

  /** Returns the screen position of a cell, in a square map that is fitted to the canvas. */
  async cell(row: number, column: number, size: number): Promise<[x: number, y: number]> {
    const { x, y, width } = await this.picture.evaluate((canvas: HTMLCanvasElement) => {
      const pixels =
        canvas.getContext("2d")?.getImageData(0, canvas.height / 2, canvas.width, 1).data ?? [];
      const painted = [...pixels].filter((_, byte) => byte % 4 === 3).map((alpha) => alpha > 0);
      const { x, y, width, height } = canvas.getBoundingClientRect();
      const share = (painted.lastIndexOf(true) - painted.indexOf(true)) / canvas.width;
      return { x: x + width / 2, y: y + height / 2, width: share * width };
    });
    const offset = (index: number) => ((index + 0.5) / size - 0.5) * width;
    return [x + offset(column), y + offset(row)];
  }

  /** Returns the screen position of the cell whose description contains `text`. */
  async findCell(text: string): Promise<[x: number, y: number]> {
    const { x = 0, y = 0, width = 0, height = 0 } = (await this.picture.boundingBox()) ?? {};
    const spots = Array.from({ length: 21 * 15 }, (_, index): [number, number] => [
      x + (width * ((index % 21) + 0.5)) / 21,
      y + (height * (Math.floor(index / 21) + 0.5)) / 15,
    ]);
    const pointed = this.page.locator("#pointed");
    const isUnder = async (spot: [number, number], wait: number) => {
      await this.page.mouse.move(...spot);
      await this.page.waitForTimeout(wait);
      return (await pointed.textContent())?.includes(text);
    };
    // The description lags behind the pointer, so a match is confirmed after a longer wait.
    for (const spot of spots)
      if ((await isUnder(spot, 10)) && (await isUnder(spot, 300))) return spot;
    throw new Error(`no cell is described as ${text}`);
  }

  pixels(): Promise<string> {
    return this.picture.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  }

  async download(start: () => Promise<void>): Promise<string> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), start()]);
    return readFileSync(await download.path(), "utf8");
  }

  async share(): Promise<string> {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.button("Share").click();
    await expect(this.notice).toContainText("copied");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

/**
 * Every test also checks that the page throws no exception and requests nothing outside its own
 * folder.
 */
export const test = base.extend<{ playground: Playground }>({
  playground: async ({ page, context, baseURL }, use) => {
    const problems: string[] = [];
    context.on("weberror", (error) => problems.push(error.error().message));
    context.on("request", (request) => {
      if (![String(baseURL), "blob:", "data:"].some((start) => request.url().startsWith(start)))
        problems.push(request.url());
    });
    await use(new Playground(page));
    expect(problems).toEqual([]);
  },
});
