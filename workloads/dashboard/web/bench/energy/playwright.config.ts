import { defineConfig } from "@playwright/test";
import specs from "../../playwright.config";

// Run by `make bench BENCH=energy`, which writes the database and works out the figures.
export default defineConfig(specs, {
  testDir: ".",
  testMatch: "year.ts",
  timeout: 0,
  outputDir: "../../../../../bin/bench/energy",
});
