// How a split wasm module gets its parts, in the page and in a worker.

import { loadBytes } from "./cache";

export async function fetchPart(path: string): Promise<Response> {
  // Every script is in static/.
  const root = new URL("..", import.meta.url).href;
  return new Response(await loadBytes(root + path, { root }), { headers: { "content-type": "application/wasm" } });
}
