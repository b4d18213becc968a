//! Which frames of a live video are the sharp ones.

use crate::frame::Plane;

/// Sharpness is measured along this many rows.
const MEASURED_ROWS: usize = 48;
/// The sharpest frame so far counts for half after this long, about one sweep of a hunting focus.
const HALF_LIFE_SECONDS: f64 = 0.5;
/// The sharpest recent frame gets this many times the budget.
const MAX_WEIGHT: f32 = 2.0;

/// How sharp recent frames were. A frame that is blurrier than one that did not read will not read either.
#[derive(Default)]
pub(super) struct Sharpness {
    peak: f32,
    seconds: f64,
}

impl Sharpness {
    /// The factor on the budget of a frame with this `luma`.
    pub fn weigh(&mut self, luma: &Plane, seconds: f64) -> f32 {
        let elapsed = (seconds - std::mem::replace(&mut self.seconds, seconds)).abs();
        let sharpness = gradient_energy(luma).max(1.0);
        self.peak = sharpness.max(self.peak / (elapsed / HALF_LIFE_SECONDS).exp2() as f32);
        MAX_WEIGHT * (sharpness / self.peak).powi(2)
    }
}

/// Brenner's measure of focus, across and down, in the middle of the picture.
fn gradient_energy(luma: &Plane) -> f32 {
    let (left, width, top) = (luma.width / 6, (luma.width * 2 / 3).saturating_sub(2), luma.height / 6);
    let end = (top + luma.height * 2 / 3).saturating_sub(2);
    let energy = |a: &[u8], b: &[u8]| {
        a.iter().zip(b).map(|(&a, &b)| u32::from(a.abs_diff(b)).pow(2)).fold(0, u32::wrapping_add) as f32
    };
    let of_row = |y: usize| {
        let (row, below) = (&luma.row(y)[left..], &luma.row(y + 2)[left..]);
        energy(&row[..width], row.get(2..).unwrap_or_default()) + energy(&row[..width], below)
    };
    (top..end).step_by(luma.height / MEASURED_ROWS + 1).map(of_row).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Bars 8 pixels wide, whose edges are spread over `blur_px`.
    fn bars(blur_px: usize) -> Plane {
        let level = |x: usize| ((x..x + blur_px).filter(|x| x / 8 % 2 == 0).count() * 255 / blur_px) as u8;
        Plane { width: 320, height: 240, levels: (0..320 * 240).map(level).collect() }
    }

    #[test]
    fn a_frame_blurrier_than_a_recent_one_gets_little_until_that_is_forgotten() {
        let mut sharpness = Sharpness::default();
        let frames = [(6, 0.0), (1, 0.03), (6, 0.06), (6, 2.0)];
        let weights = frames.map(|(blur_px, seconds)| sharpness.weigh(&bars(blur_px), seconds));
        assert!(weights[2] < 0.5, "{weights:?}");
        assert_eq!([weights[0], weights[1], weights[3]], [MAX_WEIGHT; 3]);
    }
}
