// Small projects for the tests to open.

import { crc32 } from "node:zlib";
import { PNG } from "pngjs";
import type { Link } from "./playground";

export const TINT = `#pragma pipeline(Injection = BeforePostProcess)

/// @slider 0 2   @desc How much brighter.
uniform float Gain = 1.0;

buffer Copy : RGBA16F;

pass Keep : copy
{
    read SceneColor;
    write Copy;
}

pass Tint : fullscreen
{
    read Source = Copy;
    write Result = SceneColor;
    param Amount = Gain;
    hlsl
    {
        float4 Texel = DreamPassSample(Source, UV);
        Result = Texel * Amount;
    }
}
`;

/** With an empty scene, which is quick to compile and to draw. */
export function tint(text = TINT, others: Record<string, string> = {}): Link {
  return { files: { "CP_Tint.dsp": text, "scene.toml": "[view]\neffects = []\n", ...others }, open: "CP_Tint.dsp" };
}

export function png(width: number, height: number): Buffer {
  const image = new PNG({ width, height });
  image.data.fill(200);
  return PNG.sync.write(image);
}

/** Only its header is that large. */
export function vastPng(): Buffer {
  const bytes = png(1, 1);
  bytes.writeUInt32BE(20_000, 16);
  bytes.writeUInt32BE(20_000, 20);
  bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
  return bytes;
}
