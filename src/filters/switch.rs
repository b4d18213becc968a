//! GPUCV's switch: of an operator's ways, the one that is faster for this size on this device.
//!
//! An operator's first use takes the likely winner, since a picture that is filtered once could never
//! repay a trial. Its second use times the ways, and later uses take the fastest.

use std::sync::Mutex;

use serde::Serialize;
use web_time::Instant;

use super::error::Result;
use super::passes::pack::pixel_count;
use super::plan::{Way, Ways};
use crate::gpu::{Format, Gpu, Image, lock};

/// The way that an operator takes, and why.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Decision {
    /// The operator's name.
    pub operator: &'static str,
    /// The way taken.
    pub way: Way,
    /// The milliseconds that each way took. Empty if one was preferred or there was no contest.
    pub trials: Vec<(Way, f64)>,
}

/// Past 7 by 7, one pass reads over four times the pixels that two do, and is not worth a trial.
const MAX_CONTESTED_TAPS: u32 = 49;
/// A way's first run compiles its shaders; its time is the best of all its runs.
const RUNS: usize = 4;
/// A way that takes this many times the leader's time, once compiled, is not run again.
const HOPELESS: f64 = 2.0;

/// Each way with its time in milliseconds.
type Trials = Vec<(Way, f64)>;

/// Work whose ways rank alike.
#[derive(Clone, Copy, PartialEq)]
struct Contest {
    operator: &'static str,
    taps: u32,
    format: Format,
    /// Sizes within a factor of two share a result.
    log_pixels: Option<u32>,
}

#[derive(Default)]
pub(super) struct Switch {
    preferred: Mutex<Vec<Way>>,
    /// Each contest that has come up, with its times once it has been run.
    contests: Mutex<Vec<(Contest, Trials)>>,
}

impl Switch {
    pub fn prefer(&self, ways: &[Way]) {
        *lock(&self.preferred) = ways.to_vec();
    }

    /// Builds the best of `ways` for `input`. With a `log`, even a first use is timed.
    pub async fn choose(
        &self,
        gpu: &Gpu,
        operator: &'static str,
        input: &Image,
        ways: Ways,
        log: &mut Option<&mut Vec<Decision>>,
    ) -> Result<Image> {
        let mut open: Vec<Way> = ways.ways.to_vec();
        open.retain(|&way| way != Way::Compute || gpu.has_compute());
        let preferred = lock(&self.preferred).iter().copied().find(|way| open.contains(way));
        let mut trials = Vec::new();
        if preferred.is_none() && open.len() > 1 && ways.taps <= MAX_CONTESTED_TAPS {
            let log_pixels = pixel_count(input.size()).checked_ilog2();
            let contest = Contest { operator, taps: ways.taps, format: input.format(), log_pixels };
            let known = self.recall(contest);
            let is_due = known.as_ref().map_or(log.is_some(), Vec::is_empty);
            trials = if is_due { time(gpu, input, &ways, &open).await? } else { known.unwrap_or_default() };
            self.remember(contest, &trials);
        }
        let fastest = trials.iter().min_by(|a, b| a.1.total_cmp(&b.1)).map(|trial| trial.0);
        let way = preferred.or(fastest).unwrap_or(open[0]);
        if let Some(log) = log {
            log.push(Decision { operator, way, trials });
        }
        Ok((ways.build)(way))
    }

    fn recall(&self, contest: Contest) -> Option<Trials> {
        lock(&self.contests).iter().find(|known| known.0 == contest).map(|known| known.1.clone())
    }

    fn remember(&self, contest: Contest, trials: &[(Way, f64)]) {
        let mut contests = lock(&self.contests);
        contests.retain(|known| known.0 != contest);
        contests.push((contest, trials.to_vec()));
    }
}

async fn time(gpu: &Gpu, input: &Image, ways: &Ways, open: &[Way]) -> Result<Trials> {
    gpu.finish(input).await?;
    let mut trials: Vec<_> = open.iter().map(|&way| (way, f64::INFINITY)).collect();
    for run in 0..RUNS {
        let leader_ms = trials.iter().fold(f64::INFINITY, |least, trial| least.min(trial.1));
        for (way, best_ms) in &mut trials {
            if run > 1 && *best_ms > HOPELESS * leader_ms {
                continue;
            }
            let start = Instant::now();
            gpu.finish(&(ways.build)(*way)).await?;
            *best_ms = best_ms.min(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    Ok(trials)
}
