//! From a Data Matrix's modules to its payload: the sizes, and where the codewords lie in them.

use glam::{IVec2, ivec2};

use crate::barcodes::matrix::correction::{Word, data_words};
use crate::barcodes::matrix::grid::{Grid, is_within};
use crate::barcodes::matrix::reed_solomon::EIGHT_BITS;
use crate::barcodes::matrix::symbol::Decoded;
use crate::barcodes::payload::Payload;

/// Each size's width and height, the width inside the border of each of its regions, the check words of each
/// block, and the number of blocks. The sizes of ISO/IEC 16022 come before those that DMRE adds.
#[rustfmt::skip]
const SIZES: [[u8; 5]; 48] = [
    [10, 10, 8, 5, 1], [12, 12, 10, 7, 1], [14, 14, 12, 10, 1], [16, 16, 14, 12, 1],
    [18, 18, 16, 14, 1], [20, 20, 18, 18, 1], [22, 22, 20, 20, 1], [24, 24, 22, 24, 1],
    [26, 26, 24, 28, 1], [32, 32, 14, 36, 1], [36, 36, 16, 42, 1], [40, 40, 18, 48, 1],
    [44, 44, 20, 56, 1], [48, 48, 22, 68, 1], [52, 52, 24, 42, 2], [64, 64, 14, 56, 2],
    [72, 72, 16, 36, 4], [80, 80, 18, 48, 4], [88, 88, 20, 56, 4], [96, 96, 22, 68, 4],
    [104, 104, 24, 56, 6], [120, 120, 18, 68, 6], [132, 132, 20, 62, 8], [144, 144, 22, 62, 10],
    [18, 8, 16, 7, 1], [32, 8, 14, 11, 1], [26, 12, 24, 14, 1], [36, 12, 16, 18, 1],
    [36, 16, 16, 24, 1], [48, 16, 22, 28, 1], [48, 8, 22, 15, 1], [64, 8, 14, 18, 1],
    [80, 8, 18, 22, 1], [96, 8, 22, 28, 1], [120, 8, 18, 32, 1], [144, 8, 22, 36, 1],
    [64, 12, 14, 27, 1], [88, 12, 20, 36, 1], [64, 16, 14, 36, 1], [36, 20, 16, 28, 1],
    [44, 20, 20, 34, 1], [64, 20, 14, 42, 1], [48, 22, 22, 38, 1], [48, 24, 22, 41, 1],
    [64, 24, 14, 46, 1], [40, 26, 18, 38, 1], [48, 26, 22, 42, 1], [64, 26, 14, 50, 1],
];
const FIRST_DMRE: usize = 30;

/// A codeword's modules from the highest bit, as columns and rows from its last one.
const USUAL_SHAPE: Shape = [(-2, -2), (-1, -2), (-2, -1), (-1, -1), (0, -1), (-2, 0), (-1, 0), (0, 0)];
/// The four shapes that are split between the corners. Negative columns and rows count from the far side.
const CORNER_SHAPES: [Shape; 4] = [
    [(0, -1), (1, -1), (2, -1), (-2, 0), (-1, 0), (-1, 1), (-1, 2), (-1, 3)],
    [(0, -3), (0, -2), (0, -1), (-4, 0), (-3, 0), (-2, 0), (-1, 0), (-1, 1)],
    [(0, -3), (0, -2), (0, -1), (-2, 0), (-1, 0), (-1, 1), (-1, 2), (-1, 3)],
    [(0, -1), (-1, -1), (-3, 0), (-2, 0), (-1, 0), (-3, 1), (-2, 1), (-1, 1)],
];

type Shape = [(i8, i8); 8];

/// Every size in modules, and each oblong one again as a mirror shows it.
pub fn sizes() -> impl Iterator<Item = IVec2> {
    let upright = SIZES.iter().map(|&[width, height, ..]| ivec2(width.into(), height.into()));
    upright.clone().chain(upright.filter(|size| size.x != size.y).map(|size| ivec2(size.y, size.x)))
}

/// Decodes `modules` as they are, or else as their mirror image, in which the ends of the L are swapped.
pub fn decode_either_way(modules: &Grid) -> Option<Decoded> {
    let mirrored = || {
        modules.part(modules.size - 1, [IVec2::NEG_Y, IVec2::NEG_X], ivec2(modules.size.y, modules.size.x))
    };
    let upright = decode(modules).map(Decoded::upright);
    upright.or_else(|| Some(Decoded { payload: decode(&mirrored())?, first_corner: 2 }))
}

