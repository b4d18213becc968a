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

/// Locks `mutex`. The engine's state is whole between calls, so another thread's panic spoils nothing.
pub(crate) fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// Whether this build can open a GPU at all. Testing it lets the compiler leave all GPU code out of one that cannot.
#[cfg(feature = "vision")]
pub(crate) const HAS_BACKEND: bool =
    cfg!(any(not(target_family = "wasm"), feature = "webgpu", feature = "webgl2"));
