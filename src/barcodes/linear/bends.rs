//! Straightens bent bars, row by row.
//!
//! [`crate::align`] iterates on a patch of a picture. Here each block of a row takes one step along a line, against
//! a template that grows with every row, and a robust line joins the blocks so that glare in one does no harm.

use std::array::from_fn;
use std::ops::Range;

use glam::Vec2;

use super::numbers::{Line, add, dot};
use super::strip::{BLOCK, MIN_CORRELATION, Strip};

/// A bent bar is expected to go on in its direction, but not so fully that noise builds up.
const TREND_KEPT: f32 = 0.7;

/// Shifts and stretches each row onto those nearer the middle of `rows`, which straightens bent bars.
pub(super) fn align(strip: &mut Strip, rows: Range<f32>) {
    let columns = &strip.area.columns;
    let firsts: Vec<usize> = (columns.start / BLOCK * BLOCK..columns.end).step_by(BLOCK).collect();
    let middle = (((rows.start + rows.end) / 2.0) as usize).min(strip.height - 1);
    let mut template = strip.slopes(middle).to_vec();
    // For each direction, up and down: the last row's correction, and how much that differed from the one before.
    let mut trends = [(Line::default(), Line::default()); 2];
    for distance in 1..strip.height {
        let pair = [middle.checked_sub(distance), Some(middle + distance).filter(|&row| row < strip.height)];
        for (row, (correction, step)) in pair.into_iter().zip(&mut trends) {
            let Some(row) = row else { continue };
            let (fan, expected) = (strip.shift(row), *step * TREND_KEPT);
            strip.set_shift(row, fan + *correction + expected);
            let error = misalignment(strip.slopes(row), &template, &firsts);
            *step = expected + error.unwrap_or_default();
            *correction = *correction + *step;
            if error.is_some() {
                strip.set_shift(row, fan + *correction);
                add(&mut template, strip.slopes(row));
            }
        }
    }
}

/// How far right of the `template` a row lies, by one Lucas-Kanade step in each block that resembles it.
fn misalignment(slopes: &[f32], template: &[f32], firsts: &[usize]) -> Option<Line> {
    const MIN_BLOCKS: usize = 3;
    let block_shift = |&first: &usize| {
        let around = template.get(first.checked_sub(1)?..first + BLOCK + 1)?;
        let (row, template) = (&slopes[first..][..BLOCK], &around[1..=BLOCK]);
        let change: [f32; BLOCK] = from_fn(|i| (around[i + 2] - around[i]) / 2.0);
        let (shared, power) = (dot(row, template), dot(template, template));
        let gain = shared / power;
        let shift = (dot(template, &change) - dot(row, &change) / gain) / dot(&change, &change);
        let is_alike = shared > MIN_CORRELATION * (power * dot(row, row)).sqrt() && shift.is_finite();
        is_alike.then(|| Vec2::new((first + BLOCK / 2) as f32, shift.clamp(-2.0, 2.0)))
    };
    let shifts: Vec<Vec2> = firsts.iter().filter_map(block_shift).collect();
    Line::through(&shifts).filter(|_| shifts.len() >= MIN_BLOCKS.max(firsts.len() / 2))
}
