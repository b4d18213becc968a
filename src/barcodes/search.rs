//! Decides which regions the readers try, in what order and how hard.

use super::ledger::{Attempt, Ledger};
use super::locate::{Outline, Saliency, sort_best_first};
use super::settle::settle;
use super::{Barcode, Effort, Options, Region, RegionKind, Scan, readers};
use crate::filters::Frame;
use crate::geometry::Quad;
use crate::gpu::Result;

/// Regions from this score on get a quick try; grids that are costly to fetch, from the second.
const LIKELY: f32 = 0.3;
const LIKELY_IF_LARGE: f32 = 0.36;
const LARGE_GRID_PX: f32 = 120.0 * 120.0;
/// Regions from this score on are retried while unread, and reported if they stay so.
const PROMISING: f32 = 0.45;
/// Beside codes that were read, only regions from this score on are worth other outlines.
const SURE: f32 = 0.55;
/// Thin codes score as low as lines of print, and low or stacked bars look like a grid. So the best
/// few thin regions from this score on are tried too, and long grids also as bars.
const THIN: f32 = 0.15;
const MAX_THIN_GRIDS: usize = 1;
const MAX_THIN_BARS: usize = 3;
/// Thin means at most this high; blur makes bars of four times the height as faint.
const THIN_PX: f32 = 40.0;
const THIN_BARS_PX: f32 = 4.0 * THIN_PX;
/// How many regions a round takes. Rounds go on, twice as large, only while they read something,
/// so a frame of print or stripes costs one round and a sheet of codes as many as it needs.
const QUICK_ROUND: usize = 24;
const THOROUGH_ROUND: usize = 4;
const SECOND_CHOICE_RETRIES: usize = 2;
/// Print has many faint regions; only this many are compared with each other.
const MAX_FAINT: usize = 64;
/// Up to this area, a thorough try costs too little to need a reason.
const SMALL_AREA_PX: f32 = 250.0 * 250.0;
/// The work, in modules, that the 2D reader may do in vain before second choices are given up. A badly
/// bent or smeared code takes up to about this much.
const PATIENCE: i32 = 60_000;

/// The state of one picture's search.
pub(super) struct Search<'a> {
    frame: &'a Frame,
    options: &'a Options,
    saliency: Saliency,
    /// The tight regions of all scales, best first.
    candidates: Vec<Region>,
    ledger: Ledger,
    reads: Vec<Barcode>,
    /// What is left of [`PATIENCE`].
    patience: i32,
}

impl<'a> Search<'a> {
    /// Finds the regions outside the `known` codes.
    pub async fn locate(
        frame: &'a Frame,
        options: &'a Options,
        known: impl Future<Output = Vec<Quad>>,
    ) -> Result<Self> {
        let mut saliency = Saliency::of(frame).await?;
        frame.lap("barcode saliency");
        let known = known.await;
        known.iter().for_each(|code| saliency.erase(code));
        let candidates = saliency.candidates(Outline::Tight, |_| true);
        frame.lap("barcode regions");
        let ledger = Ledger::new(known);
        Ok(Self { frame, options, saliency, candidates, ledger, reads: Vec::new(), patience: PATIENCE })
    }

    /// Gives each likely region a quick try. Codes that touch share a region, so what a read leaves
    /// of one is outlined afresh.
    pub async fn read_likely_regions(&mut self) -> Result<()> {
        for round in 0.. {
            let unread = self.unread(if round == 0 { THIN } else { LIKELY });
            let likely = unread.iter().copied().filter(is_likely);
            let mut regions: Vec<_> = self.untried(likely).take(QUICK_ROUND << round).collect();
            if round == 0 {
                regions.extend(thin_regions(&unread));
            }
            if !self.attempt(&regions, Effort::Quick).await? {
                break;
            }
            if regions.iter().any(|region| self.ledger.is_crowded(region)) {
                self.candidates = self.saliency.candidates(Outline::Tight, |_| true);
            }
        }
        self.frame.lap("barcode reading");
        Ok(())
    }

