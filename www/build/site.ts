// Trunk's last step: turns its wasm modules and the sources in www/ into the site.
//
// Everything that the page loads goes into static/ under a name made from its content, and index.html names all of
// it. So a browser has either the old page with the old files or the new page with the new ones.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { type BuildOptions, buildSync } from "esbuild";
import type { Site, WorkerFiles } from "../src/site";
import { type Example, filesIn, readExamples, readTemplates } from "./catalog";
import { loadCompiler, type Precompile } from "./precompile";

const staging = process.env.TRUNK_STAGING_DIR;
if (!staging) throw new Error("this script is a hook of `trunk build`");
const output = (path: string) => resolve(staging, path);
const source = (path: string) => join(import.meta.dirname, "..", path);
const published: string[] = [];

function write(path: string, content: string | Buffer): void {
  mkdirSync(dirname(output(path)), { recursive: true });
  writeFileSync(output(path), content);
}

const hashOf = (content: string | Buffer) => createHash("sha256").update(content).digest("hex").slice(0, 12);

function publish(name: string, content: string | Buffer): string {
  const path = `static/${basename(name, extname(name))}-${hashOf(content)}${extname(name)}`;
  write(path, content);
  published.push(path);
  return path;
}

function bundle(entry: string, options: BuildOptions = {}): string {
  const common: BuildOptions = { bundle: true, minify: true, format: "esm", target: "es2022", write: false };
  return buildSync({ entryPoints: [source(entry)], ...common, ...options }).outputFiles![0]!.text;
}

/** Publishes a module of Trunk's, and the script that has its bindings as `passlab:wasm`. */
function publishModule(name: string, entry: string): WorkerFiles {
  const [bindings, wasm] = [output(`${name}.js`), output(`${name}_bg.wasm`)];
  const alias = { "passlab:wasm": bindings, "passlab:bridge": source("src/bridge.ts") };
  // wasm-bindgen names the bridge once for each function that it passes on unwrapped.
  const logOverride = { "duplicate-object-key": "silent" } as const;
  const files = {
    script: publish(`${name}.js`, bundle(entry, { alias, logOverride })),
    wasm: publish(`${name}.wasm`, readFileSync(wasm)),
  };
  for (const path of [bindings, wasm]) rmSync(path);
  return files;
}

function publishExamples(examples: Example[], precompile: Precompile): Pick<Site, "examples" | "firstProject"> {
  for (const { id, thumbnail } of examples) {
    if (thumbnail) write(`examples/${id}/thumbnail.png`, thumbnail);
  }
  return {
    examples: examples.map((example) => ({
      ...example,
      project: publish(`${example.id}.json`, example.project),
      precompiled: publish(`${example.id}.bin`, precompile(example)),
      thumbnail: example.thumbnail && publish(`${example.id}.png`, example.thumbnail),
    })),
    firstProject: examples[0]!.project,
  };
}

const precompile = await loadCompiler(output("compiler"));
const site: Site = {
  page: publishModule("passlab-playground", "src/page.ts"),
  compiler: publishModule("compiler", "src/workers/wasm.ts"),
  media: publishModule("media", "src/workers/wasm.ts"),
  folder: { script: publish("folder.js", bundle("src/folder/index.ts")), watcher: publish("watcher.js", bundle("src/workers/watcher.ts")) },
  trace: { script: publish("trace.js", bundle("src/trace/index.ts")), styles: publish("trace.css", bundle("styles/trace.css")) },
  recorder: publish("recorder.js", bundle("src/record/index.ts")),
  ...publishExamples(readExamples(source("examples")), precompile),
  templates: readTemplates(source("templates")),
};

const head = `<script id="site" type="application/json">${JSON.stringify(site).replaceAll("<", "\\u003c")}</script>
    <script type="module">${bundle("src/boot.ts")}</script>
    <link rel="modulepreload" href="${site.page.script}" />
    <link rel="stylesheet" href="${publish("styles.css", bundle("styles/index.css"))}" />
    <link rel="icon" href="${publish("icon.svg", readFileSync(source("icon.svg")))}" />`;
// Trunk leaves the page's own link in place, since it is told to inject no script for it.
const html = readFileSync(output("index.html"), "utf8").replace(/<link data-trunk[^>]*>\s*(?=\n)/, () => head);
write("index.html", html);

write("embed.js", bundle("src/embed.ts", { format: "iife" }));
for (const name of filesIn(source("src/embed/types"))) write(name, readFileSync(source(`src/embed/types/${name}`)));

// What cannot be named by its content, such as the manual, is cached under an address that is.
const copies: Record<string, string> = {};
for (const path of filesIn(output(".")).filter((path) => !published.includes(path))) {
  copies[path] = path === "index.html" ? publish(path, html) : `${path}?${hashOf(readFileSync(output(path)))}`;
}
const define = { STATIC_FILES: JSON.stringify(published), OFFLINE_COPIES: JSON.stringify(copies) };
write("offline.js", bundle("src/workers/offline.ts", { format: "iife", define }));
