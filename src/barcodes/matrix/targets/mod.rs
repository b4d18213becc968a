//! Finds the concentric rings that mark QR codes, Aztec codes and MaxiCodes, dark on light or light on dark.

mod outline;
mod runs;

use glam::{Affine2, IVec2, Mat2, Vec2};

use self::runs::{Bitmap, Spot};
use super::grid::Grid;
use super::lattice::{Lattice, Shape, Tie, ties_around};
use super::levels;
use super::picture::Picture;

/// One fit per this many pixels is far above any real need, and bounds the cost of a hostile texture.
const PIXELS_PER_FIT: usize = 400;
/// The share of directions in which a ring must stand out from the one inside it.
const MOSTLY: f32 = 0.7;

/// A QR finder pattern or a bullseye.
#[derive(Clone, Copy)]
pub struct Target {
    /// From modules around the centre to pixels, at any of the four right angles.
    pub frame: Affine2,
    pub is_round: bool,
    /// The colour of the ring one module from the centre.
    pub is_core_dark: bool,
    /// How much the centre differs from that ring, as a share of the contrast.
    dot: f32,
    /// Whether the ring four modules out is there: a finder's separator, or more of a bullseye.
    pub is_isolated: bool,
}

/// Every target in `picture`. They are spotted in `spotted_in`, which may be a sharpened copy, on every
/// `stride`th row, against the mean within `radius_px`.
pub fn find(picture: &Picture, spotted_in: &Picture, radius_px: f32, stride: usize) -> Vec<Target> {
    let mut targets: Vec<Target> = Vec::new();
    let mut tried: Vec<Vec2> = Vec::new();
    let most_fits = picture.width * picture.height / PIXELS_PER_FIT;
    Bitmap::threshold(spotted_in, radius_px).scan(stride, |spot| {
        /// Rows come in order, so only the latest spots can be this one again.
        const RECENT: usize = 64;
        let is_near = |other: Vec2, modules: f32| other.distance(spot.centre) < modules * spot.module_px;
        let is_known = targets.iter().rev().take(RECENT).any(|target| is_near(target.centre(), 1.5))
            || tried.iter().rev().take(RECENT).any(|&other| is_near(other, 0.3));
        if !is_known && tried.len() <= most_fits {
            tried.push(spot.centre);
            targets.extend(Target::at(picture, &spot));
        }
    });
    targets
}

impl Target {
    fn at(picture: &Picture, spot: &Spot) -> Option<Self> {
        const DIRECTIONS: usize = 16;
        let (frame, is_round) = outline::fit(picture, spot)?;
        let sign = if spot.is_core_dark { -1.0 } else { 1.0 };
        let like_core = |at: Vec2| sign * picture.sample(frame.transform_point2(at));
        let rings: [[f32; DIRECTIONS]; 4] = [1.0, 2.0, 3.0, 4.0].map(|radius| {
            std::array::from_fn(|i| {
                let on_square = Vec2::new(1.0, (i % 4) as f32 / 2.0 - 0.75);
                let direction = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][i / 4].rotate(on_square);
                like_core(radius * if is_round { direction.normalize() } else { direction })
            })
        });
        let [core, gap, outer, _] = rings.map(|ring| ring.iter().sum::<f32>() / DIRECTIONS as f32);
        let contrast = (core + outer) / 2.0 - gap;
        let stands_out = |ring: usize, from: usize| {
            let clear = rings[ring].iter().zip(rings[from]).filter(|&(a, b)| a - b > 0.25 * contrast);
            clear.count() as f32 >= MOSTLY * DIRECTIONS as f32
        };
        (contrast > 0.0 && stands_out(0, 1) && stands_out(2, 1)).then(|| Self {
            frame,
            is_round,
            is_core_dark: spot.is_core_dark,
            dot: (core - like_core(Vec2::ZERO)) / contrast,
            is_isolated: stands_out(2, 3),
        })
    }

    pub fn centre(&self) -> Vec2 {
        self.frame.translation
    }

    pub fn module_px(&self) -> f32 {
        self.frame.matrix2.determinant().abs().sqrt()
    }

    /// Blur fades a bullseye's centre, and glare can put one in a finder, so some targets may be either.
    pub fn may_be_bullseye(&self) -> bool {
        self.dot > 0.05 && self.is_isolated
    }

    pub fn may_be_finder(&self) -> bool {
        self.dot < 0.6
    }

    /// A vector of pixels in this target's modules.
    pub fn in_modules(&self, pixels: Vec2) -> Vec2 {
        self.frame.matrix2.inverse() * pixels
    }

    /// The frame turned so that its axes run about along `across` and `down`.
    pub fn facing(&self, across: Vec2, down: Vec2) -> Affine2 {
        /// The cosine of the angle within which the ring's own sides are believed.
        const ALIGNED: f32 = 0.93;
        let axis = |pixels: Vec2| {
            let direction = self.in_modules(pixels).normalize();
            let side = direction.abs().max_position();
            let is_along_side = !self.is_round && direction[side].abs() > ALIGNED;
            if is_along_side { Vec2::AXES[side] * direction[side].signum() } else { direction }
        };
        self.frame * Affine2::from_mat2(Mat2::from_cols(axis(across), axis(down)))
    }

    /// Reads the modules around the target, where symbols say what they are.
    pub fn surroundings(&self, picture: &Picture, is_inverted: bool) -> Option<Surroundings> {
        let size = IVec2::splat(2 * Surroundings::REACH + 1);
        let tracked = size - 2 * Surroundings::UNTRACKED;
        let anchors = ties_around(tracked.as_vec2() / 2.0, self.frame);
        let lattice = Lattice::grow(picture, tracked, &anchors, Shape::Flat)?;
        let darkness = lattice.darkness(picture, IVec2::splat(-Surroundings::UNTRACKED), size, is_inverted);
        let modules = levels::sharpened(&levels::normalized(&darkness, levels::WIDE_RADIUS));
        Some(Surroundings { modules, lattice })
    }
}

/// The modules near a target.
pub struct Surroundings {
    modules: Grid,
    lattice: Lattice,
}

impl Surroundings {
    /// An rMQR's format ends eight modules from its finder's centre, and sharpening needs one more.
    const REACH: i32 = 9;
    /// The smallest Aztec code ends two modules short of that.
    const UNTRACKED: i32 = 2;

    /// The modules as seen along `axes`, with the target's centre at `centre`.
    pub fn view(&self, axes: [IVec2; 2], centre: i32) -> Grid {
        let origin = Self::REACH - (axes[0] + axes[1]) * centre;
        self.modules.part(origin, axes, IVec2::splat(centre + Self::REACH))
    }

    /// Ties for a symbol that lies along `axes` with the target on its module `centre`.
    pub fn anchors(&self, axes: [IVec2; 2], centre: i32) -> [Tie; 5] {
        let middle = (Self::REACH - Self::UNTRACKED) as f32 + 0.5;
        let turn = Affine2::from_cols(axes[0].as_vec2(), axes[1].as_vec2(), Vec2::splat(middle));
        ties_around(Vec2::splat(centre as f32 + 0.5), turn).map(|tie| Tie {
            pixel: self.lattice.pixel(tie.pixel),
            weight: 2.0 * tie.weight,
            ..tie
        })
    }
}
