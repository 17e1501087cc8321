// Sharing and saving work. None of it may be lost.

import { randomBytes } from "node:crypto";
import { Playground, expect, test } from "./playground";

/**
 * A link and a stored entry in format 1. Every later release must open them, so never change them.
 */
const LINK_1 = "#v1=eJyrVipOLsosKFGyUiooyswrUYhROrxSoTozr6C0pDZGSUlHCcwESj_vWR2T92H-jAalWgAVphT6";
const STORED_1 = [
  "walk-playground/work/42",
  '{"version":1,"saved":1798500000000,"script":"print \\"kept {input}\\"","input":"猫"}',
] as const;

test("a link of version 1 opens", async ({ playground }) => {
  await playground.open(LINK_1);
  expect(await playground.printed()).toBe("é 猫\n😀\n");
});

test("work that version 1 has stored opens, and what cannot be read is left alone", async ({
  playground,
  page,
}) => {
  await playground.open();
  const unreadable = ["walk-playground/work/43", '{"version":99'] as const;
  await page.evaluate(
    (items) => items.forEach(([key, value]) => localStorage.setItem(key, value)),
    [STORED_1, unreadable],
  );
  await page.reload();
  await expect(playground.output).toHaveText("kept 猫");
  await playground.run({ script: "print 2" });
  const stored = await page.evaluate(() => Object.fromEntries(Object.entries(localStorage)));
  expect(stored).toEqual({
    [STORED_1[0]]: expect.stringContaining('"script":"print 2"'),
    [unreadable[0]]: unreadable[1],
  });
});

test("Share copies a link that holds the script and the input, compressed", async ({
  playground,
  browser,
}) => {
  await playground.open();
  await playground.run({ script: 'print len(input), "😀"', input: "ab".repeat(2000) });
  const link = await playground.share();
  expect(link).toMatch(/\/some\/folder\/#v1=[\w-]{20,200}$/);
  const stranger = new Playground(await browser.newPage());
  await stranger.page.goto(link);
  await expect(stranger.output).toHaveText("4000 😀");
  await stranger.page.close();
});

test("without a clipboard the link is shown", async ({ playground, page }) => {
  await playground.open();
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await playground.button("Share").click();
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(/#v1=/);
  await playground.input.press("1");
  await expect(playground.notice).toBeEmpty();
});

test("work that is too large for a link is downloaded, and opens again", async ({
  playground,
  page,
}) => {
  await playground.open();
  const work = { script: "print len(input)", input: randomBytes(1_800_000).toString("base64") };
  await playground.run(work);
  await playground.button("Share").click();
  await expect(playground.notice).toContainText("too large for a link");
  const files = [];
  for (const [part, name] of [
    ["script", "mine.walk"],
    ["input", "mine.txt"],
  ] as const) {
    const text = await playground.download(() => playground.button(`Download the ${part}`).click());
    expect(text === work[part]).toBe(true);
    files.push({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  }
  await playground.open("#example=taxicab");
  await playground.button("Gallery").click();
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    playground.button("Open downloaded files").click(),
  ]);
  await chooser.setFiles(files);
  await expect(playground.output).toHaveText("2400000");
  await expect(page).toHaveTitle(/^mine/);
});

test("work outlasts a reload, an example and a link", async ({ playground, page }) => {
  await playground.open();
  await playground.write({ script: "print input + input", input: "mine" });
  await page.reload();
  await expect(playground.output).toHaveText("minemine");

  for (const fragment of ["#example=taxicab", LINK_1]) {
    await playground.open(fragment);
    await expect(playground.output).not.toHaveText("minemine");
    await playground.run({ script: "print 1" });
    await playground.button("Gallery").click();
    await page.getByRole("button", { name: /^print input \+ input/ }).click();
    await expect(playground.output).toHaveText("minemine");
  }
  await playground.button("Gallery").click();
  await expect(page.locator("#own li")).toHaveCount(3);
});

test("a second tab keeps its own work", async ({ playground, context }) => {
  await playground.open();
  await playground.run({ script: "print 1" });
  const second = new Playground(await context.newPage());
  await second.open();
  await expect(second.output).toHaveText("1");
  // The popup gets a copy of the first tab's session storage, as a duplicated tab does.
  const [popup] = await Promise.all([
    context.waitForEvent("page"),
    playground.page.evaluate(() => void open(location.href)),
  ]);
  const third = new Playground(popup);
  await third.shown();
  await second.run({ script: "print 2" });
  await third.run({ script: "print 3" });
  for (const [index, tab] of [playground, second, third].entries()) {
    await tab.page.reload();
    await expect(tab.output).toHaveText(String(index + 1));
  }
});

test("a damaged link gets a message, and the work stays", async ({ playground, page }) => {
  await playground.open();
  await playground.run({ script: "print 5" });
  const damaged = [
    LINK_1.slice(0, -4),
    `${LINK_1.slice(0, 20)}AA${LINK_1.slice(22)}`,
    "#v1=%%%",
    "#example=none",
  ];
  for (const fragment of damaged) {
    await page.goto("about:blank");
    await playground.open(fragment);
    await expect(playground.notice).toContainText("This link is damaged");
    await expect(playground.output).toHaveText("5");
  }
  await playground.open(LINK_1.replace("v1", "v2"));
  await expect(playground.notice).toContainText("a later version");
  await playground.open("#v1=%%%");
  await playground.open("#example=taxicab");
  await expect(playground.output).toHaveText("7\n3");
  await expect(playground.notice).not.toContainText("damaged");
});

test("full storage gets a message, and the work lasts as long as the tab", async ({
  playground,
  page,
}) => {
  await playground.open();
  await page.evaluate(() => {
    for (let size = 1 << 24, key = 0; size > 0; key++) {
      try {
        localStorage.setItem(String(key), "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await playground.run({ script: "print 77" });
  await expect(playground.notice).toContainText("storage is full");
  await playground.open("#example=taxicab");
  await playground.button("Gallery").click();
  await page.getByRole("button", { name: /^print 77/ }).click();
  await expect(playground.output).toHaveText("77");
});

test("an input that is too large to keep does not cost the script", async ({
  playground,
  page,
}) => {
  await playground.open();
  await playground.run({ script: "print len(input)", input: "abcdefghi\n".repeat(600_000) });
  await expect(playground.output).toHaveText("5999999");
  await expect(playground.notice).toContainText("storage is full");
  page.on("dialog", (dialog) => void dialog.accept());
  await page.reload();
  await expect(playground.script).toHaveText("print len(input)");
});
