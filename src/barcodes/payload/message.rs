//! A symbol's bytes, and the character sets (ECIs) that turn them into text.

use rxing::DecodeHints;
use rxing::common::{CharacterSet, Eci, string_utils};

/// The byte that stands for FNC1 between two GS1 fields.
pub(super) const GROUP_SEPARATOR: u8 = 0x1d;

/// What a symbol's data codewords spell.
#[derive(Debug, Default)]
pub(super) struct Message {
    pub bytes: Vec<u8>,
    /// Where in `bytes` each declared character set starts, with its ECI number.
    charsets: Vec<(usize, u32)>,
    /// Whether the message opened with FNC1.
    pub is_gs1: bool,
}

impl Message {
    /// Takes back the bytes of text that a decoder read as Latin-1; `None` if it did not.
    pub fn from_latin1(text: &str) -> Option<Self> {
        let bytes = text.chars().map(|letter| u8::try_from(letter).ok()).collect::<Option<_>>()?;
        Some(Self { bytes, ..Self::default() })
    }

    pub fn switch_charset(&mut self, eci: u32) {
        self.charsets.push((self.bytes.len(), eci));
    }

    /// FNC1 marks GS1 data when it comes first, and ends a field anywhere else.
    pub fn push_fnc1(&mut self) {
        if self.bytes.is_empty() && !self.is_gs1 {
            self.is_gs1 = true;
        } else {
            self.bytes.push(GROUP_SEPARATOR);
        }
    }

    /// The standards' default is Latin-1, but most encoders write UTF-8 or Shift-JIS without saying
    /// so, so a message with no ECI at all is guessed.
    pub fn text(&self) -> String {
        let Some(&(first, _)) = self.charsets.first() else {
            let guess = string_utils::guessCharset(&self.bytes, &DecodeHints::default());
            return decode(&self.bytes, guess.unwrap_or(CharacterSet::ISO8859_1));
        };
        let ends = self.charsets.iter().skip(1).map(|&(start, _)| start).chain([self.bytes.len()]);
        let declared = self.charsets.iter().zip(ends);
        let parts =
            declared.map(|(&(start, eci), end)| decode(&self.bytes[start..end], Eci::from(eci).into()));
        latin1(&self.bytes[..first]) + &parts.collect::<String>()
    }
}

/// Bytes that are not valid in `charset` come out one character each, so that none is lost.
fn decode(bytes: &[u8], charset: CharacterSet) -> String {
    charset.decode(bytes).unwrap_or_else(|_| latin1(bytes))
}

pub(super) fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}
