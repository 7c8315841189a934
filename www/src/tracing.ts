// The little of the debugger that every visit loads. The rest is in `trace/`, and is fetched once a pin is likely.

import type { CodeEditor } from "./editor/editor";
import { loadScript } from "./scripts";
import { site } from "./site";
import type { Host, State, TraceRecord } from "./trace/host";
import type { Tracer } from "./trace/index";

const panel = Object.assign(document.createElement("div"), { className: "trace" });
let connect: () => Promise<Tracer | undefined>;
let tracer: ReturnType<typeof connect> | undefined;

export function connectTracer(host: Host, editor: CodeEditor): void {
  connect = async () => {
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: site.trace.styles }));
    try {
      const { Tracer } = await loadScript<typeof import("./trace/index")>("The debugger", site.trace.script);
      return new Tracer(panel, host, editor);
    } catch (error) {
      host.fail(String(error));
      return undefined;
    }
  };
}

export function loadTracer(): void {
  tracer ??= connect();
}

/** `state` is null while nothing is pinned. Without a `record`, the last one stays. */
export function showTrace(state: State | null, record?: TraceRecord | null): void {
  if (state) loadTracer();
  void tracer?.then((tracer) => tracer?.show(state, record));
}

export function tracePanel(): HTMLElement {
  return panel;
}
