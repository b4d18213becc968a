//! What a payload means.

use std::hint::black_box;

use serde_json::json;
use shaderlens::parse::parse;

use super::report::{Report, median_run};
use crate::Result;

/// Each as its name and text. The benchmark in JavaScript reads them too.
const PAYLOADS: &str = include_str!("payloads.json");
/// One call is too short for the clock.
const CALLS: u32 = 100;

pub fn payloads(report: &mut Report) -> Result {
    for (name, text) in serde_json::from_str::<Vec<(String, String)>>(PAYLOADS)? {
        let (ms, ()) = median_run(|| {
            (0..CALLS).for_each(|_| _ = black_box(parse(black_box(text.as_str()))));
            Ok(())
        })?;
        report.row([
            ("payload", json!(name)),
            ("bytes", json!(text.len())),
            ("kind", serde_json::to_value(parse(text.as_str()))?["kind"].take()),
            ("microseconds", json!(ms * 1e3 / f64::from(CALLS))),
        ])?;
    }
    Ok(())
}
