// The page's end of a wasm worker.

import { loadBytes } from "./cache";
import { compilerPart } from "./downloads";
import { unlessStalled } from "./fetching";
import { keepTrying } from "./retry";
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
    private readonly name: string,
    private readonly files: ModuleFiles,
    private readonly patienceSeconds: number,
  ) {}

  startWith(module: Promise<WebAssembly.Module>): void {
    this.module = module;
    this.worker = this.start();
    // The first message hears of a failure.
    this.worker.catch(() => undefined);
  }

  call(message: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
    const answer = this.queue.then(() => this.send(message));
    this.queue = answer.catch(() => (this.worker = undefined));
    return answer;
  }

  private async start(): Promise<Worker> {
    this.module ??= keepTrying(this.name, () => loadBytes(this.files.wasm)).then((bytes) => WebAssembly.compile(bytes));
    const module = this.module;
    const [worker] = await Promise.all([keepTrying(this.name, () => spawn(this.files.script)), Promise.allSettled([module])]);
    const { port1: parts, port2: theirs } = new MessageChannel();
    parts.onmessage = async ({ data, ports: [reply] }: MessageEvent<string>) => reply!.postMessage(await compilerPart(data));
    try {
      worker.postMessage((await module) satisfies Question, [theirs]);
      await nextAnswer(worker);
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

function spawn(script: string): Promise<Worker> {
  return unlessStalled(script, async (signal) => {
    const worker = new Worker(script, { type: "module" });
    const stall = new Promise((_, reject) => (signal.onabort = () => reject(signal.reason as Error)));
    try {
      await Promise.race([nextAnswer(worker), stall]);
      return worker;
    } catch (error) {
      worker.terminate();
      throw error;
    }
  });
}

function nextAnswer(worker: Worker): Promise<Reply> {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Answer>) => (typeof data === "string" ? reject(new Error(data)) : resolve(data));
    worker.onerror = (event) => reject(new Error(event.message || "its script did not load"));
  });
}

export const workers = {
  compiler: new WasmWorker("The compiler", site.compiler, 10),
  /** A second compiler, which checks all of a large project while the first answers keys. */
  checker: new WasmWorker("The compiler", site.compiler, 120),
  media: new WasmWorker("The code that reads and writes files", site.media, 120),
};

export function callWorker(name: keyof typeof workers, message: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  return workers[name].call(message);
}

export function measureCompile(): void {
  performance.measure("compile", workers.compiler.timing);
}
