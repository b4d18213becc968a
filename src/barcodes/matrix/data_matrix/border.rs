//! Finds a Data Matrix's solid L and dotted sides among modules, not pixels, where blur, tilt and curvature
//! have already been dealt with.

use std::iter::repeat_n;

use glam::{IVec2, ivec2};

use super::codewords::sizes;
use crate::barcodes::matrix::grid::{Grid, ORIENTATIONS, is_within};
use crate::sort::Sort;

const SHORTEST_SIDE: i32 = 8;
const LONGEST_SIDE: i32 = 144;
/// How far the weakest of the four sides must stand out, as a share of the contrast.
const MIN_SIDE_FIT: f32 = 0.25;

/// A rectangle of modules with a Data Matrix's border.
pub struct Border {
    /// The top-left module, and the directions of the symbol's axes.
    origin: IVec2,
    pub axes: [IVec2; 2],
    pub size: IVec2,
    pub is_inverted: bool,
    fit: f32,
}

impl Border {
    /// Where one of the symbol's modules is among those that were searched.
    pub fn module(&self, at: IVec2) -> IVec2 {
        self.origin + self.axes[0] * at.x + self.axes[1] * at.y
    }
}

/// Every border in `modules`, whose contrast is 1, the clearest first.
pub fn all(modules: &Grid) -> Vec<Border> {
    /// The first modules of an arm stand out by at least this on average. Random ones rarely do on both.
    const MIN_ARM_FIT: f32 = 0.4;
    /// More corners than one to this many modules are a mesh's.
    const MODULES_PER_CORNER: usize = 6;
    let (mut corners, width) = (Vec::new(), modules.size.x);
    let index = |at: IVec2| at.y * width + at.x;
    let edges = [IVec2::X, IVec2::Y]
        .map(|along| arm_fits(&modules.values, index(along) as usize, index(1 - along) as usize));
    // How far each module's arm stands out from what lies `outward` of it.
    let arms = |along: IVec2, outward: IVec2| {
        let first = index((along * (SHORTEST_SIDE - 1)).min(IVec2::ZERO) + outward.min(IVec2::ZERO));
        let fits = edges[usize::from(along.y != 0)].iter().map(move |fit| fit * outward.element_sum() as f32);
        repeat_n(0.0, -first as usize).chain(fits)
    };
    for &[across, down] in &ORIENTATIONS[..4] {
        for (corner, (bottom, left)) in (0..).zip(arms(across, down).zip(arms(-down, -across))) {
            if (bottom * left > 0.0) & (bottom.abs() > MIN_ARM_FIT) & (left.abs() > MIN_ARM_FIT) {
                corners.push((modules.place(corner), [across, down], left.signum()));
            }
        }
    }
    if corners.len() * MODULES_PER_CORNER > modules.values.len() {
        return Vec::new();
    }
    let mut borders: Vec<Border> = corners
        .into_iter()
        .filter_map(|(corner, axes, ink)| border_from(modules, corner, axes, ink))
        .collect();
    borders.order_by(|a, b| b.fit.total_cmp(&a.fit));
    borders
}

/// From -1 to 1: how far the eight values from each one, `along` apart, stand out from those `beside` them.
fn arm_fits(values: &[f32], along: usize, beside: usize) -> Vec<f32> {
    let rises = values.iter().zip(&values[beside..]).map(|(a, b)| 2.0 * (a - b).clamp(-0.5, 0.5)).collect();
    [1, 2, 4].into_iter().fold(rises, |means: Vec<f32>, count| {
        means.iter().zip(&means[count * along..]).map(|(a, b)| (a + b) / 2.0).collect()
    })
}

