//! The content of one symbol, made from each format's characters or codewords.

use super::message::Message;
use super::qr::QrVersion;
use super::{aztec, bits, composite, data_matrix, databar, maxicode, pdf417, qr};
use crate::barcodes::format::Format;
use crate::barcodes::results::{Barcode, Linkage, Sequence, Usage};
use crate::geometry::Quad;
use crate::gs1::{self, GTIN_AI, Gs1Field};

/// The content of one symbol, wherever it lies. Two reads agree when their payloads are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Payload {
    pub format: Format,
    pub text: String,
    bytes: Vec<u8>,
    usage: Usage,
    /// The last character of the symbology identifier, where it is not that of the format's plain data.
    modifier: Option<char>,
    add_on: Option<String>,
    sequence: Option<Sequence>,
    linkage: Linkage,
    reader_init: bool,
}

impl Payload {
    /// Latin-1 characters, and nothing else.
    fn plain(format: Format, text: String) -> Self {
        Self {
            format,
            bytes: text.chars().map(|letter| letter as u8).collect(),
            text,
            usage: Usage::Plain,
            modifier: None,
            add_on: None,
            sequence: None,
            linkage: Linkage::None,
            reader_init: false,
        }
    }

    /// Sets the last character of the ISO/IEC 15424 identifier, which tells how the data is to be taken.
    pub fn with_modifier(self, modifier: char) -> Self {
        Self { modifier: Some(modifier), ..self }
    }

    /// For a symbol that holds settings for a scanner, and no data.
    pub fn initializing_reader(self) -> Self {
        Self { reader_init: true, ..self }
    }

    /// A 1D symbol's Latin-1 characters.
    pub fn linear(format: Format, text: &str) -> Self {
        let (format, text) = match (format, text.strip_prefix('0')) {
            (Format::Ean13, Some(upc)) => (Format::UpcA, upc.to_owned()),
            (Format::DataBar | Format::DataBarLimited, _) => (format, [GTIN_AI, text].concat()),
            _ => (format, text.to_owned()),
        };
        let is_gs1 = matches!(format, Format::DataBar | Format::DataBarLimited | Format::DataBarExpanded);
        let usage = if is_gs1 { Usage::Gs1 } else { Usage::Plain };
        let payload = Self { usage, ..Self::plain(format, text) };
        // An ITF-14's check digit is checked, and sent with the rest.
        if format == Format::Itf && payload.gtin(&[]).is_some() {
            payload.with_modifier('1')
        } else {
            payload
        }
    }

    /// The element strings of a Code 128 that opens with FNC1.
    pub fn gs1_128(text: &str) -> Self {
        Self { usage: Usage::Gs1, ..Self::linear(Format::Code128, text) }.with_modifier('1')
    }

    /// The bits of a DataBar Expanded's data characters, of which the first is its linkage flag.
    pub fn from_databar_expanded(bits: &[bool]) -> Option<Self> {
        let (&is_linked, data) = bits.split_first()?;
        let payload = Self::linear(Format::DataBarExpanded, &databar::parse(data)?);
        Some(if is_linked { payload.linked() } else { payload })
    }

    /// Adds the two or five digits printed beside an EAN or UPC. The identifier `]E3` stands for thirteen
    /// digits and an add-on, so an EAN-8 keeps its own.
    pub fn with_add_on(self, digits: &str) -> Self {
        let payload = Self { add_on: Some(digits.to_owned()), ..self };
        if payload.format == Format::Ean8 { payload } else { payload.with_modifier('3') }
    }

    /// For a symbol whose linkage flag says that the 2D component of a GS1 Composite stands above it.
    pub fn linked(self) -> Self {
        Self { linkage: Linkage::Linked, ..self }
    }

    /// A QR, Micro QR or rMQR symbol's corrected data codewords.
    pub fn from_qr(codewords: &[u8], version: QrVersion) -> Option<Self> {
        let modifiers = if let QrVersion::Model1(_) = version { b"000" } else { b"135" };
        Self::from_message(version.format(), qr::parse(codewords, version)?, modifiers)
    }

    /// A Data Matrix's corrected data codewords. `is_dmre` is for the sizes that ISO/IEC 21471 adds.
    pub fn from_data_matrix(codewords: &[u8], is_dmre: bool) -> Option<Self> {
        Self::from_message(
            Format::DataMatrix,
            data_matrix::parse(codewords)?,
            if is_dmre { b"789" } else { b"123" },
        )
    }

    /// An Aztec Code's corrected data, without its stuffed bits.
    pub fn from_aztec(bits: &[bool]) -> Option<Self> {
        let message = aztec::parse(bits)?;
        let modifiers = if message.sequence.is_some() { b"678" } else { b"012" };
        Self::from_message(Format::Aztec, message, modifiers)
    }

