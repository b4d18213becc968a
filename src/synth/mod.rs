//! The shader synthesizer.
