//! A symbol's bytes, and the character sets (ECIs) that turn them into text.

use rxing::common::{CharacterSet, Eci};

use super::charset::{decode, guess};
use crate::barcodes::format::Format;
use crate::barcodes::results::{Encoding, Sequence, Usage};

/// The byte that stands for FNC1 between two GS1 fields.
pub(super) const GROUP_SEPARATOR: u8 = 0x1d;

/// What a symbol's data codewords spell.
#[derive(Default)]
pub(super) struct Message {
    pub bytes: Vec<u8>,
    pub encoding: Encoding,
    pub sequence: Option<Sequence>,
    pub reader_init: bool,
}

impl Message {
    /// Notes that this is the symbol at `index` of a structured-append set.
    pub fn set_sequence(&mut self, index: usize, count: Option<usize>, id: String) {
        let (index, count) = (index as u32, count.map(|count| count as u32));
        self.sequence = Some(Sequence { index, count, id, encoding: Encoding::default() });
    }

    /// Adds the next symbol of a set. The first one's usage, and a declared character set, stay in force.
    pub fn append(&mut self, bytes: &[u8], encoding: &Encoding) {
        let offset = self.bytes.len();
        if offset == 0 {
            self.encoding.usage = encoding.usage;
        }
        // `bytes` is a public field of a result, so a caller may have shortened it.
        let shifted = |&(start, eci): &(usize, _)| (offset + start.min(bytes.len()), eci);
        self.encoding.charsets.extend(encoding.charsets.iter().map(shifted));
        self.bytes.extend(bytes);
    }

    /// Puts ASCII `bytes` in at `at`; `None` if the message is shorter than that.
    pub fn insert(&mut self, at: usize, bytes: &[u8]) -> Option<()> {
        let rest = self.bytes.get(at..)?;
        self.bytes = [&self.bytes[..at], bytes, rest].concat();
        self.encoding
            .charsets
            .iter_mut()
            .filter(|(start, _)| *start >= at)
            .for_each(|(start, _)| *start += bytes.len());
        Some(())
    }

    /// Drops the bytes so far. A character set that was declared among them stays in force.
    pub fn drop_bytes(&mut self) {
        self.bytes.clear();
        self.encoding.charsets.iter_mut().for_each(|(start, _)| *start = 0);
    }

    pub fn switch_charset(&mut self, eci: u32) {
        /// rxing does not know GBK, all of which is in GB 18030.
        const GBK: u32 = 31;
        self.encoding
            .charsets
            .push((self.bytes.len(), Some(if eci == GBK { Eci::GB18030 } else { eci.into() })));
    }

    /// Adds `bytes` whose mode implies their character set, unless one has been declared.
    pub fn push_implied(&mut self, bytes: &[u8], eci: Eci) {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        if self.encoding.charsets.last().is_none_or(|(_, declared)| declared.is_none()) {
            self.encoding.charsets.extend([(start, Some(eci)), (self.bytes.len(), None)]);
        }
    }

    /// Adds a number under 100 as two digits.
    pub fn push_digit_pair(&mut self, number: u8) {
        self.bytes.extend([b'0' + number / 10, b'0' + number % 10]);
    }

    /// FNC1 marks GS1 data when it comes first, an industry's when it comes second, and otherwise ends a field.
    pub fn push_fnc1(&mut self) {
        match (self.encoding.usage, &self.bytes[..]) {
            (Usage::Plain, []) => self.encoding.usage = Usage::Gs1,
            (Usage::Plain, [b'A'..=b'Z' | b'a'..=b'z'] | [b'0'..=b'9', b'0'..=b'9']) => {
                self.encoding.usage = Usage::Industry
            }
            _ => self.bytes.push(GROUP_SEPARATOR),
        }
    }

    /// The bytes as text. Those before a declared ECI are Latin-1, the standards' default. In a message without
    /// one the character set is guessed, since many encoders write UTF-8 or Shift-JIS without saying so.
    pub fn text(&self, format: Format) -> String {
        let undeclared = match self.encoding.charsets.last() {
            Some((_, Some(_))) => CharacterSet::ISO8859_1,
            _ => {
                guess(&self.bytes, matches!(format, Format::QrCode | Format::MicroQrCode | Format::RmQrCode))
            }
        };
        let starts = [(0, None)].into_iter().chain(self.encoding.charsets.iter().copied());
        let ends = self.encoding.charsets.iter().map(|&(start, _)| start).chain([self.bytes.len()]);
        let parts = starts.zip(ends).map(|((start, eci), end)| (&self.bytes[start..end], eci));
        // Some encoders put byte pairs of UTF-8 in Kanji mode, because that is shorter. Kanji can pass for
        // UTF-8 by chance, so the whole is taken for UTF-8 only if there is more than ASCII outside that mode.
        let is_utf8 = |(bytes, eci): (&[u8], Option<Eci>)| eci.is_none() && !bytes.is_ascii();
        if undeclared == CharacterSet::UTF8 && parts.clone().any(is_utf8) {
            return decode(&self.bytes, undeclared);
        }
        parts.map(|(bytes, eci)| decode(bytes, eci.map_or(undeclared, CharacterSet::from))).collect()
    }
}
