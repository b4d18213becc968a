//! A symbol's bytes, and the character sets (ECIs) that turn them into text.

use rxing::DecodeHints;
use rxing::common::{CharacterSet, Eci, string_utils};

use super::charset::decode;
use crate::barcodes::Format;

/// The byte that stands for FNC1 between two GS1 fields.
pub(super) const GROUP_SEPARATOR: u8 = 0x1d;

/// What a symbol's data codewords spell.
#[derive(Debug, Default)]
pub(super) struct Message {
    pub bytes: Vec<u8>,
    /// Where in `bytes` each character set starts. `None`, as before the first, is not declared.
    charsets: Vec<(usize, Option<Eci>)>,
    /// Whether the message opened with FNC1.
    pub is_gs1: bool,
}

impl Message {
    /// Puts ASCII `bytes` in at `at`; `None` if the message is shorter than that.
    pub fn insert(&mut self, at: usize, bytes: &[u8]) -> Option<()> {
        let rest = self.bytes.get(at..)?;
        self.bytes = [&self.bytes[..at], bytes, rest].concat();
        self.charsets
            .iter_mut()
            .filter(|(start, _)| *start >= at)
            .for_each(|(start, _)| *start += bytes.len());
        Some(())
    }

    pub fn switch_charset(&mut self, eci: u32) {
        self.charsets.push((self.bytes.len(), Some(eci.into())));
    }

    /// Adds `bytes` whose mode implies their character set, unless one has been declared.
    pub fn push_implied(&mut self, bytes: &[u8], eci: Eci) {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        if self.charsets.last().is_none_or(|(_, declared)| declared.is_none()) {
            self.charsets.extend([(start, Some(eci)), (self.bytes.len(), None)]);
        }
    }

    /// Adds a number under 100 as two digits.
    pub fn push_digit_pair(&mut self, number: u8) {
        self.bytes.extend([b'0' + number / 10, b'0' + number % 10]);
    }

    /// FNC1 marks GS1 data when it comes first, and ends a field anywhere else.
    pub fn push_fnc1(&mut self) {
        if self.bytes.is_empty() && !self.is_gs1 {
            self.is_gs1 = true;
        } else {
            self.bytes.push(GROUP_SEPARATOR);
        }
    }

    /// The standards' default is Latin-1, and an encoder that declares an ECI anywhere knows that.
    /// Most others write UTF-8 or Shift-JIS without saying so, so their messages are guessed.
    pub fn text(&self, format: Format) -> String {
        let undeclared = match self.charsets.last() {
            Some((_, Some(_))) => None,
            _ => string_utils::guessCharset(&self.bytes, &DecodeHints::default()),
        };
        // Half-width katakana look like accented capitals, which are the likelier outside a QR code.
        let may_be_japanese = matches!(format, Format::QrCode | Format::MicroQrCode | Format::RmQrCode)
            || self.bytes.iter().any(|byte| (0x80..0xa0).contains(byte));
        let undeclared = undeclared
            .filter(|&guess| may_be_japanese || guess != CharacterSet::Shift_JIS)
            .unwrap_or(CharacterSet::ISO8859_1);
        // Some encoders put byte pairs of UTF-8 in Kanji mode, because that is shorter.
        if undeclared == CharacterSet::UTF8 {
            return decode(&self.bytes, undeclared);
        }
        let starts = [(0, None)].into_iter().chain(self.charsets.iter().copied());
        let ends = self.charsets.iter().map(|&(start, _)| start).chain([self.bytes.len()]);
        let part = |((start, eci), end): ((usize, Option<Eci>), usize)| {
            decode(&self.bytes[start..end], eci.map_or(undeclared, CharacterSet::from))
        };
        starts.zip(ends).map(part).collect()
    }
}
