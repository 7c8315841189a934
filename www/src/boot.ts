// Inlined into index.html, so that the first picture's downloads start before any script has arrived.

import { loadBytes } from "./cache";
import { keepTrying, watchFailures } from "./retry";
import { site } from "./site";

const loading = document.getElementById("loading")!;
const greeting = loading.textContent;
watchFailures((message = greeting) => (loading.textContent = message));
try {
  const bytes = keepTrying("The page", () => loadBytes(site.page.wasm));
  const example = location.hash ? site.examples.find(({ id }) => location.hash === `#example=${id}`) : site.examples[0];
  const precompiled = example && loadBytes(example.precompiled).catch(() => undefined);
  const { start } = (await import(new URL(site.page.script, location.href).href)) as typeof import("./page");
  await start(await bytes, precompiled);
  loading.remove();
} catch (error) {
  loading.textContent = `Passlab did not start (${String(error)}). Reload the page to try again.`;
}
