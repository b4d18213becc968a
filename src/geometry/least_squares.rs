//! Small linear least-squares problems.

/// The normal equations `JᵀJ x = Jᵀr` of a problem with `N` unknowns.
pub struct NormalEquations<const N: usize> {
    /// Only the lower triangle is used.
    pub matrix: [[f64; N]; N],
    pub vector: [f64; N],
}

impl<const N: usize> NormalEquations<N> {
    pub fn new() -> Self {
        Self { matrix: [[0.0; N]; N], vector: [0.0; N] }
    }

    /// Adds the equation `row · x = value`.
    pub fn add(&mut self, row: [f64; N], value: f64) {
        for i in 0..N {
            self.vector[i] += row[i] * value;
            for j in 0..=i {
                self.matrix[i][j] += row[i] * row[j];
            }
        }
    }

    /// Solves for the first `count` unknowns by Cholesky's method, with the others held at zero. `None` if
    /// the equations do not determine them.
    pub fn solve(&self, count: usize) -> Option<[f64; N]> {
        let (mut lower, mut x) = (self.matrix, self.vector);
        x[count..].fill(0.0);
        for i in 0..count {
            for j in 0..=i {
                let rest = lower[i][j] - (0..j).map(|k| lower[i][k] * lower[j][k]).sum::<f64>();
                lower[i][j] = if i == j { rest.sqrt() } else { rest / lower[j][j] };
            }
            x[i] = (x[i] - (0..i).map(|k| lower[i][k] * x[k]).sum::<f64>()) / lower[i][i];
        }
        for i in (0..count).rev() {
            x[i] = (x[i] - (i + 1..count).map(|k| lower[k][i] * x[k]).sum::<f64>()) / lower[i][i];
        }
        x.iter().all(|value| value.is_finite()).then_some(x)
    }
}
