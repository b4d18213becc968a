//! Tells tiles, dots, stripes and weaves from data: they repeat.

use glam::{IVec2, Vec2, Vec4, ivec2};

use super::grid::Grid;
use super::lattice::Texture;
use super::raster::Raster;

/// In samples, which are about a module apart: the side of the square that is compared with its
/// neighbours, and how far away those are at most.
const SIDE: usize = 16;
const REACH: usize = 12;
const WIDTH: usize = SIDE + 2 * REACH;
/// The squared difference one period apart, over that half a period apart. Data has about 1, or a half if
/// printed as dots.
const ALIKE: f32 = 0.42;

/// Whether print like `texture` repeats around `centre`, in any direction.
pub fn repeats(picture: &Raster, texture: &Texture, centre: Vec2) -> bool {
    let across = texture.normals[0] * texture.gap_px / 2.0;
    let mut rows = [[0.0; WIDTH]; SIDE + REACH];
    let corner = centre - across * WIDTH as f32 / 2.0 - across.perp() * rows.len() as f32 / 2.0;
    for (y, row) in rows.iter_mut().enumerate() {
        picture.sample_line(corner + across.perp() * y as f32, across, row);
    }
    // Most shifts are on course to pass `limit` after a row or two.
    let difference = |shift: IVec2, limit: f32| {
        let (mut sum, from) = (0.0, (REACH as i32 + shift.x) as usize);
        let top = (REACH - shift.y as usize) / 2;
        for (done, (here, there)) in
            (1_u8..).zip(rows[top..][..SIDE].iter().zip(&rows[top + shift.y as usize..]))
        {
            let (here, there) = (&here[REACH..][..SIDE], &there[from..][..SIDE]);
            let apart = |x: usize| Vec4::from_slice(&here[x..]) - Vec4::from_slice(&there[x..]);
            sum += [apart(0), apart(4), apart(8), apart(12)]
                .iter()
                .map(|&each| each * each)
                .sum::<Vec4>()
                .element_sum();
            if sum / f32::from(done + 1) > limit / SIDE as f32 {
                return f32::INFINITY;
            }
        }
        sum
    };
    let limit = ALIKE
        * [ivec2(1, 1), ivec2(2, 0)].map(|shift| difference(shift, f32::MAX)).into_iter().fold(0.0, f32::max);
    let reach = REACH as i32;
    let mut shifts = (0..=reach).flat_map(|y| (-reach..=reach).map(move |x| ivec2(x, y)));
    shifts.any(|shift| {
        let apart = difference(shift, limit);
        apart < limit && apart < ALIKE * difference(shift / 2, f32::MAX)
    })
}

/// Whether a lattice's modules repeat both ways. This tells a scrap of mesh that is too small for [`repeats`].
pub fn modules_repeat(modules: &Grid) -> bool {
    /// Dots lie on lattices that are finer than their pitch, and must not pass for a mesh.
    const MODULES_ALIKE: f32 = 0.35;
    const LONGEST_PERIOD: usize = 7;
    let rows_repeat = |modules: &Grid| {
        let rows = modules.values.chunks_exact(modules.size.x as usize);
        let difference = |shift: usize| {
            let pairs = rows.clone().flat_map(|row| row.iter().zip(row.iter().skip(shift)));
            pairs.map(|(a, b)| (a - b).powi(2)).sum::<f32>() / (modules.size.x as f32 - shift as f32)
        };
        let differences: [f32; LONGEST_PERIOD + 1] = std::array::from_fn(difference);
        (2..=LONGEST_PERIOD).any(|period| differences[period] < MODULES_ALIKE * differences[period / 2])
    };
    rows_repeat(modules) && rows_repeat(&modules.transposed())
}
