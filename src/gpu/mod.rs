//! The engine: the only module that names wgpu.
//!
//! An [`Image`] is a node in a graph of passes, recorded as plain data. Nothing runs until a [`Gpu`] is
//! asked for its pixels; the engine then fuses per-pixel passes, takes textures from a pool and
//! pipelines from a cache, and submits the whole graph at once.

#[cfg(target_family = "wasm")]
mod browser;
pub(crate) mod comments;
mod device;
mod error;
mod executor;
mod format;
mod image;
mod meter;
#[cfg(not(target_family = "wasm"))]
mod native;
mod pass;
mod pipeline;
mod pool;
mod program;
mod readback;
mod self_test;
#[cfg(not(target_family = "wasm"))]
mod timestamps;
mod upload;
mod wgsl;

#[cfg(target_family = "wasm")]
use browser as platform;
#[cfg(not(target_family = "wasm"))]
use native as platform;

#[cfg(target_family = "wasm")]
pub use browser::External;
#[cfg(all(target_family = "wasm", feature = "vision"))]
pub(crate) use browser::refused;
#[cfg(feature = "vision")]
pub(crate) use device::HAS_BACKEND;
pub use device::{Backend, Gpu};
pub use error::{Error, Result};
pub use format::Format;
pub use image::Image;
pub use meter::{Cost, metered};
pub(crate) use pass::shader;
pub use pass::{Draw, Field, Module, Pass, Topology};
pub use readback::{Pixels, Readback};
#[cfg(not(target_family = "wasm"))]
pub use timestamps::PassTime;
pub use upload::{Layout, Picture};
/// The wgpu that the engine is built on, for callers who bring their own device or textures.
pub use wgpu;

/// A larger picture is worked on in tiles, even where it fits: a texture of over 100 MB risks the tab on a phone.
/// A 24-megapixel photo is still whole.
#[cfg(feature = "vision")]
pub(crate) const MAX_WHOLE_PIXELS: u64 = 25_000_000;

/// Locks `mutex`. The engine's state is whole between calls, so another thread's panic spoils nothing.
pub(crate) fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
