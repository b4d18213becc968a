//! Finds the concentric rings that mark QR codes, Aztec codes and MaxiCodes, dark on light or light on dark.

mod bitmap;
mod outline;
mod runs;
mod surroundings;

use glam::{Affine2, Mat2, Vec2};

use self::bitmap::Bitmap;
pub use self::surroundings::Surroundings;
use super::raster::Raster;
use super::survey::Survey;

/// One fit per this many pixels is far above any real need, and bounds the cost of a hostile texture.
const PIXELS_PER_FIT: usize = 800;
/// Broken rings are fitted only until there have been this many fits for each target: noise is full of them.
const LENIENT_FITS: usize = 4;
/// The share of directions in which a ring must stand out from the one beside it.
const MOSTLY: f32 = 0.7;
/// How far towards a ring's corners it is checked. On a lattice the rest has been checked already.
const WHOLE_SIDES: f32 = 0.7;
const MIDDLES_OF_SIDES: f32 = 0.3;
/// Rows come in order, so only the latest spots can be this one again.
const RECENT: usize = 64;

/// How a picture is thresholded to spot rings.
#[derive(Clone, Copy, PartialEq)]
pub enum ThresholdMode {
    Plain,
    /// For blurred codes.
    Sharpened,
    /// Against only the nearest pixels, for codes beside glare or a shadow.
    Narrow,
}

/// A QR finder pattern or a bullseye.
#[derive(Clone, Copy)]
pub struct Target {
    /// From modules around the centre to pixels, at any of the four right angles.
    pub to_pixels: Affine2,
    pub is_round: bool,
    /// The colour of the ring one module from the centre.
    pub is_core_dark: bool,
    /// Whether the ring four modules out is there: a finder's separator, or more of a bullseye.
    pub is_isolated: bool,
    /// How much the centre differs from the ring around it, as a share of the contrast.
    dot: f32,
    /// The contrast between the rings, over the unevenness along them.
    clarity: f32,
}

/// The targets in `picture` that are not `known`, for codes of about `side_px`.
pub fn find(picture: &Raster, mode: ThresholdMode, side_px: f32, known: &[Target]) -> Vec<Target> {
    /// About two finders' width in a small code, and no wider than light is even in a large one.
    const RADIUS_PER_SIDE: f32 = 0.15;
    const WIDEST_RADIUS_PX: f32 = 40.0;
    let radius_px = (RADIUS_PER_SIDE * side_px).min(WIDEST_RADIUS_PX);
    let bitmap = match mode {
        ThresholdMode::Plain => Bitmap::threshold(picture, radius_px),
        ThresholdMode::Sharpened => Bitmap::threshold(&picture.sharpened(), radius_px),
        ThresholdMode::Narrow => Bitmap::threshold(picture, 0.0),
    };
    let (mut targets, mut tried) = (Vec::<Target>::new(), Vec::<Vec2>::new());
    runs::scan(&bitmap, |spot| {
        let is_old = targets
            .iter()
            .rev()
            .take(RECENT)
            .chain(known)
            .any(|old| old.is_at(spot.centre, spot.is_core_dark))
            || tried.iter().rev().take(RECENT).any(|old| old.distance(spot.centre) < 0.2 * spot.module_px);
        let is_worth_fitting = spot.is_whole || tried.len() < LENIENT_FITS * (1 + targets.len());
        if !is_old && is_worth_fitting && tried.len() <= picture.levels.len() / PIXELS_PER_FIT {
            tried.push(spot.centre);
            let fitted = outline::fit(picture, &spot);
            targets.extend(fitted.and_then(|(to_pixels, is_round)| {
                Target::new(picture, to_pixels, is_round, spot.is_core_dark, WHOLE_SIDES)
            }));
        }
    });
    without_mesh(targets)
}

/// Each hole of a mesh looks like a finder that has lost its separator. Few true ones have.
fn without_mesh(mut targets: Vec<Target>) -> Vec<Target> {
    const FEW: usize = 5;
    let isolated = targets.iter().filter(|target| target.is_isolated).count();
    if targets.len() - isolated > FEW + isolated {
        targets.retain(|target| target.is_isolated);
    }
    targets
}

