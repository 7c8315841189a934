import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { linkIn } from "./playground";
import { CRATE, MOVER, SCENE, SKY, expect, pixelOf, test } from "./studio";

const HUNT = `#pragma pipeline(Injection = PostProcess.AfterTonemap)
uniform float Gain = 2;
buffer Ramp : RGBA32F(Size = int2(8, 4));
buffer Out : RGBA32F(Size = int2(8, 4));

hlsl
{
    float Inverse(float X)
    {
        return 1 / X;
    }
}

pass Fill : fullscreen
{
    write Result = Ramp;
    hlsl { Result = float4(floor(Pixel), 0.5, 1); }
}

pass Sum : fullscreen
{
    read In = Ramp;
    write Result = Out;
    param K = Gain;
    hlsl
    {
        float Slope = ddx(Pixel.x * Pixel.x);
        float2x2 Grid = float2x2(1, 2, 3, K);
        float Left = In[uint2(Pixel) + uint2(0, 1)].x;
        float Total = 0;
        for (int I = 0; I < 3; I++)
        {
            float Part = Inverse(Left + 4 * I);
            if (I == 1)
                Total += Part * K;
        }
        if (Left > 100)
            Total = -1;
        for (;;)
        {
            if (Left < 100)
                break;
            if (Left > 200)
                return;
            continue;
        }
        { float Total = 99; }
        Result = Total;
    }
}
`;

const line = (page: Page, code: string) => page.locator(".cm-line", { hasText: code });
const note = (page: Page, code: string) => line(page, code).locator(".trace-note > span");
const present = (page: Page) => page.getByRole("group", { name: "Present step" });

test("a pinned pixel shows its values beside the code, steps through them, and follows edits and links", async ({ page, playground, studio }) => {
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await studio.open({ "CP_Test.dsp": HUNT }, { inspect: { buffer: "Out" } });
  const fetched = () => requests.filter((url) => url.includes("/trace-"));
  expect(fetched()).toEqual([]);
  await studio.tab("Trace");
  await expect.poll(fetched).toHaveLength(2);
  await studio.click(await studio.rampTexel(4, 2));
  await expect(note(page, "float Slope")).toHaveText(["Slope = 10"]);
  await expect(note(page, "float2x2 Grid")).toHaveText(["Grid = ((1, 2), (3, 2))"]);
  await expect(note(page, "float Left")).toHaveText(["Ramp[4, 3] (4, 3, 0.5, 1)", "Left = 4"]);
  await expect(line(page, "Total = -1")).toHaveClass(/trace-skipped/);
  await expect(page.locator(".trace-skipped")).toHaveText(["Total += Part * K;", "Total = -1;", "if (Left > 200)", "return;", "continue;"]);
  await expect(studio.panel).toContainText("The trace gives the frame's own result.");

  const variables = page.getByRole("region", { name: "Variables" });
  await expect(variables).toContainText(/K 2.*Total 0.25/);
  await expect(variables).not.toContainText(/Part|X /);

  await note(page, "float Part").click();
  await expect(note(page, "for (int I")).toHaveText(["turn 2", "I = 2"]);
  await expect(line(page, "Total += Part")).toHaveClass(/trace-skipped/);
  await page.getByRole("slider", { name: "Turn of the loop" }).fill("1");
  await expect(present(page)).toContainText("float Part = 0.125");
  await expect(note(page, "Total += Part")).toHaveText(["Total = 0.25"]);
  await expect(studio.panel.locator("tbody tr")).toHaveText(["000.25", "110.1250.25", "220.08333"]);
  await playground.button("Back into").click();
  await page.keyboard.press("ArrowLeft");
  await expect(present(page)).toContainText("return 0.125");
  await expect(page.getByRole("region", { name: "Call stack" })).toContainText("Inverse from CP_Test.dsp:33");
  await expect(variables.locator(".variable")).toHaveText(["K 2", "X 8"]);
  await playground.button("Step out").click();
  await playground.button("Step over").click();

  await playground.select("3, K");
  await page.keyboard.type("5, K");
  await studio.after(playground.replace("4 * I", "12 * I"));
  expect((await playground.saved())["CP_Test.dsp"]).toBe(HUNT.replace("3, K", "5, K").replace("4 * I", "12 * I"));
  await expect(present(page)).toContainText("float Part = 0.0625");
  await studio.after(playground.replace("Result = Total", "Result = Totl"));
  await expect(studio.panel).toContainText("The trace will follow once the errors are fixed.");
  await studio.after(playground.replace("Totl", "Total"));
  await studio.after(playground.replace("pass Sum", "pass Summed"));
  await studio.tab("Details");
  await studio.enter("Gain", 8);
  await expect(note(page, "Total += Part")).toHaveText(["Total = 0.5"]);

  const link = linkIn(await playground.share());
  await page.setViewportSize({ width: 1100, height: 800 });
  await playground.openNamed({ ...link, name: "Sent" });
  await expect(present(page)).toContainText("float Part = 0.0625");
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).include(".output").analyze();
    expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical").map(({ id, nodes }) => id + nodes[0]!.html)).toEqual([]);
  }

  await note(page, "float Left").first().click();
  await studio.press("Who wrote this?");
  await expect(studio.panel).toContainText("Ramp 4, 3");
  await expect(note(page, "floor(Pixel)").last()).toHaveText("Result = (4, 3, 0.5, 1)");
  await studio.press("Unpin");
  await expect(page.locator(".trace-note")).toHaveCount(0);
});

