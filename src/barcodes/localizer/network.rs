//! A small convolutional network from a cell's features to what it shows: its weights, and the CPU's
//! twin of `layer.wgsl`. `scripts/search` trains it.

use std::ops::Range;
use std::sync::LazyLock;

use bytemuck::cast;
use glam::Vec4;
use wide::{f32x4, i16x8, i32x4};

/// The numbers that each layer takes from a cell and gives for it.
pub const CHANNELS: usize = 8;
/// How many cells apart the taps of each 3×3 layer lie.
pub const DILATIONS: [usize; 4] = [1, 2, 4, 1];
/// The empty cells around a map, which keep the widest taps off its neighbours.
pub const BORDER_CELLS: usize = 4;
/// The fractional bits of a channel and of a weight.
pub const CHANNEL_BITS: i32 = 10;
pub const WEIGHT_BITS: i32 = 12;
/// The cells that are worked on together, to share the loading of weights.
const GROUP: usize = 4;

/// A cell's channels as 16-bit fixed-point numbers, two to a word, on the GPU and here.
pub type Texel = [i32; CHANNELS / 2];

/// Little-endian 16-bit numbers. For each layer: its biases, then by tap, pair of inputs, output, and input
/// of the pair, its weights.
const WEIGHTS: &[u8] = include_bytes!("weights.bin");

/// One layer's weights.
pub struct Layer {
    /// In the channels' fixed point.
    pub biases: [i16; CHANNELS],
    /// By tap, pair of inputs, and output.
    pub taps: Vec<[[[i16; 2]; CHANNELS]; CHANNELS / 2]>,
}

/// The stem, which has a tap for each half of the features; the 3×3 layers; and the head.
pub static LAYERS: LazyLock<Vec<Layer>> = LazyLock::new(|| {
    let mut numbers = WEIGHTS.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes));
    let layer = |taps: usize| {
        let numbers: Vec<i16> = numbers.by_ref().take(CHANNELS + taps * CHANNELS * CHANNELS).collect();
        let (biases, taps) = numbers.split_at(CHANNELS);
        Layer { biases: bytemuck::cast_slice(biases)[0], taps: bytemuck::cast_slice(taps).to_vec() }
    };
    [2].into_iter().chain(DILATIONS.map(|_| 9)).chain([1]).map(layer).collect()
});

/// How a map's cells lie in memory: row by row, inside a border of zeros.
#[derive(Clone, Copy)]
pub struct MemoryLayout {
    pub width: usize,
    pub height: usize,
}

impl MemoryLayout {
    /// Rows share the border between them.
    fn stride(self) -> usize {
        self.width + BORDER_CELLS
    }

    pub fn len(self) -> usize {
        (self.height + 2 * BORDER_CELLS + 1) * self.stride() + GROUP
    }

    pub fn row(self, y: usize) -> Range<usize> {
        let start = (y + BORDER_CELLS) * self.stride() + BORDER_CELLS;
        start..start + self.width
    }
}

/// Eight numbers in the channels' fixed point.
#[inline(always)]
pub fn texel(low: Vec4, high: Vec4) -> Texel {
    // Adding 1.5 × 2²³ leaves a float's nearest integer in its low bits.
    const SHIFT: f32 = (3 << 22) as f32;
    let fixed = |values: Vec4| {
        let shifted: f32x4 = cast(values * (1 << CHANNEL_BITS) as f32 + SHIFT);
        cast::<_, i32x4>(shifted) - i32x4::splat(SHIFT.to_bits().cast_signed())
    };
    cast(i16x8::from_i32x8_saturate(cast([fixed(low), fixed(high)])))
}

/// The first four channels as bytes with so many fractional `bits`.
#[inline(always)]
pub fn signed_bytes(texel: Texel, bits: i32) -> [i8; 4] {
    let scaled: i16x8 = cast::<_, i16x8>(texel) >> (CHANNEL_BITS - bits);
    let held = scaled.max(i16x8::splat(-127)).min(i16x8::splat(127)).to_array();
    [held[0] as i8, held[1] as i8, held[2] as i8, held[3] as i8]
}

/// The head's outputs for the two images of `features`, in the same layout.
pub fn run(mut features: Vec<Texel>, layout: MemoryLayout) -> Vec<Texel> {
    let (mut layers, mut output) = (LAYERS.iter(), vec![Texel::default(); layout.len()]);
    let mut apply = |input: &[Texel], offsets: &[isize], output: &mut [Texel]| {
        let (layer, is_head) = (layers.next(), layers.len() == 0);
        layer.into_iter().for_each(|layer| layer.apply(input, offsets, is_head, layout, output));
    };
    apply(&features, &[0, layout.len().cast_signed()], &mut output);
    for dilation in DILATIONS {
        let offset = |tap: usize| (dilation * (tap / 3 * layout.stride() + tap % 3)).cast_signed();
        let offsets: [isize; 9] = std::array::from_fn(|tap| offset(tap) - offset(4));
        std::mem::swap(&mut features, &mut output);
        apply(&features, &offsets, &mut output);
    }
    apply(&output, &[0], &mut features);
    features
}

impl Layer {
    /// Every layer but the head ends in a leaky rectifier.
    fn apply(
        &self,
        input: &[Texel],
        offsets: &[isize],
        is_head: bool,
        layout: MemoryLayout,
        output: &mut [Texel],
    ) {
        let taps: Vec<[[i16x8; 2]; CHANNELS / 2]> = self.taps.iter().map(|&tap| cast(tap)).collect();
        let biases: [i32x4; 2] =
            cast(self.biases.map(|bias| (i32::from(bias) << WEIGHT_BITS) + (1 << (WEIGHT_BITS - 1))));
        let leak_shift = if is_head { 0 } else { 2 };
        for row in (0..layout.height).map(|y| layout.row(y)) {
            for first in row.clone().step_by(GROUP) {
                // Written out, since a build for size unrolls no loops.
                let [mut a, mut b, mut c, mut d] = [biases; GROUP];
                for (weights, &offset) in taps.iter().zip(offsets) {
                    let cells = &input[first.wrapping_add_signed(offset)..][..GROUP];
                    for (pair, &[low, high]) in weights.iter().enumerate() {
                        let add = |sums: &mut [i32x4; 2], cell: &Texel| {
                            let inputs: i16x8 = cast(i32x4::splat(cell[pair]));
                            *sums = [sums[0] + inputs.dot(low), sums[1] + inputs.dot(high)];
                        };
                        add(&mut a, &cells[0]);
                        add(&mut b, &cells[1]);
                        add(&mut c, &cells[2]);
                        add(&mut d, &cells[3]);
                    }
                }
                let finish = |[low, high]: [i32x4; 2]| -> Texel {
                    let sums = i16x8::from_i32x8_saturate(cast::<[i32x4; 2], _>([
                        low >> WEIGHT_BITS,
                        high >> WEIGHT_BITS,
                    ]));
                    cast(sums.max(sums >> leak_shift))
                };
                output[first..][..GROUP].copy_from_slice(&[finish(a), finish(b), finish(c), finish(d)]);
            }
            // The last group has run into the border.
            output[row.end..][..GROUP].fill(Texel::default());
        }
    }
}
