//! Image operators: the toolkit, and what the detectors are built from.

mod atlas;
mod flatten;
mod frame;
mod plane;

pub use atlas::Crop;
pub use flatten::flatten;
pub use frame::{Frame, Lap};
pub use plane::Plane;
