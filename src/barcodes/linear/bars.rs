//! A strip that is ready to be read: its band of bars, and the profiles that the steps share.

use std::cell::OnceCell;
use std::ops::Range;

use super::band::{Band, Coherence};
use super::databar::{self, Observation};
use super::layers::layers;
use super::profile::Profile;
use super::scanline::{Edges, Scanline};
use super::strip::{Strip, StripKind};
use super::{add_on, bends, rows};
use crate::barcodes::{Format, Options};

/// A band is also read in this many slices, one of which may be clear of damage, and inspected in half as many parts.
pub(super) const SLICES: usize = 10;
/// Rows less alike than this may be those of two symbols.
pub(super) const UNIFORM_COHERENCE: f32 = 0.85;
/// Rows less alike than this are print or texture, on which the blur model would be wasted.
const MIN_COHERENCE: f32 = 0.6;
/// Profiles that correlate this well read alike.
const SAME_LIKENESS: f32 = 0.992;
/// Sharpening by this gain, over this reach, undoes a camera's own.
const SMOOTHING_GAIN: f32 = -0.45;
const SMOOTHING_MODULES: f32 = 0.8;
/// What is dark over this many mean runs is a shadow. A DataBar's widest bar is a little narrower.
const SHADOW_RUNS: f32 = 5.0;

/// A way to blend the rows of a band into one profile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Blend {
    /// The mean of them all.
    Mean,
    /// Weighted by how clearly each shows the bars, block by block.
    Clearest,
    /// The mean, without the halos of sharpening.
    Smoothed,
    /// The mean, without shadows.
    Unshaded,
    /// In each column, the darkest or the lightest slice. A slanting cover leaves some of every bar.
    Darkest,
    Lightest,
}

/// A band with its profiles, each made when it is first needed.
pub(super) struct BandProfiles {
    pub band: Band,
    pub mean: Scanline,
    /// One for each [`Blend`].
    blends: [OnceCell<Option<Scanline>>; 6],
    slices: OnceCell<Vec<(Range<f32>, Scanline)>>,
    parts: OnceCell<Vec<Scanline>>,
}

impl BandProfiles {
    fn new(strip: &Strip, band: Band) -> Option<Self> {
        let mean = Scanline::new(band.trimmed().profile(strip)?);
        Some(Self { band, mean, blends: Default::default(), slices: OnceCell::new(), parts: OnceCell::new() })
    }

    /// The profile by `blend`. `None` for one that would only repeat the mean.
    pub fn scanline(&self, strip: &Strip, blend: Blend) -> Option<&Scanline> {
        let mean = &self.mean.profile;
        let extreme = |sign: f32| {
            let slices = self.slices(strip).iter().map(|(_, slice)| &slice.profile);
            self.unless_same(rows::extreme(mean, slices, sign))
        };
        let make = || match blend {
            Blend::Mean => None,
            Blend::Clearest => self.unless_same(rows::clearest(strip, &self.band.trimmed(), mean)),
            Blend::Smoothed => Some(Scanline::new(
                mean.sharpened(SMOOTHING_MODULES * self.mean.rough_module(), SMOOTHING_GAIN),
            )),
            Blend::Unshaded => self.unless_same(mean.unshaded(SHADOW_RUNS * self.mean.mean_run())),
            Blend::Darkest => extreme(-1.0),
            Blend::Lightest => extreme(1.0),
        };
        self.blends[blend as usize]
            .get_or_init(make)
            .as_ref()
            .or((blend == Blend::Mean).then_some(&self.mean))
    }

    /// The slices that differ from the mean, each with its shares of the height.
    pub fn slices(&self, strip: &Strip) -> &[(Range<f32>, Scanline)] {
        let unlike = |(shares, profile)| Some((shares, self.unless_same(profile)?));
        self.slices.get_or_init(|| self.divided(strip, SLICES).into_iter().filter_map(unlike).collect())
    }

    /// The profiles of five parts of the height, with which a read is compared.
    pub fn parts(&self, strip: &Strip) -> &[Scanline] {
        self.parts.get_or_init(|| {
            self.divided(strip, SLICES / 2).into_iter().map(|(_, profile)| Scanline::new(profile)).collect()
        })
    }

    fn divided(&self, strip: &Strip, count: usize) -> Vec<(Range<f32>, Profile)> {
        let shares = (0..count).map(|index| index as f32 / count as f32..(index + 1) as f32 / count as f32);
        shares
            .filter_map(|shares| Some((shares.clone(), self.band.trimmed().part(shares).profile(strip)?)))
            .collect()
    }

    fn unless_same(&self, profile: Profile) -> Option<Scanline> {
        (self.mean.profile.likeness(&profile) < SAME_LIKENESS).then(|| Scanline::new(profile))
    }
}

