import { defineConfig } from "vitest/config";

export default defineConfig({
  // Relative addresses let a proxy serve the page under any path.
  base: "./",
  build: {
    // The content policy allows no data: address.
    assetsInlineLimit: 0,
    modulePreload: false,
    license: { fileName: "assets/licenses.txt" },
  },
  test: { include: ["src/**/*.test.{ts,tsx}"], environment: "happy-dom", unstubGlobals: true },
});
