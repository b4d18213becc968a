//! Repairs a block of codewords, unless chance alone could have produced the result.

use super::reed_solomon::Field;

/// A block of noise passes for one that needed repair at most once in 2^21 tries.
const REPAIRED_EVIDENCE_BITS: f32 = 21.0;
/// A PDF417 at level 0 has only two check words to offer.
const INTACT_EVIDENCE_BITS: f32 = 19.7;
/// The smallest Micro QR code has only two check bytes, so none of its modules may be in doubt.
const CLEAN_EVIDENCE_BITS: f32 = 15.9;
/// Each try with erasures is another chance for noise to pass, so it needs more evidence.
const ERASED_EVIDENCE_BITS: f32 = 29.0;
/// A module is in doubt if it is this near the threshold, where ink is at 1.
pub const DOUBTFUL: f32 = 0.2;

/// A codeword as it was read.
#[derive(Clone, Copy, Default)]
pub struct Word {
    pub value: u16,
    /// How many of its modules are in doubt.
    pub doubt: u8,
}

impl Word {
    /// From its modules' levels, the first highest.
    pub fn of(levels: impl IntoIterator<Item = f32>) -> Self {
        levels.into_iter().fold(Self::default(), |word, level| Self {
            value: word.value << 1 | u16::from(level > 0.0),
            doubt: word.doubt + u8::from(level.abs() < DOUBTFUL),
        })
    }
}

/// The data of `block`, whose last `checks` words are check words, if it can be repaired beyond reasonable
/// doubt. Failing that as it stands, more and more of its most doubtful words are erased (Forney, 1966).
pub fn data_words(field: &Field, block: &[Word], checks: usize) -> Option<Vec<u16>> {
    let word_bits = f32::from(field.size).log2();
    let values: Vec<u16> = block.iter().map(|word| word.value).collect();
    let repaired = |erased: &[usize]| {
        let (mut words, errors) = field.corrected(&values, checks, erased)?;
        let needed = match (erased, errors) {
            ([], 0) if block.iter().all(|word| word.doubt == 0) => CLEAN_EVIDENCE_BITS,
            ([], 0) => INTACT_EVIDENCE_BITS,
            ([], _) => REPAIRED_EVIDENCE_BITS,
            _ => ERASED_EVIDENCE_BITS,
        };
        // Few random blocks may lie as near to a valid one.
        let kept = block.len() - erased.len();
        let placings: f32 = (0..errors).map(|i| ((kept - i) as f32 / (i + 1) as f32).log2()).sum();
        words.truncate(block.len() - checks);
        ((checks - erased.len() - errors) as f32 * word_bits - placings >= needed).then_some(words)
    };
    repaired(&[]).or_else(|| {
        let doubts = (1..=block.iter().map(|word| word.doubt).max()?).rev();
        let doubtful: Vec<usize> = doubts
            .flat_map(|doubt| (0..block.len()).filter(move |&place| block[place].doubt == doubt))
            .collect();
        let most = checks.saturating_sub((ERASED_EVIDENCE_BITS / word_bits).ceil() as usize);
        let mut counts = [most / 2, most * 3 / 4, most].map(|count| count.min(doubtful.len())).to_vec();
        counts.dedup();
        counts.into_iter().filter(|&count| count > 0).find_map(|count| repaired(&doubtful[..count]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::barcodes::matrix::reed_solomon::QR;

    /// The worked example of ISO/IEC 18004, annex I: "01234567" as version 1-M.
    const EXAMPLE: [u16; 26] = [
        16, 32, 12, 86, 97, 128, 236, 17, 236, 17, 236, 17, 236, 17, 236, 17, 165, 36, 212, 193, 237, 54,
        199, 135, 44, 85,
    ];

    /// The example with `wrong` words spoilt, of which the first `doubted` are known to be.
    fn repaired(wrong: usize, doubted: usize) -> Option<Vec<u16>> {
        let word = |(i, &value): (usize, &u16)| Word {
            value: if i < wrong { value ^ 0x5a } else { value },
            doubt: u8::from(i < doubted),
        };
        data_words(&QR, &EXAMPLE.iter().enumerate().map(word).collect::<Vec<_>>(), 10)
    }

    #[test]
    fn ten_check_words_repair_five_errors_and_refuse_six() {
        assert_eq!(repaired(5, 0).as_deref(), Some(&EXAMPLE[..16]));
        assert_eq!(repaired(6, 0), None);
    }

    #[test]
    fn erasures_repair_more_but_leave_four_check_words_as_proof() {
        assert_eq!(repaired(6, 6).as_deref(), Some(&EXAMPLE[..16]));
        assert_eq!(repaired(8, 8), None);
    }

    /// One in fifty random blocks lies within one error of an M1 symbol's; the standard corrects none.
    #[test]
    fn two_check_words_only_detect_errors() {
        let block = |first: u16| [first, 0, 0, 0, 0].map(|value| Word { value, doubt: 0 });
        assert_eq!(data_words(&QR, &block(0), 2), Some(vec![0; 3]));
        assert_eq!(data_words(&QR, &block(1), 2), None);
    }

    #[test]
    fn two_check_bytes_do_not_vouch_for_a_doubtful_word() {
        assert_eq!(data_words(&QR, &[1, 0, 0, 0, 0].map(|doubt| Word { value: 0, doubt }), 2), None);
    }
}
