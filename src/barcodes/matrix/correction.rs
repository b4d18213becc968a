//! Reed-Solomon correction by rxing, refused where chance alone could have produced it.

use rxing::common::reedsolomon::{GenericGFRef, PredefinedGenericGF, ReedSolomonDecoder};

/// A block of noise passes for one that needed repair at most once in 2^21 tries.
const REPAIRED_EVIDENCE_BITS: f32 = 21.0;
/// The smallest Micro QR code has only two check bytes to offer.
const INTACT_EVIDENCE_BITS: f32 = 15.9;

/// Repairs `block` in place, whose last `checks` words are check words. Returns how many words changed.
pub fn repair(field: PredefinedGenericGF, block: &mut [u16], checks: usize) -> Option<usize> {
    let field = GenericGFRef::from(field);
    if checks == 0 || checks >= block.len() || block.len() >= field.getSize() {
        return None;
    }
    let decoder = ReedSolomonDecoder::new(field);
    let errors = decoder.decode(block, checks as i32).ok()?;
    // With an odd number of checks the decoder can return a block that is still wrong.
    (errors == 0 || decoder.decode(block, checks as i32).ok()? == 0).then_some(errors)
}

/// The data words of `block`, if it can be repaired beyond reasonable doubt.
pub fn data_words(
    field: PredefinedGenericGF,
    word_bits: u32,
    mut block: Vec<u16>,
    checks: usize,
) -> Option<Vec<u16>> {
    let errors = repair(field, &mut block, checks)?;
    is_convincing(word_bits as f32, block.len(), checks, errors).then(|| {
        block.truncate(block.len() - checks);
        block
    })
}

/// Whether few random blocks of `length` words lie within `errors` words of a valid one.
pub fn is_convincing(word_bits: f32, length: usize, checks: usize, errors: usize) -> bool {
    let placings: f32 = (0..errors).map(|i| ((length - i) as f32 / (i + 1) as f32).log2()).sum();
    let needed = if errors == 0 { INTACT_EVIDENCE_BITS } else { REPAIRED_EVIDENCE_BITS };
    2 * errors <= checks && (checks - errors) as f32 * word_bits - placings >= needed
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The worked example of ISO/IEC 18004, annex I: "01234567" as version 1-M.
    const EXAMPLE: [u16; 26] = [
        16, 32, 12, 86, 97, 128, 236, 17, 236, 17, 236, 17, 236, 17, 236, 17, 165, 36, 212, 193, 237, 54,
        199, 135, 44, 85,
    ];

    #[test]
    fn ten_check_words_repair_five_errors_and_refuse_six() {
        let damaged = |errors: usize| {
            let block =
                EXAMPLE.iter().enumerate().map(|(i, &word)| if i < errors { word ^ 0x5a } else { word });
            data_words(PredefinedGenericGF::QrCodeField256, 8, block.collect(), 10)
        };
        assert_eq!(damaged(5).as_deref(), Some(&EXAMPLE[..16]));
        assert_eq!(damaged(6), None);
    }

    /// One in fifty random blocks lies within one error of an M1 symbol's; the standard corrects none.
    #[test]
    fn two_check_words_only_detect_errors() {
        assert!(is_convincing(8.0, 5, 2, 0));
        assert!(!is_convincing(8.0, 5, 2, 1));
    }
}
