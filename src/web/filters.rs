//! The filters surface.
