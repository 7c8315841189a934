// The script of both wasm workers.

import init, { answer } from "passlab:wasm";
import type { Answer, Question } from "./messages";

onmessage = async ({ data }: MessageEvent<Question>) => {
  try {
    const start = performance.now();
    const bytes = data instanceof Uint8Array ? answer(data) : await init({ module_or_path: data }).then(() => new Uint8Array());
    postMessage({ bytes, milliseconds: performance.now() - start } satisfies Answer, [bytes.buffer]);
  } catch (error) {
    postMessage((error as Error).message satisfies Answer);
  }
};
