//! What a symbol says: exact bytes, text and GS1 fields, worked out in one place for all formats.

mod aztec;
mod data_matrix;
mod gs1;
mod message;

use rxing::common::cpp_essentials::DecoderResult;
use rxing::common::{AIFlag, DecoderRXingResult};
use rxing::{RXingResult, RXingResultMetadataType as Key, RXingResultMetadataValue as Value};

pub use self::gs1::Gs1Field;
use self::message::{Message, latin1};
use super::{Barcode, Format};
use crate::geometry::Quad;

/// The GS1 identifier of a trade item number, which a DataBar implies without encoding it.
const GTIN_AI: &str = "01";
/// rxing leaves a MaxiCode's ECI in the text as this character, followed by the ECI's codeword.
const MAXICODE_ECI: char = '\u{fffa}';
/// The PDF417 codeword that declares a character set, and the ECI that maps bytes one to one.
const PDF417_ECI: u32 = 927;
const LATIN1_ECI: u32 = 3;

/// The content of one symbol, wherever it lies. Two reads agree when their payloads are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Payload {
    pub format: Format,
    pub text: String,
    bytes: Vec<u8>,
    is_gs1: bool,
    add_on: Option<String>,
}

impl Payload {
    /// A 1D symbol's Latin-1 characters. A DataBar Expanded may come with its identifiers in brackets.
    pub fn linear(format: Format, text: &str) -> Self {
        let (format, text) = match (format, text.strip_prefix('0')) {
            (Format::Ean13, Some(upc)) => (Format::UpcA, upc.to_owned()),
            (Format::DataBar, _) => (format, [GTIN_AI, text].concat()),
            (Format::DataBarExpanded, _) if text.starts_with('(') => (format, gs1::from_bracketed(text)),
            _ => (format, text.to_owned()),
        };
        let is_gs1 = matches!(format, Format::DataBar | Format::DataBarExpanded);
        Self { is_gs1, ..Self::from_text(format, text) }
    }

    /// A Code 128 that opened with FNC1; `text` has a group separator for each later one.
    pub fn gs1_128(text: &str) -> Self {
        Self { is_gs1: true, ..Self::linear(Format::Code128, text) }
    }

    /// Adds the two or five digits printed beside an EAN or UPC.
    pub fn with_add_on(self, digits: &str) -> Self {
        Self { add_on: Some(digits.to_owned()), ..self }
    }

    /// A QR, Micro QR or rMQR symbol's decoded content.
    pub fn from_qr(format: Format, decoded: &DecoderResult<bool>) -> Self {
        let content = decoded.content();
        let is_gs1 = content.symbology.aiFlag == AIFlag::GS1;
        Self::qr(format, decoded.text(), content.bytes(), is_gs1)
    }

    /// A Data Matrix's or Aztec's corrected data: `bit_count` bits, packed into `codewords`.
    pub fn from_codewords(format: Format, codewords: &[u8], bit_count: usize) -> Option<Self> {
        let message = match format {
            Format::DataMatrix => data_matrix::parse(codewords),
            Format::Aztec => aztec::parse(codewords, bit_count),
            _ => None,
        };
        Self::from_message(format, message?)
    }

    /// A PDF417's corrected codewords, the length descriptor first.
    pub fn from_pdf417(codewords: &[u32]) -> Option<Self> {
        let text = |codewords: &[u32]| {
            let decoded = rxing::pdf417::decoder::decoded_bit_stream_parser::decode(codewords, "").ok()?;
            Some(decoded.getText().to_owned())
        };
        // With every ECI turned into Latin-1, rxing's text is the bytes themselves.
        let mut plain = codewords.to_vec();
        let data_count = (*codewords.first()? as usize).min(codewords.len());
        let operands: Vec<usize> = (1..data_count).filter(|&at| codewords[at - 1] == PDF417_ECI).collect();
        operands.iter().for_each(|&at| plain[at] = LATIN1_ECI);
        let payload = Self::from_message(Format::Pdf417, Message::from_latin1(&text(&plain)?)?)?;
        if operands.is_empty() {
            return Some(payload);
        }
        let declared = text(codewords).filter(|text| !text.is_empty());
        Some(Self { text: declared.unwrap_or_else(|| latin1(&payload.bytes)), ..payload })
    }

    /// The result of rxing's Data Matrix, Aztec, MaxiCode or PDF417 decoder.
    pub fn from_decoded(format: Format, decoded: &DecoderRXingResult) -> Option<Self> {
        Self::from_parts(format, decoded.getText(), decoded.getRawBytes(), decoded.getNumBits())
    }

    /// The result of any of rxing's readers. Code 128 must have been read with the `AssumeGs1` hint.
    pub fn from_rxing(result: &RXingResult) -> Option<Self> {
        let (format, text) = (Format::from_rxing(*result.getBarcodeFormat())?, result.getText());
        let note = |key| result.getRXingResultMetadata().get(&key);
        let is_gs1 = matches!(note(Key::SYMBOLOGY_IDENTIFIER),
            Some(Value::SymbologyIdentifier(id)) if ["]C1", "]Q3", "]Q4"].contains(&id.as_str()));
        match (format, note(Key::UPC_EAN_EXTENSION)) {
            (_, Some(Value::UpcEanExtension(digits))) => Some(Self::linear(format, text).with_add_on(digits)),
            (Format::Code128, _) if is_gs1 => Some(Self::gs1_128(text.strip_prefix("]C1").unwrap_or(text))),
            (Format::QrCode | Format::MicroQrCode | Format::RmQrCode, _) => {
                Some(Self::qr(format, text.to_owned(), result.getRawBytes(), is_gs1))
            }
            _ if format.is_linear() => Some(Self::linear(format, text)),
            _ => Self::from_parts(format, text, result.getRawBytes(), result.getNumBits()),
        }
    }

