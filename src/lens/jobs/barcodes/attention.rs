//! Saves the battery while a live video shows no code, or does not change.

use std::time::Duration;

use crate::barcodes::Allowance;

/// Attention is full from this probability of a readable code on, and least up to the second. Before a code is
/// read, its frames pass the first; print, cloth and keyboards seldom pass the second.
const ALERT_PROBABILITY: f32 = 0.3;
const IDLE_PROBABILITY: f32 = 0.2;
/// Someone who starts the camera is about to aim it.
const FIRST_PROBABILITY: f32 = 0.5;
/// A frame's probability counts for half after this long, which bridges a shake.
const HALF_LIFE_SECONDS: f64 = 0.4;
/// An idle frame gets this share of the budget.
const IDLE_SHARE: f32 = 0.25;
/// A picture that has stood still for this long has had every retry.
const STILL_SECONDS: f64 = 1.0;
/// Leaves three frames of four out, at 30 a second.
const LONGEST_REST: Duration = Duration::from_millis(115);

/// How likely the recent frames were to show a code, and when they last changed.
pub(super) struct Attention {
    probability: f32,
    /// Whether the last frame that was scanned was likely to show a code by itself.
    is_on_a_code: bool,
    scans: u32,
    seconds: Option<f64>,
    changed_at: f64,
}

impl Default for Attention {
    fn default() -> Self {
        Self { probability: FIRST_PROBABILITY, is_on_a_code: false, scans: 0, seconds: None, changed_at: 0.0 }
    }
}

impl Attention {
    /// Moves on to the frame taken at `seconds`.
    pub fn advance(&mut self, seconds: f64, has_changed: bool) {
        let elapsed = self.seconds.replace(seconds).map_or(0.0, |before| (seconds - before).abs());
        self.probability /= (elapsed / HALF_LIFE_SECONDS).exp2() as f32;
        if has_changed {
            self.changed_at = seconds;
        }
    }

    /// Takes in the probability that the frame shows a code that can be read.
    pub fn note(&mut self, probability: f32) {
        (self.probability, self.is_on_a_code) =
            (self.probability.max(probability), probability >= ALERT_PROBABILITY);
    }

    /// From 0 when idle to 1.
    fn level(&self) -> f32 {
        ((self.probability - IDLE_PROBABILITY) / (ALERT_PROBABILITY - IDLE_PROBABILITY)).clamp(0.0, 1.0)
    }

    /// The next frame's part of `budget`. Until a code shows, only every other frame is searched for tiny ones.
    pub fn allow(&mut self, budget: Duration) -> Allowance {
        self.scans = self.scans.wrapping_add(1);
        let finest_scale = (!self.is_on_a_code && self.scans.is_multiple_of(2)).into();
        Allowance { budget: budget.mul_f32(self.level().max(IDLE_SHARE)), finest_scale }
    }

    /// How long after this frame the next need not be searched.
    pub fn rest(&self) -> Duration {
        let is_still = self.seconds.is_some_and(|now| (now - self.changed_at).abs() > STILL_SECONDS);
        LONGEST_REST.mul_f32(if is_still { 1.0 } else { 1.0 - self.level() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUDGET: Duration = Duration::from_millis(8);

    /// After a second of moving frames with this `probability`: the rest, and the next two frames' allowances.
    fn after(attention: &mut Attention, probability: f32) -> (u128, [(u128, u32); 2]) {
        for _ in 0..30 {
            attention.advance(attention.seconds.unwrap_or_default() + 1.0 / 30.0, true);
            attention.note(probability);
        }
        let allowed = [(); 2].map(|()| attention.allow(BUDGET));
        let rounded = |time: Duration| (time.as_micros() + 500) / 1000;
        (rounded(attention.rest()), allowed.map(|each| (rounded(each.budget), each.finest_scale)))
    }

    #[test]
    fn print_gets_little_and_a_likely_code_gets_everything() {
        let mut attention = Attention::default();
        assert_eq!(attention.rest(), Duration::ZERO);
        assert_eq!(after(&mut attention, 0.1), (115, [(2, 0), (2, 1)]));
        assert_eq!(after(&mut attention, 0.4), (0, [(8, 0), (8, 0)]));
    }

    #[test]
    fn one_shaken_frame_does_not_end_attention() {
        let mut attention = Attention::default();
        after(&mut attention, 0.6);
        attention.advance(1.1, true);
        attention.note(0.0);
        assert_eq!(attention.rest(), Duration::ZERO);
    }
}
