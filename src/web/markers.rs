//! The markers surface.
