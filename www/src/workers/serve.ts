// What both wasm workers do with a message.

import init from "passlab:wasm";
import type { Answer, Question } from "./messages";
import { getPartsFrom } from "./parts";

type Bytes = Uint8Array<ArrayBuffer>;

export function serve(answer: (message: Uint8Array) => Bytes | Promise<Bytes>): void {
  onmessage = async ({ data, ports: [port] }: MessageEvent<Question>) => {
    if (port) getPartsFrom(port);
    try {
      const start = performance.now();
      const bytes = data instanceof Uint8Array ? await answer(data) : await init({ module_or_path: data }).then(() => new Uint8Array());
      postMessage({ bytes, milliseconds: performance.now() - start } satisfies Answer, [bytes.buffer]);
    } catch (error) {
      postMessage((error as Error).message satisfies Answer);
    }
  };
  postMessage({ bytes: new Uint8Array(), milliseconds: 0 } satisfies Answer);
}
