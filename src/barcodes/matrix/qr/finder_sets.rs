//! Which finders belong to one QR code, and how large it is.

use glam::{IVec2, Vec2};

use crate::barcodes::matrix::lattice::{Anchor, Perspective};
use crate::barcodes::matrix::raster::Raster;
use crate::barcodes::matrix::symbol::Placement;
use crate::barcodes::matrix::targets::Target;
use crate::sort::Sort;

/// From a finder's centre to the symbol's edge.
const INSET_MODULES: f32 = 3.5;
/// A code's other finders are among the nearest, even in a sheet of codes.
const NEIGHBOURS: usize = 8;
/// Finders lie 14 to 170 modules apart, give or take perspective.
const SPANS_MODULES: std::ops::Range<f32> = 10.0..200.0;
/// Two finders of one code differ in size, and its sides in length, by less than this.
const MOST_RATIO: f32 = 1.9;

/// Finders that may belong to one QR code, and the version that it would have.
#[derive(Clone)]
pub struct FinderSet {
    /// Top-left, top-right and bottom-left. One may be missing.
    pub finders: [Option<Target>; 3],
    /// Pixels from the first finder to the second and to the third.
    pub legs: [Vec2; 2],
    pub version: i32,
    /// Up to 1: how well the timing patterns alternate, less a cost for a version that the spans do not suggest.
    pub timing: f32,
}

impl FinderSet {
    pub fn placement(&self) -> Placement {
        let side = 17 + 4 * self.version;
        let far = side as f32 - INSET_MODULES;
        let centres =
            [Vec2::splat(INSET_MODULES), Vec2::new(far, INSET_MODULES), Vec2::new(INSET_MODULES, far)];
        let anchor = |(finder, module): (&Option<Target>, Vec2)| {
            finder.map(|finder| Anchor { module, local: finder.facing(self.legs[0], self.legs[1]) })
        };
        let anchors = self.finders.iter().zip(centres).filter_map(anchor).collect();
        let is_inverted = self.finders.iter().flatten().any(|finder| !finder.is_core_dark);
        Placement { size: IVec2::splat(side), anchors, is_inverted }
    }

    /// The sets for the versions that the `spans` between finders allow. A curve stretches one span.
    fn sized(picture: &Raster, finders: [Option<Target>; 3], legs: [Vec2; 2], spans: [f32; 2]) -> Vec<Self> {
        /// Where the timing patterns are lost, the version nearer to the shorter span goes first.
        const COST_PER_VERSION: f32 = 0.3;
        let [least, most] = [f32::min, f32::max].map(|pick| (pick(spans[0], spans[1]) - 10.0) / 4.0);
        let versions = (least as i32).clamp(1, 40)..=((most + 0.75) as i32).clamp(1, 40);
        let set = |version: i32| {
            let set = Self { finders, legs, version, timing: 0.0 };
            Self {
                timing: set.alternation(picture) - COST_PER_VERSION * (version as f32 - least).abs(),
                ..set
            }
        };
        versions.take(4).map(set).collect()
    }

    fn alternation(&self, picture: &Raster) -> f32 {
        let Placement { size, anchors, is_inverted } = self.placement();
        let Some(perspective) = Perspective::from_anchors(&anchors) else { return -1.0 };
        let (mut agreed, mut total) = (0.0, f32::EPSILON);
        for [along, across] in [[Vec2::X, Vec2::Y], [Vec2::Y, Vec2::X]] {
            let level = |i: i32| picture.sample(perspective.pixel(along * (i as f32 + 0.5) + across * 6.5));
            let levels: Vec<f32> = (6..size.x - 6).map(level).collect();
            let steps = levels.windows(2).map(|pair| pair[1] - pair[0]);
            agreed +=
                steps.clone().zip([1.0, -1.0].iter().cycle()).map(|(step, sign)| step * sign).sum::<f32>();
            total += (steps.len() as f32 * steps.map(|step| step * step).sum::<f32>()).sqrt();
        }
        agreed / if is_inverted { -total } else { total }
    }
}

