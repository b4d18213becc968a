//! The perspective of a flat symbol, fitted to points that are known to lie on its grid lines.

use glam::{Affine2, IVec2, Mat3, Vec2, Vec3};

use crate::geometry::{Homography, NormalEquations};

/// Holds perspective near zero until ties say otherwise: the scale rarely changes by over 1% a module,
/// and a tie of weight 1 is good to a tenth of a module.
const PERSPECTIVE_PRIOR: f32 = 100.0;

/// A place on the symbol, and the map from the modules around it to pixels.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub module: Vec2,
    pub local: Affine2,
}

impl Anchor {
    /// For a symbol whose axes lie along `axes` of the present ones.
    pub fn turned(self, [across, down]: [IVec2; 2]) -> Self {
        Self { local: self.local * Affine2::from_cols(across.as_vec2(), down.as_vec2(), Vec2::ZERO), ..self }
    }
}

/// A tie point: a point in the picture, and where it is on the symbol.
#[derive(Clone, Copy)]
pub struct Tie {
    pub module: Vec2,
    pub pixel: Vec2,
    /// The trust in each of `module`'s coordinates: an edge tells only one of them.
    pub weight: Vec2,
}

/// A homography between modules and pixels that follows its ties as they come.
#[derive(Clone)]
pub struct Perspective {
    equations: NormalEquations<8>,
    /// Centres the pixels and scales them to about a module, so that the prior means the same at any size.
    from_pixels: Affine2,
    origin: Vec2,
    to_modules: Homography,
    to_pixels: Homography,
}

impl Perspective {
    /// `None` unless the ties span an area.
    pub fn through(ties: &[Tie]) -> Option<Self> {
        let mean = |of: fn(&Tie) -> Vec2| ties.iter().map(of).sum::<Vec2>() / ties.len() as f32;
        let (origin, centre) = (mean(|tie| tie.module), mean(|tie| tie.pixel));
        let spread_modules: f32 = ties.iter().map(|tie| tie.module.distance(origin)).sum();
        let scale = spread_modules / ties.iter().map(|tie| tie.pixel.distance(centre)).sum::<f32>();
        let mut fit = Self {
            equations: NormalEquations::with_priors([
                0.0,
                0.0,
                0.0,
                0.0,
                0.0,
                0.0,
                PERSPECTIVE_PRIOR,
                PERSPECTIVE_PRIOR,
            ]),
            from_pixels: Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, -centre * scale),
            origin,
            to_modules: Homography::IDENTITY,
            to_pixels: Homography::IDENTITY,
        };
        ties.iter().for_each(|tie| fit.add(tie));
        fit.refit()?;
        Some(fit)
    }

    /// Believes each anchor's place, and less firmly its scale and turn.
    pub fn from_anchors(anchors: &[Anchor]) -> Option<Self> {
        /// Offsets in modules, on the ring that a target is fitted to, and their weights.
        const TIES: [(f32, f32, f32); 5] =
            [(-2.0, -2.0, 0.2), (2.0, -2.0, 0.2), (2.0, 2.0, 0.2), (-2.0, 2.0, 0.2), (0.0, 0.0, 0.6)];
        let ties = |anchor: &Anchor| {
            TIES.map(|(x, y, weight)| {
                let offset = Vec2::new(x, y);
                Tie {
                    module: anchor.module + offset,
                    pixel: anchor.local.transform_point2(offset),
                    weight: Vec2::splat(weight),
                }
            })
        };
        Self::through(&anchors.iter().flat_map(ties).collect::<Vec<_>>())
    }

    /// Takes effect at the next [`Self::refit`].
    pub fn add(&mut self, tie: &Tie) {
        let Vec2 { x, y } = self.from_pixels.transform_point2(tie.pixel);
        let Vec2 { x: u, y: v } = tie.module - self.origin;
        if tie.weight.x > 0.0 {
            self.equations.add_weighted([x, y, 1.0, 0.0, 0.0, 0.0, -u * x, -u * y], u, tie.weight.x);
        }
        if tie.weight.y > 0.0 {
            self.equations.add_weighted([0.0, 0.0, 0.0, x, y, 1.0, -v * x, -v * y], v, tie.weight.y);
        }
    }

    pub fn refit(&mut self) -> Option<()> {
        let [a, b, c, d, e, f, g, h] = self.equations.solution()?;
        let fitted = Mat3::from_cols(Vec3::new(a, d, g), Vec3::new(b, e, h), Vec3::new(c, f, 1.0));
        self.to_modules =
            Homography(Mat3::from_translation(self.origin) * fitted * Mat3::from(self.from_pixels));
        self.to_pixels = self.to_modules.inverse()?;
        Some(())
    }

    pub fn pixel(&self, module: Vec2) -> Vec2 {
        self.to_pixels.apply(module)
    }
}
