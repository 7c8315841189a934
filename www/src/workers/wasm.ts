// The script of both wasm workers.

import init, { answer } from "passlab:wasm";
import type { Answer, Question } from "./messages";

async function handle(question: Question): Promise<Uint8Array<ArrayBuffer>> {
  if (question instanceof Uint8Array) return answer(question);
  await init({ module_or_path: question });
  return new Uint8Array();
}

onmessage = ({ data }: MessageEvent<Question>) =>
  handle(data).then(
    (bytes) => postMessage(bytes satisfies Answer, [bytes.buffer]),
    (error: Error) => postMessage(error.message satisfies Answer),
  );
