//! From a QR, Micro QR or rMQR symbol's bits to its payload.
//!
//! rxing supplies the tables, the de-interleaving and the correction. The walk over the modules
//! is here because rxing's own neither says how many errors it corrected, which the smallest symbols need
//! to be trusted, nor aligns the half codeword of M1 and M3.

use glam::{IVec2, ivec2};
use rxing::common::reedsolomon::PredefinedGenericGF::QrCodeField256;
use rxing::qrcode::common::{ErrorCorrectionLevel, VersionRef};
use rxing::qrcode::decoder::DataBlock;

use crate::barcodes::matrix::correction::data_words;
use crate::barcodes::matrix::grid::Grid;
use crate::barcodes::{Format, Payload};

/// The column of a QR code's vertical timing pattern, which the walk steps over.
const TIMING_COLUMN: i32 = 6;

/// What a symbol's format modules declare.
#[derive(Clone, Copy)]
pub struct Encoding {
    pub format: Format,
    pub version: VersionRef,
    pub level: ErrorCorrectionLevel,
    /// In QR's numbering.
    pub mask: u32,
}

impl Encoding {
    pub fn decode(&self, modules: &Grid) -> Option<Payload> {
        let mut data = Vec::new();
        for block in DataBlock::getDataBlocks(&self.codewords(modules)?, self.version, self.level).ok()? {
            let checks = block.getCodewords().len() - block.getNumDataCodewords() as usize;
            let words = block.getCodewords().iter().map(|&word| word.into()).collect();
            data.extend(data_words(QrCodeField256, 8, words, checks)?.into_iter().map(|word| word as u8));
        }
        self.parse(&data)
    }

    fn parse(&self, data: &[u8]) -> Option<Payload> {
        Payload::from_qr(self.format, data, self.version)
    }

    /// Walks up and down pairs of columns from the right, around the fixed patterns.
    fn codewords(&self, modules: &Grid) -> Option<Vec<u8>> {
        let fixed = self.version.buildFunctionPattern().ok()?;
        let size = modules.size;
        if size != ivec2(fixed.width() as i32, fixed.height() as i32) {
            return None;
        }
        let mut bits = Vec::with_capacity(modules.values.len());
        let (mut right, mut is_upward) = (size.x - 1 - i32::from(self.format == Format::RmQrCode), true);
        while right > 0 {
            right -= i32::from(self.format == Format::QrCode && right == TIMING_COLUMN);
            for step in 0..size.y {
                let y = if is_upward { size.y - 1 - step } else { step };
                for at in [ivec2(right, y), ivec2(right - 1, y)] {
                    if !fixed.get(at.x as u32, at.y as u32) {
                        bits.push(modules.is_ink(at) != is_masked(self.mask, at));
                    }
                }
            }
            (right, is_upward) = (right - 2, !is_upward);
        }
        if self.format == Format::MicroQrCode && self.version.getVersionNumber() % 2 == 1 {
            let checks = self.version.getECBlocksForLevel(self.level).getTotalECCodewords() as usize;
            let data_end = bits.len().checked_sub(8 * checks)?;
            bits.splice(data_end..data_end, [false; 4]);
        }
        Some(
            bits.chunks_exact(8)
                .map(|byte| byte.iter().fold(0, |word, &bit| word << 1 | u8::from(bit)))
                .collect(),
        )
    }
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rxing::qrcode::common::Version;

    use super::*;

    proptest! {
        #![proptest_config(crate::barcodes::matrix::tests::seeded(3000))]

        #[test]
        fn garbage_data_gives_nothing_or_some_bytes(data: Vec<u8>, kind in 0..3_usize, number in 0..160_u32) {
            let (format, version) = [
                (Format::QrCode, Version::Model2(number % 40 + 1)),
                (Format::MicroQrCode, Version::Micro(number % 4 + 1)),
                (Format::RmQrCode, Version::rMQR(number % 32 + 1)),
            ][kind].clone();
            let encoding = Encoding { format, version: version?, level: ErrorCorrectionLevel::M, mask: 0 };
            prop_assert!(encoding.parse(&data).is_none_or(|payload| !payload.at(Default::default()).bytes.is_empty()));
        }
    }
}
