// Trunk's last step: turns its wasm modules and the sources in www/ into the site.
//
// Everything that the page loads goes into static/ under a name made from its content, and index.html names all of
// it. So a browser has either the old page with the old files or the new page with the new ones.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { type BuildOptions, buildSync } from "esbuild";
import type { ModuleFiles, Site } from "../src/site";
import { type Example, filesIn, readExamples, readTemplates } from "./catalog";
import { type Files, loadCompiler, type Precompile } from "./precompile";

const staging = process.env.TRUNK_STAGING_DIR;
if (!staging) throw new Error("this script is a hook of `trunk build`");
const output = (path: string) => resolve(staging, path);
const source = (path: string) => join(import.meta.dirname, "..", path);
const published: string[] = [];
/** The first is the scene of a project without a scene file. */
const BASES = ["courtyard-1", "night-1", "range-1"];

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

/** Publishes a wasm module, and the script that has its bindings as `passlab:wasm`. `stem` is their path, without its ending. */
function publishModule(name: string, stem: string, entry: string, parts: string[] = []): ModuleFiles {
  const [bindings, wasm] = [output(`${stem}.js`), output(`${stem}_bg.wasm`)];
  const alias = { "passlab:wasm": bindings, "passlab:bridge": source("src/bridge.ts"), "passlab:parts": source(join(dirname(entry), "parts.ts")) };
  // wasm-bindgen names the bridge once for each function that it passes on unwrapped.
  const logOverride = { "duplicate-object-key": "silent" } as const;
  const bytes = readFileSync(wasm);
  const script = publish(`${name}.js`, bundle(entry, { alias, logOverride }));
  for (const path of [bindings, wasm]) rmSync(path);
  return { script, wasm: publish(`${name}.wasm`, bytes), size: bytes.length, parts };
}

/** Publishes what modules.ts built. The splitter's loader is made to get each part from the `parts.ts` beside the entry. */
function publishSplitModule(name: string, entry: string): ModuleFiles {
  const [folder, parts] = [output(`modules/${name}`), [] as string[]];
  const loader = readFileSync(join(folder, "__wasm_split.js"), "utf8").replace(/fetch\(new URL\("\.\/(.+?)", import\.meta\.url\)\)/g, (_, file: string) => {
    parts.push(publish(`${name}.${file.replace(/^split_/, "").replace(/^chunk_\d+/, "common")}`, readFileSync(join(folder, file))));
    return `loadPart(${JSON.stringify(parts.at(-1))}).then((bytes) => new Response(bytes, { headers: { "content-type": "application/wasm" } }))`;
  });
  const built = readdirSync(folder).filter((file) => file.endsWith(".wasm"));
  if (parts.length !== built.length - 1) throw new Error(`the loader of the ${name} does not name all of ${built.join(", ")}`);
  writeFileSync(join(folder, "__wasm_split.js"), `import { loadPart } from "passlab:parts";\n${loader}`);
  return publishModule(name, `modules/${name}/main`, entry, parts);
}

function publishExamples(examples: Example[], precompile: Precompile): Pick<Site, "examples" | "firstProject"> {
  for (const { id, thumbnail } of examples) {
    if (thumbnail) write(`examples/${id}/thumbnail.png`, thumbnail);
  }
  return {
    examples: examples.map((example) => ({
      ...example,
      project: publish(`${example.id}.json`, example.project),
      precompiled: publish(`${example.id}.bin`, precompile((JSON.parse(example.project) as { files: Files }).files)),
      thumbnail: example.thumbnail && publish(`${example.id}.png`, example.thumbnail),
    })),
    firstProject: examples[0]!.project,
  };
}

const precompile = await loadCompiler(output("modules/compiler/main"));
const site: Site = {
  page: publishSplitModule("page", "src/page.ts"),
  compiler: publishSplitModule("compiler", "src/workers/compiler.ts"),
  media: publishModule("media", "media", "src/workers/media.ts"),
  editor: publish("editor.js", bundle("src/editor/editor.ts")),
  bases: Object.fromEntries(BASES.map((base) => [base, publish(`${base}.bin`, precompile({ "scene.toml": `base = "${base}"` }))])),
  folder: { script: publish("folder.js", bundle("src/folder/index.ts")), watcher: publish("watcher.js", bundle("src/workers/watcher.ts")) },
  trace: { script: publish("trace.js", bundle("src/trace/index.ts")), styles: publish("trace.css", bundle("styles/trace.css")) },
  recorder: publish("recorder.js", bundle("src/record/index.ts")),
  ...publishExamples(readExamples(source("examples")), precompile),
  templates: readTemplates(source("templates")),
};
rmSync(output("modules"), { recursive: true });

const head = `<script id="site" type="application/json">${JSON.stringify(site).replaceAll("<", "\\u003c")}</script>
    <script type="module">${bundle("src/boot.ts")}</script>
    <link rel="modulepreload" href="${site.page.script}" />
    <link rel="stylesheet" href="${publish("styles.css", bundle("styles/index.css"))}" />
    <link rel="icon" href="${publish("icon.svg", readFileSync(source("icon.svg")))}" />`;
const html = readFileSync(output("index.html"), "utf8").replace(/<\/title>/, (end) => `${end}\n    ${head}`);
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
