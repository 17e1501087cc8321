// The page inside a frame of another page.

import { Playground, expect, test } from "./playground";

test.use({ reducedMotion: "reduce" });

test("the frame that Share offers can be steered, stores nothing, and lets its host scroll", async ({
  playground,
  page,
  baseURL,
}) => {
  await playground.open();
  await playground.share();
  const html = await page.getByRole("textbox", { name: "Embed" }).inputValue();
  expect(html).toMatch(/^<iframe .*src="http[^"]*#v1=[\w-]+&embed"><\/iframe>$/);
  const host = `${baseURL ?? ""}host.html`;
  await page.route(host, (route) =>
    route.fulfill({ contentType: "text/html", body: `${html}<p style="height: 3000px">` }),
  );
  await page.goto(host);
  const frame = page.frameLocator("iframe");
  const output = frame.getByRole("region", { name: "Output" });
  await expect(output).toHaveText("0369cfgdab");
  const entries = await page.evaluate(() => history.length);
  await frame.getByRole("button", { name: "L, left" }).click();
  await frame.getByRole("button", { name: "1, forward" }).click();
  await expect(output).toHaveText("0369cfgdabe");

  for (const part of [
    "#picture",
    "#input",
    "#output",
    "#steering",
    "#timeline",
    "#whole-playground",
  ])
    await expect(frame.locator(part)).toBeInViewport({ ratio: 1 });
  for (const part of ["#script", "#drawing", "#console", "#moment", "#share", "nav"])
    await expect(frame.locator(part)).toBeHidden();
  const size = await frame
    .locator(":root")
    .evaluate((root) => [root.scrollWidth, root.scrollHeight]);
  expect(size).toEqual([600, 420]);
  const stored = await page.evaluate(() => [
    localStorage.length,
    sessionStorage.length,
    history.length,
  ]);
  expect(stored).toEqual([0, 0, entries]);

  const [popup] = await Promise.all([page.waitForEvent("popup"), frame.getByRole("link").click()]);
  const whole = new Playground(popup);
  await expect(whole.output).toHaveText("0369cfgdabe");
  await expect(whole.script).toBeVisible();
  await popup.close();

  await frame.getByRole("img", { name: "Picture" }).hover();
  await page.mouse.wheel(0, 200);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(200);
});

test("an example can be embedded, and a damaged link does not show the visitor's work", async ({
  playground,
}) => {
  await playground.open();
  await playground.run({ script: 'print "private"' });
  await playground.page.goto("./#example=taxicab&embed");
  await expect(playground.output).toHaveText("7\n3");
  await expect(playground.script).toBeHidden();
  await playground.page.goto("about:blank");
  await playground.page.goto("./#v1=AAAA&embed");
  await expect(playground.notice).toContainText("This link is damaged");
  await expect(playground.output).toBeEmpty();
});
