//! Making sound, and measuring it.

use std::f64::consts::TAU;

use shaderlens::block_on;
use shaderlens::synth::{Controls, Frame, Note, Patch, Synth};

use crate::common::gpu;

pub const RATE: u32 = 48000;
pub const SECOND: usize = RATE as usize;

/// Holds the output at the note's gain, which shows its envelope and fades.
pub const LEVEL: &str = "fn voice(v: Voice) -> vec2f { return vec2f(1.0); }";

/// A synth with one patch, loaded as "test".
pub fn synth_with(patch: &Patch) -> Synth {
    let mut synth = Synth::new(gpu(), RATE).unwrap();
    block_on(synth.load("test", patch)).unwrap();
    synth
}

pub fn built_in(name: &str) -> Synth {
    synth_with(&Patch::built_in(name).unwrap())
}

pub fn written(source: &str) -> Synth {
    synth_with(&Patch::new(source).unwrap())
}

pub fn controls(frequency_hz: f64, gain: f32) -> Controls {
    Controls { frequency_hz, gain, ..Controls::default() }
}

pub fn note(frequency_hz: f64, gain: f32) -> Note {
    Note { controls: controls(frequency_hz, gain), ..Note::default() }
}

pub fn render(synth: &mut Synth, frames: usize) -> Vec<Frame> {
    let mut output = vec![Frame::default(); frames];
    block_on(synth.render(&mut output)).unwrap();
    output
}

pub fn channel(frames: &[Frame], side: usize) -> Vec<f64> {
    frames.iter().map(|frame| f64::from(frame[side])).collect()
}

pub fn left(synth: &mut Synth, frames: usize) -> Vec<f64> {
    channel(&render(synth, frames), 0)
}

/// The second of `note` that begins one second in.
pub fn settled(mut synth: Synth, note: Note) -> Vec<f64> {
    synth.play("test", note).unwrap();
    synth.skip(SECOND as u64).unwrap();
    left(&mut synth, SECOND)
}

pub fn sine(hz: f64, frame: usize) -> f64 {
    (TAU * hz * frame as f64 / f64::from(RATE)).sin()
}

/// How far, in decibels, `expected` stands above the difference between it and `samples`.
pub fn match_db(samples: &[f64], expected: impl Fn(usize) -> f64) -> f64 {
    let pairs = samples.iter().enumerate().map(|(frame, sample)| (sample, expected(frame)));
    let (signal, error) = pairs.fold((0.0, 0.0), |(signal, error), (got, want)| {
        (signal + want * want, error + (got - want).powi(2))
    });
    10.0 * (signal / error).log10()
}

/// The amplitude at `hz`, through a Hann window.
pub fn amplitude(samples: &[f64], hz: f64) -> f64 {
    let count = samples.len() as f64;
    let (real, imaginary) =
        samples.iter().enumerate().fold((0.0, 0.0), |(real, imaginary), (frame, sample)| {
            let windowed = sample * (1.0 - (TAU * frame as f64 / count).cos());
            let (sin, cos) = (TAU * hz * frame as f64 / f64::from(RATE)).sin_cos();
            (real + windowed * cos, imaginary + windowed * sin)
        });
    2.0 * f64::hypot(real, imaginary) / count
}

pub fn peak(samples: &[f64]) -> f64 {
    samples.iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}

/// The largest step between neighbouring samples, which is what a click is.
pub fn steepest(samples: &[f64]) -> f64 {
    samples.windows(2).fold(0.0, |steepest, pair| steepest.max((pair[1] - pair[0]).abs()))
}
