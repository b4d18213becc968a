//! Reed-Solomon decoding with erasures, in the fields that the symbologies use.
//!
//! rxing's decoders take no erasures, which halves what can be repaired where the damage is in plain sight.

use std::sync::LazyLock;

pub static QR: LazyLock<Field> = LazyLock::new(|| Field::binary(0x11d, 0));
/// Aztec's mode message is in the first; its data is in the others, as are MaxiCode's and Data Matrix's.
pub static FOUR_BITS: LazyLock<Field> = LazyLock::new(|| Field::binary(0x13, 1));
pub static SIX_BITS: LazyLock<Field> = LazyLock::new(|| Field::binary(0x43, 1));
pub static EIGHT_BITS: LazyLock<Field> = LazyLock::new(|| Field::binary(0x12d, 1));
pub static TEN_BITS: LazyLock<Field> = LazyLock::new(|| Field::binary(0x409, 1));
pub static TWELVE_BITS: LazyLock<Field> = LazyLock::new(|| Field::binary(0x1069, 1));
pub static PDF417: LazyLock<Field> = LazyLock::new(|| Field::new(PRIME, 1, |power| power * 3 % PRIME));

const PRIME: u16 = 929;

/// A finite field, and the power of its generator at which a code's roots start.
pub struct Field {
    pub size: u16,
    first_root: usize,
    /// Twice over, so that two logarithms can be added.
    powers: Vec<u16>,
    logarithms: Vec<u16>,
}

impl Field {
    fn new(size: u16, first_root: usize, next: impl Fn(u16) -> u16) -> Self {
        let powers = std::iter::successors(Some(1), |&power| Some(next(power)));
        let powers: Vec<u16> = powers.take(2 * usize::from(size - 1)).collect();
        let mut logarithms = vec![0; size.into()];
        (0..size - 1).zip(&powers).for_each(|(logarithm, &power)| logarithms[usize::from(power)] = logarithm);
        Self { size, first_root, powers, logarithms }
    }

    fn binary(polynomial: u16, first_root: usize) -> Self {
        Self::new(1 << polynomial.ilog2(), first_root, |power| (power << 1).min(power << 1 ^ polynomial))
    }

    /// `block` with its errors put right, and how many of those were not among the `erased` places.
    /// Twice that number and the erasures together are at most `checks`.
    pub fn corrected(&self, block: &[u16], checks: usize, erased: &[usize]) -> Option<(Vec<u16>, usize)> {
        let order = usize::from(self.size - 1);
        if checks >= block.len() || block.len() > order || erased.len() > checks {
            return None;
        }
        let roots = &self.powers[self.first_root..][..checks];
        let mut syndromes = vec![0; checks];
        for &word in block {
            syndromes
                .iter_mut()
                .zip(roots)
                .for_each(|(sum, &root)| *sum = self.add(self.mul(*sum, root), word));
        }
        let degree_of = |place: usize| block.len() - 1 - place;
        let locator = self.locator(&syndromes, erased.iter().map(|&place| self.powers[degree_of(place)]))?;
        let wrong: Vec<usize> = (0..block.len())
            .filter(|&place| self.evaluate(&locator, self.powers[order - degree_of(place)]) == 0)
            .collect();
        if wrong.len() + 1 != locator.len() {
            return None;
        }

        // Forney's formula gives the size of each error.
        let evaluator: Vec<u16> =
            (0..wrong.len()).map(|i| self.convolved(&locator, &syndromes[..=i])).collect();
        let multiple = |n: usize| if self.size == PRIME { n as u16 } else { n as u16 & 1 };
        let derivative: Vec<u16> = (1..locator.len()).map(|i| self.mul(locator[i], multiple(i))).collect();
        let mut block = block.to_vec();
        for &place in &wrong {
            let root = self.powers[order - degree_of(place)];
            let derivative =
                self.mul(self.evaluate(&derivative, root), if self.first_root == 0 { root } else { 1 });
            block[place] = self.add(block[place], self.div(self.evaluate(&evaluator, root), derivative));
        }
        Some((block, wrong.len() - erased.len()))
    }