    /// Tries the best unread regions thoroughly; weaker ones too while nothing has been read.
    pub async fn retry_promising_regions(&mut self) -> Result<()> {
        for round in 0.. {
            let min_score = if self.ledger.code_count() == 0 { LIKELY } else { PROMISING };
            let regions = self.awaiting_retry(THOROUGH_ROUND << round, |attempt| {
                attempt.is_promising || attempt.region.score >= min_score
            });
            if !self.attempt(&regions, Effort::Thorough).await? {
                break;
            }
        }
        Ok(())
    }

    /// Where a promising region stays unread, its outline or its kind may be what is wrong.
    pub async fn try_other_outlines(&mut self) -> Result<()> {
        let min_score = if self.ledger.code_count() == 0 { PROMISING } else { SURE };
        self.try_other_outlines_of(&self.unread(min_score)).await
    }

    /// Tries the looser outlines of `leads`, those that they hid, and bars as grids.
    pub async fn try_other_outlines_of(&mut self, leads: &[Region]) -> Result<()> {
        if leads.is_empty() {
            return Ok(());
        }
        let loose =
            self.saliency.candidates(Outline::Loose, |at| leads.iter().any(|lead| lead.corners.contains(at)));
        let is_new = |region: &&Region| {
            leads.iter().any(|lead| lead.is_reframed_by(region)) && !self.ledger.has_tried(region)
        };
        let others = [&loose, &self.candidates]
            .map(|regions| regions.iter().take_while(|region| region.score >= LIKELY));
        let mut regions = others.map(|regions| self.ledger.foremost(regions.filter(is_new))).concat();
        sort_best_first(&mut regions);
        // A PDF417 with tall rows looks like bars.
        let bars = leads.iter().filter(|lead| lead.kind == RegionKind::Linear).take(THOROUGH_ROUND);
        let as_grids: Vec<Region> = bars.map(|lead| Region { kind: RegionKind::Matrix, ..*lead }).collect();
        self.try_second_choices(&regions, &as_grids).await
    }

    /// A picture in which nothing was read may hold a faint code, or be one: a crop without a
    /// margin gives the localizer too little to go by.
    pub async fn try_long_shots(&mut self) -> Result<()> {
        if self.ledger.code_count() == 0 {
            let faint = self.faint_regions(THOROUGH_ROUND);
            let mut whole = Region::whole_picture(self.frame.size().as_vec2(), LIKELY).to_vec();
            whole.retain(|region| is_small(region) || !self.ledger.has_tried_most_of(region));
            self.try_second_choices(&faint, &whole).await?;
        }
        self.frame.lap("barcode retries");
        Ok(())
    }

