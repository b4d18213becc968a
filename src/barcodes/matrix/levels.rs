//! From the grey at each module's centre to ink or paper: local thresholds, then undoing blur.

use glam::IVec2;

use super::correction::DOUBTFUL;
use super::grid::Grid;
use crate::geometry::NormalEquations;

/// Modules of quiet zone sampled around a symbol, since they blur into its border.
pub const MARGIN: i32 = 2;
/// Wide enough to hold both colours even over a finder pattern.
pub const WIDE_RADIUS: usize = 4;
/// Narrow enough to follow glare and the edge of a shadow.
pub const NARROW_RADIUS: usize = 2;
/// The share of a module's grey that comes from each neighbour under ordinary blur.
const TYPICAL_LEAK: f32 = 0.12;

/// Rescales `darkness` so that ink is near 1 and paper near -1, by the two levels within `radius` modules.
pub fn normalized(darkness: &Grid, radius: usize) -> Grid {
    // A plain mean leans towards the commoner colour, so it serves only to split the modules in two.
    let mean = darkness.box_mean(radius);
    let is_ink = darkness.zip(&mean, |value, mean| f32::from(value > mean));
    let ink_share = is_ink.box_mean(radius);
    let ink_part = darkness.zip(&is_ink, |value, is_ink| value * is_ink).box_mean(radius);
    let mut result = darkness.clone();
    for (i, value) in result.values.iter_mut().enumerate() {
        let (mean, share, part) = (mean.values[i], ink_share.values[i], ink_part.values[i]);
        *value = if (0.001..0.999).contains(&share) {
            let (ink, paper) = (part / share, (mean - part) / (1.0 - share));
            (2.0 * *value - ink - paper) / (ink - paper).max(1.0)
        } else {
            0.0
        };
    }
    result
}

/// Cuts off the extremes of `darkness`, so that a few glints do not drag the levels around them.
pub fn clipped(darkness: &Grid) -> Grid {
    /// One module in this many is cut at each end.
    const RARITY: usize = 10;
    let mut values = darkness.values.clone();
    let (cut, last) = (values.len() / RARITY, values.len() - 1);
    let [low, high] = [cut, last - cut].map(|rank| *values.select_nth_unstable_by(rank, f32::total_cmp).1);
    darkness.map(|value| value.max(low).min(high))
}

/// Takes back what each module's four neighbours typically leak into it.
pub fn sharpened(levels: &Grid) -> Grid {
    let (width, mut result) = (levels.size.x as usize, levels.clone());
    for i in width..levels.values.len().saturating_sub(width) {
        let around: f32 = [i - width, i - 1, i + 1, i + width].iter().map(|&j| levels.values[j]).sum();
        result.values[i] -= TYPICAL_LEAK * around;
    }
    result
}

/// Whether so few modules are near the threshold that there is no blur to undo.
pub fn is_crisp(levels: &Grid) -> bool {
    const NEAR: f32 = 0.3;
    const RARITY: usize = 50;
    levels.values.iter().filter(|level| level.abs() < NEAR).count() * RARITY < levels.values.len()
}

/// The bits that best explain `levels` under a 3x3 blur, which is fitted along with them.
///
/// This reads modules that blur has pushed past the threshold: a lone light one among dark, say.
pub fn deblurred(levels: &Grid) -> Grid {
    /// Each sweep commits harder than the last, so that doubtful modules wait for their neighbours.
    const FIRMNESS: [[f32; 3]; 2] = [[1.0, 1.3, 1.6], [1.6, 2.2, 3.0]];
    const FITTED_MODULES: usize = 600;
    let width = levels.size.x as usize;
    let inner = width + 1..levels.values.len().saturating_sub(width + 1);
    let around = |i: usize| {
        let (above, below) = (i - width, i + width);
        [above - 1, above, above + 1, i - 1, i, i + 1, below - 1, below, below + 1]
    };
    let sharp = sharpened(levels);
    let mut bits = sharp.map(|level| (3.0 * level).clamp(-1.0, 1.0));

    for sweeps in FIRMNESS {
        let mut fit = NormalEquations::with_priors([1.0; 9]);
        // A sample of the modules is enough for nine numbers.
        for i in inner.clone().step_by(1 + inner.len() / FITTED_MODULES) {
            let mut signs = [0.0; 9];
            signs.iter_mut().zip(around(i)).for_each(|(sign, j)| *sign = 1.0_f32.copysign(bits.values[j]));
            fit.add_weighted(signs, levels.values[i], 1.0);
        }
        let Some(blur) = fit.solution() else { break };
        let energy = blur.iter().map(|tap| tap * tap).sum::<f32>().max(f32::EPSILON);
        let mut unexplained = vec![0.0; levels.values.len()];
        for i in inner.clone() {
            let explained: f32 = around(i).iter().zip(blur).map(|(&j, tap)| tap * bits.values[j]).sum();
            unexplained[i] = levels.values[i] - explained;
        }
        for firmness in sweeps {
            for i in inner.clone() {
                let seen_by = around(i).into_iter().rev().zip(blur);
                let pull: f32 = seen_by.clone().map(|(j, tap)| tap * unexplained[j]).sum();
                let bit = (firmness * (bits.values[i] + pull / energy)).clamp(-1.0, 1.0);
                let change = bit - std::mem::replace(&mut bits.values[i], bit);
                if change != 0.0 {
                    seen_by.for_each(|(j, tap)| unexplained[j] -= tap * change);
                }
            }
        }
    }
    bits.zip(&sharp, |bit, level| if bit.signum() * level < DOUBTFUL { doubted(bit) } else { bit })
}

/// The same bit, in doubt.
fn doubted(level: f32) -> f32 {
    (DOUBTFUL * 0.9).copysign(level)
}

/// Casts doubt on the modules of blank patches: glare, a sticker, a tear, or what the frame cuts off.
pub fn doubting_blanks(levels: &Grid, darkness: &Grid) -> Grid {
    /// Among nine modules of data, the greys differ by more than this share of the usual.
    const BLANK: f32 = 0.35;
    let deviations = darkness.less_mean(1).map(f32::abs);
    let usual = deviations.mean();
    let is_blank = deviations.box_mean(1).map(|near| f32::from(near < BLANK * usual));
    levels.zip(&is_blank.box_mean(1), |level, blanks| if blanks > 0.01 { doubted(level) } else { level })
}

/// Drops the quiet zone.
pub fn without_margin(levels: &Grid) -> Grid {
    levels.part(IVec2::splat(MARGIN), [IVec2::X, IVec2::Y], levels.size - 2 * MARGIN)
}
