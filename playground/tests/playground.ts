// The page as a user finds it: by the names of its parts.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Locator, type Page, test as base, expect } from "@playwright/test";

export { expect };

export const PROJECT = join(import.meta.dirname, "../..");

export const ROOM = {
  script:
    'world room { map input; walls "#"; start "S" }\nexplore until here.label == "E"\nprint cost',
  input: "S....\n.....\n.....\n.....\n....E",
};

/** Runs the `walk` that `cargo build` makes, or the one that WALK names. */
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

  async open(fragment = ""): Promise<void> {
    await this.page.goto(`./${fragment}`);
    await this.shown();
  }

  /** Until the picture is that of the present script and input. */
  async shown(): Promise<void> {
    await expect(this.picture).toHaveAccessibleDescription(/./);
    await expect(this.picture).not.toHaveClass(/stale/);
    await expect(this.page.locator("body")).toHaveAttribute("data-activity", "idle");
    // The canvas is painted in the frame after the picture has come.
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  /** As a paste does it, so that the editor indents nothing. */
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

  /** Of a text that is short enough to be all on the page. */
  async text(editor: Locator): Promise<string> {
    return (await editor.locator(".cm-line").allTextContents()).join("\n");
  }

  /** Without the reports. */
  async printed(): Promise<string> {
    return (await this.output.locator(".printed").allTextContents()).join("");
  }

  /** The value of a fact or a variable in the moment that is shown. */
  reading(name: string): Locator {
    const term = this.page.getByRole("term").and(this.page.getByText(name, { exact: true }));
    return this.page.locator("#moment dl > div", { has: term }).getByRole("definition");
  }

  async seek(moment: number): Promise<void> {
    await this.timeline.fill(String(moment));
    await expect(this.timeline).toHaveAttribute("aria-valuetext", new RegExp(`^${moment} of`));
  }

  async enter(entry: string): Promise<void> {
    await this.console.fill(entry);
    await this.console.press("Enter");
  }

  /** Where a cell of a fitted square map is on the screen. */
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

/** In each test the page throws nothing, and asks for nothing outside its folder. */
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
