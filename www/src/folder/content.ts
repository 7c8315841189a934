// A file's bytes as text, and back.

import type { Content } from "./host";

const MARKS = { "utf-8": [0xef, 0xbb, 0xbf], "utf-16le": [0xff, 0xfe], "utf-16be": [0xfe, 0xff] };

/** The encoding that a file's byte order mark names. A file without one is UTF-8. */
export type Mark = keyof typeof MARKS;

/** A file as it was read from the disk. */
export interface Version {
  content: Content;
  hash: string;
  mark?: Mark;
  /** Its time and size, unless it has only just changed. */
  stamp?: string;
  /** Its bytes, if some of them became U+FFFD, so that the text cannot give them back. */
  original?: Uint8Array<ArrayBuffer>;
}

/** The hash of a file that does not exist. */
export const ABSENT = "";

/** The length, and 64 bits. Unlike the browser's digests it does not wait, so no key can come between it and its use. */
export function hashOf(content: Content | undefined): string {
  if (content === undefined) return ABSENT;
  let [a, b] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < content.length; index++) {
    const unit = typeof content === "string" ? content.charCodeAt(index) : content[index]!;
    a = Math.imul(a ^ unit, 0x85ebca6b);
    a ^= a >>> 15;
    b = Math.imul(b + unit, 0xc2b2ae35);
    b ^= b >>> 13;
  }
  return [content.length, a >>> 0, b >>> 0].map((part) => part.toString(36)).join("-");
}

/** It follows the Encoding Standard, as `decode` in `compiler/model/src/source.rs` does. */
export function decode(bytes: Uint8Array<ArrayBuffer>): Version & { content: string } {
  const mark = (Object.keys(MARKS) as Mark[]).find((name) => MARKS[name].every((byte, index) => bytes[index] === byte));
  try {
    const content = new TextDecoder(mark, { fatal: true }).decode(bytes);
    return { content, hash: hashOf(content), mark };
  } catch {
    const content = new TextDecoder(mark).decode(bytes);
    return { content, hash: hashOf(content), original: bytes };
  }
}

/** Gives the content the encoding that `like` has. A changed text that did not decode cleanly becomes UTF-8. */
export function encode(content: Content, like?: Version): Uint8Array<ArrayBuffer> {
  if (typeof content !== "string") return content;
  if (like?.original && like.content === content) return like.original;
  const text = like?.mark ? `\ufeff${content}` : content;
  if (!like?.mark || like.mark === "utf-8") return new TextEncoder().encode(text);
  const units = new DataView(new ArrayBuffer(2 * text.length));
  for (let index = 0; index < text.length; index++) units.setUint16(2 * index, text.charCodeAt(index), like.mark === "utf-16le");
  return new Uint8Array(units.buffer);
}

/** Whether writing the content in place of `like` would lose bytes that the user never saw. */
export function needsConversion(content: Content, like?: Version): boolean {
  return like?.original !== undefined && like.content !== content;
}
