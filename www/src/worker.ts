// The page's end of a wasm worker.

import { loadWasm } from "./cache";
import { type ModuleFiles, site } from "./site";
import type { Answer, Question, Reply } from "./workers/messages";

/** Sends one message at a time. A worker that fails or stalls is ended, and the next message starts a new one. */
class WasmWorker {
  /** When the last message was sent, and how long the worker took over it. */
  timing = { start: 0, duration: 0 };
  private module?: Promise<WebAssembly.Module>;
  private worker?: Promise<Worker>;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly files: ModuleFiles,
    private readonly patienceSeconds: number,
  ) {}

  startWith(module: Promise<WebAssembly.Module>): void {
    this.module = module;
    this.worker = this.start();
  }

  call(message: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
    const answer = this.queue.then(() => this.send(message));
    this.queue = answer.catch(() => (this.worker = undefined));
    return answer;
  }

  private async start(): Promise<Worker> {
    const worker = new Worker(this.files.script, { type: "module" });
    const ready = nextAnswer(worker);
    try {
      const sent = (this.module ??= loadWasm(this.files.wasm)).then((module) => worker.postMessage(module satisfies Question));
      await Promise.all([sent, ready]);
      return worker;
    } catch (error) {
      this.module = undefined;
      worker.terminate();
      throw error;
    }
  }

  private async send(message: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
    const worker = await (this.worker ??= this.start());
    let timer;
    const stall = new Promise<never>((_, reject) => {
      const error = () => new Error(`it gave no answer in ${this.patienceSeconds} seconds`);
      timer = setTimeout(() => reject(error()), this.patienceSeconds * 1000);
    });
    const start = performance.now();
    worker.postMessage(message satisfies Question, [message.buffer]);
    try {
      const { bytes, milliseconds } = await Promise.race([nextAnswer(worker), stall]);
      this.timing = { start, duration: milliseconds };
      return bytes;
    } catch (error) {
      worker.terminate();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }
}

function nextAnswer(worker: Worker): Promise<Reply> {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Answer>) => (typeof data === "string" ? reject(new Error(data)) : resolve(data));
    worker.onerror = (event) => reject(new Error(event.message || "its script did not load"));
  });
}

export const workers = {
  compiler: new WasmWorker(site.compiler, 10),
  /** A second compiler, which checks all of a large project while the first answers keys. */
  checker: new WasmWorker(site.compiler, 120),
  media: new WasmWorker(site.media, 120),
};

export function callWorker(name: keyof typeof workers, message: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  return workers[name].call(message);
}

export function measureCompile(): void {
  performance.measure("compile", workers.compiler.timing);
}
