//! What a player asks of the synth.

use super::error::{Error, require};

/// The lowest pitch. Nothing is heard this low, but a patch may use it as a rhythm.
const MIN_FREQUENCY_HZ: f64 = 1.0;

/// What a player can change while a note sounds. Changes are smoothed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Controls {
    /// Pitch, from 1 Hz to below half the sample rate.
    pub frequency_hz: f64,
    /// Linear level, from 0 to 1.
    pub gain: f32,
    /// From -1 (left) to 1 (right), at equal power.
    pub pan: f32,
    /// From 0 to 1. Each patch decides what it does.
    pub timbre: f32,
}

impl Default for Controls {
    /// Concert A, in the middle, quiet enough for a chord.
    fn default() -> Self {
        Self { frequency_hz: 440.0, gain: 0.25, pan: 0.0, timbre: 0.0 }
    }
}

impl Controls {
    pub(super) fn check(&self, rate_hz: u32) -> Result<(), Error> {
        require(
            (MIN_FREQUENCY_HZ..f64::from(rate_hz) / 2.0).contains(&self.frequency_hz),
            "frequency must be at least 1 Hz and below half the sample rate",
        )?;
        require((0.0..=1.0).contains(&self.gain), "gain must be from 0 to 1")?;
        require((-1.0..=1.0).contains(&self.pan), "pan must be from -1 to 1")?;
        require((0.0..=1.0).contains(&self.timbre), "timbre must be from 0 to 1")
    }
}

/// One note. Times count frames from the start of the synth's output.
#[derive(Clone, Copy, Debug, Default)]
pub struct Note {
    /// The caller's own number for this note, by which to adjust or release it. Use each only once.
    pub id: u32,
    /// The frame on which it begins. A frame already rendered means as soon as possible.
    pub start: u64,
    /// How many frames it is held for, or `None` until it is released.
    pub frames: Option<u64>,
    /// Its pitch, level, place and tone at the start.
    pub controls: Controls,
}
