// Makes a smaller file of an image, for a link.

const QUALITY = 0.85;

/** A file's name may be wrong about its format, and the renderer goes by the content. */
function typeOf(bytes: Uint8Array): string {
  return bytes[0] === 0xff ? "image/jpeg" : bytes[0] === 0x52 ? "image/webp" : "image/png";
}

/** A browser turns a photograph as its Exif segment says, and the renderer does not. */
function withoutExif(jpeg: Uint8Array<ArrayBuffer>): BlobPart[] {
  const [EXIF, SCAN] = [0xe1, 0xda];
  const parts = [jpeg.subarray(0, 2)];
  let start = 2;
  while (start + 4 <= jpeg.length && jpeg[start] === 0xff && jpeg[start + 1] !== SCAN) {
    const end = start + 2 + jpeg[start + 2]! * 256 + jpeg[start + 3]!;
    if (jpeg[start + 1] !== EXIF) parts.push(jpeg.subarray(start, end));
    start = end;
  }
  return [...parts, jpeg.subarray(start)];
}

/** Keeps the format. Gives nothing for an image that is small enough already, would grow, or cannot be read. */
export async function shrinkImage(bytes: Uint8Array<ArrayBuffer>, side: number): Promise<Uint8Array | undefined> {
  const type = typeOf(bytes);
  // A texture's channels may be data, so its values stay as they are stored, also where alpha is 0.
  const asStored = { premultiplyAlpha: "none", colorSpaceConversion: "none" } as const;
  try {
    const whole = await createImageBitmap(new Blob(type === "image/jpeg" ? withoutExif(bytes) : [bytes]), asStored);
    const scale = side / Math.max(whole.width, whole.height);
    if (scale >= 1) return void whole.close();
    const scaled = (length: number) => Math.max(1, Math.round(length * scale));
    const [resizeWidth, resizeHeight] = [scaled(whole.width), scaled(whole.height)];
    const small = await createImageBitmap(whole, { ...asStored, resizeWidth, resizeHeight, resizeQuality: "high" });
    whole.close();
    const canvas = new OffscreenCanvas(resizeWidth, resizeHeight);
    canvas.getContext("bitmaprenderer")!.transferFromImageBitmap(small);
    const file = await canvas.convertToBlob({ type, quality: QUALITY });
    return file.size < bytes.length ? new Uint8Array(await file.arrayBuffer()) : undefined;
  } catch {
    return undefined;
  }
}
