//! One sounding note, and the description of each of its ticks that the shader reads.

use std::rc::Rc;

use super::render::Instrument;
use super::{Controls, Note, TICK_FRAMES};

/// Controls move 63% of the way to a new value in this time: quick to the ear, slow enough to turn
/// the steps of a 30 fps camera or a MIDI wheel into a glide.
const SMOOTHING_S: f64 = 0.02;

/// Cycles are counted in fixed point with this much fraction, so ten hours drift by 1e-9 of a turn.
const FRACTION_BITS: u32 = 64;
const UNITS_PER_CYCLE: f64 = (1u128 << FRACTION_BITS) as f64;

/// The shader counts in 1/65536 of a cycle, and up to 65536 cycles: what partials at ratios in steps
/// of 1/65536 need to stay continuous.
const UNITS_PER_SHADER_UNIT: f64 = UNITS_PER_CYCLE / 65536.0;

/// Fades move in whole steps between 0 and this.
const FULL_FADE: i32 = 48;

/// How quickly a voice leaves, in fade steps a tick.
#[derive(Clone, Copy)]
pub(super) enum Fade {
    /// 3 ticks, 8 ms at 48 kHz: makes room for another note without a click.
    Steal = 16,
    /// 48 ticks, 128 ms at 48 kHz: gives way to the same note on an edited patch.
    Cross = 1,
}

/// One tick of one voice, as the four texels that `shaders/synth/voices.wgsl` reads. Whole numbers
/// travel as 16-bit halves, which floats hold exactly. Pairs are values at the tick's two ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Grain {
    /// Whole cycles; the rest of a cycle; the step per frame and what rounding it to f32 lost.
    pitch: [f32; 4],
    /// The age in frames, high and low; the step's change over the tick; frames since release.
    clocks: [f32; 4],
    /// Left and right gain, as a pair.
    gains: [f32; 4],
    /// Timbre and gain, as a pair.
    tone: [f32; 4],
}

impl Grain {
    pub const TEXELS: usize = 4;

    pub fn texels(self) -> [[f32; 4]; Self::TEXELS] {
        [self.pitch, self.clocks, self.gains, self.tone]
    }
}

#[derive(Clone)]
pub(super) struct Voice {
    pub id: u32,
    pub instrument: Rc<Instrument>,
    pub start: u64,
    /// The frame on which the note is let go, or `u64::MAX`.
    pub release: u64,
    pub target: Controls,
    controls: Controls,
    /// The cycles played up to the frame `counted_to`.
    cycles: i128,
    counted_to: u64,
    /// The voice's share of the note is the lesser of these. One that leaves before it has fully come
    /// in therefore waits for the voices before it, and the shares always add up to one.
    faded_in: i32,
    still_to_fade_out: i32,
    leaving: Option<Fade>,
}

impl Voice {
    pub fn new(note: Note, instrument: Rc<Instrument>) -> Self {
        Self {
            id: note.id,
            instrument,
            start: note.start,
            release: note.start.saturating_add(note.frames.unwrap_or(u64::MAX)),
            target: note.controls,
            controls: note.controls,
            cycles: 0,
            counted_to: note.start,
            faded_in: FULL_FADE,
            still_to_fade_out: FULL_FADE,
            leaving: None,
        }
    }

    /// Fades this voice out, and returns the same note fading in on `instrument`, in phase with it.
    pub fn cross_fade_to(&mut self, instrument: Rc<Instrument>) -> Self {
        self.fade_out(Fade::Cross);
        Self { instrument, faded_in: 0, leaving: None, ..self.clone() }
    }

    pub fn fade_out(&mut self, fade: Fade) {
        self.leaving = Some(fade);
    }

    pub fn is_leaving(&self) -> bool {
        self.leaving.is_some()
    }

    pub fn has_sounded(&self) -> bool {
        self.counted_to != self.start
    }

    pub fn has_ended(&self, now: u64) -> bool {
        let release_s = f64::from(self.instrument.envelope.release_s);
        let release_frames = (release_s * f64::from(self.instrument.rate_hz)).ceil() as u64;
        (self.is_leaving() && self.fade() == 0) || now >= self.release.saturating_add(release_frames)
    }

    /// Describes the tick that begins on the frame `now`, and moves past it.
    pub fn advance(&mut self, now: u64) -> Grain {
        let (from, from_step, [from_left, from_right]) = (self.controls, self.step(), self.stereo_gain());
        // This counts back for a note that starts within the tick, and on over frames that were skipped.
        let cycles = self.cycles + from_step * (i128::from(now) - i128::from(self.counted_to));
        self.smooth_controls();
        match self.leaving {
            Some(fade) => self.still_to_fade_out -= fade as i32,
            None => self.faded_in = FULL_FADE.min(self.faded_in + Fade::Cross as i32),
        }
        let (to, to_step, [to_left, to_right]) = (self.controls, self.step(), self.stereo_gain());
        self.cycles = cycles + (from_step + to_step) * (TICK_FRAMES as i128 / 2);
        self.counted_to = now + TICK_FRAMES as u64;

        let step = from_step as f64 / UNITS_PER_SHADER_UNIT;
        let glide = to_step as f64 / UNITS_PER_SHADER_UNIT - step;
        let within_cycle = cycles as u64 as f64 / UNITS_PER_SHADER_UNIT;
        let age = now as i64 - self.start as i64;
        let released = now as f64 - self.release as f64;
        Grain {
            pitch: [
                f32::from((cycles >> FRACTION_BITS) as u16),
                within_cycle as f32,
                step as f32,
                (step - f64::from(step as f32)) as f32,
            ],
            clocks: [(age >> 16) as f32, (age & 0xffff) as f32, glide as f32, released as f32],
            gains: [from_left, from_right, to_left, to_right],
            tone: [from.timbre, from.gain, to.timbre, to.gain],
        }
    }

    fn step(&self) -> i128 {
        (self.controls.frequency_hz / f64::from(self.instrument.rate_hz) * UNITS_PER_CYCLE) as i128
    }

    fn fade(&self) -> i32 {
        self.faded_in.min(self.still_to_fade_out)
    }

    fn stereo_gain(&self) -> [f32; 2] {
        let gain = self.controls.gain * self.fade() as f32 / FULL_FADE as f32;
        [1.0 - self.controls.pan, 1.0 + self.controls.pan].map(|power| gain * power.max(0.0).sqrt())
    }

    fn smooth_controls(&mut self) {
        let tick_s = TICK_FRAMES as f64 / f64::from(self.instrument.rate_hz);
        let share = tick_s / (tick_s + SMOOTHING_S);
        let (controls, target) = (&mut self.controls, self.target);
        controls.frequency_hz += share * (target.frequency_hz - controls.frequency_hz);
        controls.gain += share as f32 * (target.gain - controls.gain);
        controls.pan += share as f32 * (target.pan - controls.pan);
        controls.timbre += share as f32 * (target.timbre - controls.timbre);
    }
}
