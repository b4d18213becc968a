//! A beam search along a profile, in which every hypothesis about the bars carries its own fitted camera.

use glam::Vec4;

use super::camera::{Camera, Drift, Innovation, Prior, compare};
use super::graph::Arc;
use super::lanes::Lanes;
use super::lattice::{Lattice, Path};
use crate::barcodes::linear::numbers::deviation;

/// A hypothesis that costs this much more than the best is dropped.
pub(super) const BEAM_DEPTH: f32 = 14.0;
/// The search gives up when even its best hypothesis costs this much more than a true one should.
const MAX_EXCESS_COST: f32 = 8.0;
/// A true hypothesis costs at most this much more per sample than one that is off by exactly the noise.
const TOLERATED_COST: f32 = 0.7;
/// A true hypothesis also costs at least this much less per sample than knowing nothing of the bars.
const MIN_SAVING: f32 = 0.95;
/// Hypotheses merge when their last six runs agree, each kept as three bits of its width.
const RECENT_RUNS_MASK: u32 = (1 << 18) - 1;
/// They must also put the current sample within this many modules of each other.
const SAME_PLACE_MODULES: f32 = 0.5;
/// The gap between characters varies by about this many modules.
const GAP_ERROR_MODULES: f32 = 0.25;
/// Modules per sample outside which a fit has run away.
const RATE_LIMITS: std::ops::Range<f32> = 0.1..2.0;
/// The camera knows the paper and the first edge after this many samples.
const SETTLING_SAMPLES: usize = 4;
/// How much the newest sample counts in each part of the recent misfit.
const MISFIT_RENEWAL: Vec4 = Vec4::new(0.2, 0.5, 0.15, 0.5);
/// A sample whose squared error is this many times the expected one may lie in a crease.
const SLIP_ERROR: f32 = 6.0;
/// Slots of the table that finds equal hypotheses. A collision only postpones a merger.
const TABLE_BITS: u32 = 10;
/// Bins of the histogram of costs by which the beam is narrowed.
const COST_BINS: usize = 32;

/// Where in the graph a search begins.
pub(super) struct Start {
    pub label: usize,
    pub arc: u32,
    pub camera: Camera,
}

/// The best explanation of a profile.
#[derive(Clone, Copy)]
pub(super) struct Explanation {
    pub path: Path,
    cost: f32,
    /// How much less a sample costs than the log of the samples' standard deviation.
    pub saving: f32,
    /// The sample at which the last bar ends.
    pub end: f32,
    /// The fitted blur and ink spread, in modules.
    pub blur: f32,
    pub spread: f32,
    /// The width of the last modules, as a share of the mean one.
    pub last_module: f32,
    /// Over the worst few samples: the mean of `error`, the root mean square miss, the modules by which each
    /// moved the bars, and how far the fitted contrast lay from 1.
    pub worst_error: f32,
    pub worst_miss: f32,
    pub worst_slip: f32,
    pub worst_contrast: f32,
    /// The mean squared error, as a multiple of the expected one.
    pub error: f32,
}

#[derive(Clone, Copy)]
struct Hypothesis {
    /// Its index among the beam's cameras. Those that branch from it share that until the next sample.
    camera: usize,
    /// The latest edges in modules, newest first. The widest blur reaches over no more than these.
    edges: Lanes,
    in_bar: bool,
    /// The narrowest width that the run after the newest edge can still have.
    arc: u32,
    recent_runs: u32,
    path: Path,
    cost: f32,
    error: f32,
    /// How badly the last few samples fit, and the worst that this has been: see [`Explanation::worst_error`].
    recent_misfit: Vec4,
    worst_misfit: Vec4,
}

impl Hypothesis {
    fn last_edge(&self) -> f32 {
        self.edges.0.x
    }
}

pub(super) struct Beam {
    pub lattice: Lattice,
    arcs: &'static [Arc],
    hypotheses: Vec<Hypothesis>,
    cameras: Vec<Camera>,
    best: Option<Explanation>,
    table: Vec<u16>,
}

impl Beam {
    pub fn new(arcs: &'static [Arc], starts: impl Iterator<Item = Start>) -> Self {
        let mut lattice = Lattice::new();
        let edges = Lanes::splat(f32::MIN).after(0.0);
        let mut cameras = Vec::new();
        let hypotheses = starts.map(|Start { label, arc, camera }| {
            let path = lattice.start(label);
            cameras.push(camera);
            Hypothesis {
                camera: cameras.len() - 1,
                edges,
                in_bar: true,
                arc,
                // Seeds that share an arc differ in scale, and stay apart until six runs have tested that.
                recent_runs: label as u32,
                path,
                cost: 0.0,
                error: 0.0,
                recent_misfit: Vec4::ZERO,
                worst_misfit: Vec4::ZERO,
            }
        });
        let hypotheses = hypotheses.collect();
        let table = vec![0; 1 << TABLE_BITS];
        Self { lattice, arcs, hypotheses, cameras, best: None, table }
    }

