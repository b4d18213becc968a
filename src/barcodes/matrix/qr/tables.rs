//! The size, the fixed patterns and the blocks of each version (ISO/IEC 18004 and 23941).

use glam::{IVec2, ivec2};

use crate::barcodes::payload::QrVersion::{self, Micro, Model1, Model2, Rectangular};

/// The row and the column of a QR code's timing patterns.
pub const TIMING: i32 = 6;
/// A finder with its separator and format word.
pub const CORNER: i32 = 9;
/// Smaller codes have no version word.
pub const FIRST_STATED_VERSION: i32 = 7;

/// For each version and the levels L, M, Q and H: the check words of each block, and the number of blocks.
#[rustfmt::skip]
const MODEL_2_BLOCKS: [[(u8, u8); 4]; 40] = [
    [(7, 1), (10, 1), (13, 1), (17, 1)], [(10, 1), (16, 1), (22, 1), (28, 1)],
    [(15, 1), (26, 1), (18, 2), (22, 2)], [(20, 1), (18, 2), (26, 2), (16, 4)],
    [(26, 1), (24, 2), (18, 4), (22, 4)], [(18, 2), (16, 4), (24, 4), (28, 4)],
    [(20, 2), (18, 4), (18, 6), (26, 5)], [(24, 2), (22, 4), (22, 6), (26, 6)],
    [(30, 2), (22, 5), (20, 8), (24, 8)], [(18, 4), (26, 5), (24, 8), (28, 8)],
    [(20, 4), (30, 5), (28, 8), (24, 11)], [(24, 4), (22, 8), (26, 10), (28, 11)],
    [(26, 4), (22, 9), (24, 12), (22, 16)], [(30, 4), (24, 9), (20, 16), (24, 16)],
    [(22, 6), (24, 10), (30, 12), (24, 18)], [(24, 6), (28, 10), (24, 17), (30, 16)],
    [(28, 6), (28, 11), (28, 16), (28, 19)], [(30, 6), (26, 13), (28, 18), (28, 21)],
    [(28, 7), (26, 14), (26, 21), (26, 25)], [(28, 8), (26, 16), (30, 20), (28, 25)],
    [(28, 8), (26, 17), (28, 23), (30, 25)], [(28, 9), (28, 17), (30, 23), (24, 34)],
    [(30, 9), (28, 18), (30, 25), (30, 30)], [(30, 10), (28, 20), (30, 27), (30, 32)],
    [(26, 12), (28, 21), (30, 29), (30, 35)], [(28, 12), (28, 23), (28, 34), (30, 37)],
    [(30, 12), (28, 25), (30, 34), (30, 40)], [(30, 13), (28, 26), (30, 35), (30, 42)],
    [(30, 14), (28, 28), (30, 38), (30, 45)], [(30, 15), (28, 29), (30, 40), (30, 48)],
    [(30, 16), (28, 31), (30, 43), (30, 51)], [(30, 17), (28, 33), (30, 45), (30, 54)],
    [(30, 18), (28, 35), (30, 48), (30, 57)], [(30, 19), (28, 37), (30, 51), (30, 60)],
    [(30, 19), (28, 38), (30, 53), (30, 63)], [(30, 20), (28, 40), (30, 56), (30, 66)],
    [(30, 21), (28, 43), (30, 59), (30, 70)], [(30, 22), (28, 45), (30, 62), (30, 74)],
    [(30, 24), (28, 47), (30, 65), (30, 77)], [(30, 25), (28, 49), (30, 68), (30, 81)],
];
#[rustfmt::skip]
const MODEL_1_BLOCKS: [[(u8, u8); 4]; 14] = [
    [(7, 1), (10, 1), (13, 1), (17, 1)], [(10, 1), (16, 1), (22, 1), (30, 1)],
    [(15, 1), (28, 1), (36, 1), (48, 1)], [(20, 1), (40, 1), (50, 1), (66, 1)],
    [(26, 1), (52, 1), (66, 1), (44, 2)], [(34, 1), (32, 2), (42, 2), (56, 2)],
    [(42, 1), (40, 2), (52, 2), (46, 3)], [(24, 2), (48, 2), (64, 2), (56, 3)],
    [(30, 2), (60, 2), (50, 3), (68, 3)], [(34, 2), (68, 2), (58, 3), (58, 4)],
    [(40, 2), (40, 4), (52, 4), (54, 5)], [(46, 2), (46, 4), (58, 4), (62, 5)],
    [(36, 3), (52, 4), (66, 4), (58, 6)], [(40, 3), (60, 4), (60, 5), (66, 6)],
];
/// At the levels M and H.
#[rustfmt::skip]
const RECTANGULAR_BLOCKS: [[(u8, u8); 2]; 32] = [
    [(7, 1), (10, 1)], [(9, 1), (14, 1)], [(12, 1), (22, 1)], [(16, 1), (30, 1)],
    [(24, 1), (22, 2)], [(9, 1), (14, 1)], [(12, 1), (22, 1)], [(18, 1), (16, 2)],
    [(24, 1), (22, 2)], [(18, 2), (22, 3)], [(8, 1), (10, 1)], [(12, 1), (20, 1)],
    [(16, 1), (16, 2)], [(24, 1), (22, 2)], [(16, 2), (30, 2)], [(24, 2), (30, 3)],
    [(9, 1), (14, 1)], [(14, 1), (28, 1)], [(22, 1), (20, 2)], [(16, 2), (28, 2)],
    [(20, 2), (26, 3)], [(20, 3), (28, 4)], [(18, 1), (18, 2)], [(26, 1), (24, 2)],
    [(18, 2), (24, 3)], [(24, 2), (22, 4)], [(24, 3), (26, 5)], [(22, 1), (20, 2)],
    [(16, 2), (30, 2)], [(22, 2), (28, 3)], [(20, 3), (26, 4)], [(20, 4), (26, 6)],
];
/// The check words of the one block, at each level that the version has.
const MICRO_CHECKS: [&[u8]; 4] = [&[2], &[5, 6], &[6, 8], &[8, 10, 14]];

