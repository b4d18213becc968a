//! Decides which regions the readers try, in what order and how hard.

use futures_lite::future::try_zip;
use glam::Vec2;

use super::locate::{Outline, Saliency};
use super::settle::settle;
use super::{Barcode, Options, Region, RegionKind, Scan, linear, matrix};
use crate::filters::Frame;
use crate::geometry::Quad;
use crate::gpu::Result;

/// Regions from this score on get a quick try.
const LIKELY: f32 = 0.3;
/// Regions from this score on are retried while unread, and reported if they stay so.
const PROMISING: f32 = 0.45;
/// How many regions a round takes. Rounds go on, twice as large, only while they read something,
/// so a frame of print or stripes costs one round and a sheet of codes as many as it needs.
const QUICK_ROUND: usize = 24;
const THOROUGH_ROUND: usize = 4;
/// A region hides a weaker one when it covers this share of it.
const HIDING_SHARE: f32 = 0.5;
/// A region is dealt with when read codes cover this share of it.
const READ_SHARE: f32 = 0.3;
/// A read code that leaves more than this share of its region may have a neighbour there.
const CROWDED_SHARE: f32 = 0.45;
/// Outlines that share this much of the larger one would give the same crop.
const SAME_OUTLINE_SHARE: f32 = 0.85;
/// How many modules a code that fills a picture is taken to have.
const WHOLE_PICTURE_MODULES: [f32; 2] = [120.0, 50.0];

/// How hard a reader tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effort {
    /// For every region of every frame: reads what is easy, and fails fast.
    Quick,
    /// For a region on which a quick try has failed.
    Thorough,
}

/// A reader's answer for a list of regions.
#[derive(Debug, Default)]
pub(super) struct Reading {
    pub barcodes: Vec<Barcode>,
    /// The indices of regions that are surely print or plain stripes.
    pub hopeless: Vec<usize>,
    /// The indices of regions in which part of a symbol was seen, such as a finder pattern, or bars
    /// between quiet zones.
    pub promising: Vec<usize>,
}

/// A region that the readers have seen.
struct Attempt {
    region: Region,
    effort: Effort,
    is_hopeless: bool,
    is_promising: bool,
}

