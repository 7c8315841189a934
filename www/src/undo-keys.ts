// Ctrl+Z and its kin, wherever the focus is.

/** On a layout without Latin letters, the key's place counts. */
function letterOf({ key, code }: KeyboardEvent): string {
  return (/^[ -~]$/.test(key) ? key : code.replace("Key", "")).toLowerCase();
}

export function watchUndoKeys(pressed: (isRedo: boolean, inEditor: boolean) => void): void {
  /** A field with typing that it has not handed over yet. The browser's own undo works on that. */
  let typing: EventTarget | null = null;
  addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement && ["text", "number"].includes(target.type)) typing = target;
  });
  for (const type of ["change", "focusout"]) addEventListener(type, () => (typing = null));

  const handle = (event: Event, isRedo: boolean) => {
    if (event.target === typing) return;
    event.preventDefault();
    pressed(isRedo, event.target instanceof Element && event.target.closest(".cm-content, .plain-code") !== null);
  };
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.isComposing) return;
    const letter = letterOf(event);
    if (letter === "z" || (letter === "y" && event.ctrlKey)) handle(event, letter === "y" || event.shiftKey);
  });
  // The browser's menus and a phone's gestures come this way.
  addEventListener("beforeinput", (event) => {
    if (event.inputType.startsWith("history") && document.activeElement === event.target) handle(event, event.inputType === "historyRedo");
  });
}