    /// Berlekamp and Massey's shortest polynomial, lowest term first, that is zero at the inverse of each
    /// error's place. It starts from the `erased` ones.
    fn locator(&self, syndromes: &[u16], erased: impl Iterator<Item = u16>) -> Option<Vec<u16>> {
        let mut locator = vec![1];
        for place in erased {
            locator = self.sub_shifted(&locator, &locator, place, 1);
        }
        let erasures = locator.len() - 1;
        let (mut errors, mut earlier, mut earlier_discrepancy, mut shift) = (0, locator.clone(), 1, 1);
        for i in erasures..syndromes.len() {
            let discrepancy = self.convolved(&locator, &syndromes[..=i]);
            if discrepancy != 0 {
                let next =
                    self.sub_shifted(&locator, &earlier, self.div(discrepancy, earlier_discrepancy), shift);
                let last = std::mem::replace(&mut locator, next);
                if 2 * errors <= i - erasures {
                    (errors, earlier, earlier_discrepancy, shift) =
                        (i - erasures + 1 - errors, last, discrepancy, 0);
                }
            }
            shift += 1;
        }
        locator.resize(erasures + errors + 1, 0);
        (erasures + 2 * errors <= syndromes.len()).then_some(locator)
    }

    /// `a - scale * x^shift * b`.
    fn sub_shifted(&self, a: &[u16], b: &[u16], scale: u16, shift: usize) -> Vec<u16> {
        let scale = if self.size == PRIME { PRIME - scale } else { scale };
        let mut result = a.to_vec();
        result.resize(a.len().max(b.len() + shift), 0);
        result[shift..]
            .iter_mut()
            .zip(b)
            .for_each(|(sum, &term)| *sum = self.add(*sum, self.mul(scale, term)));
        result
    }

    /// The term of `a * b` that has the degree of `b`.
    fn convolved(&self, a: &[u16], b: &[u16]) -> u16 {
        a.iter().zip(b.iter().rev()).fold(0, |sum, (&a, &b)| self.add(sum, self.mul(a, b)))
    }

    fn evaluate(&self, polynomial: &[u16], x: u16) -> u16 {
        polynomial.iter().rev().fold(0, |sum, &term| self.add(self.mul(sum, x), term))
    }

    fn add(&self, a: u16, b: u16) -> u16 {
        if self.size == PRIME { (a + b) % PRIME } else { a ^ b }
    }

    fn mul(&self, a: u16, b: u16) -> u16 {
        if a == 0 || b == 0 { 0 } else { self.powers[self.logarithm(a) + self.logarithm(b)] }
    }

    fn div(&self, a: u16, b: u16) -> u16 {
        self.mul(a, self.powers[usize::from(self.size - 1) - self.logarithm(b)])
    }

    fn logarithm(&self, a: u16) -> usize {
        self.logarithms[usize::from(a)].into()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The worked example of ISO/IEC 15438, annex Q: "PDF417" at level 1.
    #[test]
    fn a_pdf417_block_loses_two_words_and_one_more_is_wrong() {
        let repaired = PDF417.corrected(&[5, 0, 178, 0, 239, 452, 328, 657, 619], 4, &[3, 1]);
        assert_eq!(repaired, Some((vec![5, 453, 178, 121, 239, 452, 327, 657, 619], 1)));
    }

    proptest! {
        #![proptest_config(crate::barcodes::matrix::tests::seeded(2000))]

        /// The codes are linear, so what holds around the block of zeros holds around every block.
        #[test]
        fn damage_is_undone_up_to_the_bound_and_beyond_it_only_valid_blocks_come_out(
            field in 0..7_usize,
            places in Just(Vec::from_iter(0..15_usize)).prop_shuffle(),
            noise: [u16; 15],
            (checks, erasures, errors) in (1..15_usize, 0..8_usize, 0..8_usize),
        ) {
            let field = [&QR, &FOUR_BITS, &SIX_BITS, &EIGHT_BITS, &TEN_BITS, &TWELVE_BITS, &PDF417][field];
            let mut block = [0; 15];
            places[..erasures + errors].iter().for_each(|&place| block[place] = 1 + noise[place] % (field.size - 1));
            let repaired = field.corrected(&block, checks, &places[..erasures]);
            if erasures + 2 * errors <= checks {
                prop_assert_eq!(repaired, Some((vec![0; 15], errors)));
            } else if let Some((other, _)) = repaired {
                prop_assert_eq!(field.corrected(&other, checks, &[]), Some((other, 0)));
            }
        }
    }
}
