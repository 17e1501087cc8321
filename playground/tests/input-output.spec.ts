// The Input and Output panels.

import { type Playground, expect, test, walk } from "./playground";

async function drop({ page, input }: Playground, name: string, bytes: Buffer): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [name, [...bytes]] as const,
  );
  await (name.endsWith(".walk") ? page.locator("main") : input).dispatchEvent("drop", {
    dataTransfer,
  });
}

test.beforeEach(({ playground }) => playground.open());

test("a dropped file is decoded as the command line does it", async ({ playground }) => {
  const script = "print lines(input)";
  await playground.run({ script });
  const saved = [
    Buffer.from("\ufeffé猫  \r\n😀\r\n\r\n", "utf16le"),
    Buffer.from("\ufeffbig\rend", "utf16le").swap16(),
    Buffer.from("\ufeffa\r\nb \n"),
  ];
  for (const bytes of saved) {
    await drop(playground, "input.txt", bytes);
    await expect(playground.output).toHaveText(walk(["-e", script], bytes).stdout);
  }
  await drop(playground, "latin.txt", Buffer.from("caf\xe9", "latin1"));
  await expect(playground.notice).toContainText("`latin.txt` is not UTF-8 text");
  expect(await playground.text(playground.input)).toBe("a\nb");
  await playground.input.press("Control+z");
  expect(await playground.text(playground.input)).toBe("big\nend");
});

test("a file can be chosen, and a dropped script is opened", async ({ playground, page }) => {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    playground.button("Open a file").click(),
  ]);
  await chooser.setFiles({
    name: "routes.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("3R2\n"),
  });
  await expect(playground.output).toHaveText("0369ab");
  await drop(playground, "mine.walk", Buffer.from("print len(input)"));
  await expect(playground.output).toHaveText("3");
});

test("each line is a route of a world file, and the picture shows the one at the cursor", async ({
  playground,
}) => {
  await playground.run({ script: "world warped", input: "1\n\n2X\n3R1" });
  expect(await playground.printed()).toBe(walk([], "1\n\n2X\n3R1").stdout);
  await expect(playground.reading("trail")).toHaveText('"0369a"');
  await playground.input.press("Control+Home");
  await expect(playground.reading("trail")).toHaveText('"03"');
  await playground.input.press("ArrowDown");
  await expect(playground.reading("steps")).toHaveText("0");
});

test("a world file that takes the input for its map is drawn, and says that no routes are left", async ({
  playground,
}) => {
  await playground.run({ script: "world room { map input }", input: "ab\ncd" });
  await expect(playground.output).toContainText("no routes are left");
  await expect(playground.picture).toHaveAccessibleDescription(/^room: "a"/);
});

test("a report reads as on the command line, and links to its locations", async ({
  playground,
  page,
}) => {
  const work = {
    script: "print 1\nfor word in words(input) { print int(word) }",
    input: "2\n3 😀x",
  };
  await playground.run(work);
  const { stdout, stderr } = walk(["-e", work.script], work.input);
  expect(await playground.printed()).toBe(stdout);
  const report = stderr.replaceAll("<code>", "<script>").replaceAll("<stdin>", "<input>");
  expect(await playground.output.locator(".report pre").textContent()).toBe(report.trimEnd());
  const selected = () => page.evaluate(() => getSelection()?.toString());
  await playground.button("Go to line 2 of the input").click();
  await expect(playground.input).toBeFocused();
  await expect.poll(selected).toBe("😀x");
  await playground.button("Go to line 2").click();
  await expect(playground.script).toBeFocused();
  await expect.poll(selected).toContain("word");
});

test("output, labels and variables stay text", async ({ playground, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await playground.run({
    script: "let t = input; world w { map [[t]] }; print t; fail t",
    input: markup,
  });
  await expect(playground.output.locator(".printed")).toHaveText(markup);
  await expect(playground.output.locator(".report")).toContainText(`]: ${markup}`);
  await expect(playground.reading("t")).toHaveText(`"${markup}"`);
  await expect(page.locator("main img")).toHaveCount(0);
  const svg = await playground.download(() => playground.button("Save SVG").click());
  expect(svg).toContain("&lt;img src=x");
  expect(svg).not.toContain("<img");
});

test("very long output keeps its beginning and end", async ({ playground }) => {
  await playground.run({ script: "for n in 0..500000 { print n }" });
  await expect(playground.output.locator(".remark")).toContainText("bytes omitted");
  expect(await playground.printed()).toMatch(/^0\n1\n2\n[^]*\n499999\n$/);
});

test("integers have 64 bits", async ({ playground }) => {
  const scripts = [
    'print len("" * 4294967297), len(0..4294967297), (0..9000000000)[4294967298]',
    "print 3037000499 * 3037000499, 4294967297 % 1000003, -7 % 3; print 3037000500 * 3037000500",
    "world plane; here.mark = 4294967296; repeat 99 { if here.mark == 0 { right } else { left }; here.mark = 1 - here.mark; forward }; print here",
    'print cell(4294967296, 0).open, cell(0, 4294967297).open; print "abc"[4294967297]',
    "print [1, 2][4294967296]",
    'print "a" * 4294967297',
    "print digits(1, 10, 4294967297)",
    "world w { size 4294967297, 1 }; left",
  ];
  for (const script of scripts) {
    await playground.run({ script });
    const { stdout, stderr } = walk(["--max-memory", "256M", "-e", script]);
    expect(await playground.printed(), script).toBe(stdout);
    await expect(playground.output).toContainText(stderr.split("\n")[0] ?? "");
  }
});

test("warnings leave the answer in sight", async ({ playground }) => {
  await playground.run({ script: "let a = 1\nlet b = 2\nprint 42" });
  await expect(playground.output.locator(".printed")).toBeInViewport({ ratio: 1 });
  await playground.button("2 warnings").click();
  await expect(playground.button("Go to line 1")).toBeInViewport();
});

test("a report on a long line keeps its carets under the fault, which the input marks", async ({
  playground,
  page,
}) => {
  await page.setViewportSize({ width: 375, height: 900 });
  await playground.run({ script: "world plane", input: `${"1R1L".repeat(30)}X${"1R".repeat(30)}` });
  await expect(playground.input.locator(".cm-lintRange-error")).toHaveText("X");
  const carets = playground.output.locator(".excerpt > span");
  await expect(carets).toBeInViewport();
  const offset = await carets.evaluate((carets) => {
    const [range, line] = [new Range(), carets.previousSibling ?? carets];
    const fault = line.textContent?.indexOf("X") ?? 0;
    range.setStart(line, fault);
    range.setEnd(line, fault + 1);
    return carets.getBoundingClientRect().x - range.getBoundingClientRect().x;
  });
  expect(Math.abs(offset)).toBeLessThan(2);
  await playground.replace(playground.input, "1R");
  await expect(playground.input.locator(".cm-lintRange-error")).toHaveCount(0);
});
