//! Small linear least-squares problems.

use std::ops::Range;

/// Below this, a pivot is rounding noise.
const SMALLEST_PIVOT: f64 = 1e-9;

/// The normal equations `JᵀJ x = Jᵀr` of a problem with `N` unknowns.
#[derive(Clone)]
pub struct NormalEquations<const N: usize> {
    /// Only the lower triangle is used.
    pub matrix: [[f64; N]; N],
    pub vector: [f64; N],
}

impl<const N: usize> NormalEquations<N> {
    pub fn new() -> Self {
        Self { matrix: [[0.0; N]; N], vector: [0.0; N] }
    }

    /// No equations yet, but each unknown is believed to be zero with the given weight.
    pub fn with_priors(weights: [f32; N]) -> Self {
        let mut equations = Self::new();
        (0..N).for_each(|i| equations.matrix[i][i] = weights[i].into());
        equations
    }

    /// Adds the equation `row · x = value`.
    pub fn add(&mut self, row: [f64; N], value: f64) {
        self.add_weighted(row, value, 1.0);
    }

    /// Adds that equation as if it had been seen `weight` times.
    #[inline]
    pub fn add_weighted<T: Into<f64> + Copy>(&mut self, row: [T; N], value: T, weight: T) {
        for i in 0..N {
            let weighted = row[i].into() * weight.into();
            self.vector[i] += weighted * value.into();
            for (sum, term) in self.matrix[i][..=i].iter_mut().zip(row) {
                *sum += weighted * term.into();
            }
        }
    }

    /// Takes `unknowns` out of the equations of those after them, which leaves their Schur complement. Those
    /// before must be out already. Returns the squared error that they explain, if the equations determine them.
    pub fn eliminate(&mut self, unknowns: Range<usize>) -> Option<f64> {
        self.eliminate_among(N, unknowns)
    }

    /// [`Self::eliminate`] within the first `count` equations.
    #[inline]
    fn eliminate_among(&mut self, count: usize, unknowns: Range<usize>) -> Option<f64> {
        let mut explained = 0.0;
        for k in unknowns {
            let pivot = Some(self.matrix[k][k]).filter(|&pivot| pivot >= SMALLEST_PIVOT)?;
            let column: [f64; N] = std::array::from_fn(|i| self.matrix[i][k]);
            for i in k + 1..count {
                let factor = column[i] / pivot;
                self.vector[i] -= factor * self.vector[k];
                (k + 1..i + 1).for_each(|j| self.matrix[i][j] -= factor * column[j]);
            }
            explained += self.vector[k].powi(2) / pivot;
        }
        Some(explained)
    }

    /// Adds what `other` says of the unknowns from `first` on, once it has eliminated the rest.
    pub fn add_from(&mut self, first: usize, other: &Self) {
        for i in first..N {
            self.vector[i] += other.vector[i];
            (first..=i).for_each(|j| self.matrix[i][j] += other.matrix[i][j]);
        }
    }

    /// Fills in the eliminated `unknowns` of `x`, from those after them.
    pub fn substitute(&self, unknowns: Range<usize>, x: &mut [f64; N]) {
        for k in unknowns.rev() {
            let known: f64 = (k + 1..N).map(|i| self.matrix[i][k] * x[i]).sum();
            x[k] = (self.vector[k] - known) / self.matrix[k][k];
        }
    }

    /// Solves for every unknown.
    pub fn solution(&self) -> Option<[f32; N]> {
        Some(self.solve(N)?.map(|value| value as f32))
    }

    /// Solves for the first `count` unknowns, with the others held at zero. `None` if the equations do not
    /// determine them.
    pub fn solve(&self, count: usize) -> Option<[f64; N]> {
        let (mut reduced, mut x) = (self.clone(), [0.0; N]);
        reduced.eliminate_among(count, 0..count)?;
        reduced.substitute(0..count, &mut x);
        x.iter().all(|value| value.is_finite()).then_some(x)
    }
}
