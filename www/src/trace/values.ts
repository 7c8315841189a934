// How a value looks: in short beside code, and as a tree in the panel.

import { element } from "../element";
import type { DataType, Value } from "./host";

/** A short text ends after this many numbers. */
const MOST_NUMBERS = 16;
const COLOUR_NAMES = /colou?r|tint|albedo|rgb|result|^out|light|emissive|glow|scene|fog|sum|sky|shade|history/i;

export const isFinite = (number: string): boolean => !/NaN|Infinity/.test(number);

function count({ shape }: DataType): number {
  if ("Numeric" in shape) return shape.Numeric.rows * shape.Numeric.columns;
  return "Array" in shape ? shape.Array.length * count(shape.Array.element) : shape.Struct.reduce((sum, [, type]) => sum + count(type), 0);
}

/** The fields, the elements or the rows. A scalar and a vector have none. */
function parts({ type: { shape }, numbers }: Value): [name: string, Value][] {
  const repeated = (length: number, type: DataType) => Array.from({ length }, (_, index): [string, DataType] => [`[${index}]`, type]);
  let types: [string, DataType][];
  if ("Numeric" in shape) types = shape.Numeric.rows > 1 ? repeated(shape.Numeric.rows, { name: "", shape: { Numeric: { ...shape.Numeric, rows: 1 } } }) : [];
  else types = "Array" in shape ? repeated(shape.Array.length, shape.Array.element) : shape.Struct;
  let start = 0;
  return types.map(([name, type]) => [name, { type, numbers: numbers.slice(start, (start += count(type))) }]);
}

/** A fraction keeps four digits. */
export function rounded(number: string): string {
  return /[.e]/.test(number) && Number.isFinite(Number(number)) ? String(Number(Number(number).toPrecision(4))) : number;
}

export function tuple(numbers: string[]): string {
  return numbers.length === 1 ? numbers[0]! : `(${numbers.join(", ")})`;
}

export function short(value: Value): string {
  if (value.numbers.length > MOST_NUMBERS) return `${value.type.name} …`;
  const { shape } = value.type;
  const inner = parts(value).map(([name, part]) => ("Struct" in shape ? `${name}: ` : "") + short(part));
  if ("Numeric" in shape) return tuple(inner.length ? inner : value.numbers.map(rounded));
  return "Array" in shape ? `[${inner.join(", ")}]` : `{${inner.join(", ")}}`;
}

/** The numbers are taken as linear. */
export function swatch(numbers: string[]): HTMLElement[] {
  const rgb = numbers.slice(0, 3).map(Number);
  if (numbers.length < 3 || numbers.length > 4 || !rgb.every((channel) => channel >= 0 && channel < Infinity)) return [];
  const made = element("i", "swatch");
  made.style.background = `color(srgb-linear ${rgb.map((channel) => Math.min(channel, 1)).join(" ")})`;
  return [made];
}

/** A vector is a colour if its name suggests one, or if it has no name, as what a texture gave. */
export function swatchOf({ type: { shape }, numbers }: Value, name?: string): HTMLElement[] {
  const isVector = "Numeric" in shape && shape.Numeric.rows === 1 && shape.Numeric.scalar === "Float";
  return isVector && (name === undefined || COLOUR_NAMES.test(name)) ? swatch(numbers) : [];
}

/** `opened` holds the paths of the parts that are unfolded, so that they stay so from step to step. */
export function tree(name: string, value: Value, opened: Set<string>, path = name): HTMLElement {
  const inner = parts(value);
  const text = element("span", value.numbers.every(isFinite) ? "" : "non-finite", inner.length ? short(value) : tuple(value.numbers));
  const label = Object.assign(element("b", "", name), { title: value.type.name });
  if (inner.length === 0) return element("div", "variable", label, " ", ...swatchOf(value, name), text);
  const details = element("details", "variable", element("summary", "", label, " ", text));
  const fill = () => details.children.length === 1 && details.append(...inner.map(([part, value]) => tree(part, value, opened, `${path}.${part}`)));
  if ((details.open = opened.has(path))) fill();
  details.ontoggle = () => (details.open ? (opened.add(path), fill()) : opened.delete(path));
  return details;
}
