import { defineConfig } from "@playwright/test";
import tests from "../tests/playwright.config";

export default defineConfig({
  ...tests,
  testMatch: "*.bench.ts",
  workers: 1,
  timeout: 600_000,
  webServer: { ...tests.webServer, cwd: "../tests" } as typeof tests.webServer,
});
