// The bindings that wasm-bindgen writes. The build points each script at those of its own module.
declare module "passlab:wasm" {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  /** Only the workers have this. */
  export function answer(message: Uint8Array): Uint8Array<ArrayBuffer>;
}
