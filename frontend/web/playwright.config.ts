import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/browser";

export default defineConfig({
  testDir: "tests",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  workers: 1,
  use: { launchOptions, viewport: { width: 1280, height: 760 } },
});
