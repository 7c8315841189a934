// How a worker's wasm gets its parts. It asks the page, which makes every download and reports on it.

let page: MessagePort;

export function getPartsFrom(port: MessagePort): void {
  page = port;
}

export function loadPart(path: string): Promise<Uint8Array<ArrayBuffer>> {
  const { port1: reply, port2: theirs } = new MessageChannel();
  page.postMessage(path, [theirs]);
  return new Promise((resolve) => (reply.onmessage = ({ data }: MessageEvent<Uint8Array<ArrayBuffer>>) => resolve(data)));
}
