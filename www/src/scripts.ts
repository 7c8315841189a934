// The scripts that are downloaded when they are needed.

import { loadBytes } from "./cache";
import { keepTrying } from "./retry";

const loaded = new Map<string, Promise<unknown>>();

/** It imports a blob, because an import from the network cannot be timed out, and a browser remembers that one has failed. */
export function loadScript<Module>(name: string, path: string): Promise<Module> {
  const load = async (): Promise<unknown> => {
    const bytes = await keepTrying(name, () => loadBytes(path));
    return import(URL.createObjectURL(new Blob([bytes, `\n//# sourceURL=${path}`], { type: "text/javascript" })));
  };
  if (!loaded.has(path)) loaded.set(path, load());
  return loaded.get(path) as Promise<Module>;
}
