//! Shadertoy GLSL to a synth patch.
