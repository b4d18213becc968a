//! Bytes to text. In a browser, the large East Asian tables are the browser's own.

use rxing::common::CharacterSet;

/// The upper half of code page 437, the default of early PDF417, which browsers do not know.
const CP437: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
                     └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

/// The character set of bytes that declare none: the standards' Latin-1, unless they hold what Latin-1 text
/// does not. A statistical guesser needs more text than a barcode has, and tables as large as all our readers.
/// `may_be_katakana` is for QR codes, in which Japanese phones wrote half-width katakana.
pub(super) fn guess(bytes: &[u8], may_be_katakana: bool) -> CharacterSet {
    match bytes {
        [0xfe, 0xff, _, ..] => CharacterSet::UTF16BE,
        [0xff, 0xfe, _, ..] => CharacterSet::UTF16LE,
        _ if !bytes.is_ascii() && str::from_utf8(bytes).is_ok() => CharacterSet::UTF8,
        _ if is_japanese(bytes, may_be_katakana) => CharacterSet::Shift_JIS,
        _ => CharacterSet::ISO8859_1,
    }
}

/// Whether `bytes` are well-formed Shift-JIS, and would be nonsense as Western text.
fn is_japanese(bytes: &[u8], may_be_katakana: bool) -> bool {
    let (mut rest, mut is_telling, mut follows_pair) = (bytes, false, false);
    loop {
        let is_pair = matches!(rest, [0x81..=0x9f | 0xe0..=0xfc, 0x40..=0x7e | 0x80..=0xfc, ..]);
        is_telling |= match rest {
            [] => return is_telling,
            [0x80..=0xa0 | 0xe0.., ..] if !is_pair => return false,
            // In Windows-1252 these are the ellipsis, quotes, dashes and the trade mark, which stand alone.
            [0x85 | 0x91..=0x97 | 0x99, second, ..] if second.is_ascii() || *second >= 0xc0 => follows_pair,
            // In Latin-1 these are control codes.
            [0x81..=0x9f, ..] | [0xe0..=0xfc, 0x80..=0x9f, ..] => true,
            // In Latin-1: a sign such as ½ or », directly before a capital with an accent, among more of their kind.
            [0xa1..=0xdf, 0xb1..=0xbe, 0xc0..=0xdf, ..] | [0xb1..=0xbe, 0xc0..=0xdf, 0xa1..=0xdf, ..] => {
                may_be_katakana
            }
            _ => false,
        };
        (rest, follows_pair) = (&rest[1 + usize::from(is_pair)..], is_pair && rest[0] < 0xa0);
    }
}

/// Bytes that are not valid in `charset` come out one character each, so that none is lost.
pub(super) fn decode(bytes: &[u8], charset: CharacterSet) -> String {
    let utf32 = |unit: fn([u8; 4]) -> u32| {
        let (units, rest) = bytes.as_chunks();
        rest.is_empty().then(|| units.iter().map(|&bytes| char::from_u32(unit(bytes))).collect())?
    };
    let cp437 =
        |&byte: &u8| byte.checked_sub(128).map_or(Some(byte.into()), |high| CP437.chars().nth(high.into()));
    let text = match charset {
        CharacterSet::ISO8859_1 | CharacterSet::ASCII | CharacterSet::Binary | CharacterSet::Unknown => None,
        CharacterSet::UTF8 => String::from_utf8(bytes.to_vec()).ok(),
        CharacterSet::UTF32BE => utf32(u32::from_be_bytes),
        CharacterSet::UTF32LE => utf32(u32::from_le_bytes),
        CharacterSet::Cp437 => bytes.iter().map(cp437).collect(),
        _ => decode_by_table(bytes, charset),
    };
    text.unwrap_or_else(|| bytes.iter().copied().map(char::from).collect())
}

/// As a browser decodes. rxing's own decoder would let letters that look like a byte order mark overrule `charset`.
#[cfg(not(target_family = "wasm"))]
fn decode_by_table(bytes: &[u8], charset: CharacterSet) -> Option<String> {
    let table = encoding_rs::Encoding::for_label(charset.get_charset_name().as_bytes())?;
    let (text, is_malformed) = table.decode_with_bom_removal(bytes);
    (!is_malformed).then(|| text.into_owned())
}

#[cfg(target_family = "wasm")]
fn decode_by_table(bytes: &[u8], charset: CharacterSet) -> Option<String> {
    let options = web_sys::TextDecoderOptions::new();
    options.set_fatal(true);
    let decoder =
        web_sys::TextDecoder::new_with_label_and_options(charset.get_charset_name(), &options).ok()?;
    decoder.decode_with_u8_array(bytes).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn western_text_is_latin_1_however_many_accents_it_has() {
        for text in ["ÄÖÜ Straße", "ÀÉÎÕÜ", "«ÉTÉ»", "¿É ±½°?", "àéîõüç", "don\u{92}t \u{93}go\u{94} on"]
        {
            let bytes: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
            assert_eq!(decode(&bytes, guess(&bytes, true)), text);
        }
    }

    #[test]
    fn shift_jis_is_told_by_what_western_text_never_holds() {
        for text in ["100円", "東京", "日本", "こんにちは", "ﾃｽﾄ", "ﾃﾞｻﾞｲﾝQR", "N:山田;SOUND:ﾔﾏﾀﾞ"]
        {
            let bytes = CharacterSet::Shift_JIS.encode(text).unwrap();
            assert_eq!(decode(&bytes, guess(&bytes, true)), text);
        }
    }

    #[test]
    fn only_utf_16_has_its_byte_order_mark() {
        assert_eq!(decode(b"\xff\xfe\xe0\xe1", CharacterSet::Cp1251), "яюаб");
        for marked in [b"\xff\xfeA\0", b"\xfe\xff\0A"] {
            assert_eq!(decode(marked, guess(marked, false)), "A");
        }
    }

    #[test]
    fn code_page_437_agrees_with_rxings_table() {
        let bytes: Vec<u8> = (0..=255).collect();
        assert_eq!(decode(&bytes, CharacterSet::Cp437), CharacterSet::Cp437.decode(&bytes).unwrap());
    }
}
