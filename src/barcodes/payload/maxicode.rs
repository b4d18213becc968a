//! A MaxiCode's message (ISO/IEC 16023): five code sets of 64 values, after a postal address in
//! modes 2 and 3.

use super::message::{GROUP_SEPARATOR, Message};
use crate::barcodes::results::Usage;

/// The six-bit words that hold the mode and the address.
const ADDRESS_WORDS: usize = 10;
const READER_INIT_MODE: u8 = 6;
/// A carrier's message opens with this and a two-digit year, and the address belongs after them.
const CARRIER_HEADER: &[u8] = b"[)>\x1e01\x1d";

/// The values that mean the same in every set.
const ECI: u8 = 27;
const NINE_DIGITS: u8 = 31;
/// In sets A and B.
const PAD: u8 = 33;

#[derive(Clone, Copy, PartialEq)]
enum Set {
    A,
    B,
    C,
    D,
    E,
}

enum Meaning {
    Byte(u8),
    Shift(Set, usize),
    Latch(Set),
    Pad,
}

/// The Latin-1 bytes of each set, from the value in its name on.
const B_FROM_34: &[u8] = b"}~\x7f;<=>?[\\]^_ ,./:@!|";
const C_FROM_32: &[u8] =
    b"\xdb\xdc\xdd\xde\xdf\xaa\xac\xb1\xb2\xb3\xb5\xb9\xba\xbc\xbd\xbe\x80\x81\x82\x83\x84\x85\x86\x87\x88\x89";
const D_FROM_32: &[u8] =
    b"\xfb\xfc\xfd\xfe\xff\xa1\xa8\xab\xaf\xb0\xb4\xb7\xb8\xbb\xbf\x8a\x8b\x8c\x8d\x8e\x8f\x90\x91\x92\x93\x94";
const E_FROM_32: &[u8] =
    b"\x1c\x1d\x1e\x1f\x9f\xa0\xa2\xa3\xa4\xa5\xa6\xa7\xa9\xad\xae\xb6\x95\x96\x97\x98\x99\x9a\x9b\x9c\x9d\x9e";

fn meaning(set: Set, value: u8) -> Meaning {
    use Meaning::{Byte, Latch, Pad, Shift};
    use Set::{A, B, C, D, E};
    let from =
        |first: u8, table: &[u8]| table.get(usize::from(value.wrapping_sub(first))).map_or(Pad, |&b| Byte(b));
    match (set, value) {
        (A, 0) => Byte(b'\r'),
        (_, 0..=26) => Byte([0x40, 0x60, 0xc0, 0xe0, 0][set as usize] + value),
        (E, 28 | 29) | (A | B, PAD) => Pad,
        (E, 30) => Byte(0x1b),
        (_, 28..=30) | (A, 32..=58) => Byte(value),
        (A, 59) => Shift(B, 1),
        (B, 32) => Byte(b'{'),
        (B, 56 | 57) => Shift(A, usize::from(value) - 54),
        (B, 59) => Shift(A, 1),
        (B, 63) | (C | D | E, 58) => Latch(A),
        (_, 63) => Latch(B),
        (_, 59) => Byte(b' '),
        // A shift to the set that is in force locks it.
        (C, 60) | (D, 61) | (E, 62) => Latch(set),
        (_, 60..=62) => Shift([C, D, E][usize::from(value - 60)], 1),
        (B, _) => from(34, B_FROM_34),
        (C, _) => from(32, C_FROM_32),
        (D, _) => from(32, D_FROM_32),
        (A | E, _) => from(32, E_FROM_32),
    }
}

/// Parses a symbol's corrected data words, the first of which holds the mode.
pub(super) fn parse(words: &[u8]) -> Option<Message> {
    let mode = words.first()? & 15;
    if mode > 3 {
        return Some(Message { reader_init: mode == READER_INIT_MODE, ..characters(&words[1..])? });
    }
    let (address, rest) = words.split_at_checked(ADDRESS_WORDS)?;
    let mut message = characters(rest)?;
    let at = if message.bytes.starts_with(CARRIER_HEADER) { CARRIER_HEADER.len() + 2 } else { 0 };
    message.insert(at, &postal_address(address, mode)?)?;
    message.encoding.usage = Usage::Industry;
    Some(message)
}

