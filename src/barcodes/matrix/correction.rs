//! Reed-Solomon correction by rxing, refused where chance alone could have produced it.

use rxing::common::reedsolomon::{GenericGFRef, PredefinedGenericGF, ReedSolomonDecoder};

/// A block of noise passes at most once in 2^15 tries, and only after its symbol's fixed patterns matched.
/// The smallest Micro QR code, with two check bytes, just reaches this when it has no error.
const MIN_EVIDENCE_BITS: f32 = 15.9;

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
    2 * errors <= checks && (checks - errors) as f32 * word_bits - placings >= MIN_EVIDENCE_BITS
}
