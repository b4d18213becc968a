//! The search of a still picture. It counts predicted work and never looks at a clock, so its result does
//! not depend on the machine's speed.

use glam::UVec2;

use super::attempt::Method;
use super::localizer::Maps;
use super::options::Options;
use super::results::{Region, Scan};
use super::search::{Policy, Record, Search};
use crate::frame::Frame;
use crate::gpu::Result;

/// What one more read is worth, as a cost. `scripts/search` prints the reads and the time that other values give.
const WORTH: f32 = 140.0;
/// A picture is scanned because it shows a code, so until one is read, a read is worth this many times more.
/// The bonus falls to nothing as failures spend `BONUS_SHARE` of the budget.
const FIRST_READ_BONUS: f32 = 8.0;
const BONUS_SHARE: f32 = 0.15;
/// What failed attempts may cost in all: so much for any picture, and so much for each megapixel.
const BASE_BUDGET: f32 = 20.0;
const BUDGET_PER_MEGAPIXEL: f32 = 20.0;

/// Reads every code in a still picture.
pub async fn scan(frame: &Frame, options: &Options) -> Result<Scan> {
    let maps = Maps::of(frame, 0).await?;
    frame.lap("barcode localizer");
    let mut policy = Still::new(frame.size(), 1.0);
    let mut search = Search::new(maps, frame.size().as_vec2(), Vec::new(), options, &mut policy);
    frame.lap("barcode candidates");
    if !search.is_over() {
        search.run(frame.pyramid().await?);
    }
    frame.lap("barcode reading");
    Ok(search.finish())
}

pub(super) struct Still {
    worth: f32,
    budget: f32,
    spent: f32,
    has_read: bool,
}

impl Still {
    /// For a picture of `size`, trying `effort` times as hard as usual.
    pub fn new(size: UVec2, effort: f32) -> Self {
        let budget =
            effort.sqrt() * (BASE_BUDGET + BUDGET_PER_MEGAPIXEL * size.as_vec2().element_product() / 1e6);
        Self { worth: effort * WORTH, budget, spent: 0.0, has_read: false }
    }
}

impl Policy for Still {
    fn worth(&self, _: &Region, _: Method) -> f32 {
        let unspent = if self.has_read { 0.0 } else { 1.0 - self.spent / (BONUS_SHARE * self.budget) };
        self.worth * (1.0 + FIRST_READ_BONUS * unspent.max(0.0))
    }

    fn affords(&mut self, _: f32) -> bool {
        self.spent < self.budget
    }

    fn record(&mut self, record: &Record) {
        self.has_read |= record.reads > 0;
        if record.reads == 0 {
            self.spent += record.features.cost(record.method);
        }
    }
}
