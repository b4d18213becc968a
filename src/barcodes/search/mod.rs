//! One queue of attempts for a picture, the best chance for its cost first. Stills and video differ only in
//! their [`Policy`].

mod codes;
mod fitted;
mod outlook;
mod policy;
mod queue;
mod ranking;
mod read;

use glam::Vec2;

use self::codes::Codes;
pub use self::outlook::Outlook;
pub(super) use self::policy::{Policy, Record};
use self::queue::Queue;
use self::ranking::{Features, History, Origin};
use self::read::read;
use super::attempt::{Cues, Method, Outcome};
use super::linear;
use super::localizer::{Blob, Extent, Maps};
use super::merge::merge;
use super::options::Options;
use super::results::{Barcode, Region, RegionKind, Scan};
use crate::frame::Pyramid;
use crate::geometry::Quad;
use crate::sort::Sort;

/// A candidate is outlined afresh once codes that were read since cover this share of it.
const CHANGED_SHARE: f32 = 0.15;
/// It counts as read once codes cover this share.
const READ_SHARE: f32 = 0.5;
/// An unread region is left out if it shares this much with a code or a better region, of the smaller of the two.
const SAME_PLACE_SHARE: f32 = 0.15;
/// The longest chain of outlines, each proposed by an attempt on the one before.
const MAX_OUTLINE_DEPTH: u8 = 2;
/// A picture whose shorter side is no more than this has too few cells for the localizer to be trusted.
const SMALL_PICTURE_PX: f32 = 320.0;
/// An unread candidate is reported if its first attempt had this chance, and it has this score.
const REPORTED_CHANCE: f32 = 0.15;
const REPORTED_SCORE: f32 = 0.45;

/// A place where a code may be.
#[derive(Clone, Copy)]
struct Candidate {
    blob: Blob,
    origin: Origin,
    /// How many codes were known when it was outlined.
    codes_before: usize,
    /// The chance of its first attempt, when that was queued.
    first_chance: f32,
    /// Whether it was read, outlined afresh, or found to be a pattern.
    is_closed: bool,
}

#[derive(Clone, Copy)]
struct Attempt {
    candidate: usize,
    method: Method,
    /// The number of the attempt that led to this one, and what it saw.
    led_by: Option<usize>,
    cues: Cues,
}

/// The state of one picture's search.
pub(super) struct Search<'a> {
    options: &'a Options,
    policy: &'a mut dyn Policy,
    size: Vec2,
    maps: Maps,
    candidates: Vec<Candidate>,
    queue: Queue<Attempt>,
    /// How many blobs the localizer takes for codes.
    likely_blobs: usize,
    /// How many attempts have been made.
    attempts: usize,
    /// The outline and the method of each attempt that read nothing new.
    failures: Vec<(Quad, Method)>,
    codes: Codes,
    /// Reads with too little evidence to stand alone.
    tentative: Vec<Barcode>,
}

impl<'a> Search<'a> {
    /// Queues a first attempt on each blob of `maps` outside the `known` codes.
    pub fn new(
        mut maps: Maps,
        size: Vec2,
        known: Vec<Quad>,
        options: &'a Options,
        policy: &'a mut dyn Policy,
    ) -> Self {
        known.iter().for_each(|code| maps.erase(code));
        let mut search = Self {
            options,
            policy,
            size,
            maps,
            candidates: Vec::new(),
            queue: Queue::new(),
            likely_blobs: 0,
            attempts: 0,
            failures: Vec::new(),
            codes: Codes::new(known),
            tentative: Vec::new(),
        };
        let kinds =
            [RegionKind::Linear, RegionKind::Matrix].into_iter().filter(|&kind| options.wants_any(kind));
        let blobs: Vec<Blob> = kinds.clone().flat_map(|kind| search.maps.blobs(kind)).collect();
        search.likely_blobs = blobs.iter().filter(|blob| blob.peak_logit >= 0.0).count();
        for blob in blobs {
            search.propose(blob, Origin::Blob);
        }
        for kind in kinds.filter(|_| size.min_element() <= SMALL_PICTURE_PX) {
            search.propose(Blob::whole_picture(size, kind), Origin::Picture);
        }
        search
    }

    /// The whole search of a picture in memory, on the CPU.
    pub fn through(pyramid: &Pyramid, options: &'a Options, policy: &'a mut dyn Policy) -> Self {
        let mut search =
            Self::new(Maps::on_cpu(pyramid), pyramid.size().as_vec2(), Vec::new(), options, policy);
        search.run(pyramid);
        search
    }

    /// Certain if a code is known or was read. Otherwise the best blob's score times its first attempt's chance:
    /// other print often gets a high score or a high chance, and seldom both.
    pub fn outlook(&self) -> Outlook {
        let of = |Candidate { blob, first_chance, .. }: &Candidate| Outlook {
            probability: blob.region.score * first_chance,
            is_fine: blob.scale == 0,
        };
        let blobs = self.candidates.iter().filter(|candidate| candidate.origin == Origin::Blob);
        let best = blobs.map(of).max_by(|a, b| a.probability.total_cmp(&b.probability));
        if self.has_codes() { Outlook::CERTAIN } else { best.unwrap_or_default() }
    }