    /// The number in an Aztec rune.
    pub fn from_aztec_rune(number: u8) -> Self {
        Self::plain(Format::AztecRune, format!("{number:03}"))
    }

    /// A PDF417's corrected data codewords, the length descriptor first.
    pub fn from_pdf417(codewords: &[u16]) -> Option<Self> {
        let data = codewords.get(1..usize::from(*codewords.first()?))?;
        Self::from_compacted(Format::Pdf417, data, pdf417::TEXT)
    }

    /// A MicroPDF417's corrected data codewords.
    pub fn from_micro_pdf417(codewords: &[u16]) -> Option<Self> {
        Self::from_compacted(Format::MicroPdf417, codewords, pdf417::BYTES)
    }

    /// The corrected data codewords of a CC-A, the smallest 2D component of a GS1 Composite.
    pub fn from_cc_a(codewords: &[u16]) -> Option<Self> {
        Self::from_component(Format::MicroPdf417, &composite::cc_a_bits(codewords)?)
    }

    /// A MaxiCode's corrected six-bit data words.
    pub fn from_maxicode(words: &[u8]) -> Option<Self> {
        Self::from_message(Format::MaxiCode, maxicode::parse(words)?, b"001")
    }

    /// The result for this payload at `corners`.
    pub fn at(self, corners: Quad) -> Barcode {
        // A part of a set may stop in the middle of a field.
        let is_whole = self.sequence.is_none();
        let gs1 = gs1::fields(&self.text, self.usage == Usage::Gs1).filter(|_| is_whole);
        let gtin = self.gtin(gs1.as_deref().unwrap_or_default());
        let Self { format, text, bytes, modifier, add_on, sequence, linkage, reader_init, .. } = self;
        let mut symbology_id = format.symbology_id().to_owned();
        if let Some(modifier) = modifier {
            symbology_id.pop();
            symbology_id.push(modifier);
        }
        Barcode {
            format,
            text,
            corners,
            bytes,
            symbology_id,
            gtin,
            add_on,
            gs1,
            composite: None,
            lacks_composite: linkage == Linkage::Linked,
            sequence,
            parts: Vec::new(),
            reader_init,
            track_id: None,
            linkage,
            evidence_bits: f32::INFINITY,
        }
    }

    /// Codewords in PDF417's compaction modes, which start in `mode`. CC-B and CC-C are such symbols too.
    fn from_compacted(format: Format, codewords: &[u16], mode: u16) -> Option<Self> {
        match codewords {
            [pdf417::LINKAGE, data @ ..] => {
                Self::from_component(format, &bits::unpacked(&pdf417::parse(data, mode)?.bytes))
            }
            _ => Self::from_message(format, pdf417::parse(codewords, mode)?, b"222"),
        }
    }

    fn from_component(format: Format, bits: &[bool]) -> Option<Self> {
        Some(Self { linkage: Linkage::Component, ..Self::plain(format, composite::parse(bits)?) })
    }

    /// `modifiers` has the identifier's last character for each [`Usage`], where ECIs have been applied.
    fn from_message(format: Format, message: Message, modifiers: &[u8; 3]) -> Option<Self> {
        let modifier = modifiers[message.encoding.usage as usize].into();
        (!message.bytes.is_empty()).then(|| Self::of_message(format, message).with_modifier(modifier))
    }

    pub(super) fn of_message(format: Format, message: Message) -> Self {
        let text = message.text(format);
        let Message { bytes, encoding, sequence, reader_init } = message;
        let usage = encoding.usage;
        let sequence = sequence.map(|sequence| Sequence { encoding, ..sequence });
        Self { text, bytes, usage, sequence, reader_init, ..Self::plain(format, String::new()) }
    }