/// The state of one picture's search.
pub(super) struct Search<'a> {
    frame: &'a Frame,
    options: &'a Options,
    saliency: Saliency,
    /// The tight regions of all scales, best first.
    candidates: Vec<Region>,
    attempts: Vec<Attempt>,
    reads: Vec<Barcode>,
    /// Where codes are known to be, read here or before.
    taken: Vec<Quad>,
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
        Ok(Self { frame, options, saliency, candidates, attempts: vec![], reads: vec![], taken: known })
    }

    /// Gives each likely region a quick try. Codes that touch share a region, so what a read leaves
    /// of one is outlined afresh.
    pub async fn read_likely_regions(&mut self) -> Result<()> {
        for round in 0.. {
            let likely = self.candidates.iter().take_while(|region| region.score >= LIKELY);
            let regions = self.untried(self.foremost(likely), QUICK_ROUND << round);
            if !self.attempt(&regions, Effort::Quick).await? {
                break;
            }
            if regions
                .iter()
                .any(|region| (f32::EPSILON..1.0 - CROWDED_SHARE).contains(&self.read_share(region)))
            {
                self.candidates = self.saliency.candidates(Outline::Tight, |_| true);
            }
        }
        self.frame.lap("barcode reading");
        Ok(())
    }

    /// Tries the best unread regions thoroughly.
    pub async fn retry_promising_regions(&mut self) -> Result<()> {
        for round in 0.. {
            let waiting = self.open_attempts().filter(|attempt| attempt.effort == Effort::Quick);
            let is_worth = |attempt: &&Attempt| {
                attempt.is_promising || attempt.region.score >= PROMISING || self.taken.is_empty()
            };
            let mut regions: Vec<Region> = waiting.filter(is_worth).map(|attempt| attempt.region).collect();
            regions.sort_by(|a, b| b.score.total_cmp(&a.score));
            regions.truncate(THOROUGH_ROUND << round);
            if !self.attempt(&regions, Effort::Thorough).await? {
                break;
            }
        }
        Ok(())
    }

    /// Where a promising region stays unread, its outline or its kind may be what is wrong.
    pub async fn try_other_outlines(&mut self) -> Result<()> {
        self.try_other_outlines_of(&self.unread(PROMISING)).await
    }

    /// Tries the looser outlines of `leads`, those of other scales, and the other kind.
    pub async fn try_other_outlines_of(&mut self, leads: &[Region]) -> Result<()> {
        if leads.is_empty() {
            return Ok(());
        }
        let loose =
            self.saliency.candidates(Outline::Loose, |at| leads.iter().any(|lead| lead.corners.contains(at)));
        let is_near = |region: &&Region| leads.iter().any(|lead| lead.corners.coincides(&region.corners));
        let hidden = self.candidates.iter().filter(|region| region.score >= LIKELY).filter(is_near);
        let mut regions = self.foremost(loose.iter().filter(is_near));
        regions.extend(self.foremost(hidden.filter(|region| !self.has_tried(region))));
        regions.extend(leads.iter().filter_map(as_stacked_bars));
        regions.sort_by(|a, b| b.score.total_cmp(&a.score));
        self.attempt_both_ways(regions).await
    }

    /// A picture in which nothing was read may hold a faint code, or be one: a crop without a
    /// margin gives the localizer too little to go by.
    pub async fn try_long_shots(&mut self) -> Result<()> {
        if self.taken.is_empty() {
            let faint = self.foremost(self.saliency.candidates(Outline::Loose, |_| true).iter());
            let faint = self.untried(faint, THOROUGH_ROUND);
            self.attempt_both_ways([whole_picture(self.frame.size().as_vec2()).to_vec(), faint].concat())
                .await?;
        }
        self.frame.lap("barcode retries");
        Ok(())
    }

    /// The reads that stand, and the promising regions that have none.
    pub fn finish(self) -> Scan {
        let regions = self.unread(PROMISING);
        Scan { barcodes: settle(self.reads, self.options), regions }
    }

    /// The regions from `min_score` on that may still hold a code, best first.
    pub fn unread(&self, min_score: f32) -> Vec<Region> {
        let good = self.candidates.iter().take_while(|region| region.score >= min_score);
        let mut regions = self.foremost(good);
        regions.retain(|region| {
            !self.attempts.iter().any(|tried| tried.is_hopeless && same(&tried.region, region))
        });
        regions
    }

    /// Hands `regions` to both readers at once, and says whether they read a new code.
    pub async fn attempt(&mut self, regions: &[Region], effort: Effort) -> Result<bool> {
        if regions.is_empty() {
            return Ok(false);
        }
        let Reading { barcodes, hopeless, promising } =
            read(self.frame, regions, self.options, effort).await?;
        self.attempts.retain(|attempt| !regions.contains(&attempt.region));
        for (index, &region) in regions.iter().enumerate() {
            let (is_hopeless, is_promising) = (hopeless.contains(&index), promising.contains(&index));
            self.attempts.push(Attempt { region, effort, is_hopeless, is_promising });
        }
        let count = self.taken.len();
        barcodes.into_iter().for_each(|barcode| self.accept(barcode));
        Ok(self.taken.len() > count)
    }

    /// How many codes are known or read.
    pub fn read_count(&self) -> usize {
        self.taken.len()
    }

    /// Counts `barcode` among this picture's reads.
    pub fn accept(&mut self, barcode: Barcode) {
        if !self.taken.iter().any(|code| code.contains(barcode.corners.center())) {
            self.saliency.erase(&barcode.corners);
            self.taken.push(barcode.corners);
        }
        self.reads.push(barcode);
    }

    async fn attempt_both_ways(&mut self, regions: Vec<Region>) -> Result<()> {
        let mut regions = self.untried(regions, QUICK_ROUND / 2);
        self.attempt(&regions, Effort::Quick).await?;
        regions.retain(|region| self.open_attempts().any(|attempt| attempt.region == *region));
        regions.truncate(THOROUGH_ROUND);
        self.attempt(&regions, Effort::Thorough).await.map(drop)
    }

    fn open_attempts(&self) -> impl Iterator<Item = &Attempt> {
        self.attempts
            .iter()
            .filter(|attempt| !attempt.is_hopeless && self.read_share(&attempt.region) < READ_SHARE)
    }

    fn has_tried(&self, region: &Region) -> bool {
        self.attempts.iter().any(|attempt| same(&attempt.region, region))
    }

    fn untried(&self, regions: Vec<Region>, most: usize) -> Vec<Region> {
        regions.into_iter().filter(|region| !self.has_tried(region)).take(most).collect()
    }

    fn read_share(&self, region: &Region) -> f32 {
        self.taken.iter().map(|code| code.shared_area(&region.corners)).sum::<f32>() / region.corners.area()
    }

    /// Those of `regions`, which come best first, that neither a code nor a better region hides.
    fn foremost<'r>(&self, regions: impl Iterator<Item = &'r Region>) -> Vec<Region> {
        let mut kept: Vec<Region> = Vec::new();
        for region in regions {
            if !kept.iter().any(|better| hides(better, region)) && self.read_share(region) < READ_SHARE {
                kept.push(*region);
            }
        }
        kept
    }
}

