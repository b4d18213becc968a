//! Where the codewords of a QR code of model 1 lie (ISO/IEC 18004:2000, annex M).
//!
//! It has no alignment patterns. Each codeword is a rectangle of eight modules, and these are stacked in
//! columns from the bottom right. Along the right and bottom edges, every second one is a fixed pattern.

use glam::{IVec2, ivec2};

use super::tables::{CORNER, TIMING};
use crate::barcodes::matrix::correction::Word;
use crate::barcodes::matrix::grid::Grid;

/// The `count` blocks of the unmasked `modules`. They are alike in length, which may leave words over, and are
/// not interleaved: all their data comes first, then their checks.
pub fn blocks(modules: &Grid, count: usize, checks: usize) -> Vec<Vec<Word>> {
    let mut words = codewords(modules);
    // The corner's four modules are fixed, and count as zeros.
    words[0].value &= 0x0f;
    let length = words.len() / count - checks;
    let (data, rest) = words.split_at(count * length);
    data.chunks(length).zip(rest.chunks(checks)).map(|(data, checks)| [data, checks].concat()).collect()
}

fn codewords(modules: &Grid) -> Vec<Word> {
    let last = modules.size.x - 1;
    let mut words = Vec::new();
    let mut add = |corner: IVec2, width: i32| {
        words.push(modules.word((0..8).map(|bit| corner - ivec2(bit % width, bit / width))));
    };
    // Counted in fours from the corner, the edges' patterns stop short of the finders.
    let is_pattern =
        |from_corner: i32| from_corner % 8 == 0 && from_corner > 0 && last - from_corner >= CORNER + 4;
    for x in [last, last - 2] {
        let rows = (CORNER..=last).rev().step_by(4);
        rows.filter(|y| x < last || !is_pattern(last - y)).for_each(|y| add(ivec2(x, y), 2));
    }
    for x in (CORNER..=last - 4).rev().step_by(4) {
        let top = if x == last - 4 { CORNER } else { 0 };
        let rows = (top..=last).rev().filter(|&y| y != TIMING).step_by(2);
        rows.filter(|&y| y < last || !is_pattern(last - x)).for_each(|y| add(ivec2(x, y), 4));
    }
    for x in [8, 5, 3, 1] {
        (CORNER..=last - 8).rev().step_by(4).for_each(|y| add(ivec2(x, y), 2));
    }
    words
}
