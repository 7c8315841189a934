import { randomBytes } from "node:crypto";
import { unzipSync } from "fflate";
import { PNG } from "pngjs";
import { expect, fragmentOf, linkIn, test } from "./playground";
import { png, TINT, tint } from "./projects";

test.use({ webgpu: false });

test("the first example's link is short, and holds its files", async ({ baseURL, playground }) => {
  await playground.open();
  const address = await playground.share();
  expect(address.startsWith(`${baseURL}#v1=`)).toBe(true);
  expect(address.length).toBeLessThan(2000);
  expect(linkIn(address)).toMatchObject({ open: "CP_Outline.dsp", files: { "M_Mask.dss": expect.stringContaining("M_Mask") } });
});

test("a link restores files, assets and what the author saw", async ({ page, playground }) => {
  const seen = { pipeline: "CP_Tint.dsp", time: 2.5, values: { Gain: 0.25 }, inspect: { buffer: "Copy" }, name: "效果" };
  const link = { ...tint(), ...seen, open: "scene.toml", assets: { "Noise.png": png(2, 2).toString("base64") } };
  await playground.open(link);
  await expect(playground.editor).toHaveAttribute("aria-label", "Source of scene.toml");
  await expect(page.getByRole("slider", { name: /Gain/ })).toHaveValue("0.25");
  expect(linkIn(await playground.share())).toMatchObject(link);
});

test("a link that cannot be opened says why, and shows no example in its place", async ({ page, playground }) => {
  const refusals = [
    [fragmentOf(tint()).slice(0, -20), "damaged"],
    ["#v1=", "damaged"],
    ["#v2=AAAA", "newer version"],
    [fragmentOf({ files: { "A.dsp": " ".repeat(9 << 20) } }), "too large"],
    [fragmentOf({ files: { "../A.dsp": "" } }), "inside the project"],
    ["#example=none", "no example"],
  ];
  for (const [fragment, reason] of refusals) {
    await page.goto(`./${fragment}`);
    await expect(page.getByRole("alert")).toContainText(reason!);
    await expect(playground.editor).toBeHidden();
  }
  await playground.button("Go to the playground").click();
  await expect(playground.editor).toContainText("#pragma pipeline");
});

test("an image that is too large for a link is named, and the zip is offered", async ({ page, playground }) => {
  await playground.open(tint());
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), playground.choose("Add", "Import files")]);
  await chooser.setFiles({ name: "Huge.png", mimeType: "image/png", buffer: Buffer.concat([png(1, 1), randomBytes(800_000)]) });
  await expect(playground.notices).toContainText("Added Huge.png");
  await playground.button("Share").click();
  await expect(page.locator("#share")).toContainText("too large for a link; its largest file is Huge.png");
  // It has one pixel, and the rest of the file is padding.
  await playground.button("Shrink the images for this link").click();
  await expect(page.locator("#share")).toContainText("could not be shrunk");
  const zip = await playground.download(() => playground.button("Download zip").click());
  expect(Object.keys(unzipSync(zip.bytes))).toContain("DShader/Huge.png");
});

test("an image is shrunk for the link alone, and keeps its colour where it is clear", async ({ page, playground }) => {
  const noise = new PNG({ width: 1200, height: 600 });
  randomBytes(noise.data.length).forEach((byte, index) => (noise.data[index] = [byte, byte ^ index, 200, 0][index % 4]!));
  const [whole, table] = [PNG.sync.write(noise), png(256, 16)];
  await playground.open(tint());
  await playground.drop({ "Noise.png": whole, "Table.png": table });
  await expect(playground.notices).toContainText("Added");
  const shrink = async (side: number) => {
    await playground.button("Shrink the images for this link").click();
    await expect(page.locator("#share")).toContainText(`shrunk to ${side} pixels`);
    const assets = linkIn(await page.getByLabel("Link", { exact: true }).inputValue()).assets as Record<string, string>;
    const { width, height, data } = PNG.sync.read(Buffer.from(assets["Noise.png"]!, "base64"));
    expect([width, height, data[2], data[3]]).toEqual([side, side / 2, 200, 0]);
    expect(assets["Table.png"]).toBe(table.toString("base64"));
  };
  await playground.button("Share").click();
  await shrink(512);
  await shrink(256);
  await page.keyboard.press("Escape");
  await playground.button("Share").click();
  const zip = await playground.download(() => playground.button("Download zip").click());
  expect(whole.equals(unzipSync(zip.bytes)["DShader/Noise.png"]!)).toBe(true);
});

test("text from a link stays text, and a shared project asks the network for nothing", async ({ baseURL, context, page, playground }) => {
  const markup = "<img src=leak onerror=alert(1)>";
  const model = { asset: { version: "2.0" }, buffers: [{ uri: `${baseURL}leak.bin`, byteLength: 4 }] };
  const requests: string[] = [];
  context.on("request", (request) => requests.push(request.url()));
  const text = `${TINT.replace("How much brighter.", markup)}hlsl\n{\n#include "${markup}"\n}\n`;
  const assets = { "Far.gltf": Buffer.from(JSON.stringify(model)).toString("base64") };
  await playground.open({ ...tint(text, { [`${markup}.dsp`]: "oops" }), assets, name: markup });
  await expect(playground.notices).toContainText("Far.gltf cannot be used");
  await expect(playground.problems.first()).toContainText(markup);
  await expect(page.getByRole("navigation", { name: "Files" })).toContainText(`${markup}.dsp`);
  await expect(page).toHaveTitle(`${markup} · Passlab`);
  await expect(page.locator("img[src=leak]")).toHaveCount(0);
  // The page runs the scripts that it has downloaded from blobs, which are in its own memory.
  const own = [`${baseURL}static/`, `${baseURL}?paused`, `blob:${new URL(baseURL!).origin}/`];
  expect(requests.filter((url) => !own.some((start) => url.startsWith(start)))).toEqual([]);
});

test("a dash after an example's name is no part of it", async ({ page, playground }) => {
  await playground.open("#example=x-ray-");
  await expect(playground.editor).toHaveAttribute("aria-label", "Source of CP_XRay.dsp");
  await expect(page.getByText("Nothing was opened")).toHaveCount(0);
});
