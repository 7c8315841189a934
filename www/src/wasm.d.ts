// The bindings that wasm-bindgen writes. The build points each script at those of its own module.
declare module "passlab:wasm" {
  export default function init(options: { module_or_path: WebAssembly.Module | BufferSource }): Promise<unknown>;
  /** Only the workers have this. The compiler gives nothing if the message needs `loadRest` first. */
  export function answer(message: Uint8Array): Uint8Array<ArrayBuffer> | undefined;
  export function loadRest(): Promise<void>;
}
