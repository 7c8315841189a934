// The cache of files that never change, which the page, its embeds and the service worker share.

import { fetchFile, type Progress } from "./fetching";

export function openCache(root: string | URL): Promise<Cache> {
  return caches.open(`passlab ${new URL(".", root).pathname}`);
}

/**
 * The lock makes twelve embeds that start together download a file once, whatever the host's headers say. A download that
 * stalls fails, and so frees it.
 */
export async function cachedFile(root: string | URL, url: string, download = () => fetchFile(url)): Promise<Response> {
  const cache = await openCache(root);
  return navigator.locks.request(new URL(url, root).href, async () => {
    const cached = await cache.match(url);
    if (cached) return cached;
    const response = await download();
    await cache.put(url, response.clone());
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

export async function loadBytes(url: string, progress?: Progress): Promise<Uint8Array<ArrayBuffer>> {
  let attempt: Promise<Response> | undefined;
  const download = () => (attempt ??= fetchFile(url, progress));
  // Browsers refuse the cache where storage is full or switched off, and the page must still work there.
  const response = await cachedFile(location.href, url, download).catch(download);
  return new Uint8Array(await response.arrayBuffer());
}
