// The browser's adapter gives other answers than Direct3D when it is left alone.

import { expect, pixelOf, test } from "./studio";

/** Each check paints one column of the picture green if it holds, and red if not. */
const CHECKS = [
  "isnan(pow(Z - 2, 4))",
  "isnan(pow(Z, Z))",
  "pow(Z, 3) == 0 && isinf(pow(Z, -1))",
  "pow(Z - 3, 2) == 9 && pow(-2.0, 3.0) == -8",
  "f16tof32(f32tof16(Z + 1e6)) == 65504 && f16tof32(f32tof16(Z + 2049.5)) == 2048",
  "isinf(f16tof32(f32tof16(Large(Z).z))) && isnan(f16tof32(f32tof16(Large(Z).w)))",
  "IsHeld(DreamPassLoad(Drawn, 0))",
  "IsHeld(DreamPassLoad(Stored, 0))",
  "IsHeld(DreamPassLoad(Backed, 0))",
  "IsHeld(DreamPassLoad(Copied, 0))",
  "DreamPassLoad(Cleared, 0).r == 65504",
  "DreamPassLoad(Summed, SummedSize.xy / 2).r == 65504",
];

const PIPELINE = `#pragma pipeline(Injection = AfterOpaque)
buffer Wide : RGBA32F;
buffer Drawn : RGBA16F;
buffer Stored : RGBA16F;
buffer Backed : RGBA16F;
buffer Copied : RGBA16F;
buffer Cleared : R16F(Clear = 1e6);
buffer Summed : R16F(Clear = 40000);

hlsl
{
    float4 Large(float Z) { return float4(Z + 1e6, Z - 65520, asfloat(uint2(0x7f800000, 0x7fc00000) + (uint)Z)); }
    // SwiftShader stores an infinity in 16 bits as NaN.
    bool IsHeld(float4 V) { return V.x == 65504 && V.y == -65504 && !isfinite(V.z) && isnan(V.w); }
}

pass Draw : fullscreen { write Wide; write Drawn; hlsl { Wide = Drawn = Large(DP_Weight - 1); } }
pass Store : compute { write Stored; write Backed; hlsl { Stored[Id.xy] = Large(DP_Weight - 1); Backed[Id.xy] += Large(DP_Weight - 1); } }
pass Keep : copy { read Wide; write Copied; }
pass Add : mesh { Filter = Layer(Highlight); Material = "M_Large"; Blend = Add; write Output0 = Summed; }

pass Show : fullscreen
{
    Injection = PostProcess.AfterTonemap;
    read Drawn; read Stored; read Backed; read Copied; read Cleared; read Summed;
    write Result = SceneColor;
    hlsl
    {
        float Z = DP_Weight - 1;
        bool Holds[] = { ${CHECKS.join(", ")} };
        Result.rgb = Holds[(uint)(UV.x * ${CHECKS.length})] ? float3(0, 1, 0) : float3(1, 0, 0);
    }
}
`;

const MATERIAL = `#pragma material(bUsedWithInstancedStaticMeshes = true, bUsedWithSkeletalMesh = true)
export void M_Large(inout material m) { UE.DreamPassOutput(Output0 = 40000.0); }
`;

test("pow and 16-bit floats follow Direct3D", async ({ studio }) => {
  await studio.open({ "CP_Test.dsp": PIPELINE, "M_Large.dss": MATERIAL });
  const picture = await studio.picture();
  const colors = CHECKS.map((check, column) => [check, pixelOf(picture, [(column + 0.5) / CHECKS.length, 0.5])]);
  expect(colors).toEqual(CHECKS.map((check) => [check, [0, 255, 0]]));
});
