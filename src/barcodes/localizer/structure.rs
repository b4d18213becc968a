//! What a cell of 8×8 greys is reduced to: Sörös's structure matrix, and the moments of the greys.
//! The CPU's twin of `structure.wgsl`, which explains the terms.

use bytemuck::cast;
use glam::{UVec2, Vec4};
use wide::{i16x8, i32x4, u8x16, u64x2};

use crate::frame::Plane;

/// The side of a cell, in pixels of the scale that it is made at.
pub const CELL_PX: usize = 8;
/// The greys of a row that are loaded for one cell: its own, and two more that only fill lanes.
const SPAN: usize = CELL_PX + 2;
/// Turns the sum of a cell's 36 squared gradients, from the taps below, into a mean in grey levels.
const ENERGY_SCALE: f32 = (0.425_287 / 13.0) * (0.425_287 / 13.0) / 36.0;
/// Ando's epsilon: gradients under 0.7 levels a pixel are rounding and JPEG noise.
pub const NOISE_ENERGY: f32 = 0.5;
/// That gradient's length, summed over a cell in the units of the taps below.
const NOISE_SIZE: f32 = 0.7 * 36.0 * 13.0 / 0.425_287;
/// A cell whose greys span less than this has no gradients worth measuring.
const FLAT_RANGE: i16 = 6;

/// What is measured of one cell.
#[derive(Clone, Copy, Default)]
pub struct CellStats {
    /// The second and fourth harmonics of the gradients' direction.
    pub harmonics: Vec4,
    /// The logarithms of the gradients' energy and of the greys' variance and mean, then their skew.
    pub moments: Vec4,
    /// The structure matrix's trace, with [`NOISE_ENERGY`].
    pub energy: f32,
}

/// How many cells cover a picture of `size` that is halved `scale` times.
pub fn size_in_cells(size: UVec2, scale: u32) -> UVec2 {
    size.map(|side| side.div_ceil((CELL_PX as u32) << scale))
}

/// Fills `cells` with row `y` of the cells of `plane`.
pub fn row_of_cells(plane: &Plane, y: usize, cells: &mut [CellStats]) {
    let rows: [&[u8]; CELL_PX] =
        std::array::from_fn(|row| plane.row((CELL_PX * y + row).min(plane.height - 1)));
    let (inner, rim) = cells.split_at_mut(plane.width.saturating_sub(SPAN - CELL_PX) / CELL_PX);
    measure_each(&rows, inner);
    // Past the right edge, the last grey repeats.
    let padded = rows.map(|row| -> [u8; CELL_PX + SPAN] {
        std::array::from_fn(|x| row[(CELL_PX * inner.len() + x).min(row.len() - 1)])
    });
    measure_each(&padded.each_ref().map(|row| &row[..]), rim);
}

#[inline(never)]
fn measure_each(rows: &[&[u8]; CELL_PX], cells: &mut [CellStats]) {
    for (x, cell) in cells.iter_mut().enumerate() {
        *cell = measure(rows, CELL_PX * x);
    }
}

/// Eight greys from `x` on. `from_u8x16_low` would go lane by lane in wasm.
#[inline(always)]
fn widen(row: &[u8], x: usize) -> i16x8 {
    let word: u64 = bytemuck::pod_read_unaligned(&row[x..x + CELL_PX]);
    cast(u8x16::interleave_low(cast([word, 0]), u8x16::ZERO))
}

/// The least lane of `least`, and the greatest of `greatest`. `reduce_min` would go lane by lane in wasm.
#[inline(always)]
fn extremes(least: i16x8, greatest: i16x8) -> (i16, i16) {
    let ([a, b], [c, d]) = (cast::<_, [u64; 2]>(least), cast::<_, [u64; 2]>(-greatest));
    let fold = |lanes: i16x8, bits: u32| lanes.min(cast(cast::<_, u64x2>(lanes) >> bits));
    let lanes = fold(fold(cast::<_, i16x8>([a, c]).min(cast([b, d])), 32), 16).to_array();
    (lanes[0], -lanes[4])
}

