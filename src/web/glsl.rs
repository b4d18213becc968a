//! The glsl surface.