/// The width of an rMQR symbol, and the columns of its inner timing patterns.
const RECTANGULAR_COLUMNS: [(u8, &[u8]); 6] = [
    (27, &[]),
    (43, &[21]),
    (59, &[19, 39]),
    (77, &[25, 51]),
    (99, &[23, 49, 75]),
    (139, &[27, 55, 83, 111]),
];

/// The check words of each block and the number of blocks, at the version's `level`th level of correction from
/// its lowest. `None` if there is no such version or level.
pub fn blocks(version: QrVersion, level: usize) -> Option<(usize, usize)> {
    let index = usize::from(version.number()).checked_sub(1)?;
    let (checks, count) = match version {
        Model1(_) => *MODEL_1_BLOCKS.get(index)?.get(level)?,
        Model2(_) => *MODEL_2_BLOCKS.get(index)?.get(level)?,
        Rectangular(_) => *RECTANGULAR_BLOCKS.get(index)?.get(level)?,
        Micro(_) => (*MICRO_CHECKS.get(index)?.get(level)?, 1),
    };
    Some((checks.into(), count.into()))
}

/// In modules.
pub fn size(version: QrVersion) -> IVec2 {
    let number = i32::from(version.number());
    match version {
        Model1(_) | Model2(_) => IVec2::splat(17 + 4 * number),
        Micro(_) => IVec2::splat(9 + 2 * number),
        Rectangular(number) => rectangular_shape(number).0,
    }
}

/// An rMQR version's size and inner timing columns. Only the heights 11 and 13 come in the narrowest width.
fn rectangular_shape(number: u8) -> (IVec2, &'static [u8]) {
    let place = usize::from(number + u8::from(number > 5) + u8::from(number > 22) + u8::from(number > 27));
    let (width, columns) = RECTANGULAR_COLUMNS[place % 6];
    (ivec2(width.into(), 7 + 2 * (place / 6) as i32), columns)
}

