//! Spots concentric rings cheaply, from the runs of a thresholded picture.

use glam::{IVec2, Vec2, ivec2};

use crate::barcodes::matrix::grid::Grid;
use crate::barcodes::matrix::picture::Picture;

/// Thresholds are shared by squares of this side: one byte of a row of bits.
const BLOCK_PX: usize = 8;
/// Rings finer than this are noise here; they are found in the enlarged picture.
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
}

/// One bit per pixel, set where it is darker than its surroundings.
pub struct Bitmap {
    size: IVec2,
    words_per_row: usize,
    words: Vec<u64>,
}

impl Bitmap {
    /// Compares each pixel with the mean of the blocks within `radius_px` of its own.
    pub fn threshold(picture: &Picture, radius_px: f32) -> Self {
        let means = block_means(picture).box_mean((radius_px as usize / BLOCK_PX).max(1));
        let words_per_row = picture.width.div_ceil(64);
        let mut words = Vec::with_capacity(words_per_row * picture.height);
        let (mut limits, mut is_dark) = (vec![0; words_per_row * 64], vec![0; words_per_row * 64]);
        for (block_row, means) in means.values.chunks_exact(means.size.x as usize).enumerate() {
            limits.chunks_exact_mut(BLOCK_PX).zip(means).for_each(|(limits, &mean)| limits.fill(mean as u8));
            for y in block_row * BLOCK_PX..((block_row + 1) * BLOCK_PX).min(picture.height) {
                for ((is_dark, pixel), limit) in is_dark.iter_mut().zip(picture.row(y)).zip(&limits) {
                    *is_dark = u8::from(pixel < limit);
                }
                words.extend(is_dark.as_chunks::<64>().0.iter().map(pack));
            }
        }
        Self { size: picture.size().as_ivec2(), words_per_row, words }
    }

    /// Calls `found` for the spots on every `stride`th row. A pattern is met once per row that crosses it.
    pub fn scan(&self, stride: usize, mut found: impl FnMut(Spot)) {
        let (mut changes, mut runs, mut kinds) = (Vec::new(), Vec::new(), Vec::new());
        for (y, row) in self.words.chunks_exact(self.words_per_row).enumerate().step_by(stride) {
            // Three empty runs at each end let a pattern touch the border.
            changes.clear();
            changes.extend([0; 3]);
            let mut carry = 0;
            for (start, &word) in (0..).step_by(64).zip(row) {
                let mut changed = word ^ (word << 1 | carry);
                carry = word >> 63;
                while changed != 0 {
                    changes.push(start + changed.trailing_zeros() as i32);
                    changed &= changed - 1;
                }
            }
            changes.extend([self.size.x; 3]);
            runs.clear();
            runs.extend(changes.windows(2).map(|ends| (ends[1] - ends[0]).min(LONGEST_RUN_PX) as i16));
            let seven = |near: &[i16]| [near[0], near[1], near[2], near[3], near[4], near[5], near[6]];
            kinds.clear();
            kinds.extend(runs.windows(7).map(|near| {
                u8::from(Rings::finder(seven(near)).0) | u8::from(Rings::bullseye(seven(near)).0) << 1
            }));
            for (i, &kind) in kinds.iter().enumerate().filter(|&(_, &kind)| kind != 0) {
                // In a checkerboard or a field of dots every second run matches. Around a target, few do.
                let matches = |j: usize| kinds.get(j).is_some_and(|&other| other & kind != 0);
                if matches(i.wrapping_sub(4)) && matches(i + 4) {
                    continue;
                }
                let at = ivec2((changes[i + 3] + changes[i + 4]) / 2, y as i32);
                if let Some(spot) = Rings::of(seven(&runs[i..])).and_then(|rings| self.confirm(at, rings)) {
                    found(spot);
                }
            }
        }
    }

