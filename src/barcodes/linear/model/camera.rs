//! How a camera turns bars into a profile, estimated sample by sample with an extended Kalman filter.
//!
//! A sample is `paper + (ink - paper) * darkness`, where the darkness is the sum of the nearby bar edges,
//! each spread by the blur. The camera's tone curve bends it. Position, scale, lighting, blur and ink spread
//! all drift along the symbol, which covers perspective, curved packs, shadows and glare without a
//! model for each.

use std::array::from_fn;
use std::f32::consts::LN_2;

use bytemuck::cast;
use glam::{Vec4, Vec4Swizzles};
use wide::i32x4;

use super::lanes::{Lanes, sums, transposed};
use crate::geometry::{BLUR_SUPPORT, BlurredEdge};

/// Where the sample lies, in modules from the first bar.
const PHASE: usize = 0;
/// Modules per sample.
const RATE: usize = 1;
/// Change of the rate per sample.
const BEND: usize = 2;
const PAPER: usize = 3;
/// How far the camera's tone curve lightens half-tones: 0 if it is linear, about 0.6 for sRGB.
const TONE: usize = 4;
const INK: usize = 5;
/// The blur's standard deviation, in modules.
const BLUR: usize = 6;
/// How far each side of a bar lies outside its place, in modules.
const SPREAD: usize = 7;
const STATES: usize = 8;

/// An edge further ahead than this many standard deviations changes a sample by under 1%.
const BLUR_REACH: f32 = 2.2;
/// Sampling alone blurs by the lower figure; past the upper one no symbol can be told from another.
const BLUR_LIMITS: (f32, f32) = (0.25, 1.8);
/// Past 1 the tone curve would turn back on itself.
const TONE_LIMITS: (f32, f32) = (-0.5, 1.0);
/// Beyond this a narrow bar or space would all but vanish.
const MAX_SPREAD: f32 = 0.4;
/// The limits of the last four states.
const LOWER_LIMITS: Vec4 = Vec4::new(TONE_LIMITS.0, f32::MIN, BLUR_LIMITS.0, -MAX_SPREAD);
const UPPER_LIMITS: Vec4 = Vec4::new(TONE_LIMITS.1, f32::MAX, BLUR_LIMITS.1, MAX_SPREAD);
/// Printing and tracking misplace each edge by about this many modules.
const EDGE_JITTER: f32 = 0.05;
/// Errors follow Student's t with these degrees of freedom, so that a scratch costs a bounded amount.
const ERROR_FREEDOM: f32 = 4.0;
/// Three standard deviations, squared.
const MAX_ERROR: f32 = 9.0;
/// 1 for the edges that begin a bar and -1 for the others, after a space and after a bar.
const ALTERNATING: [Vec4; 2] = [Vec4::new(-1.0, 1.0, -1.0, 1.0), Vec4::new(1.0, -1.0, 1.0, -1.0)];

/// What is assumed before the first sample. Brightness is 1 on paper and 0 on ink.
#[derive(Clone, Copy)]
pub(super) struct Prior {
    /// The blur's standard deviation in modules.
    pub blur: f32,
    /// The standard deviation of whatever the model leaves unexplained.
    pub noise: f32,
    /// How fast everything may drift; 1 suits a flat, evenly lit label.
    pub drift: f32,
    /// How many modules the bars may have slipped where a sample comes as a surprise.
    pub slip: f32,
}

/// What a camera can learn from one sample.
#[derive(Clone, Copy)]
pub(super) struct Innovation {
    /// The covariance of each state with the sample.
    gain: Lanes,
    /// The sample less what was expected.
    pub miss: f32,
    /// One over the sample's variance, and less for an outlier.
    weight: f32,
    /// The squared miss as a multiple of that variance, with outliers capped.
    pub error: f32,
    /// Negative log likelihood, up to a constant.
    pub cost: f32,
}

/// A camera and the bars before it: the latest edges, newest first, and whether a bar follows the newest.
pub(super) type View<'a> = (&'a Camera, Lanes, bool);

#[derive(Clone, Copy)]
pub(super) struct Camera {
    mean: Lanes,
    covariance: [Lanes; STATES],
}

/// The covariance that the states gain per sample.
pub(super) struct Drift([Lanes; STATES]);

impl Drift {
    /// For a symbol of `length` samples.
    pub fn new(prior: Prior, length: f32) -> Self {
        let mut deviations = [0.0; STATES];
        deviations[PHASE] = 0.008;
        deviations[RATE] = 0.0005;
        // Enough for the rate to change by a tenth over the symbol, as it does round a can.
        deviations[BEND] = 0.2 / length.powf(1.5);
        deviations[PAPER] = 0.003;
        deviations[INK] = 0.003;
        deviations[BLUR] = 0.004;
        deviations[SPREAD] = 0.002;
        Self(independent(deviations.map(|deviation| deviation * prior.drift)))
    }
}