/// Whether each module, row by row, belongs to a fixed pattern or a header. Not for model 1.
pub fn fixed_modules(version: QrVersion) -> Vec<bool> {
    let IVec2 { x: width, y: height } = size(version);
    let mut is_fixed = vec![false; (width * height) as usize];
    let mut fix = |[x, y, across, down]: [i32; 4]| {
        for y in y..height.min(y + down) {
            is_fixed[(y * width + x) as usize..][..across as usize].fill(true);
        }
    };
    match version {
        Micro(_) => [[0, 0, CORNER, CORNER], [0, 0, width, 1], [0, 0, 1, height]].into_iter().for_each(fix),
        Rectangular(number) => {
            let edges =
                [[0, 0, width, 1], [0, height - 1, width, 1], [0, 0, 1, height], [width - 1, 0, 1, height]];
            let finders =
                [[0, 0, 8, 8], [width - 5, height - 5, 5, 5], [width - 2, 1, 1, 1], [1, height - 2, 1, 1]];
            let formats =
                [[8, 1, 3, 5], [11, 1, 1, 3], [width - 8, height - 6, 3, 5], [width - 5, height - 6, 3, 1]];
            [edges, finders, formats].as_flattened().iter().copied().for_each(&mut fix);
            for x in rectangular_shape(number).1.iter().map(|&x| i32::from(x)) {
                [[x, 0, 1, height], [x - 1, 0, 3, 3], [x - 1, height - 3, 3, 3]]
                    .into_iter()
                    .for_each(&mut fix);
            }
        }
        Model1(number) | Model2(number) => {
            let (number, far) = (i32::from(number), width - 8);
            let stated = if number < FIRST_STATED_VERSION { 0 } else { 3 };
            for [x, y, across, down] in [
                [0, 0, CORNER, CORNER],
                [far, 0, 8, CORNER],
                [0, TIMING, width, 1],
                [far - stated, 0, stated, 6],
            ] {
                fix([x, y, across, down]);
                fix([y, x, down, across]);
            }
            // Alignment patterns lie an even step apart from the far side, and the first gap takes up the rest.
            let gaps = number / 7 + 1;
            let step = if number == 32 { 26 } else { 2 * ((2 * number + 1) / gaps + 1) };
            let corner = |index: i32| if index == gaps { TIMING - 2 } else { width - 9 - index * step };
            for (x, y) in (0..=gaps).flat_map(|y| (0..=gaps).map(move |x| (x, y))) {
                if number > 1 && ![(gaps, gaps), (0, gaps), (gaps, 0)].contains(&(x, y)) {
                    fix([corner(x), corner(y), 5, 5]);
                }
            }
        }
    }
    is_fixed
}

#[cfg(test)]
mod tests {
    use rxing::qrcode::common::ErrorCorrectionLevel::{H, L, M, Q};
    use rxing::qrcode::common::Version;

    use super::*;

    #[test]
    fn the_tables_agree_with_rxings() {
        for number in 1..=41 {
            let families = [
                (Model1(number), Version::Model1(number.into()), &[L, M, Q, H][..]),
                (Model2(number), Version::Model2(number.into()), &[L, M, Q, H]),
                (Rectangular(number), Version::rMQR(number.into()), &[M, H]),
                (
                    Micro(number),
                    Version::Micro(number.into()),
                    &[L, M, Q][..[1, 2, 2, 3][usize::from(number - 1) % 4]],
                ),
            ];
            for (ours, theirs, levels) in families {
                assert_eq!(blocks(ours, 0).is_some(), theirs.is_ok());
                let Ok(theirs) = theirs else { continue };
                for (index, &level) in levels.iter().enumerate() {
                    let stated = theirs.getECBlocksForLevel(level);
                    let expected = (stated.getECCodewordsPerBlock() as usize, stated.getNumBlocks() as usize);
                    assert_eq!(blocks(ours, index), Some(expected));
                }
                if ours != Model1(number) {
                    let fixed = theirs.buildFunctionPattern().unwrap();
                    let rows = (0..fixed.height()).flat_map(|y| (0..fixed.width()).map(move |x| (x, y)));
                    assert!(rows.map(|(x, y)| fixed.get(x, y)).eq(fixed_modules(ours)), "version {number}");
                }
            }
        }
    }
}
