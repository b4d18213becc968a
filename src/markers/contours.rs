//! The edges between the dark and light pixels of a binary image, as closed chains of points.

use std::hint::select_unpredictable;

use glam::Vec2;

use super::blobs::Bitmap;

/// A bitmap inside a light rim, in which a pixel's place is one number: its neighbours lie 1 or `pitch` away.
struct Padded {
    words: Vec<u64>,
    /// A power of two.
    pitch: i32,
}

impl Padded {
    fn of(bitmap: &Bitmap) -> Self {
        // The end of a row is also the rim before the next.
        let stride = (bitmap.width / 64 + 1).next_power_of_two();
        let mut words = vec![0; stride * (bitmap.height + RIM_ROWS + 1)];
        for (y, row) in words.chunks_exact_mut(stride).skip(RIM_ROWS).take(bitmap.height).enumerate() {
            row[..bitmap.stride].copy_from_slice(&bitmap.words[y * bitmap.stride..][..bitmap.stride]);
            row[bitmap.width / 64] &= (1 << (bitmap.width % 64)) - 1;
        }
        Self { words, pitch: 64 * stride as i32 }
    }

    #[inline(always)]
    fn is_dark(&self, place: i32) -> bool {
        self.words[place as usize / 64] >> (place as u32 % 64) & 1 == 1
    }

    /// The middle of the edge between the pixel at `place` and its neighbour at the offset `outwards`.
    #[inline(always)]
    fn edge(&self, [place, outwards]: [i32; 2]) -> Vec2 {
        let sign = |unit: i32| i32::from(outwards == unit) - i32::from(outwards == -unit);
        let (x, y) = (place & (self.pitch - 1), (place >> self.pitch.trailing_zeros()) - RIM_ROWS as i32);
        Vec2::new((2 * x + 1 + sign(1)) as f32, (2 * y + 1 + sign(self.pitch)) as f32) / 2.0
    }
}

/// The light rows above the bitmap. It takes two, since the pixel above and left of the first lies two rows up, at
/// the end of its row.
const RIM_ROWS: usize = 2;

/// Visits each contour of at least `min_steps`, with the dark side on its right. Its points are the middles of
/// pixels' edges.
pub fn for_each(bitmap: &Bitmap, min_steps: usize, mut visit: impl FnMut(&[Vec2])) {
    let padded = Padded::of(bitmap);
    let up = -padded.pitch;
    // The dark pixels with a light one above, whose top edge has not been followed yet.
    let above = std::iter::repeat_n(&0, padded.pitch as usize / 64).chain(&padded.words);
    let mut tops: Vec<u64> = padded.words.iter().zip(above).map(|(word, above)| word & !above).collect();
    let (mut edges, mut points) = (Vec::new(), Vec::new());
    for index in 0..tops.len() {
        while tops[index] != 0 {
            let start = (64 * index) as i32 + tops[index].trailing_zeros() as i32;
            // A dark pixel, the way ahead, and the way to the light pixel on the left.
            let (mut place, mut ahead, mut left) = (start, 1, up);
            edges.clear();
            loop {
                tops[place as usize / 64] &= !(u64::from(left == up) << (place as u32 % 64));
                edges.push([place, left]);
                // No processor can predict the turns, so they are selected without a branch.
                let (goes_on, turns_left) =
                    (padded.is_dark(place + ahead), padded.is_dark(place + ahead + left));
                let choose = |right: i32, straight: i32, left: i32| {
                    select_unpredictable(goes_on, select_unpredictable(turns_left, left, straight), right)
                };
                (place, ahead, left) = (
                    place + choose(0, ahead, ahead + left),
                    choose(-left, ahead, left),
                    choose(ahead, left, -ahead),
                );
                if (place ^ start) | (left ^ up) == 0 {
                    break;
                }
            }
            if edges.len() >= min_steps {
                points.clear();
                points.extend(edges.iter().map(|&edge| padded.edge(edge)));
                visit(&points);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_is_followed_clockwise_also_in_the_bitmaps_corners() {
        for (left, top) in [(0, 0), (62, 1), (126, 2)] {
            let mut rows = [0_u128; 4];
            rows[top..top + 2].fill(0b11 << left);
            let words = rows.iter().flat_map(|&row| [row as u64, (row >> 64) as u64]).collect();
            let mut contours = Vec::new();
            for_each(&Bitmap { words, stride: 2, width: 128, height: 4 }, 0, |points| {
                contours.push(points.to_vec())
            });
            let around = [
                (0.5, 0.0),
                (1.5, 0.0),
                (2.0, 0.5),
                (2.0, 1.5),
                (1.5, 2.0),
                (0.5, 2.0),
                (0.0, 1.5),
                (0.0, 0.5),
            ];
            assert_eq!(contours, [around.map(|(x, y)| Vec2::new(left as f32 + x, top as f32 + y))]);
        }
    }
}
