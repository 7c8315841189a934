// Watches what the page asks of WebGPU.

import type { Page } from "@playwright/test";

interface Spy {
  submits: number;
  /** Textures, buffers, bind groups, shaders, pipelines and the like. Encoders and views last one frame. */
  created: string[];
  objects: WeakRef<object>[];
  devices: { destroy(): void }[];
  memories: WebAssembly.Memory[];
  /** How many frames the GPU has not finished, and the most that there ever were. */
  unfinished: number;
  mostUnfinished: number;
}

declare global {
  var spy: Spy;
}

type Method = (this: unknown, ...args: unknown[]) => unknown;

function install(): void {
  const spy: Spy = { submits: 0, created: [], objects: [], devices: [], memories: [], unfinished: 0, mostUnfinished: 0 };
  globalThis.spy = spy;
  const prototypeOf = (name: string) => (Reflect.get(globalThis, name) as { prototype: Record<string, Method> }).prototype;
  const after = (owner: Record<string, Method>, name: string, note: (result: never) => void) => {
    const original = owner[name]!;
    owner[name] = function (...args) {
      const result = original.apply(this, args);
      note(result as never);
      return result;
    };
  };
  const device = prototypeOf("GPUDevice");
  for (const name of Object.keys(device).filter((name) => /^create(?!CommandEncoder)/.test(name))) {
    after(device, name, (object: object) => {
      spy.created.push(name);
      spy.objects.push(new WeakRef(object));
    });
  }
  after(prototypeOf("GPUQueue"), "submit", () => spy.submits++);
  after(prototypeOf("GPUAdapter"), "requestDevice", (made: Promise<never>) => void made.then((it) => spy.devices.push(it)));
  after(prototypeOf("GPUCanvasContext"), "getCurrentTexture", () => {
    spy.mostUnfinished = Math.max(spy.mostUnfinished, ++spy.unfinished);
  });
  after(prototypeOf("GPUQueue"), "onSubmittedWorkDone", (done: Promise<void>) => void done.then(() => (spy.unfinished = 0)));
  type Instantiated = Promise<WebAssembly.Instance | WebAssembly.WebAssemblyInstantiatedSource>;
  for (const name of ["instantiate", "instantiateStreaming"]) {
    after(WebAssembly as never, name, (made: Instantiated) => {
      void made.then((it) => {
        // A part that loads later shares the first file's memory.
        const { memory } = ("instance" in it ? it.instance : it).exports;
        if (memory instanceof WebAssembly.Memory) spy.memories.push(memory);
      });
    });
  }
}

export async function spyOnGpu(page: Page): Promise<void> {
  await page.addInitScript(install);
}

/** The GPU objects that the page still holds, and the bytes of its wasm memory. */
export async function footprint(page: Page): Promise<{ objects: number; bytes: number }> {
  await page.requestGC();
  return page.evaluate(() => ({
    objects: spy.objects.filter((object) => object.deref()).length,
    bytes: spy.memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0),
  }));
}

function keepMemory(): void {
  const { instantiate } = WebAssembly;
  Reflect.set(WebAssembly, "instantiate", async (module: WebAssembly.Module, imports: WebAssembly.Imports) => {
    const instance = await instantiate(module, imports);
    Reflect.set(globalThis, "memory", instance.exports.memory);
    return instance;
  });
}

/** Returns a function that reads the bytes of the compiler's wasm memory. */
export async function spyOnCompiler(page: Page): Promise<() => Promise<number>> {
  await page.route("**/compiler-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${keepMemory.toString()})();${await response.text()}` });
  });
  const read = () => (Reflect.get(globalThis, "memory") as WebAssembly.Memory).buffer.byteLength;
  return () => page.workers().find((worker) => worker.url().includes("/compiler-"))!.evaluate(read);
}