    /// Follows `width` hypotheses through `samples`, whose bars seem to end at sample `end`.
    pub fn run(&mut self, samples: &[f32], end: f32, prior: Prior, width: usize) -> Option<Explanation> {
        // Seeds cost alike at first, so a narrower beam would drop the last of them untried.
        let width = width.max(self.hypotheses.len());
        let drift = Drift::new(prior, end);
        let usual_cost = prior.noise.ln() + 0.5;
        let clutter_cost = deviation(&samples[..end as usize]).ln() + 0.5;
        let tolerated_cost = (usual_cost + TOLERATED_COST).min(clutter_cost - MIN_SAVING);
        let (mut innovations, mut cameras) = (Vec::new(), Vec::new());
        for (index, &sample) in samples.iter().enumerate() {
            // Symbols that end at different samples are compared as if each had gone on to `end`.
            let left = end - index as f32;
            self.expand(index as f32, (left + 1.0) * if left > -1.0 { clutter_cost } else { usual_cost });
            let cheapest = self.score(sample, prior.noise, &mut innovations);
            let mut quotas = self.quotas(cheapest, width);

            // Only those that stay pay for learning from the sample.
            let renewal = MISFIT_RENEWAL * f32::from(index >= SETTLING_SAMPLES);
            cameras.clear();
            for (index, innovation) in innovations.iter().enumerate().take(self.hypotheses.len()) {
                let (mut hypothesis, &Innovation { error, miss, .. }) = (self.hypotheses[index], innovation);
                let quota = &mut quotas[bin(hypothesis.cost - cheapest)];
                if *quota == 0 {
                    continue;
                }
                *quota -= 1;
                let camera = &self.cameras[hypothesis.camera];
                let misfit = Vec4::new(error, miss * miss, innovation.slip(), 1.0 - camera.contrast());
                cameras.push(camera.next(innovation, &drift));
                hypothesis.camera = cameras.len() - 1;
                if prior.slip > 0.0 && error > SLIP_ERROR {
                    cameras[hypothesis.camera].loosen(prior.slip);
                }
                hypothesis.error += error;
                hypothesis.recent_misfit += (misfit - hypothesis.recent_misfit) * renewal;
                hypothesis.worst_misfit = hypothesis.worst_misfit.max(hypothesis.recent_misfit.abs());
                self.hypotheses[hypothesis.camera] = hypothesis;
            }
            self.hypotheses.truncate(cameras.len());
            std::mem::swap(&mut self.cameras, &mut cameras);

            let excess = cheapest - index as f32 * tolerated_cost;
            let is_beaten =
                self.best.is_some_and(|best| cheapest + left * usual_cost > best.cost + BEAM_DEPTH);
            if self.hypotheses.is_empty() || is_beaten || excess > MAX_EXCESS_COST {
                break;
            }
        }
        self.best.map(|best| Explanation { saving: clutter_cost - 0.5 - best.cost / end, ..best })
    }

    /// Readies every hypothesis for the sample at `position`. Those that have ended pay `rest` for what follows.
    fn expand(&mut self, position: f32, rest: f32) {
        let mut index = 0;
        while index < self.hypotheses.len() {
            self.branch(index);
            if self.finish(index, position, rest) || self.merge(index) {
                self.hypotheses.swap_remove(index);
            } else {
                index += 1;
            }
        }
    }

    /// Decides, both ways, every edge that has come into a hypothesis's view.
    #[inline(always)]
    fn branch(&mut self, index: usize) {
        let horizon = self.cameras[self.hypotheses[index].camera].horizon();
        loop {
            let hypothesis = &self.hypotheses[index];
            let arc = &self.arcs[hypothesis.arc as usize];
            let edge = hypothesis.last_edge() + arc.element.modules;
            let (Some(next), true) = (arc.next, edge < horizon) else { return };
            if arc.has_wider {
                self.hypotheses.push(Hypothesis { arc: hypothesis.arc + 1, ..*hypothesis });
            }
            let hypothesis = &mut self.hypotheses[index];
            hypothesis.edges = hypothesis.edges.after(edge);
            hypothesis.in_bar = !hypothesis.in_bar;
            hypothesis.arc = next;
            hypothesis.recent_runs =
                (hypothesis.recent_runs << 3 | arc.element.modules as u32) & RECENT_RUNS_MASK;
            hypothesis.path = self.lattice.extend(hypothesis.path, arc.element.modules);
            if arc.element.is_gap {
                self.cameras.push(self.cameras[hypothesis.camera]);
                hypothesis.camera = self.cameras.len() - 1;
                self.cameras[hypothesis.camera].loosen(GAP_ERROR_MODULES);
            }
        }
    }

