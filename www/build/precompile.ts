// Runs the compiler that was just built.

import { readFileSync } from "node:fs";
import { buildSync } from "esbuild";

interface Bindings {
  initSync(options: { module: Buffer }): void;
  precompile(paths: string[], texts: string[]): Uint8Array;
}

export type Files = Record<string, string>;
export type Precompile = (files: Files) => Buffer;

/** `compiler` is the path of the module, without its ending. */
export async function loadCompiler(compiler: string): Promise<Precompile> {
  const script = buildSync({ entryPoints: [`${compiler}.js`], bundle: true, format: "esm", write: false, logLevel: "error" }).outputFiles[0]!;
  const bindings = (await import(`data:text/javascript;base64,${Buffer.from(script.contents).toString("base64")}`)) as Bindings;
  bindings.initSync({ module: readFileSync(`${compiler}_bg.wasm`) });
  return (files) => Buffer.from(bindings.precompile(Object.keys(files), Object.values(files)));
}
