// Makes the README's picture of the page.

import { join } from "node:path";
import { PROJECT, expect, test } from "../tests/playground";

test.use({ reducedMotion: "reduce", viewport: { width: 1366, height: 860 } });

test("the README's picture", async ({ playground, page }) => {
  await playground.open("#example=reindeer");
  const last = Number(await playground.timeline.getAttribute("max"));
  await playground.seek(last - 12);
  await playground.timeline.blur();
  await expect(page.locator(".token-keyword").first()).toBeVisible();
  await page.screenshot({ path: join(PROJECT, "docs/pictures/playground.png") });
});