/// Runs both readers side by side, each on the regions of its kind.
async fn read(frame: &Frame, regions: &[Region], options: &Options, effort: Effort) -> Result<Reading> {
    let (bars, grids): (Vec<usize>, Vec<usize>) =
        (0..regions.len()).partition(|&index| regions[index].kind == RegionKind::Linear);
    let [of_bars, of_grids] =
        [&bars, &grids].map(|indices| indices.iter().map(|&index| regions[index]).collect::<Vec<_>>());
    let (linear, matrix) = try_zip(
        linear::read(frame, &of_bars, options, effort),
        matrix::read(frame, &of_grids, options, effort),
    )
    .await?;
    let mut all = Reading::default();
    for (reading, indices) in [(linear, bars), (matrix, grids)] {
        all.barcodes.extend(reading.barcodes);
        all.hopeless.extend(reading.hopeless.iter().filter_map(|&index| indices.get(index)));
        all.promising.extend(reading.promising.iter().filter_map(|&index| indices.get(index)));
    }
    Ok(all)
}

/// Of one kind, a region also hides a larger one around it: the same code at too coarse a scale.
fn hides(better: &Region, region: &Region) -> bool {
    let area = region.corners.area();
    let area = if better.kind == region.kind { area.min(better.corners.area()) } else { area };
    better.corners.shared_area(&region.corners) > HIDING_SHARE * area
}

/// Whether a reader would make the same of both. Which way bars run matters; a grid's turn does not.
fn same(a: &Region, b: &Region) -> bool {
    let along = |region: &Region| (region.corners.0[3] - region.corners.0[0]).normalize();
    a.kind == b.kind
        && a.corners.shared_area(&b.corners) > SAME_OUTLINE_SHARE * a.corners.area().max(b.corners.area())
        && (a.kind == RegionKind::Matrix || along(a).dot(along(b)).abs() > 0.9)
}

/// A stacked DataBar looks like a grid; its rows run along the longer side.
fn as_stacked_bars(region: &Region) -> Option<Region> {
    let size = region.corners.size();
    let corners = region.corners.starting_at(usize::from(size.y > size.x));
    (region.kind == RegionKind::Matrix).then_some(Region { kind: RegionKind::Linear, corners, ..*region })
}

/// The picture as one grid, as upright bars and as bars on their side.
fn whole_picture(size: Vec2) -> [Region; 3] {
    let corners = Quad::rectangle(Vec2::ZERO, size);
    let [bar_modules, grid_modules] = WHOLE_PICTURE_MODULES;
    let region = |kind, corners, module_px: f32| Region {
        kind,
        corners,
        score: LIKELY,
        module_px: module_px.max(1.0),
    };
    [
        region(RegionKind::Matrix, corners, size.min_element() / grid_modules),
        region(RegionKind::Linear, corners, size.x / bar_modules),
        region(RegionKind::Linear, corners.starting_at(1), size.y / bar_modules),
    ]
}
