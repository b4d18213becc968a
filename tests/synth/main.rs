//! The synth against closed forms: sums of sines computed here in double precision.
#![cfg(all(feature = "synth", feature = "cli"))]

mod command;
#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "glsl")]
mod glsl;
mod live;
mod notes;
mod patches;
mod signal;