/// The square targets on a surveyed lattice that are not `known`. Breaks in their rings do not hide them here.
pub fn among_modules(picture: &Raster, survey: &Survey, known: &[Target]) -> Vec<Target> {
    /// How far the light ring must differ from the core and from the outer ring, as a share of the contrast.
    const MIN_CORE: f32 = 0.55;
    const MIN_OUTER: f32 = 0.3;
    let [three, five, seven] = [1, 2, 3].map(|radius| survey.modules.box_mean(radius).values);
    let target = |index: usize| {
        let gap = (25.0 * five[index] - 9.0 * three[index]) / 16.0;
        let (core, outer) = (three[index] - gap, (49.0 * seven[index] - 25.0 * five[index]) / 24.0 - gap);
        if core.abs() < MIN_CORE || outer * core.signum() < MIN_OUTER {
            return None;
        }
        let to_pixels = survey.around(survey.modules.place(index));
        let is_new = !known.iter().any(|old| old.is_at(to_pixels.translation, core > 0.0));
        is_new.then(|| Target::new(picture, to_pixels, false, core > 0.0, MIDDLES_OF_SIDES))?
    };
    without_mesh((0..three.len()).filter_map(target).collect())
}

impl Target {
    /// `None` unless the rings are where `to_pixels` says, along the middle `side_share` of each side.
    fn new(
        picture: &Raster,
        to_pixels: Affine2,
        is_round: bool,
        is_core_dark: bool,
        side_share: f32,
    ) -> Option<Self> {
        const DIRECTIONS: usize = 16;
        let sign = if is_core_dark { -1.0 } else { 1.0 };
        let like_core = |at: Vec2| sign * picture.sample(to_pixels.transform_point2(at));
        let directions: [Vec2; DIRECTIONS] = std::array::from_fn(|i| {
            let on_square = Vec2::new(1.0, side_share * ((i % 4) as f32 / 1.5 - 1.0));
            let direction = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][i / 4].rotate(on_square);
            if is_round { direction.normalize() } else { direction }
        });
        let rings =
            [1.0, 2.0, 3.0, 4.0].map(|radius| directions.map(|direction| like_core(radius * direction)));
        let means = rings.map(|ring| ring.iter().sum::<f32>() / DIRECTIONS as f32);
        let contrast = (means[0] + means[2]) / 2.0 - means[1];
        let stands_out = |ring: usize, from: usize| {
            let clear = rings[ring].iter().zip(rings[from]).filter(|&(a, b)| a - b > 0.25 * contrast);
            clear.count() as f32 >= MOSTLY * DIRECTIONS as f32
        };
        let deviations = rings
            .iter()
            .zip(means)
            .take(3)
            .flat_map(|(ring, mean)| ring.iter().map(move |level| (level - mean).abs()));
        (contrast > 0.0 && stands_out(0, 1) && stands_out(2, 1)).then(|| Self {
            to_pixels,
            is_round,
            is_core_dark,
            is_isolated: stands_out(2, 3),
            dot: (means[0] - like_core(Vec2::ZERO)) / contrast,
            clarity: contrast * (3 * DIRECTIONS) as f32 / (deviations.sum::<f32>() + 1.0),
        })
    }

    pub fn centre(&self) -> Vec2 {
        self.to_pixels.translation
    }

    pub fn module_px(&self) -> f32 {
        self.to_pixels.matrix2.determinant().abs().sqrt()
    }

    /// Whether the rings are more even than letters ever make them.
    pub fn is_clear(&self) -> bool {
        const CLEAR: f32 = 6.0;
        self.clarity > CLEAR
    }

    /// Blur fades a bullseye's centre, and glare can put one in a finder, so some targets may be either.
    pub fn may_be_bullseye(&self) -> bool {
        self.dot > 0.05
    }

    pub fn may_be_finder(&self) -> bool {
        self.dot < 0.6
    }

    fn is_at(&self, centre: Vec2, is_core_dark: bool) -> bool {
        self.is_core_dark == is_core_dark && self.centre().distance(centre) < 0.8 * self.module_px()
    }

    /// A vector of pixels in this target's modules.
    pub fn in_modules(&self, pixels: Vec2) -> Vec2 {
        self.to_pixels.matrix2.inverse() * pixels
    }

    /// [`Self::to_pixels`], turned so that its axes run about along `across` and `down`.
    pub fn facing(&self, across: Vec2, down: Vec2) -> Affine2 {
        /// The cosine of the angle within which the ring's own sides are believed.
        const ALIGNED: f32 = 0.91;
        let axis = |pixels: Vec2| {
            let direction = self.in_modules(pixels).normalize();
            let side = direction.abs().max_position();
            let is_along_side = !self.is_round && direction[side].abs() > ALIGNED;
            if is_along_side { Vec2::AXES[side] * direction[side].signum() } else { direction }
        };
        self.to_pixels * Affine2::from_mat2(Mat2::from_cols(axis(across), axis(down)))
    }
}
