// Builds the page and the compiler, each as a first wasm file and parts that load later. Trunk cannot split a module.
//
// Each lands in a folder of its own under modules/, which site.ts publishes and removes.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";

const staging = process.env.TRUNK_STAGING_DIR;
if (!staging) throw new Error("this script is a hook of `trunk build`");
const isRelease = process.env.TRUNK_PROFILE === "release";
const run = promisify(execFile);

/** Gives the path of the wasm. The splitter tells what refers to what by the relocations. */
async function compile(crate: string, binary: string): Promise<string> {
  const target = ["--target", "wasm32-unknown-unknown", "--profile", isRelease ? "web" : "serve", "-p", crate, "--bin", binary];
  const flags = ["--offline", "--message-format", "json-render-diagnostics", "--", "-C", "link-arg=--emit-relocs"];
  const cargo = spawn("cargo", ["rustc", ...target, ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  const [output] = await Promise.all([text(cargo.stdout), once(cargo, "close")]);
  if (cargo.exitCode !== 0) process.exit(1);
  const messages = output.trim().split("\n").map((line) => JSON.parse(line) as { executable?: string | null });
  return messages.findLast((message) => message.executable)!.executable!;
}

async function split(wasm: string, folder: string): Promise<void> {
  await run("wasm-split-cli", [wasm, folder]);
  // The parts import the first file's table, memory and stack, so those exports must stay.
  await run("wasm-bindgen", [join(folder, "main.wasm"), "--target", "web", "--keep-lld-exports", "--no-typescript", "--out-dir", folder]);
  rmSync(join(folder, "main.wasm"));
  for (const file of isRelease ? readdirSync(folder).filter((name) => name.endsWith(".wasm")) : []) {
    // Inlined code compresses worse, and code that stands beside its like compresses better.
    await run("wasm-opt", [join(folder, file), "-O2", "--skip-pass=inlining-optimizing", "--reorder-functions-by-name", "--strip-debug", "-o", join(folder, file)]);
  }
}

const compiler = split(await compile("passlab-worker", "compiler"), join(staging, "modules/compiler"));
const page = split(await compile("passlab-playground", "passlab-playground"), join(staging, "modules/page"));
await Promise.all([compiler, page]);