    /// Checks a row's match down its column, then again across, then along a diagonal.
    fn confirm(&self, mut at: IVec2, along_row: Rings) -> Option<Spot> {
        /// Steep tilt squeezes one direction this much at most.
        const MOST_SQUEEZE: f32 = 2.8;
        let reach = (along_row.module_px * MOST_SQUEEZE * 4.5) as i32;
        let cross = |at: IVec2, step: IVec2| {
            let (runs, offset) = self.runs_through(at, step, reach)?;
            let rings =
                Rings::of(runs).filter(|rings| rings.module_px * MOST_SQUEEZE > along_row.module_px)?;
            Some((rings, offset))
        };
        let (down, offset) = cross(at, IVec2::Y)?;
        // A row just above a bullseye's centre looks like a finder's.
        let descent = if down.has_dot && !along_row.has_dot { down.module_px } else { 0.0 };
        let y = at.y as f32 + 0.5 + offset + descent;
        at.y = y as i32;
        let alike =
            |at: IVec2, step: IVec2| cross(at, step).filter(|(rings, _)| rings.has_dot == down.has_dot);
        let (across, offset) = alike(at, IVec2::X)?;
        let centre = Vec2::new(at.x as f32 + 0.5 + offset, y);
        at = centre.as_ivec2();
        let (diagonal, _) = alike(at, IVec2::ONE).or_else(|| alike(at, ivec2(1, -1)))?;
        let module_px =
            down.module_px.max(across.module_px).max(diagonal.module_px * std::f32::consts::SQRT_2);
        Some(Spot { centre, module_px, is_core_dark: self.get(at)? != down.has_dot })
    }

    /// The run that holds `at` and three on each side, and how far its middle is from `at`.
    fn runs_through(&self, at: IVec2, step: IVec2, reach: i32) -> Option<([i16; 7], f32)> {
        let colour = self.get(at)?;
        let walk = |step: IVec2| {
            let (mut runs, mut run) = ([0; 4], 0);
            for bit in (1..reach.min(LONGEST_RUN_PX / 2)).map_while(|i| self.get(at + step * i)) {
                run += usize::from((bit == colour) != (run % 2 == 0));
                let Some(length) = runs.get_mut(run) else { break };
                *length += 1;
            }
            runs
        };
        let (back, on) = (walk(-step), walk(step));
        let runs = [back[3], back[2], back[1], back[0] + 1 + on[0], on[1], on[2], on[3]];
        Some((runs, f32::from(on[0] - back[0]) / 2.0))
    }

    fn get(&self, at: IVec2) -> Option<bool> {
        let is_inside = (at.x as u32) < self.size.x as u32 && (at.y as u32) < self.size.y as u32;
        is_inside.then(|| {
            self.words[at.y as usize * self.words_per_row + at.x as usize / 64] >> (at.x % 64) & 1 == 1
        })
    }
}

/// Seven runs that fit a pattern of rings.
#[derive(Clone, Copy)]
struct Rings {
    module_px: f32,
    /// A bullseye's runs are all alike. A QR finder's are 1:1:3:1:1.
    has_dot: bool,
}

impl Rings {
    fn of(runs: [i16; 7]) -> Option<Self> {
        let has_dot = Self::bullseye(runs).0;
        let (is_match, eight_modules) = if has_dot { Self::bullseye(runs) } else { Self::finder(runs) };
        is_match.then(|| Self { module_px: f32::from(eight_modules) / 8.0, has_dot })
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

fn block_means(picture: &Picture) -> Grid {
    let size = (picture.size() / BLOCK_PX as f32).ceil().as_ivec2();
    let mut values = Vec::with_capacity(size.element_product() as usize);
    let mut columns = vec![0u16; picture.width];
    for top in (0..picture.height).step_by(BLOCK_PX) {
        let rows = top..(top + BLOCK_PX).min(picture.height);
        columns.fill(0);
        for y in rows.clone() {
            columns.iter_mut().zip(picture.row(y)).for_each(|(sum, &pixel)| *sum += u16::from(pixel));
        }
        let mean = |block: &[u16]| f32::from(block.iter().sum::<u16>()) / (block.len() * rows.len()) as f32;
        values.extend(columns.chunks(BLOCK_PX).map(mean));
    }
    Grid { size, values }
}

/// Gathers 64 bytes of 0 or 1 into bits, the first lowest.
fn pack(flags: &[u8; 64]) -> u64 {
    /// Multiplying by this moves the low bit of each byte into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let bytes =
        flags.as_chunks::<8>().0.iter().map(|&eight| u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56);
    bytes.rev().fold(0, |word, byte| word << 8 | byte)
}