test("a texel of a compute pass leads to the thread that reduced its group", async ({ page, playground, studio }) => {
  const reduction = `buffer Sums : R32F(Size = int2(8, 4));
pass Reduce : compute
{
    Dispatch = int2(32, 4);
    write Result = Sums;
    hlsl
    {
        groupshared float Tile[4];
        [numthreads(4, 1, 1)]
        void Main(uint3 Id : SV_DispatchThreadID, uint Lane : SV_GroupIndex)
        {
            Tile[Lane] = Id.x;
            GroupMemoryBarrierWithGroupSync();
            for (uint Half = 2; Half > 0; Half /= 2)
            {
                if (Lane < Half) Tile[Lane] += Tile[Lane + Half];
                GroupMemoryBarrierWithGroupSync();
            }
            if (Lane == 0)
                Result[uint2(Id.x / 4, Id.y)] = Tile[0];
        }
    }
}`;
  // The buffer that the link names is there only once the error is fixed.
  await studio.open({ "CP_Test.dsp": reduction.replace("Id.x;", "Idx;") }, { inspect: { buffer: "Sums" } });
  await studio.after(playground.replace("Idx;", "Id.x;"));
  await expect(studio.number("Range to")).toHaveValue("118");
  await studio.tab("Trace");
  await studio.click(await studio.rampTexel(3, 2));
  await expect(studio.number("Thread x")).toHaveValue("12");
  await expect(present(page)).toContainText("Result[3,2] = (54, 54, 54, 54)");
  await expect(note(page, "if (Lane < Half)")).toHaveText(["Tile[0] = 54"]);
  await studio.enter("Thread x", 13);
  await expect(line(page, "Result[uint2")).toHaveClass(/trace-skipped/);
  await expect(note(page, "Tile[Lane] = Id.x")).toHaveText(["Tile[1] = 13"]);
});