impl Camera {
    /// A camera at the first sample, `lead` samples before a symbol of `modules` that spans about `length` samples.
    /// `scale_error` is the relative standard deviation of that guess.
    pub fn new(prior: Prior, lead: f32, length: f32, modules: f32, scale_error: f32) -> Self {
        let rate = modules / length;
        // Each state's expected value and standard deviation.
        let mut beliefs = [(0.0, 0.0); STATES];
        beliefs[PHASE] = (-lead * rate, 0.2 + 0.3 * prior.blur);
        beliefs[RATE] = (rate, scale_error * rate);
        beliefs[PAPER] = (1.0, 0.08);
        beliefs[TONE] = (0.25, 0.25);
        beliefs[INK] = (0.0, 0.1 * prior.drift);
        beliefs[BLUR] = (prior.blur, 0.25 * prior.blur);
        beliefs[SPREAD] = (0.0, 0.06 * prior.drift);
        let (mean, deviations) = (beliefs.map(|belief| belief.0), beliefs.map(|belief| belief.1));
        // Perspective narrows the modules at one end as much as it widens them at the other.
        let mut tilt = [0.0; STATES];
        tilt[RATE] = 0.06 * rate;
        tilt[BEND] = -2.0 * tilt[RATE] / length;
        let own = independent(deviations);
        Self { mean: mean.into(), covariance: from_fn(|i| own[i] + Lanes::from(tilt) * tilt[i]) }
    }

    /// Where the current sample lies, in modules from the first bar.
    pub fn phase(&self) -> f32 {
        self.mean.to_array()[PHASE]
    }

    /// Modules per sample.
    pub fn rate(&self) -> f32 {
        self.mean.to_array()[RATE]
    }

    /// The blur's standard deviation, in modules.
    pub fn blur(&self) -> f32 {
        self.mean.to_array()[BLUR]
    }

    /// How far each side of a bar lies outside its place, in modules.
    pub fn spread(&self) -> f32 {
        self.mean.to_array()[SPREAD]
    }

    /// How much brighter paper is than ink.
    #[inline(always)]
    pub fn contrast(&self) -> f32 {
        self.mean.to_array()[PAPER] - self.mean.to_array()[INK]
    }

    /// The furthest place, in modules, from which an edge shows in the current sample.
    pub fn horizon(&self) -> f32 {
        self.phase() + BLUR_REACH * self.blur()
    }

    /// Allows for an element whose width is only known to `modules`.
    pub fn loosen(&mut self, modules: f32) {
        self.covariance[PHASE].0[PHASE] += modules * modules;
    }

    /// The camera at the next sample, once it has learnt from this one.
    #[inline(always)]
    pub fn next(&self, &Innovation { miss, gain, weight, .. }: &Innovation, drift: &Drift) -> Self {
        let (step, factors) = (gain * weight, gain.to_array());
        let Lanes(first, second) = self.mean + step * miss;
        let rows = &self.covariance;
        let (rate, bend) = (rows[RATE] - step * factors[RATE], rows[BEND] - step * factors[BEND]);
        Self {
            mean: moved(Lanes(first, second.max(LOWER_LIMITS).min(UPPER_LIMITS))),
            covariance: [
                moved(rows[PHASE] - step * factors[PHASE] + rate).plus_low(drift.0[PHASE]),
                moved(rate + bend).plus_low(drift.0[RATE]),
                moved(bend).plus_low(drift.0[BEND]),
                moved(rows[PAPER] - step * factors[PAPER]).plus_low(drift.0[PAPER]),
                moved(rows[TONE] - step * factors[TONE]),
                moved(rows[INK] - step * factors[INK]).plus_high(drift.0[INK]),
                moved(rows[BLUR] - step * factors[BLUR]).plus_high(drift.0[BLUR]),
                moved(rows[SPREAD] - step * factors[SPREAD]).plus_high(drift.0[SPREAD]),
            ],
        }
    }

    /// The ink that `edges` put on the current sample, and its derivatives by phase, blur and spread.
    #[inline(always)]
    fn cover(&self, edges: Lanes, in_bar: bool) -> Vec4 {
        let [phase, .., blur, spread] = self.mean.to_array();
        let darkens = ALTERNATING[usize::from(in_bar)];
        let near = four_edges(edges.0 - phase, darkens, blur, spread) + Vec4::X * f32::from(in_bar);
        // The older four have mostly passed, and then cancel.
        let have_passed = phase - edges.1.x > BLUR_SUPPORT * blur + MAX_SPREAD;
        if have_passed { near } else { near + four_edges(edges.1 - phase, darkens, blur, spread) }
    }

    /// The gain for a sample with this `gradient`, and four terms that add up to the variance that it explains.
    #[inline(always)]
    fn gain(&self, gradient: Lanes) -> (Lanes, Vec4) {
        let (Lanes(low, high), rows) = (gradient, &self.covariance);
        let gain = (rows[PHASE] * low.x + rows[PAPER] * low.w + rows[TONE] * high.x)
            + (rows[INK] * high.y + rows[BLUR] * high.z + rows[SPREAD] * high.w);
        (gain, gain.0 * low + gain.1 * high)
    }
}

