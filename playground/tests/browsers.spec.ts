// One smoke test each in Firefox and WebKit. Playwright drives only its own builds of those, so the
// system's are driven with Puppeteer and with WebDriver.

import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";

const DRIVER_PORT = 4188;

interface Tab {
  open(url: string): Promise<unknown>;
  /** Returns the value of a JavaScript expression. */
  evaluate(expression: string): Promise<unknown>;
  click(selector: string): Promise<unknown>;
}

/** Runs, draws, steers, stores, shares and goes back. */
async function tryThePage(tab: Tab, url = ""): Promise<void> {
  const expectValue = (expression: string) =>
    expect.poll(() => tab.evaluate(expression), expression);
  const expectOutput = (text: string) =>
    expectValue('document.querySelector("#output")?.textContent').toBe(`${text}\n`);
  await tab.open(url);
  await expectOutput("0369cfgdab");
  await expectValue('document.querySelector("#picture").toDataURL().length').toBeGreaterThan(
    10_000,
  );
  await expectValue('document.querySelectorAll(".token-keyword").length').toBeGreaterThan(0);
  for (const name of ["L, left", "1, forward"]) await tab.click(`[aria-label="${name}"]`);
  await expectOutput("0369cfgdabe");
  await tab.click("#open-tutorial");
  await expectOutput("0369ab");
  await tab.evaluate("history.back()");
  await expectOutput("0369cfgdabe");
  await expectValue("localStorage.length").toBe(1);

  await tab.click("#share");
  const field = 'document.querySelector("#notice input")?.value ?? ""';
  await expectValue(field).toContain("#v1=");
  const link = String(await tab.evaluate(field));
  await tab.open("about:blank");
  await tab.open(`${link}&embed`);
  await expectOutput("0369cfgdabe");
}

test("the page works in Firefox", async ({ baseURL }) => {
  const executablePath = execSync("command -v firefox-esr || command -v firefox").toString().trim();
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  try {
    const page = await browser.newPage();
    const tab: Tab = {
      open: (url) => page.goto(url),
      evaluate: (expression) => page.evaluate(expression),
      click: (selector) => page.click(selector),
    };
    await tryThePage(tab, baseURL);
  } finally {
    await browser.close();
  }
});

async function webDriver<Reply>(path: string, body?: object): Promise<Reply> {
  const request = body ? { method: "POST", body: JSON.stringify(body) } : { method: "DELETE" };
  const response = await fetch(`http://127.0.0.1:${DRIVER_PORT}/${path}`, request);
  const { value } = (await response.json()) as { value: Reply };
  if (!response.ok) throw new Error(JSON.stringify(value));
  return value;
}

test("the page works in WebKit", async ({ baseURL }) => {
  const screen = spawn("Xvfb", ["-displayfd", "1"], { stdio: ["ignore", "pipe", "ignore"] });
  const [display] = (await once(screen.stdout, "data")) as [Buffer];
  const env = { ...process.env, DISPLAY: `:${display.toString().trim()}` };
  const driver = spawn("WebKitWebDriver", [`--port=${DRIVER_PORT}`], { env, stdio: "ignore" });
  let session = "";
  try {
    await expect(async () => {
      const { sessionId } = await webDriver<{ sessionId: string }>("session", { capabilities: {} });
      session = `session/${sessionId}`;
    }).toPass({ timeout: 60_000 });
    const tab: Tab = {
      open: (url) => webDriver(`${session}/url`, { url }),
      evaluate: (expression) =>
        webDriver(`${session}/execute/sync`, { script: `return ${expression}`, args: [] }),
      async click(value) {
        const found = await webDriver<Record<string, string>>(`${session}/element`, {
          using: "css selector",
          value,
        });
        await webDriver(`${session}/element/${Object.values(found).join()}/click`, {});
      },
    };
    await tryThePage(tab, baseURL);
  } finally {
    if (session) await webDriver(session).catch(() => undefined);
    driver.kill();
    screen.kill();
  }
});