    /// Whether no attempt is worth making, so that the picture's pixels are not needed.
    pub fn is_over(&self) -> bool {
        self.queue.is_empty()
    }

    /// Whether any code is known or has been read.
    pub fn has_codes(&self) -> bool {
        !self.codes.outlines.is_empty()
    }

    /// Makes attempts while they are worth their cost.
    pub fn run(&mut self, pyramid: &Pyramid) {
        let mut strips = linear::Strips::default();
        // Once not even a certain read is afforded, nothing is.
        while self.policy.affords(1.0)
            && let Some((attempt, queued)) = self.queue.pop()
        {
            if !self.is_open(attempt.candidate) {
                continue;
            }
            // What has failed since it was queued may have lowered its chance.
            let (features, chance, priority) = self.rank(&attempt);
            if priority < queued {
                self.enqueue(attempt, priority);
                continue;
            }
            if self.policy.affords(chance) {
                self.make(attempt, &features, pyramid, &mut strips);
            }
        }
    }

    /// Adds the tentative reads to the results, except where a code is known, for a tracker to add up their evidence.
    pub fn keep_tentative(&mut self) {
        self.tentative.retain(|read| !self.codes.outlines.iter().any(|code| code.coincides(&read.corners)));
        self.codes.reads.append(&mut self.tentative);
    }

    /// The reads that stand, and the likely candidates that have none.
    pub fn finish(self) -> Scan {
        let mut regions = self.unread(REPORTED_CHANCE);
        regions.retain(|region| region.score >= REPORTED_SCORE);
        regions.order_by(|a, b| b.score.total_cmp(&a.score));
        Scan { regions, barcodes: merge(self.codes.reads, self.options) }
    }

    /// The blobs that no code accounts for, of those whose first attempt had `least_chance`: best first, and one
    /// for each place.
    pub fn unread(&self, least_chance: f32) -> Vec<Region> {
        let mut likely = Queue::new();
        let blobs = |extent| {
            let open = self.candidates.iter().filter(|open| !open.is_closed && open.origin == Origin::Blob);
            open.filter(move |open| open.blob.extent == extent)
        };
        for tight in blobs(Extent::Tight).filter(|tight| tight.first_chance >= least_chance) {
            // A loose blob has the score of the tight one that it grew from, and outlines more of the code.
            let Region { score, corners, .. } = tight.blob.region;
            let is_own = |loose: Region| loose.score == score && loose.corners.contains(corners.center());
            let loose = blobs(Extent::Loose).find(|loose| is_own(loose.blob.region));
            likely.push(loose.unwrap_or(tight).blob.region, tight.first_chance);
        }
        let mut regions: Vec<Region> = Vec::new();
        while let Some((region, _)) = likely.pop() {
            let mut taken = self.codes.outlines.iter().chain(regions.iter().map(|better| &better.corners));
            let is_same_place = |other: &Quad| {
                other.shared_area(&region.corners)
                    > SAME_PLACE_SHARE * other.area().min(region.corners.area())
            };
            if !taken.any(is_same_place) {
                regions.push(region);
            }
        }
        regions
    }

    /// Counts `barcodes` among this picture's reads, and gives the outlines of those that are new.
    pub fn accept(&mut self, barcodes: Vec<Barcode>) -> Vec<Quad> {
        let take = |barcode: Barcode| {
            let outline = barcode.corners;
            self.maps.erase(&outline);
            self.codes.add(barcode).then_some(outline)
        };
        barcodes.into_iter().filter_map(take).collect()
    }

    /// Queues the first attempt on a blob.
    fn propose(&mut self, blob: Blob, origin: Origin) {
        self.propose_for(blob, origin, Method::first_for(blob.region.kind), None, Cues::default());
    }

    fn propose_for(&mut self, blob: Blob, origin: Origin, method: Method, led_by: Option<usize>, cues: Cues) {
        // The failures at its place are left out until it reaches the head of the queue, as most small blobs never do.
        let features = Features::of(&blob, origin, cues, self.history(&blob.region.corners), self.size);
        let (first_chance, codes_before) = (features.chance(method), self.codes.outlines.len());
        let attempt = Attempt { candidate: self.candidates.len(), method, led_by, cues };
        self.enqueue(attempt, self.priority(first_chance, &features, &blob, method));
        self.candidates.push(Candidate { blob, origin, codes_before, first_chance, is_closed: false });
    }

    /// Queues `attempt` if it is expected to gain more than it costs.
    fn enqueue(&mut self, attempt: Attempt, priority: f32) {
        if priority >= 1.0 {
            self.queue.push(attempt, priority);
        }
    }