test("a NaN is one click from its line and turn, and one from history can be cleared", async ({ page, playground, studio }) => {
  const fog = `#pragma pipeline(Injection = PostProcess.AfterTonemap)
uniform float Bias = 0;
buffer Fog : RGBA32F(Size = int2(8, 4), History = true);
pass March : fullscreen
{
    read Before = Fog.Previous;
    write Result = Fog;
    param B = Bias;
    hlsl
    {
        float Sum = 0;
        for (int I = 0; I < 4; I++)
            Sum += sqrt(abs(Pixel.x - 5.5) + abs(Pixel.y - 2.5) + abs(I - 2) - 0.5 + B);
        Result = Sum + Before[uint2(Pixel)];
    }
}
pass Show : clear { write SceneColor; }`;
  await studio.open({ "CP_Test.dsp": fog });
  await studio.press("NaN in Fog, from March");
  await expect(studio.panel).toContainText("Fog 5, 2");
  await expect(studio.panel).toContainText("First NaN or infinity: CP_Test.dsp:13, turn 2 sqrt(-0.5)");
  await studio.press("Step one frame");
  await studio.after(playground.replace("Bias = 0", "Bias = 0.5"));
  await expect(studio.panel).toContainText("It came from history.");
  await studio.press("Clear history");
  await expect(studio.panel).not.toContainText("First NaN");
  await expect(studio.number("Time in seconds")).toHaveValue("0.017");
  await studio.press("Back to the picture");
  await expect(page.getByRole("button", { name: /^NaN in/ })).toHaveCount(0);

  await playground.select("abs(I - 2)");
  await studio.press("Watch selection");
  await expect(await studio.hover(CRATE)).toHaveText(/r 1\s*$/);
  await studio.select("Turn of the loop", "first turn");
  await expect(await studio.hover(SKY)).toHaveText(/r 2\s*$/);
  await studio.select("Turn of the loop", "turn");
  await studio.enter("Turn", 9);
  await expect(await studio.hover(CRATE)).toContainText("not reached");
});

