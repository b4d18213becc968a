//! The shapes that are painted on a label: print, covers, shadows and glare.

use glam::Vec2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Paint {
    /// A parallelogram or an ellipse of this brightness.
    Patch(f32),
    Oval(f32),
    /// A parallelogram that scales what is under it.
    Shade(f32),
    /// A Gaussian spot of this much more light.
    Glare(f32),
}

pub(super) struct Mark {
    pub centre: Vec2,
    pub half: Vec2,
    /// Modules to the right for each one down.
    pub slant: f32,
    /// Modules over which its edge fades.
    pub softness: f32,
    pub paint: Paint,
}

impl Mark {
    pub fn patch(from: Vec2, to: Vec2, level: f32) -> Self {
        let (centre, half) = ((from + to) / 2.0, (to - from).abs() / 2.0);
        Self { centre, half, slant: 0.0, softness: 0.3, paint: Paint::Patch(level) }
    }

    /// Paints the row at height `y`, whose pixels show the rising `places`.
    pub fn draw(&self, row: &mut [f32], places: &[f32], y: f32) {
        let (down, middle) =
            ((y - self.centre.y) / self.half.y, self.centre.x + self.slant * (y - self.centre.y));
        let half = match self.paint {
            Paint::Glare(_) if down.abs() < 3.0 => 3.0 * self.half.x,
            _ if down.abs() > 1.0 => return,
            Paint::Oval(_) => self.half.x * (1.0 - down * down).sqrt(),
            _ => self.half.x,
        };
        let [from, to] =
            [-1.0, 1.0].map(|side| places.partition_point(|&x| x < middle + side * (half + self.softness)));
        for (level, x) in row[from..to].iter_mut().zip(&places[from..to]) {
            let cover = ((half - (x - middle).abs()) / self.softness + 0.5).clamp(0.0, 1.0);
            match self.paint {
                Paint::Patch(paint) | Paint::Oval(paint) => *level += (paint - *level) * cover,
                Paint::Shade(factor) => *level *= 1.0 + (factor - 1.0) * cover,
                Paint::Glare(light) => {
                    let squared = down * down + ((x - middle) / self.half.x).powi(2);
                    *level += light * (1.0 - squared / 9.0).max(0.0).powi(4);
                }
            }
        }
    }
}