    /// An attempt's features, its chance and its priority, given all that has happened so far.
    fn rank(&self, &Attempt { candidate, method, cues, .. }: &Attempt) -> (Features, f32, f32) {
        let Candidate { blob, origin, .. } = &self.candidates[candidate];
        let (outline, area) = (&blob.region.corners, blob.region.corners.area());
        let mut history = History { read_share: self.codes.share_of(outline, 0), ..self.history(outline) };
        for (failed, failed_method) in &self.failures {
            let shared = failed.shared_area(outline);
            let overlap = shared / (failed.area() + area - shared);
            history.failures += overlap;
            if *failed_method == method {
                (history.repeat, history.own_failures) =
                    (history.repeat.max(overlap), history.own_failures + shared / area);
            }
        }
        let features = Features::of(blob, *origin, cues, history, self.size);
        let chance = features.chance(method);
        let priority = self.priority(chance, &features, blob, method);
        (features, chance, priority)
    }

    /// What has happened in the whole picture, and how `outline` compares with its codes.
    fn history(&self, outline: &Quad) -> History {
        let (likeness, nearness) = self.codes.compare(outline);
        History {
            likely_blobs: self.likely_blobs,
            likeness,
            nearness,
            failures_anywhere: self.failures.len(),
            reads: self.codes.outlines.len(),
            ..History::default()
        }
    }

    /// What an attempt is expected to gain for each unit of cost.
    fn priority(&self, chance: f32, features: &Features, blob: &Blob, method: Method) -> f32 {
        chance * self.policy.worth(&blob.region, method) / features.cost(method)
    }

    /// Whether a candidate is still worth an attempt. Codes that touch share a blob, so one that new reads have
    /// partly covered is closed here, and the rest of it is proposed instead.
    fn is_open(&mut self, index: usize) -> bool {
        let Candidate { blob, codes_before, is_closed, .. } = self.candidates[index];
        if !is_closed && self.codes.share_of(&blob.region.corners, codes_before) > CHANGED_SHARE {
            self.replace_by_remains(index);
        }
        !self.candidates[index].is_closed && self.codes.share_of(&blob.region.corners, 0) < READ_SHARE
    }

    fn replace_by_remains(&mut self, index: usize) {
        self.candidates[index].is_closed = true;
        for blob in self.maps.remains_of(&self.candidates[index].blob) {
            self.propose(blob, Origin::Remains);
        }
    }

    /// Makes an attempt, and queues those that it leads to.
    fn make(
        &mut self,
        attempt: Attempt,
        features: &Features,
        pyramid: &Pyramid,
        strips: &mut linear::Strips,
    ) {
        let (Candidate { blob, origin, .. }, method) = (self.candidates[attempt.candidate], attempt.method);
        let Outcome { barcodes, tentative, cues, retries, outlines, is_pattern, .. } =
            read(pyramid, &blob.region, method, self.options, &self.codes.outlines, strips);
        let new = self.accept(barcodes);
        self.tentative.extend(tentative);
        self.policy.record(&Record {
            region: &blob.region,
            method,
            features,
            led_by: attempt.led_by,
            reads: new.len(),
        });
        let led_by = Some(self.attempts);
        self.attempts += 1;

        let depth = if let Origin::Outline(depth) = origin { depth + 1 } else { 0 };
        for (region, method) in outlines.into_iter().filter(|_| depth < MAX_OUTLINE_DEPTH) {
            self.propose_for(Blob { region, ..blob }, Origin::Outline(depth), method, led_by, cues);
        }
        if new.is_empty() {
            self.candidates[attempt.candidate].is_closed = is_pattern && retries.is_empty();
            self.follow_failure(Attempt { led_by, cues, ..attempt }, retries);
        } else {
            self.replace_by_remains(attempt.candidate);
            for neighbour in new.iter().flat_map(|code| self.maps.beside(code, &blob)).collect::<Vec<_>>() {
                self.propose(neighbour, Origin::Neighbour);
            }
        }
    }

    /// Notes that an attempt has `failed`, and queues its `retries`, which inherit its `led_by` and `cues`.
    fn follow_failure(&mut self, failed: Attempt, retries: Vec<Method>) {
        let Candidate { blob, origin, .. } = self.candidates[failed.candidate];
        self.failures.push((blob.region.corners, failed.method));
        for retry in retries.into_iter().map(|method| Attempt { method, ..failed }) {
            self.enqueue(retry, self.rank(&retry).2);
        }
        // The localizer may take a stacked DataBar, or 1D codes on top of each other, for an oblong grid.
        let is_first = origin == Origin::Blob && failed.method == Method::first_for(blob.region.kind);
        if let Some(bars) = blob.as_bars().filter(|_| is_first && self.options.wants_any(RegionKind::Linear))
        {
            let method = Method::first_for(RegionKind::Linear);
            self.propose_for(bars, Origin::Outline(0), method, failed.led_by, Cues::default());
        }
    }
}
