// Makes a PNG or an MP4 of frames.

import { BufferTarget, getFirstEncodableVideoCodec, Mp4OutputFormat, Output, QUALITY_HIGH, VideoSample, VideoSampleSource } from "mediabunny";
import type { Take } from "./source";

type Frames = AsyncGenerator<Uint8Array<ArrayBuffer>>;

export async function still(frames: Frames, { width, height }: Take): Promise<BlobPart> {
  const canvas = new OffscreenCanvas(width, height);
  for await (const rgba of frames) canvas.getContext("2d")!.putImageData(new ImageData(new Uint8ClampedArray(rgba.buffer), width, height), 0, 0);
  return canvas.convertToBlob();
}

/** Chat programs all play H.264, so the others are only for a browser that cannot encode it. */
export async function clip(frames: Frames, { width, height, fps }: Take): Promise<BlobPart> {
  const codec = await getFirstEncodableVideoCodec(["avc", "vp9", "av1"], { width, height });
  if (!codec) throw new Error(`this browser cannot encode a video of ${width} × ${height}`);
  const output = new Output({ format: new Mp4OutputFormat({ fastStart: "in-memory" }), target: new BufferTarget() });
  const track = new VideoSampleSource({ codec, bitrate: QUALITY_HIGH, latencyMode: "quality" });
  output.addVideoTrack(track, { frameRate: fps });
  await output.start();
  try {
    let index = 0;
    for await (const rgba of frames) {
      const sample = new VideoSample(rgba, { format: "RGBX", codedWidth: width, codedHeight: height, timestamp: index++ / fps, duration: 1 / fps });
      await track.add(sample).finally(() => sample.close());
    }
    await output.finalize();
  } catch (error) {
    await output.cancel();
    throw error;
  }
  return output.target.buffer!;
}