    /// The result for this payload at `corners`.
    pub fn at(self, corners: Quad) -> Barcode {
        let gs1 = self.is_gs1.then(|| gs1::parse(&self.text)).flatten();
        let (gtin, symbology_id) =
            (self.gtin(gs1.as_deref().unwrap_or_default()), self.symbology_id().to_owned());
        let Self { format, text, bytes, add_on, .. } = self;
        Barcode { format, text, corners, bytes, symbology_id, gtin, add_on, gs1, track_id: None }
    }

    fn from_text(format: Format, text: String) -> Self {
        let bytes =
            Message::from_latin1(&text).map_or_else(|| text.clone().into_bytes(), |message| message.bytes);
        Self { format, text, bytes, is_gs1: false, add_on: None }
    }

    fn from_message(format: Format, message: Message) -> Option<Self> {
        let (text, Message { bytes, is_gs1, .. }) = (message.text(), message);
        (!bytes.is_empty()).then_some(Self { format, text, bytes, is_gs1, add_on: None })
    }

    /// rxing drops text that is not valid in its declared character set; the bytes then stand in.
    fn qr(format: Format, text: String, bytes: &[u8], is_gs1: bool) -> Self {
        let text = if text.is_empty() { latin1(bytes) } else { text };
        Self { format, text, bytes: bytes.to_vec(), is_gs1, add_on: None }
    }

    fn from_parts(format: Format, text: &str, codewords: &[u8], bit_count: usize) -> Option<Self> {
        match format {
            Format::MaxiCode => Self::from_message(format, maxicode_message(text)?),
            Format::Pdf417 => match Message::from_latin1(text) {
                Some(message) => Self::from_message(format, message),
                None => Some(Self::from_text(format, text.to_owned())),
            },
            _ => Self::from_codewords(format, codewords, bit_count),
        }
    }

    fn gtin(&self, fields: &[Gs1Field]) -> Option<String> {
        match self.format {
            Format::Ean13 | Format::Ean8 | Format::UpcA => gs1::gtin(&self.text),
            Format::UpcE => gs1::gtin(&gs1::upc_a_of_upc_e(&self.text)?),
            Format::Itf if self.text.len() == gs1::GTIN_DIGITS => gs1::gtin(&self.text),
            _ => gs1::gtin(&fields.iter().find(|field| field.ai == GTIN_AI)?.value),
        }
    }

    /// The ISO/IEC 15424 prefix for data whose ECIs have already been applied.
    fn symbology_id(&self) -> &'static str {
        let (plain, gs1) = match self.format {
            _ if self.add_on.is_some() => return "]E3",
            Format::Ean13 | Format::UpcA | Format::UpcE => return "]E0",
            Format::Ean8 => return "]E4",
            Format::Code39 => return "]A0",
            Format::Code93 => return "]G0",
            Format::Itf => return "]I0",
            Format::Codabar => return "]F0",
            Format::DataBar | Format::DataBarExpanded => return "]e0",
            Format::Pdf417 => return "]L2",
            Format::MaxiCode => return "]U0",
            Format::Code128 => ("]C0", "]C1"),
            Format::QrCode | Format::MicroQrCode | Format::RmQrCode => ("]Q1", "]Q3"),
            Format::DataMatrix => ("]d1", "]d2"),
            Format::Aztec => ("]z0", "]z1"),
        };
        if self.is_gs1 { gs1 } else { plain }
    }
}

/// In every MaxiCode code set, the characters for codewords 1 to 26 keep them in their low five bits,
/// which covers the character sets from Latin-1 to UTF-8. Other ECIs are refused.
fn maxicode_message(text: &str) -> Option<Message> {
    let mut parts = text.split(MAXICODE_ECI);
    let mut message = Message::from_latin1(parts.next()?)?;
    for part in parts {
        let part = Message::from_latin1(part)?;
        let (designator, bytes) = part.bytes.split_first()?;
        let eci = u32::from(designator & 0x1f);
        ((1..=26).contains(&eci) && !(0x20..0x40).contains(designator))
            .then(|| message.switch_charset(eci))?;
        message.bytes.extend(bytes);
    }
    Some(message)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn garbage_codewords_give_nothing_or_a_payload_with_text(codewords: Vec<u8>, bit_count in 0..1000_usize) {
            for format in [Format::DataMatrix, Format::Aztec] {
                if let Some(payload) = Payload::from_codewords(format, &codewords, bit_count) {
                    prop_assert!(!payload.bytes.is_empty());
                    prop_assert!(payload.text.chars().count() <= payload.bytes.len());
                }
            }
        }
    }

    /// The worked example of ISO/IEC 16022, 5.2.5.2: "AIM" in C40.
    #[test]
    fn the_standards_c40_example_decodes() {
        let payload = Payload::from_codewords(Format::DataMatrix, &[230, 91, 11, 254, 129], 40);
        assert_eq!(payload.map(|payload| payload.text).as_deref(), Some("AIM"));
    }
}
