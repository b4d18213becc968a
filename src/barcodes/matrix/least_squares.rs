//! Weighted linear least squares that takes its observations one at a time.

/// The normal equations of `N` unknowns.
#[derive(Clone)]
pub struct LeastSquares<const N: usize> {
    normal: [[f64; N]; N],
    target: [f64; N],
}

impl<const N: usize> LeastSquares<N> {
    /// No observations yet: each unknown is believed to be zero with the given weight.
    pub fn new(priors: [f32; N]) -> Self {
        let mut normal = [[0.0; N]; N];
        for (i, prior) in priors.into_iter().enumerate() {
            normal[i][i] = f64::from(prior);
        }
        Self { normal, target: [0.0; N] }
    }

    /// Observes that `terms`, times the unknowns, add up to `value`.
    #[inline]
    pub fn add(&mut self, terms: [f32; N], value: f32, weight: f32) {
        for ((row, target), term) in self.normal.iter_mut().zip(&mut self.target).zip(terms) {
            let weighted = f64::from(term * weight);
            *target += weighted * f64::from(value);
            row.iter_mut().zip(terms).for_each(|(sum, other)| *sum += weighted * f64::from(other));
        }
    }

    /// `None` if the observations leave an unknown open.
    pub fn solve(&self) -> Option<[f32; N]> {
        const SMALLEST_PIVOT: f64 = 1e-9;
        // The matrix is positive definite, so elimination needs no pivoting.
        let Self { mut normal, mut target } = self.clone();
        for i in 0..N {
            let pivot = normal[i];
            let inverse = (pivot[i] > SMALLEST_PIVOT).then(|| 1.0 / pivot[i])?;
            for below in i + 1..N {
                let factor = pivot[below] * inverse;
                normal[below].iter_mut().zip(pivot).for_each(|(value, above)| *value -= factor * above);
                target[below] -= factor * target[i];
            }
        }
        for i in (0..N).rev() {
            let known: f64 = (i + 1..N).map(|j| normal[i][j] * target[j]).sum();
            target[i] = (target[i] - known) / normal[i][i];
        }
        Some(target.map(|value| value as f32))
    }
}
