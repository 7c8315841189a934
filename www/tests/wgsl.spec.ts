// naga accepts WGSL that browsers refuse, so all that the HLSL front end's tests produce is compiled here as well.

/// <reference types="@webgpu/types" />

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";

const ROOT = join(import.meta.dirname, "../..");
const CASES = join(ROOT, "compiler/hlsl/tests/cases");

function shadersOfTheTests(folder: string): [name: string, code: string][] {
  mkdirSync(folder, { recursive: true });
  const env = { ...process.env, PASSLAB_WGSL_DIR: folder };
  // The whole workspace is selected so that the build of the Rust tests is reused.
  execFileSync("cargo", ["test", "--quiet", "--workspace", "--test", "hlsl"], { cwd: ROOT, env });
  return readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]);
}

test("the browser compiles the WGSL of every HLSL test", async ({ page }, info) => {
  test.setTimeout(900_000);
  const shaders = shadersOfTheTests(info.outputPath("wgsl"));
  const validCases = readdirSync(join(CASES, "conformance")).filter((name) => !name.startsWith("bad_"));
  // A name is TEST-SOURCE.OUTPUT.wgsl, since a source with a loop is compiled with and without the guard.
  const sources = new Set(shaders.map(([name]) => name.split(".")[0]!));
  expect([...sources].filter((name) => name.startsWith("cases-conformance"))).toHaveLength(validCases.length);

  // WebGPU needs a secure origin, and nothing of the site.
  await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto("blank");
  const complaints = await page.evaluate(async (shaders) => {
    const device = await (await navigator.gpu.requestAdapter())!.requestDevice();
    const complaints: string[] = [];
    for (const [name, code] of shaders) {
      const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
      const errors = messages.filter((message) => message.type === "error");
      complaints.push(...errors.map((error) => `${name}:${error.lineNum}: ${error.message}`));
    }
    return complaints;
  }, shaders);
  expect(complaints).toEqual([]);
});
