//! Spots concentric rings cheaply, from the runs of a thresholded picture.

use glam::{IVec2, Vec2, ivec2};

use super::bitmap::Bitmap;

/// Rings with modules under one and a half pixels are not told from noise.
const FINEST_EIGHT_MODULES_PX: i16 = 12;
/// Runs are cut to this, which keeps the tests within 16 bits, eight to an instruction.
const LONGEST_RUN_PX: i32 = 600;

/// A place whose runs look like rings in every direction.
pub struct Spot {
    pub centre: Vec2,
    /// The longest that a module looked, over the directions.
    pub module_px: f32,
    /// The colour one module from the centre.
    pub is_core_dark: bool,
    /// Whether the rings showed along both diagonals.
    pub is_whole: bool,
}

/// Calls `found` for the spots on every second row. A pattern is met once per row that crosses it.
pub fn scan(bitmap: &Bitmap, mut found: impl FnMut(Spot)) {
    let (mut changes, mut runs, mut kinds) = (Vec::new(), Vec::new(), Vec::new());
    for y in (0..bitmap.row_changes.count()).step_by(2) {
        // An empty run at each end lets a finder touch the border.
        changes.clear();
        changes.push(0);
        bitmap.row_changes.list(y, &mut changes);
        changes.extend(changes.last().copied());
        runs.clear();
        runs.extend(changes.windows(2).map(|ends| run(ends[0], ends[1])));
        kinds.clear();
        kinds.extend(
            runs.array_windows()
                .map(|&near| u8::from(Rings::finder(near).0) | u8::from(Rings::bullseye(near).0) << 1),
        );
        for (i, (&kind, &near)) in kinds.iter().zip(runs.array_windows()).enumerate() {
            // In a checkerboard or a field of dots every second run matches. Around a target, few do.
            let matches = |j: usize| kinds.get(j).is_some_and(|&other| other & kind != 0);
            if kind == 0 || (matches(i.wrapping_sub(4)) && matches(i + 4)) {
                continue;
            }
            let at = ivec2((changes[i + 3] + changes[i + 4]) / 2, y as i32);
            if let Some(spot) = Rings::of(near).and_then(|rings| confirm(bitmap, at, rings)) {
                found(spot);
            }
        }
    }
}

/// Checks a row's match down its column, then again across, then along a diagonal.
fn confirm(bitmap: &Bitmap, at: IVec2, along_row: Rings) -> Option<Spot> {
    /// Steep tilt squeezes one direction this much at most.
    const MOST_SQUEEZE: f32 = 2.8;
    let cross = |changes: [i32; 8]| {
        let rings = Rings::of(std::array::from_fn(|i| run(changes[i], changes[i + 1])))?;
        let is_in_scale =
            (1.0 / MOST_SQUEEZE..MOST_SQUEEZE).contains(&(rings.module_px / along_row.module_px));
        is_in_scale.then_some((rings, (changes[3] + changes[4]) as f32 / 2.0))
    };
    let (down, middle) = cross(bitmap.column_changes.around(at.x as usize, at.y as usize))?;
    // A row just above a bullseye's centre looks like a finder's.
    let y = middle + if down.is_bullseye && !along_row.is_bullseye { down.module_px } else { 0.0 };
    bitmap.is_dark(ivec2(at.x, y as i32))?;
    let alike = |changes| cross(changes).filter(|(rings, _)| rings.is_bullseye == down.is_bullseye);
    let (across, x) = alike(bitmap.row_changes.around(y as usize, at.x as usize))?;
    let (at, reach) = (ivec2(x as i32, y as i32), (along_row.module_px * MOST_SQUEEZE * 4.5) as i32);
    let is_dark = bitmap.is_dark(at)?;
    let diagonal = |step: IVec2| alike(changes_along(bitmap, at, step, reach));
    let (falling, rising) = (diagonal(IVec2::ONE), diagonal(ivec2(1, -1)));
    let ((diagonal, _), is_whole) = (falling.or(rising)?, falling.and(rising).is_some());
    let module_px = down.module_px.max(across.module_px).max(diagonal.module_px * std::f32::consts::SQRT_2);
    Some(Spot { centre: Vec2::new(x, y), module_px, is_core_dark: is_dark != down.is_bullseye, is_whole })
}

/// The four changes on each side of `at`, in steps from it, as far as `reach`.
fn changes_along(bitmap: &Bitmap, at: IVec2, step: IVec2, reach: i32) -> [i32; 8] {
    let walk = |step: IVec2| {
        let (mut colour, mut steps) = (bitmap.is_dark(at), 0);
        [(); 4].map(|()| {
            while steps < reach && colour.is_some() && bitmap.is_dark(at + step * steps) == colour {
                steps += 1;
            }
            colour = bitmap.is_dark(at + step * steps);
            steps
        })
    };
    let (back, on) = (walk(-step), walk(step));
    [1 - back[3], 1 - back[2], 1 - back[1], 1 - back[0], on[0], on[1], on[2], on[3]]
}

fn run(from: i32, to: i32) -> i16 {
    (to - from).min(LONGEST_RUN_PX) as i16
}

/// Seven runs that fit a pattern of rings.
#[derive(Clone, Copy)]
struct Rings {
    module_px: f32,
    /// A bullseye's runs are all alike. A QR finder's are 1:1:3:1:1.
    is_bullseye: bool,
}

impl Rings {
    fn of(runs: [i16; 7]) -> Option<Self> {
        let is_bullseye = Self::bullseye(runs).0;
        let (is_match, eight_modules) = if is_bullseye { Self::bullseye(runs) } else { Self::finder(runs) };
        is_match.then(|| Self { module_px: f32::from(eight_modules) / 8.0, is_bullseye })
    }

    /// Whether the runs match, and the width of eight modules. Widths are taken in pairs of dark and
    /// light, which blur and spread ink leave alone. One outer run may merge with what lies beyond.
    #[inline(always)]
    fn finder([_, b, c, core, d, e, _]: [i16; 7]) -> (bool, i16) {
        let (eight, outer_pair) = (c + 2 * core + d, (b + c).min(d + e));
        let is_match = (eight >= FINEST_EIGHT_MODULES_PX)
            & (32 * core >= 9 * eight)
            & (10 * (c - d).abs() <= eight + 6)
            & (24 * b.min(e) >= eight)
            & (8 * outer_pair <= 3 * eight)
            & (6 * outer_pair >= eight)
            & (c.min(d) > 0);
        (is_match, eight)
    }

    #[inline(always)]
    fn bullseye([a, b, c, core, d, e, f]: [i16; 7]) -> (bool, i16) {
        let (left, right) = (b + c, d + e);
        let (widest, narrowest) =
            (left.max(right).max(a + b).max(e + f), left.min(right).min(a + b).min(e + f));
        let eight = a + b + left + right + e + f;
        let is_match = (eight >= FINEST_EIGHT_MODULES_PX)
            & (12 * (widest - narrowest) <= eight + 8)
            & (7 * core <= 2 * eight)
            & (a.min(f) > 0);
        (is_match, eight)
    }
}
