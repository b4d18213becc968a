//! Saves the battery while a live video shows no code, or does not change.

use std::time::Duration;

use crate::barcodes::{Allowance, Outlook};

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
/// A code is seldom in view for longer than this before it reads, so what stays unread is probably none, or is cut
/// off. From then on the budget falls with the square of the time, until the second time is reached.
const UNREAD_SECONDS: [f32; 2] = [0.5, 1.4];
/// From this unread time on, every other frame is left out.
const UNREAD_REST: (f32, Duration) = (0.9, Duration::from_millis(45));
/// Unless a likely code needs them, modules of under two pixels are looked for this often.
const FINE_SEARCH_SECONDS: f64 = 0.19;
/// A picture that has stood still for this long has had every retry.
const STILL_SECONDS: f64 = 1.0;
/// Leaves three frames of four out, at 30 a second.
const LONGEST_REST: Duration = Duration::from_millis(115);

/// How likely the recent frames were to show a code, and when they last changed.
pub(super) struct Attention {
    probability: f32,
    /// Whether the last frame that was scanned was likely to show a code that needs its full resolution.
    is_on_a_fine_code: bool,
    /// How long attention has been on something that does not read. Idle time counts against it.
    unread_seconds: f32,
    seconds: Option<f64>,
    changed_at: f64,
    fine_search_at: f64,
}

impl Default for Attention {
    fn default() -> Self {
        Self {
            probability: FIRST_PROBABILITY,
            is_on_a_fine_code: true,
            unread_seconds: 0.0,
            seconds: None,
            changed_at: 0.0,
            fine_search_at: 0.0,
        }
    }
}

impl Attention {
    /// Moves on to the frame taken at `seconds`.
    pub fn advance(&mut self, seconds: f64, has_changed: bool) {
        let elapsed = self.seconds.replace(seconds).map_or(0.0, |before| (seconds - before).abs());
        self.probability /= (elapsed / HALF_LIFE_SECONDS).exp2() as f32;
        let unread_seconds = self.unread_seconds + elapsed as f32 * (2.0 * self.level() - 1.0);
        self.unread_seconds = unread_seconds.clamp(0.0, UNREAD_SECONDS[1]);
        if has_changed {
            self.changed_at = seconds;
        }
    }

    /// Takes in what the frame's search saw.
    pub fn note(&mut self, Outlook { probability, is_fine }: Outlook) {
        self.probability = self.probability.max(probability);
        self.is_on_a_fine_code = is_fine && probability >= ALERT_PROBABILITY;
        if probability == Outlook::CERTAIN.probability {
            self.unread_seconds = 0.0;
        }
    }

    /// From 0 when idle to 1.
    fn level(&self) -> f32 {
        ((self.probability - IDLE_PROBABILITY) / (ALERT_PROBABILITY - IDLE_PROBABILITY)).clamp(0.0, 1.0)
    }

    /// The work for the frame taken at `seconds`, which is at most `budget`.
    pub fn allow(&mut self, budget: Duration, seconds: f64) -> Allowance {
        let is_fine = self.is_on_a_fine_code || (seconds - self.fine_search_at).abs() >= FINE_SEARCH_SECONDS;
        if is_fine {
            self.fine_search_at = seconds;
        }
        let share = self.level().max(IDLE_SHARE).min((UNREAD_SECONDS[0] / self.unread_seconds).powi(2));
        Allowance { budget: budget.mul_f32(share), finest_scale: (!is_fine).into() }
    }

    /// How long after this frame the next need not be searched.
    pub fn rest(&self) -> Duration {
        let is_still = self.seconds.is_some_and(|now| (now - self.changed_at).abs() > STILL_SECONDS);
        let least = if self.unread_seconds > UNREAD_REST.0 { UNREAD_REST.1 } else { Duration::ZERO };
        LONGEST_REST.mul_f32(if is_still { 1.0 } else { 1.0 - self.level() }).max(least)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUDGET: Duration = Duration::from_millis(8);

    /// Plays moving frames with one outlook. Of the last: its budget in ms, and how many of six are searched at
    /// full resolution.
    fn play(attention: &mut Attention, frames: usize, probability: f32, is_fine: bool) -> (u128, usize) {
        let step = |_| {
            let seconds = attention.seconds.unwrap_or_default() + 1.0 / 30.0;
            let allowance = attention.allow(BUDGET, seconds);
            attention.advance(seconds, true);
            attention.note(Outlook { probability, is_fine });
            allowance
        };
        let allowances: Vec<Allowance> = (0..frames).map(step).collect();
        let fine = allowances.iter().rev().take(6).filter(|each| each.finest_scale == 0).count();
        ((allowances[frames - 1].budget.as_micros() + 500) / 1000, fine)
    }

    #[test]
    fn print_gets_little_and_a_likely_code_gets_everything() {
        let mut attention = Attention::default();
        assert_eq!(attention.rest(), Duration::ZERO);
        assert_eq!(play(&mut attention, 60, 0.1, true), (2, 1));
        assert_eq!(attention.rest().as_millis(), 115);
        assert_eq!(play(&mut attention, 9, 0.4, true), (8, 6));
        assert_eq!(attention.rest(), Duration::ZERO);
    }

    #[test]
    fn a_large_code_is_mostly_searched_for_at_half_resolution() {
        assert_eq!(play(&mut Attention::default(), 9, 0.6, false), (8, 1));
    }

    #[test]
    fn what_stays_unread_gets_less_until_a_read_or_a_look_away() {
        for (frames, probability) in [(1, 1.0), (75, 0.0)] {
            let mut attention = Attention::default();
            assert!(play(&mut attention, 60, 0.6, true).0 <= 1);
            assert_eq!(attention.rest(), UNREAD_REST.1);
            play(&mut attention, frames, probability, true);
            assert_eq!(play(&mut attention, 3, 0.6, true).0, 8);
        }
    }

    #[test]
    fn one_shaken_frame_does_not_end_attention() {
        let mut attention = Attention::default();
        play(&mut attention, 15, 0.6, true);
        play(&mut attention, 3, 0.0, true);
        assert_eq!(attention.rest(), Duration::ZERO);
    }
}
