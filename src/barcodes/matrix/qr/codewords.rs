//! From a QR, Micro QR or rMQR symbol's bits to its payload.

use glam::{IVec2, ivec2};

use super::model_1;
use super::tables::{self, TIMING};
use crate::barcodes::matrix::correction::{Word, data_words};
use crate::barcodes::matrix::grid::Grid;
use crate::barcodes::matrix::reed_solomon::QR;
use crate::barcodes::matrix::symbol::Decoded;
use crate::barcodes::payload::{Payload, QrVersion};

/// What a symbol's format modules declare.
#[derive(Clone, Copy)]
pub struct FormatInfo {
    pub version: QrVersion,
    /// The check words of each block, and the number of blocks.
    checks: usize,
    blocks: usize,
    /// The data mask, numbered as in a full QR code.
    mask: u32,
}

impl FormatInfo {
    /// `level` counts the version's own levels of correction from the lowest. `None` if there is no such symbol.
    pub fn new(version: QrVersion, level: usize, mask: u32) -> Option<Self> {
        tables::blocks(version, level).map(|(checks, blocks)| Self { version, checks, blocks, mask })
    }

    pub fn decode(&self, modules: &Grid) -> Option<Decoded> {
        (modules.size == tables::size(self.version)).then_some(())?;
        let blocks = match self.version {
            QrVersion::Model1(_) => model_1::blocks(&self.unmasked(modules), self.blocks, self.checks),
            _ => interleaved_blocks(&self.codewords(modules), self.blocks, self.checks),
        };
        let mut data = Vec::new();
        for block in blocks {
            data.extend(data_words(&QR, &block, self.checks)?.into_iter().map(|word| word as u8));
        }
        Payload::from_qr(&data, self.version).map(Decoded::upright)
    }

    fn unmasked(&self, modules: &Grid) -> Grid {
        Grid::from_fn(modules.size, |at| self.bit(modules, at))
    }

    fn bit(&self, modules: &Grid, at: IVec2) -> f32 {
        modules.at(at) * if is_masked(self.mask, at) { -1.0 } else { 1.0 }
    }

    /// Walks up and down pairs of columns from the right, around the fixed patterns.
    fn codewords(&self, modules: &Grid) -> Vec<Word> {
        let (is_fixed, size) = (tables::fixed_modules(self.version), modules.size);
        let mut bits = Vec::with_capacity(modules.values.len());
        let mut right = size.x - 1 - i32::from(matches!(self.version, QrVersion::Rectangular(_)));
        let mut is_upward = true;
        while right > 0 {
            right -= i32::from(matches!(self.version, QrVersion::Model2(_)) && right == TIMING);
            for step in 0..size.y {
                let y = if is_upward { size.y - 1 - step } else { step };
                for at in [ivec2(right, y), ivec2(right - 1, y)] {
                    if !is_fixed[(at.y * size.x + at.x) as usize] {
                        bits.push(self.bit(modules, at));
                    }
                }
            }
            (right, is_upward) = (right - 2, !is_upward);
        }
        // The last data word of M1 and M3 has only four bits.
        if let QrVersion::Micro(1 | 3) = self.version {
            (0..4).for_each(|_| bits.insert(bits.len() - 8 * self.checks, -1.0));
        }
        bits.as_chunks::<8>().0.iter().map(|&byte| Word::of(byte)).collect()
    }
}

/// The words are dealt to `count` blocks in turn: first the data, of which the last blocks may have one more,
/// then the checks.
fn interleaved_blocks(words: &[Word], count: usize, checks: usize) -> Vec<Vec<Word>> {
    let (data, check_words) = words.split_at(words.len() - count * checks);
    let (even, extra) = data.split_at(data.len() / count * count);
    let mut blocks = vec![Vec::new(); count];
    for (first, words) in [(0, even), (count - extra.len(), extra), (0, check_words)] {
        (first..).zip(words).for_each(|(index, &word)| blocks[index % count].push(word));
    }
    blocks
}

fn is_masked(mask: u32, IVec2 { x, y }: IVec2) -> bool {
    0 == match mask {
        0 => (x + y) % 2,
        1 => y % 2,
        2 => x % 3,
        3 => (x + y) % 3,
        4 => (y / 2 + x / 3) % 2,
        5 => x * y % 2 + x * y % 3,
        6 => (x * y % 2 + x * y % 3) % 2,
        _ => ((x + y) % 2 + x * y % 3) % 2,
    }
}
