// Runs the compiler that was just built.

import { readFileSync } from "node:fs";
import type { Example } from "./catalog";

interface Bindings {
  initSync(options: { module: Buffer }): void;
  precompile(paths: string[], texts: string[]): Uint8Array;
}

export type Precompile = (example: Example) => Buffer;

/** `compiler` is the path of Trunk's module, without its ending. */
export async function loadCompiler(compiler: string): Promise<Precompile> {
  const bindings = (await import(`data:text/javascript;base64,${readFileSync(`${compiler}.js`, "base64")}`)) as Bindings;
  bindings.initSync({ module: readFileSync(`${compiler}_bg.wasm`) });
  return (example) => {
    const { files } = JSON.parse(example.project) as { files: Record<string, string> };
    return Buffer.from(bindings.precompile(Object.keys(files), Object.values(files)));
  };
}