/// Sets of three finders at a right angle, the likeliest first.
pub fn of_three(picture: &Raster, finders: &[Target]) -> Vec<FinderSet> {
    /// The cosine of the angle between the legs, seen in the corner finder's own modules.
    const MOST_SKEW: f32 = 0.4;
    /// Around a pipe, the finders are squeezed more than the modules between them.
    const MOST_LEG_RATIO: f32 = 1.6;
    let mut sets = Vec::new();
    for corner in finders {
        let near = neighbours(corner, finders);
        for (&(right, right_span), &(below, below_span)) in
            near.iter().flat_map(|a| near.iter().map(move |b| (a, b)))
        {
            let legs = [right, below].map(|other| other.centre() - corner.centre());
            let [across, down] = legs.map(|leg| corner.in_modules(leg).normalize());
            if legs[0].perp_dot(legs[1]) > 0.0
                && [corner, &right, &below].iter().any(|finder| finder.is_isolated || finder.is_clear())
                && across.dot(down).abs() < MOST_SKEW
                && ratio(right_span, below_span) < MOST_LEG_RATIO
            {
                sets.extend(FinderSet::sized(
                    picture,
                    [*corner, right, below].map(Some),
                    legs,
                    [right_span, below_span],
                ));
            }
        }
    }
    likeliest_first(sets)
}

/// Sets in which two finders lie along a side or a diagonal, and the third is damaged.
pub fn of_two(picture: &Raster, finders: &[Target]) -> Vec<FinderSet> {
    let mut sets = Vec::new();
    for &first in finders {
        for (second, span) in neighbours(&first, finders) {
            if !first.is_clear() && !second.is_clear() {
                continue;
            }
            let leg = second.centre() - first.centre();
            let turned = first.to_pixels.matrix2 * first.in_modules(leg).perp();
            let turned = turned * leg.perp_dot(turned).signum();
            let (a, b) = (Some(first), Some(second));
            sets.extend(FinderSet::sized(picture, [a, b, None], [leg, turned], [span; 2]));
            sets.extend(FinderSet::sized(picture, [a, None, b], [-turned, leg], [span; 2]));
            let diagonal = [(-leg - turned) / 2.0, (leg - turned) / 2.0];
            sets.extend(FinderSet::sized(
                picture,
                [None, a, b],
                diagonal,
                [span / std::f32::consts::SQRT_2; 2],
            ));
        }
    }
    likeliest_first(sets)
}

/// The nearest finders that could share a code with `finder`, each with its distance in modules.
fn neighbours(finder: &Target, finders: &[Target]) -> Vec<(Target, f32)> {
    let is_alike = |other: &&Target| {
        other.is_core_dark == finder.is_core_dark && ratio(other.module_px(), finder.module_px()) < MOST_RATIO
    };
    // Under perspective, the true distance is the geometric mean of those measured from each end.
    let with_span = |other: &Target| {
        let leg = other.centre() - finder.centre();
        (*other, (finder.in_modules(leg).length() * other.in_modules(leg).length()).sqrt())
    };
    let mut near: Vec<_> = finders.iter().filter(is_alike).map(with_span).collect();
    near.retain(|(_, span)| SPANS_MODULES.contains(span));
    near.order_by(|a, b| a.1.total_cmp(&b.1));
    near.truncate(NEIGHBOURS);
    near
}

fn likeliest_first(mut sets: Vec<FinderSet>) -> Vec<FinderSet> {
    /// Letters pass for finders now and then, but not with separators or timing patterns as well.
    const MIN_TIMING: f32 = 0.3;
    let isolated = |set: &FinderSet| set.finders.iter().flatten().filter(|finder| finder.is_isolated).count();
    sets.retain(|set| match (isolated(set), set.finders.iter().all(Option::is_some)) {
        (2.., true) => true,
        (0, false) => set.timing > 2.0 * MIN_TIMING,
        _ => set.timing > MIN_TIMING,
    });
    sets.order_by(|a, b| b.timing.total_cmp(&a.timing));
    sets
}

fn ratio(a: f32, b: f32) -> f32 {
    a.max(b) / a.min(b)
}
