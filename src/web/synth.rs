//! The synth surface.
