//! One number per module.

use glam::{IVec2, Vec2, Vec4, ivec2};

use super::correction::Word;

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

/// Whether `at` is a place in a grid of `size`.
#[inline]
pub fn is_within(at: IVec2, size: IVec2) -> bool {
    at.cmpge(IVec2::ZERO).all() && at.cmplt(size).all()
}

/// Values in rows. Where they stand for bits, positive is ink, and the magnitude is the confidence.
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

    pub fn zeros(size: IVec2) -> Self {
        Self { size, values: vec![0.0; size.element_product() as usize] }
    }

    pub fn mean(&self) -> f32 {
        let (fours, rest) = self.values.as_chunks();
        let sum = fours.iter().map(|&four| Vec4::from(four)).sum::<Vec4>().element_sum();
        (sum + rest.iter().sum::<f32>()) / self.values.len() as f32
    }

    /// Each value's distance from the mean of all.
    pub fn deviations(&self) -> Self {
        let mean = self.mean();
        self.map(|value| (value - mean).abs())
    }

    /// Each value less the mean of those within `radius`.
    pub fn less_mean(&self, radius: usize) -> Self {
        self.zip(&self.box_mean(radius), |value, mean| value - mean)
    }

    /// Beyond the border, the border continues.
    #[inline]
    pub fn at(&self, at: IVec2) -> f32 {
        let at = at.min(self.size - 1).max(IVec2::ZERO);
        self.values[(at.y * self.size.x + at.x) as usize]
    }

    /// The place of the value at `index`.
    #[inline]
    pub fn place(&self, index: usize) -> IVec2 {
        ivec2(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    pub fn row_mut(&mut self, y: usize) -> &mut [f32] {
        let width = self.size.x as usize;
        &mut self.values[y * width..][..width]
    }

    /// The `size` modules that start at `origin` and run along `axes`.
    pub fn part(&self, origin: IVec2, [across, down]: [IVec2; 2], size: IVec2) -> Self {
        Self::from_fn(size, |at| self.at(origin + across * at.x + down * at.y))
    }

    pub fn transposed(&self) -> Self {
        self.part(IVec2::ZERO, [IVec2::Y, IVec2::X], ivec2(self.size.y, self.size.x))
    }

    pub fn map(&self, change: impl Fn(f32) -> f32) -> Self {
        Self { size: self.size, values: self.values.iter().copied().map(change).collect() }
    }

    /// The length of the gradient at each place. The top and bottom rows get none.
    pub fn gradient(&self) -> Self {
        let (width, mut result) = (self.size.x as usize, Self::zeros(self.size));
        let columns = self.values.iter().zip(&self.values[2 * width..]);
        let neighbours = self.values[width - 1..].windows(3).zip(columns);
        for (length, (row, (above, below))) in result.values[width..].iter_mut().zip(neighbours) {
            *length = Vec2::new(row[2] - row[0], below - above).length();
        }
        result
    }

    pub fn zip(&self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        let values = self.values.iter().zip(&other.values).map(|(&a, &b)| combine(a, b)).collect();
        Self { size: self.size, values }
    }

    /// The mean of the modules within `radius` of each, over those that exist.
    pub fn box_mean(&self, radius: usize) -> Self {
        self.oblong_mean([radius; 2])
    }

    /// Like [`Self::box_mean`], with one radius across and another down.
    pub fn oblong_mean(&self, [radius, radius_down]: [usize; 2]) -> Self {
        let (width, height) = (self.size.x as usize, self.size.y as usize);
        let span =
            |at: usize, radius: usize, size: usize| at.saturating_sub(radius)..(at + radius + 1).min(size);
        let shares: Vec<f32> = (0..width).map(|x| 1.0 / span(x, radius, width).len() as f32).collect();
        let mut values = Vec::with_capacity(self.values.len());
        // The sums down the columns of the present rows, with blank columns on both sides.
        let (mut columns, mut rows) = (vec![0.0; width + 2 * radius + 1], 0..0);
        for y in 0..height {
            let next = span(y, radius_down, height);
            for (changed, sign) in [(rows.end..next.end, 1.0), (rows.start..next.start, -1.0)] {
                for row in self.values[changed.start * width..changed.end * width].chunks_exact(width) {
                    columns[radius + 1..].iter_mut().zip(row).for_each(|(sum, value)| *sum += sign * value);
                }
            }
            rows = next;
            let (mut sum, row_share) = (columns[..=2 * radius].iter().sum::<f32>(), 1.0 / rows.len() as f32);
            values.extend(columns.iter().zip(&columns[2 * radius + 1..]).zip(&shares).map(
                |((left, entered), share)| {
                    sum += entered - left;
                    sum * share * row_share
                },
            ));
        }
        Self { size: self.size, values }
    }

    /// Packs the bits at `places`, the first highest.
    pub fn word(&self, places: impl IntoIterator<Item = IVec2>) -> Word {
        Word::of(places.into_iter().map(|at| self.at(at)))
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
}
