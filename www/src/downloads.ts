// The order of the downloads after the page's first wasm, so that each has the network to itself.
//
// An example has its picture by then, so its controls come before the compiler. Any other project's picture waits for the
// compiler, and shows its code and its scene's base meanwhile.

import { loadBytes } from "./cache";
import { element } from "./element";
import { site } from "./site";

/** How long a download may keep the next one waiting. */
const PATIENCE_MS = 4000;
/** A compiler that comes from the cache is there sooner, and needs no stand-in. */
const PROMPT_MS = 300;

const after = (milliseconds: number) => new Promise<void>((resolve) => setTimeout(resolve, milliseconds));
const ended = (work?: Promise<unknown>) => Promise.allSettled([work]).then(() => undefined);
const inTurn = (before: Promise<unknown>) => Promise.race([ended(before), after(PATIENCE_MS)]);

let reportLoaded: () => void;
const partsLoaded = new Promise<void>((resolve) => (reportLoaded = resolve));
let [picture, compiler, answers] = [Promise.resolve(), Promise.resolve(), Promise.resolve()];
let offered: Promise<Uint8Array | undefined> | undefined;

/** Gives the compiler. */
export function startDownloads(precompiled: typeof offered): Promise<WebAssembly.Module> {
  offered = precompiled;
  const bar = Object.assign(element("progress", ""), { max: site.compiler.size, value: 0 });
  const turn = precompiled ? precompiled.then((found) => found && inTurn(partsLoaded)) : Promise.resolve();
  const bytes = turn.then(() => loadBytes(site.compiler.wasm, { progress: (count) => (bar.value = count) }));
  compiler = ended(bytes);
  const touched = new Promise((resolve) => ["pointerdown", "keydown"].forEach((type) => addEventListener(type, resolve, { once: true, capture: true })));
  picture = precompiled ? ended(precompiled) : inTurn(Promise.race([compiler, touched]));
  answers = compiler.then(() => inTurn(partsLoaded)).then(() => ended(Promise.all(site.compiler.parts.map((part) => loadBytes(part)))));
  if (!precompiled) void showProgress(bar);
  return bytes.then((bytes) => WebAssembly.compile(bytes));
}

const isCompilerLate = () => Promise.race([compiler.then(() => false), after(PROMPT_MS).then(() => true)]);

async function showProgress(bar: HTMLElement): Promise<void> {
  if (!(await isCompilerLate())) return;
  const note = element("label", "arrival", "Loading the compiler", bar);
  (document.querySelector(".stage") ?? document.body).append(note);
  await compiler;
  note.remove();
}

export const pictureDownloaded = (): Promise<void> => picture;
export const answersDownloaded = (): Promise<void> => answers;
export const reportPartsLoaded = (): void => reportLoaded();

/** Only the first project that the page opens can have use for it. */
export async function takePrecompiled(): Promise<Uint8Array | undefined> {
  const taken = offered;
  offered = undefined;
  return taken;
}

/** It is only a stand-in, so the scene file is not parsed, and a failure shows nothing. */
export async function loadBackdrop(scene?: string): Promise<Uint8Array | undefined> {
  const named = scene === undefined ? Object.keys(site.bases)[0] : /^\s*base\s*=\s*["'](.*?)["']/m.exec(scene)?.[1];
  const path = Object.entries(site.bases).find(([base]) => base === named)?.[1];
  return path && (await isCompilerLate()) ? loadBytes(path).catch(() => undefined) : undefined;
}
