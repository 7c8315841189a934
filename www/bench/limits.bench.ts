// How long the answer to hostile input takes, from dsc and in the page.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { spyOnCompiler } from "../tests/gpu-spy";
import { PAST_A_LIMIT } from "../tests/hostile";
import { expect, test } from "../tests/playground";
import { tint } from "../tests/projects";
import { MEDIA_PAST_A_LIMIT } from "./hostile-media";

const DSC = `${import.meta.dirname}/../../target/release/dsc`;
const ADDRESS_SPACE_KIB = 1 << 20;

function write(files: Record<string, string | Buffer>): void {
  for (const [path, content] of Object.entries(files)) writeFileSync(test.info().outputPath(path), content);
}

function timeDsc(words: string[], limit: string): string {
  const script = `ulimit -v ${ADDRESS_SPACE_KIB} && exec "$0" "$@" 2>&1`;
  const start = performance.now();
  const { stdout } = spawnSync("sh", ["-c", script, DSC, ...words], { cwd: test.info().outputPath(), encoding: "utf8" });
  const milliseconds = performance.now() - start;
  expect(stdout).toContain(limit);
  return `dsc ${milliseconds.toFixed(0)} ms`;
}

test.use({ webgpu: false });

for (const [name, limit, make] of PAST_A_LIMIT) {
  test(name, async ({ page, playground }) => {
    const files = make();
    write(files);
    const sources = Object.keys(files).filter((path) => /\.(dsp|dss|toml)$/.test(path));
    const native = timeDsc(["check", "-Shaders", ...sources], limit);
    const memory = await spyOnCompiler(page);
    await playground.openNamed({ name, files });
    const worker = await page.evaluate(() => performance.getEntriesByName("compile").at(-1)!.duration);
    console.log(`${name}: ${native}, worker ${worker.toFixed(0)} ms and ${((await memory()) / 1e6).toFixed(0)} MB`);
  });
}

for (const [file, limit, make] of MEDIA_PAST_A_LIMIT) {
  test(file, async ({ page, playground }) => {
    const isModel = file.endsWith(".gltf");
    write({ [file]: make(), "A.dsp": "", "scene.toml": `[[object]]\nmesh = "${file}"` });
    const native = isModel ? `${timeDsc(["render", "A.dsp", "--size", "8x8"], limit)}, ` : "";
    await playground.open(tint());
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), playground.choose("Add", "Import files")]);
    const start = performance.now();
    await chooser.setFiles(test.info().outputPath(file));
    await page.waitForFunction((limit) => document.querySelector('[role="log"]')!.textContent.includes(limit), limit, { timeout: 30_000 });
    console.log(`${file}: ${native}page ${(performance.now() - start).toFixed(0)} ms`);
  });
}
