//! A way in for the fuzzer, whose pictures would never get past error correction.

use super::content::Payload;
use super::qr::QrVersion;
use super::{bits, composite};
use crate::barcodes::format::Format;
use crate::geometry::Quad;

/// Takes the first byte for a format, the second for its version or padding, and the rest for codewords.
pub fn parse_anything(data: &[u8]) {
    let Some((&[format, variant], codewords)) = data.split_first_chunk() else { return };
    let format = Format::ALL[usize::from(format) % Format::ALL.len()];
    let bits = bits::unpacked(codewords);
    let bits = &bits[..bits.len().saturating_sub(variant.into())];
    let words: Vec<u16> =
        codewords.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair) % 929).collect();
    let payload = match format {
        Format::QrCode => Payload::from_qr(codewords, QrVersion::Model2(1 + variant % 40)),
        Format::MicroQrCode => Payload::from_qr(codewords, QrVersion::Micro(1 + variant % 4)),
        Format::RmQrCode => Payload::from_qr(codewords, QrVersion::Rectangular(1 + variant % 32)),
        Format::DataMatrix => Payload::from_data_matrix(codewords, false),
        Format::Aztec => Payload::from_aztec(bits),
        Format::DataBarExpanded => {
            drop(composite::parse(bits));
            Payload::from_databar_expanded(bits)
        }
        Format::MaxiCode => {
            Payload::from_maxicode(&codewords.iter().map(|word| word % 64).collect::<Vec<_>>())
        }
        Format::Pdf417 => Payload::from_pdf417(&[&[1 + words.len() as u16], &words[..]].concat()),
        Format::MicroPdf417 => Payload::from_micro_pdf417(&words).or_else(|| Payload::from_cc_a(&words)),
        _ => Some(Payload::linear(format, &codewords.iter().copied().map(char::from).collect::<String>())),
    };
    drop(payload.map(|payload| payload.at(Quad([glam::Vec2::ZERO; 4]))));
}
