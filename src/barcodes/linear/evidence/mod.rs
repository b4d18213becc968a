//! The one rule by which a 1D read is believed.
//!
//! A read can be wrong in a few ways, such as a character taken for its neighbour, a guess at hidden bars, or
//! a piece taken for the whole. Against each way stand the bits of its check characters and those of its
//! format, less a weighted sum of its [`Doubt`]s. The odds of the ways add up to the odds that it is wrong.
//! `scripts/calibrate_bars.py` fits the weights to damaged codes, and lets no doubt count in a read's favour.

mod weights;

use std::ops::{Index, IndexMut};

use self::weights::{FORMAT_BITS, WAYS, WEIGHTS};
use crate::barcodes::Format;

/// A reason to doubt a read, as a number that is 0 for none and about 1 for much. Brightness is in shares of
/// the symbol's contrast, and length in modules.
#[derive(Clone, Copy)]
pub(super) enum Doubt {
    /// 1 if the bars' widths were measured.
    Measured,
    /// How far measured widths lie from their patterns, in the worst character.
    WorstResidual,
    /// The same over all characters.
    MeanResidual,
    /// The same in the start or the stop pattern.
    EndResidual,
    /// How far the worst character, or the model's worst few samples, stand out from the rest.
    Outlier,
    /// How near the second-best pattern comes to the best, in the worst character.
    Ambiguity,
    /// The greatest change of the module from one character to the next.
    ScaleStep,
    /// How much the gaps between characters differ.
    UnevenGaps,
    /// How much fainter than usual the faintest edge is.
    FaintEdge,
    /// 1 if it was joined from two slices.
    Stitched,
    /// 1 if the blur model read it.
    Modelled,
    /// How little better the model foretells the profile than its variance does.
    Misfit,
    /// The model's mean squared error, as a multiple of the expected one.
    MeanError,
    /// The same over the worst few samples.
    WorstError,
    /// The model's greatest miss in brightness, over a few samples.
    WorstMiss,
    /// How far the model moved the bars within a few samples, to keep up with the profile.
    Slip,
    /// How far the model's contrast strayed from the profile's.
    Contrast,
    /// How much the model's last modules differ in width from its mean one.
    Taper,
    /// The fitted ink spread.
    Spread,
    /// The fitted blur.
    Blur,
    /// The fitted blur beyond one module.
    HeavyBlur,
    /// How far the reading ends from where the bars seem to.
    LengthError,
    /// How near the next reading comes, whether or not it passes its checks.
    NearRival,
    /// How near the next reading comes that passes its checks.
    ValidRival,
    /// How much better the readings fit that the check characters have ruled out.
    Repair,
    /// 1 if the profile was unrolled from a can.
    Unrolled,
    /// How much the model was allowed to drift.
    Drift,
    /// 1 if rows voted on the characters.
    Voted,
    /// The votes for other characters or other texts, beside those for this.
    Dissent,
    /// One over the number of rows, or of shared characters, that support the weakest part.
    FewVotes,
    /// 1 if the blur model does not find what was measured.
    Unconfirmed,
    /// How few parts of the band's height read the same on their own, where its rows differ.
    Unsupported,
    /// How much the blur model, or those parts, read something else.
    Contradicted,
    /// How small a part of the band's height was read.
    Thin,
    /// 1 if rows were weighted, and not just averaged.
    Filtered,
    /// 1 if each column came from its darkest, or its lightest, slice.
    Extreme,
    /// 1 if shadows were taken out, and with them any dark cover.
    Unshaded,
    /// How unlike the band's rows are.
    Incoherent,
    /// How much the worst stretch differs from row to row.
    UnlikeRows,
    /// Edges within the symbol that some rows show and the profile lacks.
    LostEdges,
    /// The same in its margins.
    LostBeside,
    /// Edges that the profile shows and most rows lack.
    AddedEdges,
    /// How far the brightest stretch outshines the rest.
    Glare,
    /// How much contrast the faintest stretch lacks.
    Fade,
    /// The same for the first and the last stretch.
    EndFade,
    /// How far one margin outshines the other and the symbol's spaces.
    MarginGlare,
    /// How unlike the paper of the two margins is.
    MarginTone,
    /// How far the narrower margin falls short of ten modules.
    NarrowMargin,
    /// Unread bars as tall as the symbol's, just beyond an end.
    BarsNear,
    /// The same, further off.
    BarsFar,
    /// How much of what lies beside the symbol is in the picture but not in the strip.
    Unseen,
    /// How far the picture's edge cuts into a margin. What is left of a longer symbol may fit a shorter one.
    NearEdge,
    /// How few modules it has: short symbols occur by chance.
    Short,
    /// How few pixels a module has.
    Small,
    /// 1 for light bars on dark, which the spaces of other print can imitate.
    Inverted,
}

/// Those that come from noise and focus, and so differ from one frame of a video to the next.
const TRANSIENT: [Doubt; 6] =
    [Doubt::Ambiguity, Doubt::Misfit, Doubt::HeavyBlur, Doubt::NearRival, Doubt::ValidRival, Doubt::Small];

/// A value for each [`Doubt`].
#[derive(Clone, Copy)]
pub(super) struct Doubts(pub [f32; Doubt::Inverted as usize + 1]);

impl Doubts {
    /// No doubt is taken to be greater, so that the rule stays within what it was fitted to.
    const MAX: f32 = 4.0;

    pub fn of(values: &[(Doubt, f32)]) -> Self {
        let mut doubts = Self([0.0; _]);
        doubts.raise(values);
        doubts
    }

    /// Raises each doubt to its given value, if that is greater.
    pub fn raise(&mut self, values: &[(Doubt, f32)]) {
        for &(doubt, value) in values {
            self[doubt] = self[doubt].max(value).min(Self::MAX);
        }
    }

    /// The greater of each doubt.
    pub fn worse(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].max(other.0[index])))
    }

    /// The doubts that further frames of a video would not dispel.
    pub fn lasting(mut self) -> Self {
        TRANSIENT.iter().for_each(|&doubt| self[doubt] = 0.0);
        self
    }

    /// The base-2 logarithm of the odds that a read with these doubts is right.
    pub fn evidence_bits(&self, format: Format, check_bits: f32) -> f32 {
        let of_format = FORMAT_BITS.iter().find(|(other, _)| *other == format);
        let mut bits = of_format.map_or([0.0; WAYS], |(_, bits)| *bits);
        for (doubt, weights) in WEIGHTS {
            bits.iter_mut().zip(weights).for_each(|(bits, weight)| *bits -= weight * self[*doubt]);
        }
        check_bits - bits.iter().map(|bits| (-bits).exp2()).sum::<f32>().log2()
    }
}

impl Index<Doubt> for Doubts {
    type Output = f32;

    fn index(&self, doubt: Doubt) -> &f32 {
        &self.0[doubt as usize]
    }
}

impl IndexMut<Doubt> for Doubts {
    fn index_mut(&mut self, doubt: Doubt) -> &mut f32 {
        &mut self.0[doubt as usize]
    }
}
