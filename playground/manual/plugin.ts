// The Vite plugin that builds the manual into the site, and the tutorial into the page.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { PROJECT } from "./examples.ts";
import { FOLDER, renderPage, sitePathOf, sourcePages } from "./pages.ts";
import { tutorialSteps } from "./tutorial.ts";

const TUTORIAL_MODULE = "virtual:tutorial";
const PICTURES = "docs/pictures";

export function manual(): Plugin {
  return {
    name: "manual",
    resolveId: (id) => (id === TUTORIAL_MODULE ? `\0${id}` : undefined),
    load: (id) =>
      id === `\0${TUTORIAL_MODULE}`
        ? `export default ${JSON.stringify(tutorialSteps())}`
        : undefined,
    async generateBundle() {
      const emit = (fileName: string, source: string | Buffer) =>
        this.emitFile({ type: "asset", fileName, source });
      for (const page of sourcePages()) emit(sitePathOf(page), await renderPage(page));
      for (const name of readdirSync(join(PROJECT, PICTURES)))
        emit(`${FOLDER}/${PICTURES}/${name}`, readFileSync(join(PROJECT, PICTURES, name)));
      const styles = ["../src/styles/theme.css", "manual.css"];
      emit(
        `${FOLDER}/manual.css`,
        styles.map((name) => readFileSync(join(import.meta.dirname, name), "utf8")).join(""),
      );
    },
  };
}
