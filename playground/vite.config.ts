import { type Plugin, defineConfig } from "vite";
import { manual } from "./manual/plugin.ts";

/** Lets the browser download the WebAssembly module together with the script that will ask for it. */
const preloadModule: Plugin = {
  name: "preload-module",
  transformIndexHtml: (_, { bundle = {} }) =>
    Object.keys(bundle)
      .filter((name) => name.endsWith(".wasm"))
      .map((name) => ({
        tag: "link",
        attrs: { rel: "preload", as: "fetch", crossorigin: true, href: `./${name}` },
        injectTo: "head",
      })),
};

export default defineConfig({
  // So that the site works from any folder.
  base: "./",
  plugins: [manual(), preloadModule],
  build: { chunkSizeWarningLimit: 1000, license: { fileName: "licences.md" } },
});
