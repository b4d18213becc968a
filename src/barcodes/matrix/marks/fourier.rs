//! The Fourier transform of a square of complex numbers, by Cooley and Tukey's method, four columns at a time.

use std::f32::consts::PI;

use glam::{Mat4, Vec2, Vec4};

/// The real and the imaginary parts of four numbers in a row.
pub type Four = [Vec4; 2];

/// The transform of `square`, whose `side` is a power of two from 4 on. Both are in rows.
pub fn transformed(square: &[Four], side: usize) -> Vec<Four> {
    columns_transformed_into_rows(&columns_transformed_into_rows(square, side), side)
}

fn columns_transformed_into_rows(square: &[Four], side: usize) -> Vec<Four> {
    let (width, mut rows) = (side / 4, Vec::with_capacity(square.len()));
    for y in 0..side {
        rows.extend_from_slice(
            &square[(y.reverse_bits() >> (usize::BITS - side.ilog2())) * width..][..width],
        );
    }
    for half in (0..side.ilog2()).map(|level| 1_usize << level) {
        let step = Vec2::from_angle(-PI / half as f32);
        for block in rows.chunks_exact_mut(2 * half * width) {
            let ((evens, odds), mut turn) = (block.split_at_mut(half * width), Vec2::X);
            for (evens, odds) in evens.chunks_exact_mut(width).zip(odds.chunks_exact_mut(width)) {
                for (even, odd) in evens.iter_mut().zip(odds) {
                    let turned = [odd[0] * turn.x - odd[1] * turn.y, odd[0] * turn.y + odd[1] * turn.x];
                    *odd = [even[0] - turned[0], even[1] - turned[1]];
                    *even = [even[0] + turned[0], even[1] + turned[1]];
                }
                turn = step.rotate(turn);
            }
        }
    }
    let mut transposed = rows.clone();
    for (y, band) in rows.chunks_exact(side).enumerate() {
        for x in 0..width {
            for part in 0..2 {
                let row = |i: usize| band[i * width + x][part];
                let block = Mat4::from_cols(row(0), row(1), row(2), row(3)).transpose();
                (0..4).for_each(|i| transposed[(4 * x + i) * width + y][part] = block.col(i));
            }
        }
    }
    transposed
}

#[cfg(test)]
#[test]
fn a_wave_becomes_one_peak_at_its_frequency() {
    let phase = |i: usize| 2.0 * PI * (5 * (i % 16) + 3 * (i / 16)) as f32 / 16.0;
    let four =
        |i: usize| [f32::cos, f32::sin].map(|part| [0, 1, 2, 3].map(|x| part(phase(4 * i + x))).into());
    let spectrum = transformed(&(0..64).map(four).collect::<Vec<_>>(), 16);
    for i in 0..256 {
        let expected = if i == 3 * 16 + 5 { 256.0 * Vec2::X } else { Vec2::ZERO };
        assert!(Vec2::from(spectrum[i / 4].map(|part| part[i % 4])).distance(expected) < 0.01, "at {i}");
    }
}
