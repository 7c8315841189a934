// The order of the downloads after the page's first wasm, so that each has the network to itself.
//
// An example has its picture by then, so its controls come before the compiler. Any other project's picture waits for the
// compiler, and shows its code and its scene's base meanwhile.

import { loadBytes } from "./cache";
import { element } from "./element";
import { keepTrying } from "./retry";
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
let [picture, compiler] = [Promise.resolve(), Promise.resolve()];
let answersTurn: Promise<void> | undefined;
const compilerParts = new Map<string, Promise<Uint8Array>>();
const bar = Object.assign(element("progress", ""), { max: site.compiler.size, value: 0 });
let offered: Promise<Uint8Array | undefined> | undefined;

/** Gives the compiler. */
export function startDownloads(precompiled: typeof offered): Promise<WebAssembly.Module> {
  offered = precompiled;
  const turn = precompiled ? precompiled.then((found) => found && inTurn(partsLoaded)) : Promise.resolve();
  const bytes = turn.then(() => keepTrying("The compiler", () => loadBytes(site.compiler.wasm, (count) => (bar.value = count))));
  compiler = bytes.then(({ length }) => void (bar.value = length));
  const touched = new Promise((resolve) => ["pointerdown", "keydown"].forEach((type) => addEventListener(type, resolve, { once: true, capture: true })));
  picture = precompiled ? ended(precompiled) : inTurn(Promise.race([compiler, touched]));
  return bytes.then((bytes) => WebAssembly.compile(bytes));
}

const isCompilerLate = () => Promise.race([compiler.then(() => false), after(PROMPT_MS).then(() => true)]);

/** The bytes are kept, so a worker that starts again needs neither the network nor the cache. */
export function compilerPart(path: string): Promise<Uint8Array> {
  if (!compilerParts.has(path)) compilerParts.set(path, keepTrying("A part of the compiler", () => loadBytes(path)));
  return compilerParts.get(path)!;
}

/** Only a call starts this download, so an embed without an editor is spared it. */
export async function answersDownloaded(): Promise<void> {
  await (answersTurn ??= compiler.then(() => inTurn(partsLoaded)));
  await Promise.all(site.compiler.parts.map(compilerPart));
}

export const compilerProgress = (): HTMLElement => bar;
export const pictureDownloaded = (): Promise<void> => picture;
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
