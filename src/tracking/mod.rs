//! Follows codes and markers through a video, on the CPU.
//!
//! [`Flow`] measures motion between thumbnails of two frames. A [`Tracker`] uses it to give each
//! physical object one identity from entering to leaving, and a [`Census`] to remember where objects
//! lie outside the frame, so that each is counted once.

mod census;
mod flow;
mod thumbnail;
mod tracker;

pub use census::Census;
pub use flow::Flow;
pub use thumbnail::Thumbnail;
pub use tracker::{Moment, Track, Tracker};

use crate::geometry::Quad;

/// One reading of an object in one frame.
pub trait Sighting: Clone {
    /// What a track keeps for its object between frames, such as a pose filter.
    type Memory: Default;

    /// Where it is.
    fn corners(&self) -> Quad;

    /// Moves it, and names its track.
    fn place(&mut self, corners: Quad, track_id: u32);

    /// Whether both say the same. Identical products do, and are still different objects.
    fn reads_as(&self, other: &Self) -> bool;

    /// How many frames must agree before it is believed.
    fn frames_needed(&self) -> u32 {
        1
    }

    /// Improves a fresh sighting from its track's `earlier` one and memory.
    fn refine(&mut self, _earlier: &Self, _memory: &mut Self::Memory, _seconds: f64) {}
}

/// Pairs rows with columns, nearest first, each at most once. `distance` is `None` for a pair that
/// cannot be. Returns each row's column.
fn pair_up(
    rows: usize,
    columns: usize,
    distance: impl Fn(usize, usize) -> Option<f32>,
) -> Vec<Option<usize>> {
    let all = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let mut pairs: Vec<_> =
        all.filter_map(|(row, column)| Some((distance(row, column)?, row, column))).collect();
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut partners, mut taken) = (vec![None; rows], vec![false; columns]);
    for (_, row, column) in pairs {
        if partners[row].is_none() && !taken[column] {
            (partners[row], taken[column]) = (Some(column), true);
        }
    }
    partners
}

/// The median of each coordinate.
fn median(vectors: impl Iterator<Item = glam::Vec2>) -> Option<glam::Vec2> {
    let (mut xs, mut ys): (Vec<f32>, Vec<f32>) = vectors.map(Into::into).collect();
    let middle = xs.len().checked_sub(1)? / 2;
    let pick = |values: &mut [f32]| *values.select_nth_unstable_by(middle, f32::total_cmp).1;
    Some(glam::Vec2::new(pick(&mut xs), pick(&mut ys)))
}
