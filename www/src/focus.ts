// Keeps the keyboard's place when the control that has the focus is removed, hidden or disabled.

/** Text fields are left out, as the focus would bring up a phone's keyboard. */
const CONTROLS = 'button, summary, select, a[href], input:is([type="range"], [type="checkbox"]), canvas[tabindex]';

const isUsable = (element: Element) => !element.matches(":disabled") && element.checkVisibility({ visibilityProperty: true });

/** Each ancestor, the nearest first, with the place among its children of the one that held the focus. */
function placesOf(element: Element): [Element, number][] {
  const parent = element.parentElement;
  return parent ? [[parent, [...parent.children].indexOf(element)], ...placesOf(parent)] : [];
}

/** The first control from that place on, or else the nearest before it. */
function controlNear([parent, index]: [Element, number]): HTMLElement | undefined {
  const children = parent.isConnected ? [...parent.children] : [];
  for (const child of [...children.slice(index), ...children.slice(0, index).reverse()]) {
    const control = [child, ...child.querySelectorAll(CONTROLS)].find((element) => element.matches(CONTROLS) && isUsable(element));
    if (control) return control as HTMLElement;
  }
  return undefined;
}

export function keepFocus(): void {
  let held: { element: Element; places: [Element, number][] } | undefined;
  let isCheckDue = false;
  const check = () => {
    isCheckDue = false;
    const { activeElement, body } = document;
    if (!held || !document.hasFocus() || (activeElement !== body && activeElement !== held.element)) return;
    const { element, places } = held;
    // The user has clicked on something that takes no focus.
    if (isUsable(element)) return void (activeElement === body && (held = undefined));
    held = undefined;
    for (const place of places) {
      const control = controlNear(place);
      if (control) return control.focus({ preventScroll: true });
    }
  };
  addEventListener("focusin", ({ target }) => (held = target instanceof Element ? { element: target, places: placesOf(target) } : undefined));
  // The check waits for the rest of the page's update, which may move the focus itself.
  new MutationObserver(() => {
    const isTyping = held?.element === document.activeElement && held.element.matches(".cm-content");
    if (held && !isTyping && !isCheckDue) isCheckDue = Boolean(setTimeout(check));
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["disabled", "hidden", "class"] });
}
