//! The bits of a DataBar Expanded as GS1 element strings (ISO/IEC 24724, 7.2.5).

use super::bits::Bits;
use super::compaction::{Mode, date, general_field, unpadded};

/// The date that says that there is none.
const NO_DATE: usize = 38400;

/// The message in the bits after the linkage flag, with a group separator for each FNC1. `None` if they break
/// the standard's rules.
pub(super) fn parse(bits: &[bool]) -> Option<String> {
    let bits = &mut Bits(bits);
    // The first bits name the encodation method. In those of variable length, two bits about the symbol's size
    // follow, which are skipped.
    let text = if bits.skip(1, 0b1) {
        let first = bits.take(2 + 4)? & 0b1111;
        gtin(bits, first)? + &general_field(bits, Mode::Numeric)?
    } else if bits.skip(2, 0b00) {
        bits.take(2)?;
        general_field(bits, Mode::Numeric)?
    } else if bits.skip(4, 0b0100) {
        format!("{}3103{:06}", gtin(bits, 9)?, bits.take(15)?)
    } else if bits.skip(4, 0b0101) {
        let (gtin, weight) = (gtin(bits, 9)?, bits.take(15)?);
        let (decimals, pounds) = if weight < 10_000 { (2, weight) } else { (3, weight - 10_000) };
        format!("{gtin}320{decimals}{pounds:06}")
    } else if bits.skip(4, 0b0110) {
        let has_currency = bits.take(1 + 2)? >> 2;
        let (gtin, decimals) = (gtin(bits, 9)?, bits.take(2)?);
        let currency = if has_currency == 1 { triple(bits)? } else { String::new() };
        format!("{gtin}39{}{decimals}{currency}{}", 2 + has_currency, general_field(bits, Mode::Numeric)?)
    } else {
        weight_and_date(bits)?
    };
    unpadded(&text)
}

fn weight_and_date(bits: &mut Bits) -> Option<String> {
    let method = bits.take(7)? & 0b111;
    let (gtin, weight, packed_date) = (gtin(bits, 9)?, bits.take(20)?, bits.take(16)?);
    let weighed = format!("{gtin}3{}0{}{:06}", 1 + method % 2, weight / 100_000, weight % 100_000);
    let dated = match packed_date {
        NO_DATE => String::new(),
        _ => format!("{}{}", 11 + method / 2 * 2, date(packed_date)?),
    };
    (weight < 1_000_000).then(|| weighed + &dated)
}

/// Three digits from ten bits.
fn triple(bits: &mut Bits) -> Option<String> {
    bits.take(10).filter(|&value| value < 1000).map(|value| format!("{value:03}"))
}

/// The element string of a GTIN whose first digit is known.
fn gtin(bits: &mut Bits, first: usize) -> Option<String> {
    let rest: String = (0..4).map(|_| triple(bits)).collect::<Option<_>>()?;
    let digits = format!("{first}{rest}");
    let check = crate::gs1::check_digit(digits.bytes().map(|digit| digit - b'0'));
    (first < 10).then(|| format!("01{digits}{check}"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn garbage_bits_give_nothing_or_ascii(bits in prop::collection::vec(any::<bool>(), 0..253)) {
            prop_assert!(super::parse(&bits).is_none_or(|text| text.is_ascii() && !text.is_empty()));
        }
    }
}
