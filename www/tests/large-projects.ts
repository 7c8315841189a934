// Generated projects of the size that a studio has.

import { strToU8, zipSync } from "fflate";
import type { Files, Playground } from "./playground";

const repeat = (count: number, text: (index: number) => string) => Array.from({ length: count }, (_, index) => text(index)).join("");

/** Each pass calls one chain of five functions in `Lib.ush`, which has 3,000 lines. */
export function passesWithOneInclude(count: number): Files {
  const filter = (index: number) => `// Filter number ${index}.
float3 Filter${index}(float3 Color, float2 UV)
{
    float3 Inner = ${index % 5 === 0 ? "Color" : `Filter${index - 1}(Color, UV)`};
    float Weight = saturate(dot(Inner, float3(0.3, 0.59, 0.11)) * ${index}.5 + UV.x);
    float2 Offset = frac(UV * Weight) - 0.5;
    if (Weight > 0.5) Inner = lerp(Inner, Inner.zxy, length(Offset));
    return max(Inner * Weight, 0) / (1 + abs(Offset.y));
}

`;
  const pass = (index: number) => `pass P${index} : fullscreen
{
    read In = SceneColor;
    write Out = SceneColor;
    param Gain${index} = 2;
    hlsl { Out = float4(Filter${index * 5 + 4}(In[Pixel].rgb, Pixel), 1.0); }
}
`;
  return { "A.dsp": `hlsl\n{\n#include "Lib.ush"\n}\n${repeat(count, pass)}`, "Lib.ush": repeat(300, filter), "scene.toml": "" };
}

/** They share `Lib.dsh`, of 112 kB, and the scene shows one of them. */
export function materialsWithOneHeader(count: number): Files {
  const shade = (index: number) => `float3 Shade${index}(float3 Color, float Amount)
{
    float Weight = saturate(Color.x * ${index}.5 + Amount);
    return lerp(Color, Color.zxy, Weight) * 0.25;
}
`;
  const files: Files = {
    "A.dsp": "pass P : fullscreen { write Out = SceneColor; hlsl { Out = 1.0; } }",
    "Lib.dsh": repeat(700, shade),
    "scene.toml": '[[object]]\nname = "Box"\nmesh = "cube"\nmaterial = "M0"\n',
  };
  for (let index = 0; index < count; index++) {
    files[`Materials/M${index}.dss`] = `#include "Lib.dsh"
uniform float Amount = 0.5;
export void M${index}(inout material m) { m.BaseColor = Shade${index % 700}(float3(1, 0.5, 0), Amount); }
`;
  }
  return files;
}

/** Opens the files as a zip named `Large`. */
export async function importZip(playground: Playground, files: Files): Promise<void> {
  const buffer = Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)]))));
  const [chooser] = await Promise.all([playground.page.waitForEvent("filechooser"), playground.choose("Projects", "Open a zip")]);
  await chooser.setFiles({ name: "Large.zip", mimeType: "application/zip", buffer });
}
