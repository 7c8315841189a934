// Tells background work when neither the user nor the browser would notice it.

/** A page that is never idle, as under a slow adapter, still gets a turn after this long. */
const IDLE_TIMEOUT_MS = 250;

let lastInput = -Infinity;
let isDragging = false;

function noteInput(): void {
  lastInput = performance.now();
}

/** Each move tells which buttons are down, so a release that the page never saw does not leave a drag behind. */
function notePointer({ buttons }: PointerEvent): void {
  if (isDragging || buttons) noteInput();
  isDragging = buttons !== 0;
}

const listening = { capture: true, passive: true };
for (const type of ["keydown", "input", "wheel"]) addEventListener(type, noteInput, listening);
for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) addEventListener(type, notePointer, listening);
addEventListener("blur", () => (isDragging = false));

export function millisecondsSinceInput(): number {
  return isDragging ? 0 : performance.now() - lastInput;
}

/** Safari has no idle callbacks. */
export function idleMoment(): Promise<unknown> {
  return new Promise((resolve) => {
    if ("requestIdleCallback" in globalThis) requestIdleCallback(resolve, { timeout: IDLE_TIMEOUT_MS });
    else setTimeout(resolve);
  });
}
