//! What `scripts/search` fits the search to. Not a stable interface.

use serde::Serialize;
use web_time::Instant;

use super::attempt::Method;
use super::localizer::Features;
use super::options::Options;
use super::results::{Barcode, Region};
use super::search::{Policy, Record, Search};
use super::still::Still;
use crate::frame::{Plane, Pyramid};

/// The network's sixteen inputs for each cell of `plane`, row by row.
pub fn features(plane: &Plane) -> Vec<[[i32; 4]; 2]> {
    let Features { layout, texels, .. } = Features::of(plane);
    (0..layout.height).flat_map(|y| layout.row(y)).map(|at| [texels[at], texels[at + layout.len()]]).collect()
}

/// The search of one picture.
#[derive(Serialize)]
pub struct Log {
    methods: Vec<String>,
    ms: f32,
    attempts: Vec<LoggedAttempt>,
    barcodes: Vec<Barcode>,
}

#[derive(Serialize)]
struct LoggedAttempt {
    region: Region,
    module_px: f32,
    method: usize,
    features: Vec<f32>,
    led_by: Option<usize>,
    reads: usize,
    ms: f32,
}

struct Logger<'a> {
    still: Still,
    left_out: &'a [String],
    began: Instant,
    attempts: Vec<LoggedAttempt>,
}

/// Searches `plane` as a still, `effort` times as hard as usual and without the methods named in `left_out`.
pub fn search(plane: Plane, effort: f32, left_out: &[String]) -> Log {
    let (began, pyramid, options) = (Instant::now(), Pyramid::new(plane), Options::default());
    let mut logger =
        Logger { still: Still::new(pyramid.size(), effort), left_out, began, attempts: Vec::new() };
    let barcodes = Search::through(&pyramid, &options, &mut logger).finish().barcodes;
    Log { methods: Method::ALL.map(name).into(), ms: ms_since(began), attempts: logger.attempts, barcodes }
}

fn name(method: Method) -> String {
    format!("{method:?}")
}

fn ms_since(start: Instant) -> f32 {
    start.elapsed().as_secs_f32() * 1e3
}

impl Policy for Logger<'_> {
    fn worth(&self, region: &Region, method: Method) -> f32 {
        let is_left_out = self.left_out.iter().any(|left_out| *left_out == name(method));
        if is_left_out { 0.0 } else { self.still.worth(region, method) }
    }

    fn affords(&mut self, chance: f32) -> bool {
        self.began = Instant::now();
        self.still.affords(chance)
    }

    fn record(&mut self, record: &Record) {
        let &Record { region, method, features, led_by, reads } = record;
        self.still.record(record);
        self.attempts.push(LoggedAttempt {
            region: *region,
            module_px: region.module_px,
            method: method.index(),
            features: features.0.into(),
            led_by,
            reads,
            ms: ms_since(self.began),
        });
    }
}
