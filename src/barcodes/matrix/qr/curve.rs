//! Straightens a QR code that is wrapped far around a pipe or a bottle.
//!
//! There the modules narrow too fast towards the sides for a lattice to follow them. But each finder shows
//! their size and direction at its corner, which fixes a cubic curve along the top and another down the left.
//! The timing patterns refine these, and the symbol is taken to be one of them swept along the other.

use glam::{Affine2, IVec2, Vec2};

use crate::barcodes::matrix::lattice::Anchor;
use crate::barcodes::matrix::raster::Raster;
use crate::barcodes::matrix::symbol::{Decoder, Findings, Placement, Symbol};
use crate::frame::Plane;

/// Of the straightened picture: the pixels to a module, and the modules around the symbol.
const MODULE_PX: f32 = 4.0;
const MARGIN: f32 = 2.0;

/// A cubic Hermite curve from the centre of the top-left finder to that of another.
#[derive(Clone, Copy)]
struct Curve {
    chord: Vec2,
    /// The pixels that its whole length would span with the size and direction that modules have at each end.
    tangents: [Vec2; 2],
    modules: f32,
}

impl Curve {
    /// The pixels from its start to `modules` along it.
    fn at(&self, modules: f32) -> Vec2 {
        let (t, [first, last]) = (modules / self.modules, self.tangents);
        self.chord * t + t * (1.0 - t) * ((first - self.chord) * (1.0 - t) - (last - self.chord) * t)
    }

    /// How much narrower its modules are at the ends than on average.
    fn narrowing(&self) -> f32 {
        1.0 - (self.tangents[0] + self.tangents[1]).dot(self.chord) / (2.0 * self.chord.length_squared())
    }

    /// The nearby curve that, from `timing`, runs best over modules that alternate from ink at its start.
    fn refined(self, picture: &Raster, timing: Vec2, ink: f32) -> Self {
        const STEPS: [f32; 5] = [0.0, -0.07, 0.07, -0.14, 0.14];
        let alternation = |curve: &Self| {
            let grey = |module: i32| picture.sample(timing + curve.at(module as f32));
            let steps =
                (3..self.modules as i32 - 3).map(|i| (grey(i) - grey(i + 1)) * (2 * (i % 2) - 1) as f32);
            ink * steps.sum::<f32>()
        };
        let changes =
            STEPS.into_iter().flat_map(|a| STEPS.into_iter().flat_map(move |b| STEPS.map(|sag| (a, b, sag))));
        let changed = changes.map(|(a, b, sag)| {
            let nudges = [Vec2::new(a, sag), Vec2::new(b, -sag)].map(|nudge| nudge.rotate(self.chord));
            let curve = Self { tangents: [0, 1].map(|end| self.tangents[end] + nudges[end]), ..self };
            (alternation(&curve), curve)
        });
        changed.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(self, |(_, curve)| curve)
    }
}

/// Like [`Placement::read`], if `placement` has three finders and they show a strong curve.
pub fn read(
    picture: &Raster,
    placement: &Placement,
    findings: &mut Findings,
    decode: Decoder,
) -> Option<Symbol> {
    /// As around 70 degrees of a cylinder, which a lattice still follows.
    const LEAST_NARROWING: f32 = 0.07;
    let [corner, ends @ ..] = <[Anchor; 3]>::try_from(&placement.anchors[..]).ok()?;
    let ink = if placement.is_inverted { 1.0 } else { -1.0 };
    let curves = [0, 1].map(|axis| {
        let (modules, chord) = (
            (ends[axis].module - corner.module)[axis],
            ends[axis].local.translation - corner.local.translation,
        );
        Curve {
            chord,
            tangents: [corner, ends[axis]].map(|finder| finder.local.matrix2.col(axis) * modules),
            modules,
        }
    });
    // Spread ink or a wrong version misjudges both axes alike.
    let axis = usize::from(curves[1].narrowing() > curves[0].narrowing());
    (curves[axis].narrowing() - curves[1 - axis].narrowing() > LEAST_NARROWING).then_some(())?;
    let straight = curves[1 - axis].chord / curves[1 - axis].modules;
    let curve = curves[axis].refined(picture, corner.local.translation + 3.0 * straight, ink);
    let pixel = |flat: Vec2| {
        let module = flat / MODULE_PX - MARGIN - corner.module;
        corner.local.translation + curve.at(module[axis]) + straight * module[1 - axis]
    };

    let side = ((placement.size.x as f32 + 2.0 * MARGIN) * MODULE_PX) as usize;
    let place = |i: usize| IVec2::new((i % side) as i32, (i / side) as i32).as_vec2() + 0.5;
    let levels = (0..side * side).map(|i| picture.sample(pixel(place(i))) as u8).collect();
    let flat = Raster::new(Plane { width: side, height: side, levels })?;
    let anchor = |anchor: &Anchor| Anchor {
        local: Affine2::from_scale_angle_translation(
            Vec2::splat(MODULE_PX),
            0.0,
            (anchor.module + MARGIN) * MODULE_PX,
        ),
        ..*anchor
    };
    let placement = Placement { anchors: placement.anchors.iter().map(anchor).collect(), ..*placement };
    findings
        .within(pixel, |findings| placement.read(&flat, findings, decode))
        .map(|symbol| symbol.mapped(pixel))
}