test("a pixel's history lists each step that wrote it, and leads into the scene's material", async ({ page, playground, studio }) => {
  const material = "export void M_Glow(inout material Surface)\n{\n    float Depth = round(UE.PixelDepth());\n    Surface.EmissiveColor = Depth / 900;\n}\n";
  await studio.open({ "M_Glow.dss": material, "scene.toml": SCENE.replace("stencil = 3", 'stencil = 3\nmaterial = "M_Glow"') });
  await page.keyboard.down("Alt");
  await studio.click(CRATE);
  await page.keyboard.up("Alt");
  const rows = page.getByRole("region", { name: "Pixel history" }).getByRole("button");
  await expect(rows).toHaveText([/^Base pass \(0.5, 0.5, 0.5, 0\)/, /^Lighting/, /^Tonemapper/, /^Paint \(0.7998, 0, 0/]);
  await expect(note(page, "float Covered").last()).toHaveText("Covered = 1");
  await studio.after(rows.first().click());
  await expect(note(page, "float Depth")).toHaveText(["Depth = 450"]);

  await playground.select("Depth / 900");
  await studio.press("Watch selection");
  await expect(await studio.hover(CRATE)).toHaveText(/r 0.5\s*$/);
  await expect(await studio.hover(MOVER)).toContainText("not reached");
});

test("history settles on request, and time steps back", async ({ page, playground, studio }) => {
  test.slow();
  const smooth = `/// @slider 0 1
uniform float Level = 0.1;
buffer Smooth : R32F(Size = int2(1, 1), History = true);
pass Blend : fullscreen
{
    read Before = Smooth.Previous;
    write Result = Smooth;
    param Goal = Level;
    hlsl { Result = lerp(Before[uint2(0, 0)].r, Goal, 0.5); }
}`;
  const value = async () => Number((await (await studio.hover(CRATE)).locator('[data-channel="r"]').innerText()).slice(1));
  // A view of a few pixels lets a software adapter settle quickly.
  await studio.open({ "CP_Test.dsp": smooth }, { pin: { buffer: "Smooth", point: [0.5, 0.5], view: [16, 9] } });
  await studio.tab("Details");
  await studio.enter("Level", 1);
  await studio.press("Step one frame");
  await studio.press("Step one frame");
  expect(await value()).toBe(0.875);
  await studio.select("View", "Smooth.Previous");
  expect(await value()).toBe(0.75);
  await studio.press("Step back");
  expect([await value(), await studio.number("Time in seconds").inputValue()]).toEqual([0.5, "0.017"]);
  await studio.press("Step back");
  await studio.press("Step back");
  await studio.press("Step one frame");
  expect(await value()).toBe(0.5);
  await studio.press("Not converged Settle");
  expect([await value(), await studio.number("Time in seconds").inputValue()]).toEqual([1, "0.017"]);
  await expect(playground.button("Not converged Settle")).toBeHidden();
  await studio.tab("Frame");
  await expect(playground.button("Smooth after Blend: written, and last frame's is read")).toBeVisible();

  await page.goto((await playground.share()).replace(/\?[^#]*/, "?unchecked"));
  await playground.compiled();
  await playground.drawn();
  expect(await value()).toBe(1);
});

test("a step can repeat the camera's move, as motion", async ({ playground, studio }) => {
  await studio.open({}, { inspect: { buffer: "Velocity" } });
  await studio.drag([0.5, 0.7], [0.51, 0.7], "middle");
  await expect(await studio.hover(CRATE)).toContainText("+0.000 px right");
  await studio.after(playground.choose("Debug", "Step with the camera"));
  await expect(await studio.hover(CRATE)).toContainText(/\+[78]\.\d+ px right/);
});

test("an edit is compared with the pinned version by wipe, flicker and difference", async ({ page, playground, studio }) => {
  const bar = page.getByRole("group", { name: "Versions" });
  await studio.open();
  await studio.after(playground.choose("Debug", "Pin this version"));
  await expect(bar).toContainText("No difference");
  await studio.after(playground.replace("Color * Gain *", "Color * (Gain - 0.05) *"));
  await expect(bar).toContainText(/max 0\.0(49|50)\d*, mean/);
  const picture = await studio.picture();
  expect([pixelOf(picture, [0.48, 0.55]), pixelOf(picture, [0.52, 0.55])]).toEqual([[204, 0, 0], [191, 0, 0]]);
  await studio.press("Difference");
  const difference = await studio.picture();
  expect([pixelOf(difference, CRATE), pixelOf(difference, SKY)]).toEqual([[expect.closeTo(127, -0.7), 0, 0], [0, 0, 0]]);
  await studio.tab("Frame");
  await expect(page.getByRole("row", { name: /Run Paint/ })).toContainText(/\d → \d/);
  await playground.button("Flicker").click();
  for (const red of [204, 191]) await expect.poll(async () => (await studio.color(CRATE))[0], { intervals: [130] }).toBe(red);
  await studio.press("Drop the pinned version");
  expect(await studio.color([0.48, 0.55])).toEqual([191, 0, 0]);
});

test("the WGSL tab follows the cursor, and keeps the scene's shaders apart", async ({ page, playground, studio }) => {
  const shader = page.getByRole("combobox", { name: "Shader", exact: true });
  await studio.open({ "CP_Test.dsp": HUNT });
  await studio.tab("WGSL");
  const lines = { "1 / X": /^\s*return .*1f \/ X/, "Total = -1": /Total = -1f/, "Part * K": /Total = .*Part \* K/, "Left > 200": /if.*Left > 200f/, Slope: /let Slope/ };
  for (const [code, wgsl] of Object.entries(lines)) {
    await playground.select(code);
    await expect(shader).toHaveValue("CP_Test.Sum");
    await expect(studio.panel.locator(".here")).toHaveText(wgsl);
    await expect(studio.panel.locator(".here")).toBeInViewport();
  }
  await expect(studio.panel.locator("mark").first()).toHaveText("Slope");
  await expect(shader.locator("option")).toHaveText(["CP_Test.Fill", "CP_Test.Sum"]);
  await studio.select("Whose shaders", "The scene's");
  await expect(shader).toHaveValue(/^Default/);
});
