import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const PORT = 4187;
/** The site must work from any folder. */
const FOLDER = "/some/folder/";
const baseURL = `http://127.0.0.1:${PORT}${FOLDER}`;

export default defineConfig({
  testDir: "tests",
  // A slow machine is no fault. The benchmark measures speed.
  timeout: 240_000,
  expect: { timeout: 60_000 },
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  use: {
    baseURL,
    viewport: { width: 1280, height: 800 },
    launchOptions: {
      executablePath:
        process.env.CHROMIUM ??
        execSync("command -v chromium || command -v chromium-browser || command -v google-chrome")
          .toString()
          .trim(),
    },
  },
  webServer: {
    command: `vite preview --host 127.0.0.1 --port ${PORT} --strictPort --base ${FOLDER}`,
    cwd: import.meta.dirname,
    url: baseURL,
  },
});
