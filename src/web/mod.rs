//! The wasm-bindgen surface.

#[cfg(feature = "toolkit")]
mod filters;
#[cfg(feature = "glsl")]
mod glsl;
#[cfg(feature = "markers")]
mod markers;
#[cfg(feature = "synth")]
mod synth;

#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