/// Compares `sample` with what each of four views would give. Each lane of a vector here belongs to one view.
///
/// This is the search's inner loop. It is written out, since the browser build neither unrolls nor vectorizes.
#[inline(always)]
pub(super) fn compare([a, b, c, d]: [View; 4], sample: f32, noise: f32) -> [Innovation; 4] {
    let [cover, by_phase, by_blur, by_spread] =
        transposed([a.0.cover(a.1, a.2), b.0.cover(b.1, b.2), c.0.cover(c.1, c.2), d.0.cover(d.1, d.2)]);
    let (a, b, c, d) = (a.0, b.0, c.0, d.0);
    let [.., paper] = transposed([a.mean.0, b.mean.0, c.mean.0, d.mean.0]);
    let [tone, ink, ..] = transposed([a.mean.1, b.mean.1, c.mean.1, d.mean.1]);
    let (half_tone, contrast) = (cover * (1.0 - cover), ink - paper);
    let (darkness, steepness) = (cover - tone * half_tone, contrast * (1.0 - tone * (1.0 - 2.0 * cover)));
    let (miss, by_phase) = (sample - paper - contrast * darkness, steepness * by_phase);

    let low = transposed([by_phase, Vec4::ZERO, Vec4::ZERO, 1.0 - darkness]);
    let high = transposed([-contrast * half_tone, darkness, steepness * by_blur, steepness * by_spread]);
    let (a, b) = (a.gain(Lanes(low[0], high[0])), b.gain(Lanes(low[1], high[1])));
    let (c, d) = (c.gain(Lanes(low[2], high[2])), d.gain(Lanes(low[3], high[3])));
    let jitter = EDGE_JITTER * by_phase;
    let variance = noise * noise + jitter * jitter + sums([a.1, b.1, c.1, d.1]).max(Vec4::ZERO);
    let error = miss * miss / variance;
    let tail = 1.0 + error * (1.0 / ERROR_FREEDOM);
    let weight = ((1.0 + 1.0 / ERROR_FREEDOM) / tail).min(Vec4::ONE) / variance;
    // The tail's power is one more than the degrees of freedom.
    let cost = 0.5 * rough_ln(variance * tail * (tail * tail) * (tail * tail));

    let each = transposed([miss, weight, error.min(Vec4::splat(MAX_ERROR)), cost]);
    [
        Innovation::new(a.0, each[0]),
        Innovation::new(b.0, each[1]),
        Innovation::new(c.0, each[2]),
        Innovation::new(d.0, each[3]),
    ]
}

impl Innovation {
    #[inline(always)]
    fn new(gain: Lanes, rest: Vec4) -> Self {
        let [miss, weight, error, cost] = rest.to_array();
        Self { gain, miss, weight, error, cost }
    }

    /// The modules by which the sample moves the bars.
    #[inline(always)]
    pub fn slip(&self) -> f32 {
        self.gain.0[PHASE] * self.weight * self.miss
    }
}

/// States one sample later: the phase gains the rate, and the rate the bend.
#[inline(always)]
fn moved(Lanes(low, high): Lanes) -> Lanes {
    Lanes(low + low.yzww() * Vec4::new(1.0, 1.0, 0.0, 0.0), high)
}

/// The ink that four edges, so far `ahead`, put on a sample, and its derivatives by phase, blur and spread.
#[inline(always)]
fn four_edges(ahead: Vec4, darkens: Vec4, blur: f32, spread: f32) -> Vec4 {
    let edge = BlurredEdge::at(darkens * spread - ahead, blur);
    let slope = edge.slope();
    sums([darkens * edge.level(), darkens * slope, darkens * edge.by_blur(), slope])
}

/// The covariance of states that vary on their own, by these standard deviations.
fn independent(deviations: [f32; STATES]) -> [Lanes; STATES] {
    from_fn(|i| from_fn(|j| if i == j { deviations[i] * deviations[i] } else { 0.0 }).into())
}

/// The natural logarithm to within 0.002, from a float's exponent and a cubic in its mantissa.
#[inline(always)]
fn rough_ln(value: Vec4) -> Vec4 {
    let bits: i32x4 = cast(value);
    let exponent: Vec4 = cast(((bits >> 23_i32) - i32x4::splat(127)).round_float());
    let fraction = cast::<_, Vec4>(bits & i32x4::splat(0x007f_ffff) | i32x4::splat(0x3f80_0000)) - 1.0;
    exponent * LN_2 + fraction * (0.986_18 + fraction * (-0.407_1 + fraction * 0.114_07))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_rough_logarithm_is_within_two_thousandths() {
        for value in (0..2000).map(|step| 1e-5 * 1.01_f32.powi(step)) {
            assert!((super::rough_ln(glam::Vec4::splat(value)).x - value.ln()).abs() < 2e-3, "{value}");
        }
    }
}