/// The sum of each vector's lanes.
#[inline(always)]
fn totals(vectors: [i32x4; 4]) -> Vec4 {
    let [a, b, c, d] = i32x4::transpose(vectors);
    cast((a + b + c + d).round_float())
}

#[inline(always)]
fn measure(rows: &[&[u8]; CELL_PX], left: usize) -> CellStats {
    let (zero, one) = (i16x8::ZERO, i16x8::splat(1));
    let (mut least, mut greatest, mut sum, mut squares) = (i16x8::splat(255), zero, zero, i32x4::ZERO);
    for row in rows {
        let levels = widen(row, left);
        (least, greatest, sum) = (least.min(levels), greatest.max(levels), sum + levels);
        squares += levels.dot(levels);
    }
    let (least, greatest) = extremes(least, greatest);

    // Farid and Simoncelli's three-tap pair: the prefilter in 13ths, and a plain difference.
    let prefilter = |a: i16x8, b: i16x8, c: i16x8| (a + c) * i16x8::splat(3) + b * i16x8::splat(7);
    let filter_row = |row: &[u8]| {
        let row = &row[left..left + SPAN];
        let (left, right) = (widen(row, 0), widen(row, 2));
        (prefilter(left, widen(row, 1), right), right - left)
    };
    let (mut xx, mut yy, mut xy) = (i32x4::ZERO, i32x4::ZERO, i32x4::ZERO);
    let (mut larger, mut smaller, mut twist) = (zero, zero, zero);
    if greatest - least >= FLAT_RANGE {
        let inner = i16x8::from_array([-1, -1, -1, -1, -1, -1, 0, 0]);
        let (mut above, mut own) = (filter_row(rows[0]), filter_row(rows[1]));
        for row in &rows[2..] {
            let below = filter_row(row);
            let (gx, gy) = (prefilter(above.1, own.1, below.1) & inner, (below.0 - above.0) & inner);
            (xx, yy, xy) = (xx + gx.dot(gx), yy + gy.dot(gy), xy + gx.dot(gy));
            let (x, y) = (gx.abs(), gy.abs());
            let (large, small) = (x.max(y), x.min(y));
            let sign: i16x8 = (gx ^ gy ^ (x - y)) >> 15;
            let (rising, falling) = (small + small + small, large - small + large - small);
            (larger, smaller, twist) =
                (larger + large, smaller + small, twist + ((rising.min(falling) ^ sign) - sign));
            (above, own) = (own, below);
        }
    }
    let [xx, yy, xy, twist] = totals([xx, yy, xy, twist.dot(one)]).to_array();
    let [larger, smaller, sum, squares] =
        totals([larger.dot(one), smaller.dot(one), sum.dot(one), squares]).to_array();

    let (energy, size) = ((xx + yy) * ENERGY_SCALE + NOISE_ENERGY, larger + 0.414 * smaller + NOISE_SIZE);
    let (mean, least, greatest) = (sum / 64.0, f32::from(least), f32::from(greatest));
    let harmonics =
        Vec4::new((xx - yy) * ENERGY_SCALE, 2.0 * xy * ENERGY_SCALE, larger - 2.414 * smaller, twist)
            / Vec4::new(energy, energy, size, size);
    let logarithms = rough_log2(Vec4::new(energy, squares / 64.0 - mean * mean + 1.0, mean + 8.0, 1.0));
    let skew = (2.0 * mean - least - greatest) / (greatest - least + 4.0);
    CellStats {
        harmonics,
        moments: (logarithms * Vec4::new(0.25, 0.25, 0.5, 0.0)) + Vec4::new(-1.0, -1.5, -3.5, skew),
        energy,
    }
}

/// A float's bits, read as an integer, are its logarithm with straight lines between the powers of two.
#[inline(always)]
fn rough_log2(values: Vec4) -> Vec4 {
    cast::<_, Vec4>(cast::<_, i32x4>(values).round_float()) * (1.0 / (1 << 23) as f32) - 127.0
}