/// The message in the words after the mode, or after the address.
fn characters(words: &[u8]) -> Option<Message> {
    let (mut message, mut words) = (Message::default(), words);
    // In a structured append, a leading pad is followed by the symbol's index and the last one's, three bits each.
    // A second pad would mean "the fifth of two", so it is only the padding of an empty message.
    if let [PAD, places, rest @ ..] = words
        && *places != PAD
    {
        message.set_sequence((places >> 3).into(), Some(usize::from(places & 7) + 1), String::new());
        words = rest;
    }
    let mut words = words.iter().copied();
    let (mut latched, mut shifted, mut shifts_left) = (Set::A, Set::A, 0_usize);
    while let Some(value) = words.next() {
        let set = if shifts_left > 0 { shifted } else { latched };
        shifts_left = shifts_left.saturating_sub(1);
        let mut number =
            |start: u32, count| (0..count).try_fold(start, |n, _| Some(n << 6 | u32::from(words.next()?)));
        match (value, meaning(set, value)) {
            (NINE_DIGITS, _) => message.bytes.extend(format!("{:09}", number(0, 5)?).bytes()),
            (ECI, _) => {
                // The first word's leading ones say how many more follow.
                let first = number(0, 1)?;
                let more = (first << 26).leading_ones().min(3);
                message.switch_charset(number(first & (31 >> more), more)?);
            }
            (_, Meaning::Byte(byte)) => message.bytes.push(byte),
            (_, Meaning::Shift(to, count)) => (shifted, shifts_left) = (to, count),
            (_, Meaning::Latch(to)) => (latched, shifts_left) = (to, 0),
            (_, Meaning::Pad) => {}
        }
    }
    Some(message)
}

/// The postal code, country and class of service, each ended by a group separator.
fn postal_address(words: &[u8], mode: u8) -> Option<Vec<u8>> {
    let bits = words.iter().rev().fold(0, |bits, &word| bits << 6 | u64::from(word));
    let field = |first: u32, count: u32| bits >> first & ((1 << count) - 1);
    let mut address = Vec::new();
    if mode == 2 {
        let digits = Some(field(34, 6) as usize).filter(|&digits| digits <= 9)?;
        address.extend(format!("{:0digits$}", field(4, 30)).bytes());
    } else {
        for place in (0..6).rev() {
            let Meaning::Byte(byte) = meaning(Set::A, field(4 + 6 * place, 6) as u8) else { return None };
            address.push(byte);
        }
    }
    let separator = char::from(GROUP_SEPARATOR);
    address
        .extend(format!("{separator}{:03}{separator}{:03}{separator}", field(40, 10), field(50, 10)).bytes());
    Some(address)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rxing::maxicode::decoder::decoded_bit_stream_parser;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn addresses_read_as_in_rxing(mut words in prop::collection::vec(0..64_u8, 10), mode in 2..4_u8) {
            words[0] = words[0] & 48 | mode;
            words.resize(94, 1);
            if let Some(message) = parse(&words) {
                let expected = decoded_bit_stream_parser::decode(&words, mode).unwrap();
                prop_assert_eq!(&message.text(crate::barcodes::Format::MaxiCode), expected.getText());
            }
        }
    }

    #[test]
    fn a_carrier_header_without_its_year_is_refused() {
        const MODE_2: [u8; 10] = [2, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        /// `[)>`, RS, `01`, GS in code sets A and B.
        const HEADER: [u8; 9] = [59, 42, 41, 59, 40, 30, 48, 49, 29];
        assert!(parse(&[MODE_2.as_slice(), &HEADER].concat()).is_none());
        assert!(parse(&[MODE_2.as_slice(), &HEADER, &[57, 54]].concat()).is_some());
    }

    #[test]
    fn the_code_sets_hold_every_byte() {
        let sets = [Set::A, Set::B, Set::C, Set::D, Set::E];
        let meanings = sets
            .iter()
            .flat_map(|&set| (0..64).filter(|&v| v != ECI && v != NINE_DIGITS).map(move |v| meaning(set, v)));
        let bytes: Vec<u8> =
            meanings.filter_map(|m| if let Meaning::Byte(byte) = m { Some(byte) } else { None }).collect();
        assert!((0..=255).all(|byte| bytes.contains(&byte)));
    }
}
