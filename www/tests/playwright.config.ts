import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const port = Number(process.env.PASSLAB_PORT ?? 8270);
// SwiftShader paints the page itself more slowly than the browser's own software does.
const adapter = process.env.PASSLAB_HARDWARE_GPU
  ? ["--enable-gpu", "--ignore-gpu-blocklist", "--use-angle=vulkan", "--disable-vulkan-surface"]
  : ["--use-vulkan=swiftshader", "--use-angle=swiftshader", "--disable-gpu-rasterization"];

export default defineConfig({
  outputDir: "../../test-results",
  reporter: "list",
  // The software GPU takes every core that there is, but one test draws while the other waits.
  workers: 2,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  webServer: { command: `tsx serve.ts ${port}`, port },
  use: {
    baseURL: `http://127.0.0.1:${port}/some/path/`,
    viewport: { width: 1280, height: 720 },
    actionTimeout: 30_000,
    permissions: ["clipboard-read", "clipboard-write"],
    serviceWorkers: "block",
    launchOptions: {
      executablePath: execSync("command -v chromium || command -v chromium-browser || command -v google-chrome").toString().trim(),
      args: ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--disable-quic", ...adapter],
    },
  },
});