    /// The reads that stand, and the promising regions that have none.
    pub fn finish(self) -> Scan {
        let regions = self.unread(PROMISING);
        Scan { barcodes: settle(self.reads, self.options), regions }
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// The regions from `min_score` on that may still hold a code, best first.
    pub fn unread(&self, min_score: f32) -> Vec<Region> {
        let mut regions =
            self.ledger.foremost(self.candidates.iter().take_while(|region| region.score >= min_score));
        regions.retain(|region| !self.ledger.is_hopeless(region));
        regions
    }

    /// The best `most` loose regions that are new to the readers, whatever their score.
    pub fn faint_regions(&self, most: usize) -> Vec<Region> {
        let loose = self.saliency.candidates(Outline::Loose, |_| true);
        self.untried(self.ledger.foremost(loose.iter().take(MAX_FAINT)).into_iter()).take(most).collect()
    }

    /// Hands `regions` to the readers, and says whether they read a new code.
    pub async fn attempt(&mut self, regions: &[Region], effort: Effort) -> Result<bool> {
        let count = self.ledger.code_count();
        if !regions.is_empty() {
            let reading = readers::read(self.frame, regions, self.options, effort, self.patience).await?;
            self.patience -= reading.wasted;
            self.ledger.add_attempts(regions, effort, &reading);
            self.accept(reading.barcodes);
        }
        Ok(self.ledger.code_count() > count)
    }

    /// Counts `barcodes` among this picture's reads, unless they were known before it.
    pub fn accept(&mut self, mut barcodes: Vec<Barcode>) {
        barcodes.retain(|barcode| !self.ledger.was_known(&barcode.corners));
        for barcode in &barcodes {
            if self.ledger.add_code(barcode.corners) {
                self.saliency.erase(&barcode.corners);
            }
        }
        self.reads.extend(barcodes);
    }

    /// Tries the best of `regions` and all of `extra` quickly, then thoroughly where that may pay.
    async fn try_second_choices(&mut self, regions: &[Region], extra: &[Region]) -> Result<()> {
        let stacked = regions.iter().find_map(Region::as_bars);
        let mut chosen: Vec<Region> = self.untried(regions.iter().copied()).take(THOROUGH_ROUND).collect();
        chosen.extend(self.untried(stacked.into_iter().chain(extra.iter().copied())));
        chosen.retain(|region| self.can_afford(region));
        self.attempt(&chosen, Effort::Quick).await?;
        let is_first = self.ledger.code_count() == 0;
        let may_pay = |attempt: &Attempt| {
            self.can_afford(&attempt.region)
                && (attempt.is_promising || (is_first && is_small(&attempt.region)))
        };
        let regions = self.awaiting_retry(SECOND_CHOICE_RETRIES, |attempt| {
            chosen.contains(&attempt.region) && may_pay(attempt)
        });
        self.attempt(&regions, Effort::Thorough).await.map(drop)
    }

    /// The best `most` regions that have had only a quick try, those that a reader liked first.
    fn awaiting_retry(&self, most: usize, is_wanted: impl Fn(&Attempt) -> bool) -> Vec<Region> {
        let waiting = self.ledger.open_attempts().filter(|attempt| attempt.effort == Effort::Quick);
        let mut attempts: Vec<&Attempt> = waiting.filter(|attempt| is_wanted(attempt)).collect();
        attempts.sort_unstable_by(|a, b| {
            b.is_promising.cmp(&a.is_promising).then(b.region.score.total_cmp(&a.region.score))
        });
        attempts.iter().take(most).map(|attempt| attempt.region).collect()
    }

    fn can_afford(&self, region: &Region) -> bool {
        region.kind == RegionKind::Linear || self.patience > 0
    }

    fn untried(&self, regions: impl Iterator<Item = Region>) -> impl Iterator<Item = Region> {
        regions.filter(|region| !self.ledger.has_tried(region))
    }
}

fn is_likely(region: &Region) -> bool {
    let is_large_grid = region.kind == RegionKind::Matrix && region.corners.area() > LARGE_GRID_PX;
    region.score >= if is_large_grid { LIKELY_IF_LARGE } else { LIKELY }
}

/// Those of `unread` that are tried for being thin: as grids, then as bars.
fn thin_regions(unread: &[Region]) -> impl Iterator<Item = Region> {
    let is_thin = |region: &Region, px: f32| region.corners.size().min_element() <= px;
    let as_bars = move |region: &Region| match region.kind {
        RegionKind::Linear => (!is_likely(region) && is_thin(region, THIN_BARS_PX)).then_some(*region),
        RegionKind::Matrix => region.as_bars().filter(|_| is_likely(region) || is_thin(region, THIN_BARS_PX)),
    };
    let grids = unread
        .iter()
        .filter(move |region| region.is_long_grid() && !is_likely(region) && is_thin(region, THIN_PX));
    grids.copied().take(MAX_THIN_GRIDS).chain(unread.iter().filter_map(as_bars).take(MAX_THIN_BARS))
}

fn is_small(region: &Region) -> bool {
    region.corners.area() <= SMALL_AREA_PX
}