/// A straightened strip. Several methods may read one, and each gives the same in any order.
pub(super) struct Bars {
    pub strip: Strip,
    pub kind: StripKind,
    /// The bars in the middle of the region.
    pub main: Option<BandProfiles>,
    /// That of the main band.
    pub coherence: Coherence,
    /// Whether the main band holds even stripes.
    pub is_stripes: bool,
    layers: OnceCell<Vec<(Range<usize>, BandProfiles)>>,
    rows: Vec<OnceCell<Option<Scanline>>>,
    databar_sample: OnceCell<usize>,
}

impl Bars {
    /// Finds the band. In a fine strip it also straightens bent bars, and seeks the band off the middle.
    pub fn new(mut strip: Strip, kind: StripKind) -> Self {
        let mut band = Band::find(&strip, kind);
        if let (Some(rough), StripKind::Fine) = (&band, kind) {
            let rows = rough.rows(strip.area.middle_column());
            bends::align(&mut strip, rows);
            band = Band::find(&strip, kind).or(band);
        }
        let main = band.and_then(|band| BandProfiles::new(&strip, band));
        let coherence = main.as_ref().map_or(Coherence::default(), |main| main.band.coherence(&strip));
        let is_stripes = main.as_ref().is_some_and(|main| main.mean.is_stripes());
        let rows = (0..strip.height).map(|_| OnceCell::new()).collect();
        Self {
            strip,
            kind,
            main,
            coherence,
            is_stripes,
            layers: OnceCell::new(),
            rows,
            databar_sample: OnceCell::new(),
        }
    }

    /// The main band, unless it holds even stripes.
    pub fn unstriped(&self) -> Option<&BandProfiles> {
        self.main.as_ref().filter(|_| !self.is_stripes)
    }

    /// The same, if its rows are alike enough to be worth the blur model.
    pub fn coherent(&self) -> Option<&BandProfiles> {
        self.unstriped().filter(|_| self.coherence.upper > MIN_COHERENCE)
    }

    /// How like a symbol between two quiet zones its best span is: 0 for none, about 8 for a clean one.
    pub fn span_score(&self) -> f32 {
        let spans = self.main.as_ref().map_or(Vec::new(), |main| databar::row_spans(&main.mean));
        spans.first().map_or(0.0, |span| span.score)
    }

    /// Whether it holds even stripes, or an add-on without its symbol.
    pub fn is_pattern(&self) -> bool {
        self.is_stripes || self.main.as_ref().is_some_and(|main| add_on::fills_region(&main.mean))
    }

    /// The stretches of alike rows in the region, if there are several that differ: symbols on top of each
    /// other, or the rows of a stacked one.
    pub fn layers(&self) -> &[(Range<usize>, BandProfiles)] {
        self.layers.get_or_init(|| {
            let (mut all, region) = (layers(&self.strip), &self.strip.area.rows);
            all.retain(|layer| layer.rows.start < region.end && layer.rows.end > region.start);
            let differ = all.windows(2).any(|pair| pair[0].differs_from(&pair[1]));
            let profiled = all.into_iter().filter(|_| differ).filter_map(|layer| {
                let band = Band::level(layer.rows.start as f32..layer.rows.end as f32);
                Some((layer.rows, BandProfiles::new(&self.strip, band)?))
            });
            profiled.collect()
        })
    }

    /// The profile of one row of the strip.
    pub fn row(&self, row: usize) -> Option<&Scanline> {
        let make = || Band::level(row as f32..row as f32 + 1.0).profile(&self.strip).map(Scanline::new);
        self.rows[row].get_or_init(make).as_ref()
    }

    /// Every row with its profile, if DX film edge codes are wanted.
    pub fn film_rows(&self, options: &Options) -> Vec<(usize, &Scanline)> {
        let rows = (0..self.strip.height).filter(|_| options.wants(Format::DxFilmEdge));
        rows.filter_map(|row| Some((row, self.row(row)?))).collect()
    }

    /// The DataBar characters in some `rows`.
    pub fn databar_characters(&self, rows: impl Iterator<Item = usize>, edges: Edges) -> Vec<Observation> {
        rows.filter_map(|row| Some(databar::observe(self.row(row)?, edges, row))).flatten().collect()
    }

    /// How many DataBar characters show in the band's mean. If none do, a few single rows are counted, since the
    /// rows of a stacked symbol may make no band.
    pub fn databar_sample(&self) -> usize {
        *self.databar_sample.get_or_init(|| {
            let (rows, is_quick) = (&self.strip.area.rows, self.kind == StripKind::Quick);
            let ways = [Edges::Weighed, Edges::Fine, Edges::PastHalos, Edges::Sharpened];
            let in_mean = self.main.iter().flat_map(|main| ways.map(|edges| (main, edges)));
            let mut counts = in_mean.map(|(main, edges)| databar::observe(&main.mean, edges, 0).len());
            counts.find(|&count| count > 0).unwrap_or_else(|| {
                let step = if is_quick { rows.len().div_ceil(2) } else { 2 };
                if is_quick && self.coherence.lower > UNIFORM_COHERENCE {
                    return 0;
                }
                self.databar_characters(rows.clone().skip(step / 2).step_by(step), Edges::Coarse).len()
            })
        })
    }
}
