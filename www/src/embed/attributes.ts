// The element's attributes, and the properties that reflect them.

/** Those that the frame gets as switches of its address, under the same names. */
const FLAGS = ["paused", "wipe"] satisfies (keyof PasslabExampleElement)[];
const SWITCHES = ["conditions", "open", "buffer", "layout", "hidden-files", "readonly-files"] satisfies (keyof PasslabExampleAttributes)[];
const OTHERS = ["src", "example", "file", "poster", "height", "theme"] satisfies (keyof PasslabExampleElement)[];

export const ATTRIBUTES = [...FLAGS, ...SWITCHES, ...OTHERS];

export const propertyOf = (attribute: string): string => attribute.replace(/-(.)/, (_, letter: string) => letter.toUpperCase());

export function switchesOf(element: HTMLElement): string {
  const valued = SWITCHES.flatMap((name) => {
    const value = element.getAttribute(name);
    return value === null ? [] : `${name}=${encodeURIComponent(name === "conditions" ? value.replaceAll(/\s+/g, ",") : value)}`;
  });
  return [...FLAGS.filter((name) => element.hasAttribute(name)), ...valued].map((each) => `&${each}`).join("");
}

/** React and Vue set a property where an element has one. */
export function reflectAttributes(prototype: HTMLElement): void {
  for (const name of [...SWITCHES, ...OTHERS]) {
    Object.defineProperty(prototype, propertyOf(name), {
      get(this: HTMLElement) {
        return this.getAttribute(name);
      },
      set(this: HTMLElement, value?: string | number | null) {
        if (value === null || value === undefined) this.removeAttribute(name);
        else this.setAttribute(name, String(value));
      },
    });
  }
  for (const name of FLAGS) {
    Object.defineProperty(prototype, name, {
      get(this: HTMLElement) {
        return this.hasAttribute(name);
      },
      // A template that writes the bare attribute passes an empty text.
      set(this: HTMLElement, value: unknown) {
        this.toggleAttribute(name, value === "" || Boolean(value));
      },
    });
  }
}