fn decode(modules: &Grid) -> Option<Payload> {
    let index = sizes().take(SIZES.len()).position(|size| size == modules.size)?;
    let [.., region_width, checks, count] = SIZES[index].map(usize::from);
    let words = codewords(modules, region_width as i32);
    let (data, check_words) = words.split_at(words.len() - count * checks);
    // In the largest size the data ends partway through the blocks. Encoders disagree on whether the check
    // words carry on from there.
    let from_block = |first: usize| {
        let mut bytes = vec![0; data.len()];
        for block in 0..count {
            let own_checks = check_words[(block + count - first) % count..].iter().step_by(count);
            let words: Vec<Word> = data[block..].iter().step_by(count).chain(own_checks).copied().collect();
            for (byte, word) in
                bytes[block..].iter_mut().step_by(count).zip(data_words(&EIGHT_BITS, &words, checks)?)
            {
                *byte = word as u8;
            }
        }
        Payload::from_data_matrix(&bytes, index >= FIRST_DMRE)
    };
    let next_block = data.len() % count;
    from_block(next_block).or_else(|| (next_block > 0).then(|| from_block(0))?)
}

/// The codewords in order. They lie on diagonals, up and down by turns, of the regions without their borders
/// (ISO/IEC 16022, annex F).
fn codewords(modules: &Grid, region_width: i32) -> Vec<Word> {
    let is_square = modules.size.x == modules.size.y;
    let region = ivec2(region_width, if is_square { region_width } else { modules.size.y - 2 });
    let size = modules.size / (region + 2) * region;
    let (mut words, mut is_taken) = (Vec::new(), vec![false; size.element_product() as usize]);
    let mut take = |places: [IVec2; 8]| {
        let index = |at: IVec2| (at.y * size.x + at.x) as usize;
        if !is_taken[index(places[7])] {
            places.iter().for_each(|&at| is_taken[index(at)] = true);
            words.push(modules.word(places.map(|at| at + 2 * (at / region) + 1)));
        }
    };
    // What hangs over one side comes in at the other, a little further along.
    let wrapped = |mut at: IVec2| {
        if at.y < 0 {
            at += ivec2(4 - (size.y + 4) % 8, size.y);
        }
        if at.x < 0 {
            at += ivec2(size.x, 4 - (size.x + 4) % 8);
        }
        at.with_y(if at.y < size.y { at.y } else { at.y - size.y })
    };
    let offset = |(x, y): (i8, i8)| ivec2(x.into(), y.into());
    let mut at = ivec2(0, 4);
    while at.cmplt(size).any() {
        let corner = match (at.x, at.y - size.y, size.x % 8) {
            (0, 0, _) => Some(0),
            (0, -2, 2 | 6) => Some(1),
            (0, -2, 4) => Some(2),
            (2, 4, 0) => Some(3),
            _ => None,
        };
        if let Some(corner) = corner {
            take(CORNER_SHAPES[corner].map(|place| offset(place).rem_euclid(size)));
        }
        for (step, turn) in [(ivec2(2, -2), ivec2(3, 1)), (ivec2(-2, 2), ivec2(1, 3))] {
            loop {
                if is_within(at, size) {
                    take(USUAL_SHAPE.map(|place| wrapped(at + offset(place))));
                }
                at += step;
                if if step.x > 0 { at.y < 0 || at.x >= size.x } else { at.x < 0 || at.y >= size.y } {
                    break;
                }
            }
            at += turn;
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use rxing::common::BitMatrix;
    use rxing::datamatrix::decoder::{BitMatrixParser, Version};

    use super::*;

    #[test]
    fn every_size_has_the_codewords_and_blocks_that_rxing_finds() {
        for [width, height, region_width, checks, count] in SIZES.map(|size| size.map(u32::from)) {
            let mut bits = BitMatrix::new(width, height).unwrap();
            let modules = Grid::from_fn(ivec2(width as i32, height as i32), |at| {
                let is_ink = (at.x * at.x * 31 + at.y * at.y * 57 + at.x * at.y) % 101 < 50;
                bits.set_bool(at.x as u32, at.y as u32, is_ink);
                if is_ink { 1.0 } else { -1.0 }
            });
            let ours: Vec<u8> =
                codewords(&modules, region_width as i32).iter().map(|word| word.value as u8).collect();
            assert_eq!(
                ours,
                BitMatrixParser::new(&bits).unwrap().readCodewords().unwrap(),
                "{width} by {height}"
            );
            let blocks = Version::getVersionForDimensions(height, width).unwrap().getECBlocks();
            assert_eq!(blocks.getECCodewords(), checks);
            assert_eq!(blocks.getECBlocks().iter().map(|group| group.getCount()).sum::<u32>(), count);
        }
    }
}
