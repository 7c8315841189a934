// The cache of files that never change, which the page, its embeds and the service worker share.

export function openCache(root: string | URL): Promise<Cache> {
  return caches.open(`passlab ${new URL(".", root).pathname}`);
}

/** Hears how many bytes have come so far. */
export type Progress = (bytes: number) => void;

export async function fetchFile(url: string, progress?: Progress): Promise<Response> {
  const response = await fetch(url);
  // Some hosts answer with their home page where a file is missing.
  const isStandIn = !url.includes(".html") && response.headers.get("content-type")?.includes("html");
  if (!response.ok || isStandIn) throw new Error(`the site has no ${url}`);
  if (!progress) return response;
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      progress((bytes += chunk.length));
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter), { headers: response.headers });
}

/** The lock makes twelve embeds that start together download a file once, whatever the host's headers say. */
export async function cachedFile(root: string | URL, url: string, progress?: Progress): Promise<Response> {
  const cache = await openCache(root);
  return navigator.locks.request(new URL(url, root).href, async () => {
    const cached = await cache.match(url);
    if (cached) return cached;
    const response = await fetchFile(url, progress);
    // A copy, because a navigation may not be answered with a response that was redirected.
    await cache.put(url, new Response(response.clone().body, { headers: response.headers }));
    return response;
  });
}

/**
 * An embed on another site has a cache of its own, with no service worker to clear out old versions. Where there is one,
 * it keeps a whole version for use offline, which this must leave alone.
 */
export async function dropUnnamedFiles(page: string): Promise<void> {
  if (await navigator.serviceWorker?.getRegistration().catch(() => undefined)) return;
  const cache = await openCache(location.href);
  const unnamed = (await cache.keys()).filter(({ url }) => !page.includes(url.slice(url.lastIndexOf("/") + 1)));
  await Promise.all(unnamed.map((request) => cache.delete(request)));
}

export async function loadBytes(url: string, { root = location.href, progress }: { root?: string; progress?: Progress } = {}): Promise<Uint8Array<ArrayBuffer>> {
  // Browsers refuse the cache where storage is full or switched off, and the page must still work there.
  const response = await cachedFile(root, url, progress).catch(() => fetchFile(url, progress));
  return new Uint8Array(await response.arrayBuffer());
}

export async function loadWasm(url: string): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await loadBytes(url));
}
