// Inlined into index.html, so that the large downloads start before any script has arrived.

import { loadBytes, loadWasm } from "./cache";
import { site } from "./site";

const loading = document.getElementById("loading")!;
try {
  const page = loadWasm(site.page.wasm);
  // An example's first picture needs no compiler, so there the compiler's download waits its turn.
  const example = location.hash ? site.examples.find(({ id }) => location.hash === `#example=${id}`) : site.examples[0];
  const precompiled = example && loadBytes(example.precompiled).catch(() => undefined);
  const compiler = Promise.all([precompiled, precompiled && page]).then(() => loadWasm(site.compiler.wasm));
  const { start } = (await import(new URL(site.page.script, location.href).href)) as typeof import("./page");
  await start({ page, compiler, precompiled });
  loading.remove();
} catch (error) {
  loading.textContent = `Passlab did not start (${String(error)}). Reload the page to try again.`;
}
