//! What the two workers share. Each exports `answer`, which `www/src/workers/wasm.ts` calls for every message.

/// Makes a panic reach the page as an exception with its message. The page then ends the worker.
pub fn throw_on_panic() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
