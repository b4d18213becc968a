//! An attempt's chance of leading to a read, and its cost, from models that `scripts/search` fits to logged
//! attempts. The chance comes from a network with one hidden layer, which the methods share, and the cost from a
//! log-linear model.

use glam::{Vec2, Vec4};

use super::fitted::{HIDDEN_WEIGHTS, MODELS};
use crate::barcodes::attempt::{Cues, Method};
use crate::barcodes::localizer::{Blob, Extent};
use crate::barcodes::results::RegionKind;

/// How a candidate came about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A blob of the localizer's.
    Blob,
    /// What was left of a blob once a code in it was read.
    Remains,
    /// A reader's outline of what it saw, with the number of such outlines that led to it.
    Outline(u8),
    /// The place beside a code that was read, for another of its size.
    Neighbour,
    /// All of a picture that has too few cells for the localizer.
    Picture,
}

/// What has happened so far, at a candidate's place and around it.
#[derive(Clone, Copy, Default)]
pub struct History {
    /// The share of it that codes cover.
    pub read_share: f32,
    /// The greatest intersection over union with an outline on which the same method failed.
    pub repeat: f32,
    /// The attempts that failed there, by the same method and by any, each weighted by its overlap.
    pub own_failures: f32,
    pub failures: f32,
    /// In the whole picture, the attempts that failed and the codes that are known. Many failures mean that the
    /// picture is full of other print.
    pub failures_anywhere: usize,
    pub reads: usize,
    /// The blobs that the network takes for codes.
    pub likely_blobs: usize,
    /// From 0 to 1, how like a known code it is in size and shape, and how near to one. Codes come in sheets and
    /// racks of one kind, and a lone one has its digits beside it.
    pub likeness: f32,
    pub nearness: f32,
}

pub const FEATURES: usize = 40;
pub const HIDDEN_UNITS: usize = 24;

/// One method's weights.
pub struct Model {
    /// The log odds of its chance are a weighted sum of the features and of the rectified hidden units.
    pub direct: [f32; FEATURES],
    pub hidden_biases: [f32; HIDDEN_UNITS],
    pub of_hidden: [f32; HIDDEN_UNITS],
    pub log_cost: [f32; FEATURES],
}

/// What the models know of an attempt, each number of about unit size.
pub struct Features(pub [f32; FEATURES]);

impl Features {
    pub fn of(blob: &Blob, origin: Origin, cues: Cues, history: History, frame_size: Vec2) -> Self {
        let (corners, module_px) = (blob.region.corners, blob.region.module_px);
        let modules = (corners.size() / module_px).max(Vec2::ONE);
        // Bars have a length and a height; a grid has a longer and a shorter side.
        let is_turned = blob.region.kind == RegionKind::Matrix && modules.y > modules.x;
        let [length, height] = if is_turned { [modules.y, modules.x] } else { modules.to_array() };
        let [length, height] = [(length / 40.0).ln(), (height / 20.0).ln()];
        let (min, max) = corners.bounds();
        let sides_at_edge = min.cmplt(Vec2::splat(module_px)).bitmask().count_ones()
            + max.cmpgt(frame_size - module_px).bitmask().count_ones();
        let [a, b, c, d, e] = cues;
        Self([
            1.0,
            blob.mean_logit.max(-1.0) / 2.0,
            blob.peak_logit.max(-1.0) / 3.0,
            blob.core_logit.max(-3.0) / 3.0,
            length.min(0.0),
            length.clamp(0.0, 1.5),
            height.min(0.0),
            height.clamp(0.0, 1.5),
            (blob.coarser_logit - blob.mean_logit).clamp(-2.0, 2.0) / 2.0,
            2.0 * blob.agreement.x,
            2.0 * blob.fill - 1.5,
            (module_px / 2.5).min(1.5).ln(),
            (blob.cores.max(1) as f32).ln(),
            (blob.extent == Extent::Part).into(),
            (origin == Origin::Remains).into(),
            (origin == Origin::Picture).into(),
            matches!(origin, Origin::Outline(_)).into(),
            matches!(origin, Origin::Outline(1..)).into(),
            sides_at_edge as f32 / 2.0,
            3.0 * history.read_share,
            history.repeat * history.repeat,
            history.own_failures.ln_1p(),
            history.failures.ln_1p(),
            a,
            b,
            c,
            d,
            e,
            3.0 * blob.agreement.y,
            (origin == Origin::Neighbour).into(),
            (height - length).abs().min(2.0),
            (blob.extent == Extent::Loose).into(),
            2.0 * blob.contrast - 1.0,
            (4.0 * blob.contrast - 5.0).max(0.0),
            blob.mean_logit.clamp(-2.5, -1.0) + 1.0,
            // Print elsewhere says nothing against a blob that the network is sure of.
            (history.failures_anywhere as f32).ln_1p() / 2.0 * (1.25 - blob.mean_logit / 2.0).clamp(0.0, 1.0),
            (history.reads as f32).min(8.0).ln_1p(),
            (history.likely_blobs as f32).min(100.0).ln_1p() / 2.0,
            2.0 * history.likeness,
            2.0 * history.nearness,
        ])
    }

    /// The probability that the attempt, or one that it leads to, reads a new code.
    pub fn chance(&self, method: Method) -> f32 {
        let model = &MODELS[method.index()];
        let mut log_odds = self.weighed(&model.direct);
        for first in (0..HIDDEN_UNITS).step_by(4) {
            let four = |weights: &[f32; HIDDEN_UNITS]| Vec4::from_slice(&weights[first..]);
            let terms = self.0.iter().zip(&HIDDEN_WEIGHTS).map(|(&feature, weights)| feature * four(weights));
            log_odds += (four(&model.hidden_biases) + terms.sum::<Vec4>())
                .max(Vec4::ZERO)
                .dot(four(&model.of_hidden));
        }
        1.0 / (1.0 + (-log_odds).exp())
    }

    /// What the attempt should take if it fails, in milliseconds of the machine that the fit ran on.
    pub fn cost(&self, method: Method) -> f32 {
        self.weighed(&MODELS[method.index()].log_cost).exp()
    }

    fn weighed(&self, weights: &[f32; FEATURES]) -> f32 {
        self.0.iter().zip(weights).map(|(feature, weight)| feature * weight).sum()
    }
}
