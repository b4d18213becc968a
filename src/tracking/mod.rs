//! Follows codes and markers through a video, on the CPU.
//!
//! [`Flow`] measures motion between thumbnails of two frames. A [`Tracker`] uses it to give each
//! physical object one identity from entering to leaving.

mod fit;
mod flow;
mod pan;
#[cfg(test)]
pub mod tests;
mod thumbnail;
mod tracker;

pub use fit::{pair_up, similarity};
pub use flow::Flow;
pub use pan::Pan;
pub use thumbnail::Thumbnail;
pub use tracker::{Bounds, Changes, FrameInfo, Track, Tracker};

use crate::geometry::Quad;

/// One reading of an object in one frame.
pub trait Observation: Clone {
    /// What a track keeps for its object between frames, such as a pose filter.
    type Memory: Default;

    /// Where it is.
    fn corners(&self) -> Quad;

    /// Moves it, and names its track.
    fn place(&mut self, corners: Quad, track_id: u32);

    /// Whether both say the same. Identical products do, and are still different objects.
    fn reads_as(&self, other: &Self) -> bool;

    /// How far it goes towards confirming its track, which takes agreeing observations that add up to 1.
    fn evidence(&self) -> f32 {
        1.0
    }

    /// Improves a fresh observation from its track's `earlier` one and memory.
    fn refine(&mut self, _earlier: &Self, _memory: &mut Self::Memory, _seconds: f64) {}
}