    /// The trade item number in the text, or else among its GS1 `fields`.
    pub fn gtin(&self, fields: &[Gs1Field]) -> Option<String> {
        match self.format {
            Format::Ean13 | Format::Ean8 | Format::UpcA => gs1::gtin(&self.text),
            Format::UpcE => gs1::gtin(&gs1::upc_a_of_upc_e(&self.text)?),
            Format::Itf if self.text.len() == gs1::GTIN_DIGITS => gs1::gtin(&self.text),
            _ => gs1::gtin(&fields.iter().find(|field| field.ai == GTIN_AI)?.value),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn garbage_codewords_give_nothing_or_a_payload_with_text(
            codewords: Vec<u8>,
            version in 1..=40_u8,
            mut pdf417 in prop::collection::vec(prop_oneof![4 => 0..900_u16, 1 => 900..929_u16], 1..20),
        ) {
            let (micro, cc_a) = (Payload::from_micro_pdf417(&pdf417), Payload::from_cc_a(&pdf417));
            pdf417[0] = pdf417.len() as u16;
            let payloads = [
                micro,
                cc_a,
                Payload::from_data_matrix(&codewords, false),
                Payload::from_aztec(&bits::unpacked(&codewords)),
                Payload::from_pdf417(&pdf417),
                Payload::from_maxicode(&codewords.iter().map(|word| word & 63).collect::<Vec<_>>()),
                Payload::from_qr(&codewords, QrVersion::Model2(version)),
                Payload::from_qr(&codewords, QrVersion::Micro(1 + version % 4)),
                Payload::from_qr(&codewords, QrVersion::Rectangular(1 + version % 32)),
            ];
            for payload in payloads.into_iter().flatten() {
                prop_assert!(payload.text.chars().count() <= payload.bytes.len());
            }
        }
    }

    /// Packs numbers of the given widths, the first into the highest bits.
    fn packed(fields: &[(u32, usize)]) -> Vec<u8> {
        let bits: String = fields.iter().map(|(value, width)| format!("{value:0width$b}")).collect();
        let byte = |from: usize| u8::from_str_radix(&format!("{:0<8.8}", &bits[from..]), 2).unwrap();
        (0..bits.len()).step_by(8).map(byte).collect()
    }

    #[test]
    fn a_character_set_declared_in_an_aztec_header_holds_for_the_message() {
        let (append, spaces, eci_3) = ([(29, 5); 2], [(1, 5); 2], [(0, 10), (1, 3), (5, 4)]);
        let fields = [&append[..], &spaces, &eci_3, &[(2, 5), (3, 5), (4, 5)]].concat();
        assert_eq!(Payload::from_aztec(&bits::unpacked(&packed(&fields))).unwrap().text, "C");
    }

    #[test]
    fn an_aztec_eci_is_made_of_digits() {
        // FLG(1), one code of digit mode, "A". Code 5 is a 3, and code 12 a comma.
        let read =
            |code| Payload::from_aztec(&bits::unpacked(&packed(&[(0, 10), (1, 3), (code, 4), (2, 5)])));
        assert_eq!(read(5).unwrap().text, "A");
        assert_eq!(read(12), None);
    }

    #[test]
    fn a_set_joins_after_a_caller_has_shortened_a_part() {
        // One of two symbols: a byte, ECI 3, and another byte.
        let part = |index| {
            let letter = [(4, 4), (1, 8), (u32::from(b'A') + index, 8)];
            let fields =
                [&[(3, 4), (index, 4), (1, 4), (0, 8)][..], &letter, &[(7, 4), (3, 8)], &letter].concat();
            Payload::from_qr(&packed(&fields), QrVersion::Model2(1)).unwrap().at(Quad::default())
        };
        let mut parts = vec![part(0), part(1)];
        parts[1].bytes.clear();
        assert_eq!(crate::barcodes::join_sets(parts)[0].text, "AA");
    }

    fn qr_text(fields: &[(u32, usize)]) -> String {
        Payload::from_qr(&packed(fields), QrVersion::Model2(1)).unwrap().text
    }

    #[test]
    fn structured_append_headers_are_not_data() {
        // Mixed, upper, " J ", second of three, "X".
        let aztec = packed(&[29, 29, 1, 11, 1, 3, 4, 25].map(|code| (code, 5)));
        assert_eq!(Payload::from_aztec(&bits::unpacked(&aztec)).unwrap().text, "X");
        // Mode 4, a pad, second of three, "X".
        assert_eq!(Payload::from_maxicode(&[4, 33, 0o12, 24, 33]).unwrap().text, "X");
    }

    #[test]
    fn fnc1_in_second_position_marks_an_industry_and_separates_nothing() {
        let code = Payload::from_data_matrix(&[130 + 37, 232, b'A' + 1, 232, b'B' + 1], false)
            .unwrap()
            .at(Quad::default());
        assert_eq!((&*code.text, &*code.symbology_id), ("37A\x1dB", "]d3"));
    }

    /// In Shift-JIS these are E4 AA and 93 5F: the standard's own examples of Kanji mode.
    #[test]
    fn kanji_whose_bytes_pass_for_utf_8_stay_kanji() {
        assert_eq!(qr_text(&[(8, 4), (2, 8), (0x1aaa, 13), (0x0d9f, 13)]), "茗点");
    }

    #[test]
    fn eci_31_is_gbk() {
        assert_eq!(qr_text(&[(7, 4), (31, 8), (4, 4), (2, 8), (0x8283, 16)]), "們");
    }

    /// The worked example of ISO/IEC 16022, 5.2.5.2: "AIM" in C40.
    #[test]
    fn the_standards_c40_example_decodes() {
        let payload = Payload::from_data_matrix(&[230, 91, 11, 254, 129], false);
        assert_eq!(payload.map(|payload| payload.text).as_deref(), Some("AIM"));
    }
}
