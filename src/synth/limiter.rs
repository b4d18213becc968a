//! Keeps the mix within full scale. It adds no delay, and leaves quieter sound untouched to the bit.

use super::Frame;

/// The highest sample that leaves the synth.
pub const CEILING: f32 = 0.98;

/// The gain stays down for longer than a cycle of the lowest audible pitch, so it does not distort it.
const HOLD_S: f32 = 0.06;

/// Then it rises again by 8.7 dB in this time.
const RECOVERY_S: f32 = 0.25;

pub(super) struct Limiter {
    /// The level that is scaled down to the ceiling.
    peak: f32,
    held_frames: u32,
    hold_frames: u32,
    recovery: f32,
}

impl Limiter {
    pub fn new(rate_hz: u32) -> Self {
        let rate_hz = rate_hz as f32;
        let recovery = 1.0 - 1.0 / (RECOVERY_S * rate_hz);
        Self { peak: CEILING, held_frames: 0, hold_frames: (HOLD_S * rate_hz) as u32, recovery }
    }

    pub fn limit(&mut self, frame: Frame) -> Frame {
        // The shader silences a broken voice; a broken driver must not reach the ears either.
        let frame = frame.map(|sample| if sample.is_finite() { sample } else { 0.0 });
        let level = frame[0].abs().max(frame[1].abs());
        if level >= self.peak {
            (self.peak, self.held_frames) = (level, 0);
        } else if self.held_frames < self.hold_frames {
            self.held_frames += 1;
        } else {
            self.peak = (self.peak * self.recovery).max(level).max(CEILING);
        }
        frame.map(|sample| (sample * (CEILING / self.peak)).clamp(-CEILING, CEILING))
    }
}
