import { defineConfig } from "vite";

export default defineConfig({
  // So that the site works from any folder.
  base: "./",
  build: { chunkSizeWarningLimit: 1000, license: { fileName: "licences.md" } },
});