/// The best border whose L has its corner at `corner`. `ink` is the sign of ink.
fn border_from(modules: &Grid, corner: IVec2, [across, down]: [IVec2; 2], ink: f32) -> Option<Border> {
    /// An arm may have this many faint modules in a row, and ends at the next.
    const LONGEST_BREAK: i32 = 2;
    /// An arm's end may be misjudged by this much.
    const SLACK: i32 = 4;
    let rise = |at: IVec2, from: IVec2| (ink * (modules.at(at) - modules.at(from))).clamp(-0.5, 0.5) * 2.0;
    let solid = |along: IVec2, outward: IVec2, i: i32| rise(corner + along * i, corner + along * i + outward);
    // An arm's whole length, and its length up to the first gap that could part two codes.
    let arm_length = |along: IVec2, outward: IVec2| {
        let (mut length, mut faint, mut before_gap) = (1, 0, None);
        for i in 1..LONGEST_SIDE {
            let is_inside = is_within(corner + along * i, modules.size);
            if !is_inside || i - length > LONGEST_BREAK || 4 * (faint - LONGEST_BREAK) > i {
                break;
            }
            if solid(along, outward, i) > MIN_SIDE_FIT {
                length = i + 1
            } else {
                faint += 1
            }
            before_gap =
                before_gap.or((i + 1 - length == LONGEST_BREAK && length >= SHORTEST_SIDE).then_some(length));
        }
        (length >= SHORTEST_SIDE - 1).then_some([length, before_gap.unwrap_or(length)])
    };
    let (bottom, left) = (arm_length(across, down)?, arm_length(-down, -across)?);
    let arms = [ivec2(bottom[0], left[0]), ivec2(bottom[1], left[1])];

    // A dotted side starts with ink at the L. Outside it there is paper, like its gaps.
    let dotted = |from: IVec2, along: IVec2, outward: IVec2, length: i32| {
        let alternation = |at: IVec2| (rise(at, at + along) + rise(at, at + outward)) / 2.0;
        let stray = |at: IVec2| rise(at, at + outward).abs();
        mean(length / 2, |i| alternation(from + along * 2 * i) - stray(from + along * (2 * i + 1)) / 2.0)
    };
    // One arm may run on into clutter. On a sheet of codes both run on into a neighbour's, across a gap.
    let is_spanned =
        |size: &IVec2| arms.iter().any(|arms| (-SLACK..=SLACK).contains(&(arms - size).min_element()));
    let measured = sizes().filter(is_spanned).filter_map(|size| {
        let origin = corner - down * (size.y - 1);
        let clear = |side: f32| (side > MIN_SIDE_FIT).then_some(side);
        let fit = clear(dotted(origin, across, -down, size.x))?
            + clear(dotted(corner + across * (size.x - 1), -down, across, size.y))?
            + clear(mean(size.x, |i| solid(across, down, i)))?
            + clear(mean(size.y, |i| solid(-down, -across, i)))?;
        Some(Border { origin, axes: [across, down], size, is_inverted: ink < 0.0, fit })
    });
    measured.max_by(|a, b| a.fit.total_cmp(&b.fit))
}

fn mean(count: i32, of: impl Fn(i32) -> f32) -> f32 {
    (0..count).map(of).sum::<f32>() / count as f32
}

/// For each size and turn, the place around the middle of `modules` where its border fits best as a whole, even if
/// one side is lost. The clearest come first.
pub fn central(modules: &Grid) -> Vec<Border> {
    /// In standard deviations of what random modules give. The best of all places has about 4.
    const LEAST_FIT: f32 = 5.0;
    let mut borders = Vec::new();
    for &axes in &ORIENTATIONS[..4] {
        let first = (modules.size - 1) * (1 - axes[0] - axes[1]) / 2;
        let extent = axes[0].abs() * modules.size.x + axes[1].abs() * modules.size.y;
        let corners = corner_sums(&modules.part(first, axes, extent));
        for size in sizes() {
            let from = (extent / 2 - size * 7 / 8).max(IVec2::ONE);
            let to = (extent / 2 - size / 8).min(extent - size - 1);
            let (mut best, mut place) = (0.0_f32, from);
            for y in (from.y..to.y + 1).filter(|_| from.x <= to.x) {
                let row =
                    |corner: usize, x: i32, y: i32| &corners[corner][(y * extent.x + from.x + x) as usize..];
                let upper = row(0, 0, y).iter().zip(row(1, size.x, y));
                let lower = row(2, 0, y + size.y).iter().zip(row(3, size.x, y + size.y));
                for (x, ((a, b), (c, d))) in (from.x..to.x + 1).zip(upper.zip(lower)) {
                    if (a + b + c + d).abs() > best.abs() {
                        (best, place) = (a + b + c + d, ivec2(x, y));
                    }
                }
            }
            let fit = best.abs() / (size.element_sum() as f32 * 0.375).sqrt();
            if fit > LEAST_FIT {
                let origin = first + axes[0] * place.x + axes[1] * place.y;
                borders.push(Border { origin, axes, size, is_inverted: best < 0.0, fit });
            }
        }
    }
    borders.order_by(|a, b| b.fit.total_cmp(&a.fit));
    borders
}

/// What each grid crossing adds to the fit of an upright border that has its top-left, top-right, bottom-left
/// or bottom-right corner there. As in a summed-area table, the four together are the sum along its sides.
fn corner_sums(modules: &Grid) -> [Vec<f32>; 4] {
    let (values, width) = (&modules.values, modules.size.x as usize);
    // From each module on, every `stride`, the sum of how far it stands out from the one at `beside`.
    let sums = |stride: usize, beside: isize, weight: f32| {
        let mut sums = vec![0.0; values.len() + stride];
        for i in (0..values.len()).rev() {
            let rise = values.get(i.wrapping_add_signed(beside)).map_or(0.0, |other| values[i] - other);
            sums[i] = sums[i + stride] + weight * rise;
        }
        sums
    };
    let (bottom, left) = (sums(1, width as isize, 0.5), sums(width, -1, 0.5));
    let (top, right) = (sums(2, 1, 1.0), sums(2 * width, width as isize, -1.0));
    let mut corners = [(); 4].map(|()| vec![0.0; values.len()]);
    for i in width..values.len() {
        corners[0][i] = top[i] + left[i];
        corners[1][i] = right[i - 1] - top[i];
        corners[2][i] = bottom[i - width] - left[i];
        corners[3][i] = -bottom[i - width] - right[i - 1];
    }
    corners
}
