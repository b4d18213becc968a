//! Barcodes in video. Each frame gets the search of a still, but what has failed at a place in the frames
//! before is tried less often, and places that stay unread are averaged over frames.

mod register;
mod stack;

use std::sync::Mutex;
use std::time::Duration;

use glam::Vec2;
use web_time::Instant;

use self::stack::Stack;
use super::attempt::Method;
use super::localizer::Maps;
use super::options::Options;
use super::results::{Barcode, Region, Scan};
use super::search::{Outlook, Policy, Record, Search};
use crate::frame::{Frame, Pyramid};
use crate::geometry::Quad;
use crate::gpu::{Result, lock};
use crate::sort::Sort;

/// What a read in this frame is worth, as a cost, in the middle of the picture. It is less than in a still,
/// because another frame is coming.
const WORTH: f32 = 30.0;
/// What is left of a failure's weight after a frame: it halves in about a quarter of a second.
const FADING: f32 = 0.9;
/// A failure of less weight is dropped.
const FORGOTTEN: f32 = 0.1;
/// Attempts with this chance may be made when the budget is spent: see [`Live::may_overdraw`].
const LIKELY: f32 = 0.5;
/// How far they may overdraw it.
const OVERDRAFT_SECONDS: f32 = 0.025;
/// So much unused budget is kept for when a hard code comes into view. An overrun is paid back up to as much,
/// since a longer one was a stall, such as a hidden tab.
const MOST_SAVED_SECONDS: f32 = 0.04;
/// Attempts are at the same place if their outlines share this much of the larger.
const SAME_PLACE_SHARE: f32 = 0.4;
/// How many unread places are averaged at a time.
const MOST_STACKS: usize = 2;
/// The score that such a place needs.
const STACKED_SCORE: f32 = 0.04;
/// The chance that its first attempt must have had, in a frame that shows other codes.
const STACKED_CHANCE: f32 = 0.02;

/// What one video's frames hand on to the next.
#[derive(Default)]
pub struct Stream(Mutex<State>);

#[derive(Default)]
struct State {
    failures: Vec<Failure>,
    stacks: Vec<Stack>,
    /// The seconds that failed attempts and stacks may still take. Negative if the budget is overdrawn.
    credit: f32,
    /// Whether a frame has been searched. The first also pays for compiling the readers, so its times say nothing.
    is_warm: bool,
    outlook: Outlook,
}

/// The work that one frame gets.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// What attempts that fail may take on average.
    pub budget: Duration,
    /// How often the picture is halved for the localizer's finest scale. Once saves three quarters of its work,
    /// and overlooks modules of under two pixels.
    pub finest_scale: u32,
}

/// How often a method has lately failed at a place.
struct Failure {
    outline: Quad,
    method: Method,
    weight: f32,
}

impl Failure {
    fn is_of(&self, region: &Region, method: Method) -> bool {
        let larger = || self.outline.area().max(region.corners.area());
        self.method == method && self.outline.shared_area(&region.corners) > SAME_PLACE_SHARE * larger()
    }
}

/// The policy of one frame's search.
struct Live {
    state: State,
    middle: Vec2,
    /// When the attempt that is being made began.
    began: Instant,
    /// Whether any attempt has failed in this frame.
    has_failed: bool,
}

impl Stream {
    /// Reads the codes in `frame` that lie outside `known`, which must resolve only once the frame before is
    /// finished.
    ///
    /// It waits for the GPU once if the localizer runs there, and once more if the frame is not in memory and
    /// shows something worth an attempt.
    pub async fn scan(
        &self,
        frame: &Frame,
        options: &Options,
        known: impl Future<Output = Vec<Quad>>,
        Allowance { budget, finest_scale }: Allowance,
    ) -> Result<Scan> {
        let maps = Maps::of(frame, finest_scale).await?;
        frame.lap("barcode localizer");
        let (known, size) = (known.await, frame.size().as_vec2());
        let mut state = std::mem::take(&mut *lock(&self.0));
        state.age(budget.as_secs_f32());
        let (mut stacks, can_stack) = (std::mem::take(&mut state.stacks), state.credit > 0.0);
        let mut policy = Live { state, middle: size / 2.0, began: Instant::now(), has_failed: false };
        let mut search = Search::new(maps, size, known.clone(), options, &mut policy);
        frame.lap("barcode candidates");
        if !search.is_over() {
            search.run(frame.pyramid().await?);
        }
        // Noise hides a code from the localizer too, so where nothing else is in view a faint blob will do.
        let mut unread = search.unread(if search.has_codes() { STACKED_CHANCE } else { 0.0 });
        unread.retain(|region| region.score >= STACKED_SCORE);
        unread.truncate(if can_stack { MOST_STACKS } else { 0 });
        let mut stacking = Duration::ZERO;
        if !unread.is_empty() {
            let (pyramid, began) = (frame.pyramid().await?, Instant::now());
            search.accept(read_stacks(&mut stacks, &unread, &known, pyramid, options));
            stacking = began.elapsed();
        }
        search.keep_tentative();
        // A code may show in the mean of several frames, and in none alone.
        let is_in_view = |stack: &&Stack| unread.iter().any(|region| stack.shows(&region.corners));
        let mut outlook = search.outlook();
        outlook.probability = stacks
            .iter()
            .filter(is_in_view)
            .map(|stack| stack.probability)
            .fold(outlook.probability, f32::max);
        let scan = search.finish();
        let credit = if policy.state.is_warm { policy.state.credit - stacking.as_secs_f32() } else { 0.0 };
        *lock(&self.0) = State { stacks, credit, outlook, is_warm: true, ..policy.state };
        frame.lap("barcode reading");
        Ok(scan)
    }

