// One attempt at a download, which fails if it stalls.

/** Hears how many bytes have come so far. */
export type Progress = (bytes: number) => void;

const FIRST_PATIENCE_MS = 10_000;
const MOST_PATIENCE_MS = 40_000;
/** A line that is merely very slow gets longer after each stall. */
const patience = new Map<string, number>();

/** Aborts the signal that `work` gets, once that has gone too long without calling `alive`. */
export async function unlessStalled<T>(url: string, work: (signal: AbortSignal, alive: () => void) => Promise<T>): Promise<T> {
  const [stall, limit] = [new AbortController(), patience.get(url) ?? FIRST_PATIENCE_MS];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const alive = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      patience.set(url, Math.min(2 * limit, MOST_PATIENCE_MS));
      stall.abort(new Error(`${url} has stalled`));
    }, limit);
  };
  alive();
  try {
    return await work(stall.signal, alive);
  } finally {
    clearTimeout(timer);
  }
}

/** The response is whole. It is a copy, because a navigation may not be answered with one that was redirected. */
export function fetchFile(url: string, progress?: Progress): Promise<Response> {
  return unlessStalled(url, async (signal, alive) => {
    const { ok, headers, body } = await fetch(url, { signal });
    // Some hosts answer with their home page where a file is missing.
    const isStandIn = !url.includes(".html") && headers.get("content-type")?.includes("html");
    if (!ok || isStandIn) throw new Error(`the site did not give ${url}`);
    let bytes = 0;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        alive();
        progress?.((bytes += chunk.length));
        stream.enqueue(chunk);
      },
    });
    return new Response(await new Response(body?.pipeThrough(counter)).arrayBuffer(), { headers });
  });
}
