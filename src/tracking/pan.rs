//! The camera's next step, if it pans steadily.

use glam::Vec2;

/// The camera's last step and its speed. The default is rest.
#[derive(Clone, Copy, Default)]
pub struct Pan {
    step_px: Vec2,
    px_per_second: Vec2,
}

impl Pan {
    /// After a step between two frames that were `seconds` apart.
    pub fn new(step_px: Vec2, seconds: f32) -> Self {
        let speed = step_px / seconds;
        Self { step_px, px_per_second: if speed.is_finite() { speed } else { Vec2::ZERO } }
    }

    /// The steps to expect into a frame that comes `seconds` later. A steady pan keeps its speed if frames were
    /// dropped, and its step if they were only shown late.
    pub fn steady_steps(self, seconds: f32) -> [Vec2; 2] {
        [self.px_per_second * seconds, self.step_px]
    }
}