    /// How likely the last frame was to show a code that can be read.
    pub fn outlook(&self) -> Outlook {
        lock(&self.0).outlook
    }
}

impl State {
    /// Moves on by a frame that brings `budget` seconds.
    fn age(&mut self, budget: f32) {
        self.credit = self.credit.clamp(-MOST_SAVED_SECONDS, MOST_SAVED_SECONDS) + budget;
        self.failures.retain_mut(|failure| {
            failure.weight *= FADING;
            failure.weight > FORGOTTEN
        });
    }
}

/// Adds this frame to a stack for each of the `unread` regions, and reads those that are due. The stack
/// of a `known` code is kept for when the tracker wants it read again.
fn read_stacks(
    stacks: &mut Vec<Stack>,
    unread: &[Region],
    known: &[Quad],
    pyramid: &Pyramid,
    options: &Options,
) -> Vec<Barcode> {
    let (mut earlier, mut barcodes) = (std::mem::take(stacks), Vec::new());
    for region in unread {
        if stacks.iter().any(|stack| stack.shows(&region.corners)) {
            continue;
        }
        let same = earlier.iter().position(|stack| stack.shows(&region.corners));
        let mut stack = Stack::extended(same.map(|index| earlier.swap_remove(index)), pyramid, region);
        barcodes.extend(stack.read_if_due(pyramid.size().as_vec2(), options));
        stacks.push(stack);
    }
    earlier.order_by_key(|stack| !known.iter().any(|code| stack.shows(code)));
    stacks.extend(earlier.into_iter().take(MOST_STACKS));
    barcodes
}

impl Live {
    /// Whether a likely attempt may be made although the budget is spent.
    fn may_overdraw(&self) -> bool {
        // The first frame's times include compiling, and are not charged.
        let is_first_frame = !self.state.is_warm;
        // However much is owed, each frame goes on until an attempt fails, or a slow device would pass over a plain
        // code for seconds.
        let is_before_first_failure = !self.has_failed;
        is_first_frame || is_before_first_failure || self.state.credit > -OVERDRAFT_SECONDS
    }
}

impl Policy for Live {
    /// People aim at what they want read, so a read in a corner is worth half as much.
    fn worth(&self, region: &Region, method: Method) -> f32 {
        let off_centre = region.corners.center().distance_squared(self.middle) / self.middle.length_squared();
        let failure = self.state.failures.iter().find(|failure| failure.is_of(region, method));
        WORTH / ((1.0 + off_centre) * (1.0 + failure.map_or(0.0, |failure| failure.weight)))
    }

    fn affords(&mut self, chance: f32) -> bool {
        self.began = Instant::now();
        self.state.credit > 0.0 || (chance >= LIKELY && self.may_overdraw())
    }

    fn record(&mut self, &Record { region, method, reads, .. }: &Record) {
        if reads == 0 {
            self.has_failed = true;
            let State { failures, credit, .. } = &mut self.state;
            *credit -= self.began.elapsed().as_secs_f32();
            let before: f32 = failures
                .extract_if(.., |failure| failure.is_of(region, method))
                .map(|failure| failure.weight)
                .sum();
            failures.push(Failure { outline: region.corners, method, weight: before + 1.0 });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_deep_in_debt_makes_likely_attempts_until_one_fails_and_the_first_makes_all() {
        let state = State { credit: -MOST_SAVED_SECONDS, is_warm: true, ..State::default() };
        let mut policy = Live { state, middle: Vec2::ONE, began: Instant::now(), has_failed: false };
        assert_eq!([0.9, 0.1].map(|chance| policy.affords(chance)), [true, false]);
        policy.has_failed = true;
        assert!(!policy.affords(0.9));
        policy.state.is_warm = false;
        assert!(policy.affords(0.9));
    }
}
