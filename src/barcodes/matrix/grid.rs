//! One number per module.

use glam::{IVec2, ivec2};

/// The eight ways to lay a symbol on a lattice, as where its x and y axes point. The last four mirror it.
pub const ORIENTATIONS: [[IVec2; 2]; 8] = [
    [IVec2::X, IVec2::Y],
    [IVec2::Y, IVec2::NEG_X],
    [IVec2::NEG_X, IVec2::NEG_Y],
    [IVec2::NEG_Y, IVec2::X],
    [IVec2::Y, IVec2::X],
    [IVec2::NEG_X, IVec2::Y],
    [IVec2::NEG_Y, IVec2::NEG_X],
    [IVec2::X, IVec2::NEG_Y],
];

/// Values in rows. Where they stand for bits, positive is ink, and the size is the confidence.
#[derive(Clone)]
pub struct Grid {
    pub size: IVec2,
    pub values: Vec<f32>,
}

impl Grid {
    pub fn from_fn(size: IVec2, mut value: impl FnMut(IVec2) -> f32) -> Self {
        let mut values = Vec::with_capacity(size.element_product() as usize);
        for y in 0..size.y {
            values.extend((0..size.x).map(|x| value(ivec2(x, y))));
        }
        Self { size, values }
    }

    /// Beyond the border, the border continues.
    #[inline]
    pub fn at(&self, at: IVec2) -> f32 {
        let at = at.min(self.size - 1).max(IVec2::ZERO);
        self.values[(at.y * self.size.x + at.x) as usize]
    }

    pub fn is_ink(&self, at: IVec2) -> bool {
        self.at(at) > 0.0
    }

    /// The `size` modules that start at `origin` and run along `axes`.
    pub fn part(&self, origin: IVec2, [across, down]: [IVec2; 2], size: IVec2) -> Self {
        Self::from_fn(size, |at| self.at(origin + across * at.x + down * at.y))
    }

    pub fn transposed(&self) -> Self {
        self.part(IVec2::ZERO, [IVec2::Y, IVec2::X], ivec2(self.size.y, self.size.x))
    }

    pub fn zip(&self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        let values = self.values.iter().zip(&other.values).map(|(&a, &b)| combine(a, b)).collect();
        Self { size: self.size, values }
    }

    /// The mean of the modules within `radius` of each, over those that exist.
    pub fn box_mean(&self, radius: usize) -> Self {
        let (width, height) = (self.size.x as usize, self.size.y as usize);
        let span = |at: usize, size: usize| at.saturating_sub(radius)..(at + radius + 1).min(size);
        let mut values = Vec::with_capacity(self.values.len());
        let mut sums = vec![0.0; width + 1];
        for y in 0..height {
            let rows = span(y, height);
            sums.fill(0.0);
            for row in self.values[rows.start * width..rows.end * width].chunks_exact(width) {
                sums[1..].iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
            }
            for x in 0..width {
                sums[x + 1] += sums[x];
            }
            values.extend((0..width).map(|x| {
                let columns = span(x, width);
                (sums[columns.end] - sums[columns.start]) / (columns.len() * rows.len()) as i32 as f32
            }));
        }
        Self { size: self.size, values }
    }

    /// Packs the bits at `places`, the first highest.
    pub fn word(&self, places: impl IntoIterator<Item = IVec2>) -> u32 {
        places.into_iter().fold(0, |word, at| word << 1 | u32::from(self.is_ink(at)))
    }

    /// From -1 to 1: how well the modules agree with a pattern of places and whether each is ink.
    pub fn agreement(&self, pattern: impl IntoIterator<Item = (IVec2, bool)>) -> f32 {
        let (agreed, total) =
            pattern.into_iter().fold((0.0, f32::EPSILON), |(agreed, total), (at, is_ink)| {
                let value = self.at(at).clamp(-1.0, 1.0);
                (agreed + if is_ink { value } else { -value }, total + value.abs())
            });
        agreed / total
    }

    /// The form that rxing's parsers take.
    pub fn to_bit_matrix(&self) -> Option<rxing::common::BitMatrix> {
        let mut bits = rxing::common::BitMatrix::new(self.size.x as u32, self.size.y as u32).ok()?;
        for (y, row) in (0..).zip(self.values.chunks_exact(self.size.x as usize)) {
            (0..).zip(row).filter(|&(_, &value)| value > 0.0).for_each(|(x, _)| bits.set(x, y));
        }
        Some(bits)
    }
}
