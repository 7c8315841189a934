// Models, images and archives whose few bytes claim far more than their limits allow.

import { zipSync } from "fflate";
import { vastPng } from "../tests/projects";

/** An accessor without a buffer is all zeros. */
function model(corners: number, primitives: number, more: object = {}): Buffer {
  const json = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: Array.from({ length: primitives }, (_, index) => ({ attributes: { POSITION: index } })) }],
    accessors: Array<object>(primitives).fill({ componentType: 5126, type: "VEC3", count: corners }),
    ...more,
  };
  return Buffer.from(JSON.stringify(json));
}

const vastArchive = (): Buffer => Buffer.from(zipSync({ "A.bin": new Uint8Array(400 << 20) }, { level: 1 }));

/** Its directory says that the file unpacks to one byte. */
function lyingArchive(): Buffer {
  const bytes = vastArchive();
  bytes.writeUInt32LE(1, bytes.lastIndexOf("PK\x01\x02") + 24);
  return bytes;
}

export const MEDIA_PAST_A_LIMIT: [file: string, limit: string, bytes: () => Buffer][] = [
  ["Vast.png", "8192 a side", vastPng],
  ["OneAccessor.gltf", "32000000 numbers", () => model(3_000_000_000, 1)],
  ["ManyAccessors.gltf", "2000000 vertices", () => model(90_000, 10_000)],
  ["ManyNodes.gltf", "500000 objects", () => model(3, 1, { nodes: Array<object>(5_000_000).fill({}) })],
  ["Vast.zip", "256 MB", vastArchive],
  ["Lying.zip", "larger than its declared", lyingArchive],
];