    /// Whether a hypothesis has crossed its closing quiet zone. It then joins the explanations.
    #[inline(always)]
    fn finish(&mut self, index: usize, position: f32, rest: f32) -> bool {
        let hypothesis = &self.hypotheses[index];
        let (arc, camera) = (&self.arcs[hypothesis.arc as usize], &self.cameras[hypothesis.camera]);
        let beyond = camera.phase() - hypothesis.last_edge();
        if arc.next.is_some() || beyond - camera.rate() < arc.element.modules {
            return false;
        }
        let new = Explanation {
            path: hypothesis.path,
            cost: hypothesis.cost + rest,
            saving: 0.0,
            end: position - beyond / camera.rate(),
            blur: camera.blur(),
            spread: camera.spread(),
            last_module: camera.phase() / position / camera.rate(),
            worst_error: hypothesis.worst_misfit.x,
            worst_miss: hypothesis.worst_misfit.y.sqrt(),
            worst_slip: hypothesis.worst_misfit.z,
            worst_contrast: hypothesis.worst_misfit.w,
            error: hypothesis.error / position,
        };
        self.best = Some(self.best.map_or(new, |old| {
            let (winner, loser) = if new.cost < old.cost { (new, old) } else { (old, new) };
            Explanation {
                path: self.lattice.join(winner.path, loser.path, loser.cost - winner.cost),
                ..winner
            }
        }));
        true
    }

    /// Whether an earlier hypothesis has the same future. The cheaper of the two then takes that one's place.
    #[inline(always)]
    fn merge(&mut self, index: usize) -> bool {
        let (earlier, [own, ..]) = self.hypotheses.split_at_mut(index) else { return false };
        let hash = (own.arc << 18 ^ own.arc ^ own.recent_runs).wrapping_mul(0x9E37_79B1);
        let slot = &mut self.table[(hash >> (32 - TABLE_BITS)) as usize];
        let offset = |one: &Hypothesis| self.cameras[one.camera].phase() - one.last_edge();
        // The table is never cleared: a stale entry fails the comparison.
        if let Some(other) = earlier.get_mut(usize::from(*slot))
            && (other.arc, other.recent_runs) == (own.arc, own.recent_runs)
            && (offset(other) - offset(own)).abs() < SAME_PLACE_MODULES
        {
            if own.cost < other.cost {
                std::mem::swap(own, other);
            }
            other.path = self.lattice.join(other.path, own.path, own.cost - other.cost);
            return true;
        }
        *slot = index as u16;
        false
    }

    /// Charges each hypothesis for `sample`, and returns the lowest cost.
    fn score(&mut self, sample: f32, noise: f32, innovations: &mut Vec<Innovation>) -> f32 {
        innovations.clear();
        for four in self.hypotheses.chunks(4) {
            // The last one stands in for any that a chunk lacks.
            let view = |lane: usize| {
                let hypothesis = &four[lane.min(four.len() - 1)];
                (&self.cameras[hypothesis.camera], hypothesis.edges, hypothesis.in_bar)
            };
            innovations.extend_from_slice(&compare([view(0), view(1), view(2), view(3)], sample, noise));
        }
        let mut cheapest = f32::INFINITY;
        for (hypothesis, innovation) in self.hypotheses.iter_mut().zip(innovations) {
            let is_sane =
                RATE_LIMITS.contains(&self.cameras[hypothesis.camera].rate()) && !innovation.cost.is_nan();
            hypothesis.cost += if is_sane { innovation.cost } else { f32::INFINITY };
            cheapest = if hypothesis.cost < cheapest { hypothesis.cost } else { cheapest };
        }
        cheapest
    }

    /// How many hypotheses of each [`bin`] stay: the `width` cheapest within the beam's depth.
    fn quotas(&self, cheapest: f32, width: usize) -> [usize; COST_BINS + 1] {
        let (mut quotas, mut room) = ([0; COST_BINS + 1], if cheapest.is_finite() { width } else { 0 });
        self.hypotheses.iter().for_each(|hypothesis| quotas[bin(hypothesis.cost - cheapest)] += 1);
        quotas[COST_BINS] = 0;
        for quota in &mut quotas {
            *quota = room.min(*quota);
            room -= *quota;
        }
        quotas
    }
}

/// The bin for a cost that exceeds the lowest by so much. The last one is for all beyond the beam's depth.
#[inline(always)]
fn bin(excess: f32) -> usize {
    ((excess * (COST_BINS as f32 / BEAM_DEPTH)) as u32 as usize).min(COST_BINS)
}
