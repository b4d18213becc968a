//! Why the synth refused a patch or a note.

use super::{MAX_PATCH_BYTES, MAX_PENDING_EVENTS};
use crate::gpu;

/// What the synth can fail with. Only a lost GPU stops it: after any other error it plays on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The GPU failed, or a patch did not compile ([`gpu::Error::Shader`], with its line).
    #[error(transparent)]
    Gpu(#[from] gpu::Error),
    /// No patch has been loaded or built in under this name.
    #[error("there is no patch called {0:?}")]
    UnknownPatch(String),
    /// The patch is Shadertoy GLSL, and this build lacks the `glsl` feature.
    #[error("this build cannot compile GLSL")]
    NeedsGlsl,
    /// The patch is longer than [`MAX_PATCH_BYTES`].
    #[error("a patch can be at most {MAX_PATCH_BYTES} bytes long")]
    PatchTooLong,
    /// [`MAX_PENDING_EVENTS`] are already waiting.
    #[error("at most {MAX_PENDING_EVENTS} notes and changes can wait at once")]
    TooManyEvents,
    /// A number broke the rule given.
    #[error("{0}")]
    OutOfRange(&'static str),
}

/// Fails with `rule` unless it `holds`.
pub(super) fn require(holds: bool, rule: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::OutOfRange(rule)) }
}
