// The Trace panel's controls.

import { element } from "../element";

export function button(className: string, onclick: () => void, ...children: (Node | string)[]): HTMLButtonElement {
  return Object.assign(element("button", className, ...children), { onclick });
}

/** `outline` is an SVG path on a grid of 16 by 16. */
export function iconButton(label: string, keys: string, outline: string, onclick: () => void): HTMLButtonElement {
  const made = Object.assign(button("icon-button", onclick), { ariaLabel: label, title: keys ? `${label} (${keys})` : label });
  made.innerHTML = `<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d="${outline}"/></svg>`;
  return made;
}

export function slider(label: string, move: (value: number) => void): HTMLInputElement {
  const made = Object.assign(element("input", ""), { type: "range", min: "0", ariaLabel: label });
  made.oninput = () => move(made.valueAsNumber);
  return made;
}

export function section(title: string, ...children: Node[]): HTMLElement {
  return Object.assign(element("section", "", element("h3", "", title), ...children), { ariaLabel: title });
}
