//! The mean of one region over several frames, in which noise, glare and shake average out.

use glam::{Affine2, Mat3, UVec2, Vec2};

use super::register::{Match, register};
use crate::barcodes::options::Options;
use crate::barcodes::results::{Barcode, Region};
use crate::barcodes::search::Search;
use crate::barcodes::still::Still;
use crate::frame::{Crop, Plane, Pyramid};
use crate::geometry::{Homography, Quad};

/// A stack shows this many times its region's size, for quiet zones and a region that fell short.
const REACH: f32 = 1.5;
/// The blob of a faint code is only a part of it, so a stack shows at least this many modules each way.
const LEAST_MODULES: f32 = 40.0;
/// Its sides are multiples of this, so that they can be halved for lining up.
const SIDE_STEP: u32 = 32;
const MAX_PIXELS: f32 = 100_000.0;
const MAX_SIDE: f32 = 1024.0;
/// Frames fall on different parts of a pixel, so their mean holds finer detail than any one of them.
const PIXELS_PER_MODULE: f32 = 3.0;
/// From this many frames on, old ones fade out.
const MAX_DEPTH: f32 = 16.0;
/// The localizer's outlines jitter by a few modules; only a longer move is taken as a hint.
const JITTER_MODULES: f32 = 4.0;
/// A frame whose mismatch exceeds this factor times the usual one, plus the floor, shows another code on a like
/// label. It starts a new stack, since the old frames would outvote it.
const MISMATCH_FACTOR: f32 = 1.4;
const MISMATCH_FLOOR: f32 = 0.1;
/// A code must keep this share of its size from the frame's edge, past which a crop looks like paper.
const EDGE_CLEARANCE: f32 = 0.05;
/// The mean is first searched when it has this many frames, and less hard than a still, since more are coming.
const FIRST_FRAMES: u32 = 3;
const EFFORT: f32 = 0.1;

pub(super) struct Stack {
    /// From the stack's pixels to those of the frame that was added last.
    to_frame: Affine2,
    /// Where the code was in that frame.
    region: Region,
    /// The frames added, and how many there must be for the next reading.
    frames: u32,
    due_frames: u32,
    /// The mean of the frames.
    levels: Vec<f32>,
    /// `levels`, rounded.
    mean: Plane,
    /// How many frames the mean counts as: `frames`, up to [`MAX_DEPTH`].
    depth: f32,
    /// The mean mismatch of the frames that were added, which is what noise accounts for.
    usual_mismatch: f32,
    /// The probability that the mean shows a code, by its last search.
    pub probability: f32,
}

impl Stack {
    /// `stack` with a frame added, or a new one at `region` if the frame no longer shows the same thing.
    pub fn extended(stack: Option<Self>, frame: &Pyramid, region: &Region) -> Self {
        if let Some(mut stack) = stack {
            let moved =
                region.corners.center() - std::mem::replace(&mut stack.region, *region).corners.center();
            let hint = (moved.length() > JITTER_MODULES * region.module_px).then_some(moved);
            for shift in hint.into_iter().chain([Vec2::ZERO]) {
                let guess = Affine2::from_translation(shift) * stack.to_frame;
                if stack.add(&cut(frame, guess, stack.mean.size()), guess) {
                    return stack;
                }
            }
        }
        let (to_frame, size) = window(region);
        let mean = cut(frame, to_frame, size);
        let levels = mean.levels.iter().map(|&level| f32::from(level)).collect();
        Self {
            to_frame,
            region: *region,
            frames: 1,
            due_frames: FIRST_FRAMES,
            levels,
            mean,
            depth: 1.0,
            usual_mismatch: 0.0,
            probability: 0.0,
        }
    }

    /// Whether the middle of `outline` lies in the stack.
    pub fn shows(&self, outline: &Quad) -> bool {
        Quad::rectangle(Vec2::ZERO, self.mean.size().as_vec2())
            .contains(self.to_frame.inverse().transform_point2(outline.center()))
    }

    /// Searches the mean as a still picture, and places its codes in the frame that was added last. One that
    /// does not read is tried on every other frame while it gains depth, and then ever more seldom.
    pub fn read_if_due(&mut self, frame_size: Vec2, options: &Options) -> Vec<Barcode> {
        if self.frames < self.due_frames {
            return Vec::new();
        }
        let mut policy = Still::new(self.mean.size(), EFFORT);
        let search = Search::through(&Pyramid::new(self.mean.clone()), options, &mut policy);
        self.probability = search.outlook().probability;
        let mut barcodes = search.finish().barcodes;
        if barcodes.is_empty() {
            self.due_frames =
                self.frames.saturating_add(if self.depth < MAX_DEPTH { 2 } else { self.frames / 2 });
        }
        let whole = Quad::rectangle(Vec2::ZERO, frame_size);
        barcodes.retain_mut(|barcode| {
            barcode.corners = barcode.corners.map(|corner| self.to_frame.transform_point2(corner));
            let center = barcode.corners.center();
            barcode
                .corners
                .0
                .iter()
                .all(|&corner| whole.contains(center.lerp(corner, 1.0 + 2.0 * EDGE_CLEARANCE)))
        });
        barcodes
    }

    /// Blends in `crop`, which was fetched through `to_frame`, unless it does not match.
    fn add(&mut self, crop: &Plane, to_frame: Affine2) -> bool {
        let Some(Match { warp: to_crop, mismatch }) = register(&self.mean, crop) else { return false };
        if self.depth > 1.0 && mismatch > MISMATCH_FACTOR * self.usual_mismatch + MISMATCH_FLOOR {
            return false;
        }
        self.frames = self.frames.saturating_add(1);
        self.usual_mismatch += (mismatch - self.usual_mismatch) / self.depth;
        (self.to_frame, self.depth) = (to_frame * to_crop, (self.depth + 1.0).min(MAX_DEPTH));
        for (y, row) in self.levels.chunks_mut(self.mean.width).enumerate() {
            for (x, level) in row.iter_mut().enumerate() {
                let seen = crop.sample(to_crop.transform_point2(Vec2::new(x as f32, y as f32) + 0.5));
                *level += (seen - *level) / self.depth;
            }
        }
        self.mean.levels.iter_mut().zip(&self.levels).for_each(|(byte, level)| *byte = (level + 0.5) as u8);
        true
    }
}

/// A rectangle around `region`, turned like its first side: the map to the frame, and the size.
fn window(region: &Region) -> (Affine2, UVec2) {
    let [first, second, ..] = region.corners.0;
    let extent_px = (region.corners.size() * REACH).max(Vec2::splat(LEAST_MODULES * region.module_px));
    let coarsest = (extent_px.element_product() / MAX_PIXELS).sqrt().max(extent_px.max_element() / MAX_SIDE);
    let step_px = (region.module_px / PIXELS_PER_MODULE).max(coarsest);
    let size = (extent_px / step_px).as_uvec2().map(|side| side.max(1).next_multiple_of(SIDE_STEP));
    let turn = (second - first).to_angle();
    let placed = Affine2::from_scale_angle_translation(Vec2::splat(step_px), turn, region.corners.center());
    (placed * Affine2::from_translation(-size.as_vec2() / 2.0), size)
}

fn cut(frame: &Pyramid, to_frame: Affine2, size: UVec2) -> Plane {
    frame.cut(&Crop::new(Homography(Mat3::from(to_frame)), size))
}
