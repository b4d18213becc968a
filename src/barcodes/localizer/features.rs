//! The network's inputs: each cell's own terms, Ando's maps and Sörös's saliency. The CPU's twin of
//! `ando.wgsl` and `saliency.wgsl`.

use std::ops::{Add, Mul};

use glam::{Vec4, Vec4Swizzles};

use super::map::{self, DIRECTION_BITS, LOGIT_BITS};
use super::network::{MemoryLayout, Texel, signed_bytes, texel};
use super::structure::{CELL_PX, CellStats, NOISE_ENERGY, row_of_cells};
use crate::frame::Plane;

/// A Gaussian of 1.3 cells, and a box: a neighbour's weight, then the centre's.
const WINDOW: [f32; 2] = [0.3, 0.4];
const BOX: [f32; 2] = [1.0 / 3.0; 2];

/// The inputs for one scale.
pub struct Features {
    pub layout: MemoryLayout,
    /// Two images in that layout, one after the other: the cells' own eight terms, and eight from their windows.
    pub texels: Vec<Texel>,
    /// The map's cells, row by row without a border, with all but the network's outputs.
    pub cells: Vec<map::Cell>,
}

/// What the window sums.
#[derive(Clone, Copy, Default)]
struct Sums {
    /// The structure matrix: `Cxx - Cyy`, `2 Cxy` and the trace.
    matrix: Vec4,
    harmonics: Vec4,
}

impl Add for Sums {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { matrix: self.matrix + other.matrix, harmonics: self.harmonics + other.harmonics }
    }
}

impl Mul<f32> for Sums {
    type Output = Self;

    #[inline(always)]
    fn mul(self, weight: f32) -> Self {
        Self { matrix: self.matrix * weight, harmonics: self.harmonics * weight }
    }
}

/// A 3×3 filter that is fed row by row, and so stays in the processor's cache. Outside the map lie zeros.
struct Filter<T> {
    weights: [f32; 2],
    /// The last three rows, each between two zeros.
    rows: [Vec<T>; 3],
}

impl<T: Copy + Default + Add<Output = T> + Mul<f32, Output = T>> Filter<T> {
    fn new(weights: [f32; 2], width: usize) -> Self {
        Self { weights, rows: std::array::from_fn(|_| vec![T::default(); width + 1]) }
    }

    /// Makes room for the next row, which starts as zeros.
    fn next_row(&mut self) -> &mut [T] {
        self.rows.rotate_left(1);
        self.rows[2].fill(T::default());
        &mut self.rows[2]
    }

    /// The row before the last one, filtered.
    #[inline(always)]
    fn middle_row(&self) -> impl Iterator<Item = T> {
        let ([side, centre], [above, own, below]) = (self.weights, &self.rows);
        let mut columns =
            above.iter().zip(own).zip(below).map(move |((&a, &b), &c)| (a + c) * side + b * centre);
        let (mut left, mut here) = (T::default(), columns.next().unwrap_or_default());
        columns.map(move |right| {
            let sum = (left + right) * side + here * centre;
            (left, here) = (here, right);
            sum
        })
    }
}

/// The squared lengths of both harmonics, in the first two lanes and again in the last two.
#[inline(always)]
fn powers(harmonics: Vec4) -> Vec4 {
    let squares = harmonics * harmonics;
    squares.xzxz() + squares.ywyw()
}

impl Features {
    pub fn of(plane: &Plane) -> Self {
        let layout =
            MemoryLayout { width: plane.width.div_ceil(CELL_PX), height: plane.height.div_ceil(CELL_PX) };
        let MemoryLayout { width, height } = layout;
        let mut texels = vec![Texel::default(); 2 * layout.len()];
        let mut map_cells = vec![map::Cell::default(); width * height];
        let (own, windowed) = texels.split_at_mut(layout.len());
        let (mut window, mut saliency) =
            (Filter::<Sums>::new(WINDOW, width), Filter::<Vec4>::new(BOX, width));
        let mut cells: [_; 3] = std::array::from_fn(|_| vec![CellStats::default(); width]);
        // The window lags one row behind the cells, and the box two.
        for y in 0..height + 2 {
            let sums = window.next_row();
            if y < height {
                row_of_cells(plane, y, &mut cells[y % 3]);
                for ((cell, sums), own) in cells[y % 3].iter().zip(sums).zip(&mut own[layout.row(y)]) {
                    *sums =
                        Sums { matrix: cell.harmonics.with_z(1.0) * cell.energy, harmonics: cell.harmonics };
                    *own = texel(cell.harmonics, cell.moments);
                }
            }
            let maps = saliency.next_row();
            if (1..=height).contains(&y) {
                let row = map_cells[(y - 1) * width..].iter_mut().zip(&cells[(y - 1) % 3]);
                for ((sums, maps), (map_cell, cell)) in window.middle_row().zip(maps).zip(row) {
                    *maps = ando(sums);
                    let bytes = |values, bits| signed_bytes(texel(values, values), bits);
                    *map_cell =
                        [bytes(cell.moments.yyyy(), LOGIT_BITS), bytes(sums.harmonics, DIRECTION_BITS)];
                }
            }
            if let Some(y) = y.checked_sub(2) {
                let inputs = saliency.middle_row().zip(&saliency.rows[1]).zip(&cells[y % 3]);
                for (((boxed, &maps), cell), windowed) in inputs.zip(&mut windowed[layout.row(y)]) {
                    *windowed = texel(maps, powers(cell.harmonics).with_x(boxed.x - boxed.y).with_y(boxed.y));
                }
            }
        }
        Self { layout, texels, cells: map_cells }
    }
}

/// Ando's edge and corner measures, then how well the window's cells agree on bars and on a grid.
#[inline(always)]
fn ando(Sums { matrix, harmonics }: Sums) -> Vec4 {
    let signal = (matrix.z - NOISE_ENERGY).max(0.0);
    let edges = matrix.x * matrix.x + matrix.y * matrix.y;
    let scale = (matrix.z * matrix.z).recip();
    powers(harmonics).with_x(edges * scale).with_y((signal * signal - edges).max(0.0) * scale)
}
