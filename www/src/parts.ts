// How the page's wasm gets its parts.

import { loadBytes } from "./cache";
import { keepTrying } from "./retry";

export function loadPart(path: string): Promise<Uint8Array<ArrayBuffer>> {
  return keepTrying("The editor", () => loadBytes(path));
}
