import { defineConfig } from "@playwright/test";
import specs from "../playwright.config";

// Run by `make bench BENCH=panel`, which starts the house and works out the figures.
export default defineConfig(specs, {
  testDir: ".",
  testMatch: "*.bench.ts",
  outputDir: "../../../../bin/bench/panel",
  timeout: 0,
  use: { screenshot: "off" },
});
