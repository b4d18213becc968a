//! Timing, and printing each row as soon as it is known.

use std::io::{Write, stdout};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::Result;
use crate::terminal::escape_controls;

/// Runs go on for this long, and there are at least `MIN_RUNS` unless they take over `BUDGET`.
const SAMPLING: Duration = Duration::from_millis(250);
const MIN_RUNS: usize = 5;
const BUDGET: Duration = Duration::from_secs(1);
/// A first run that is slower than this was hardly slowed by compiling shaders, and is not repeated.
const SLOW: Duration = Duration::from_secs(5);

/// The run of `work` that took the median time, and that time in milliseconds, after one to warm up.
pub fn median_run<T>(mut work: impl FnMut() -> Result<T>) -> Result<(f64, T)> {
    let mut timed = || {
        let start = Instant::now();
        work().map(|result| (start.elapsed(), result))
    };
    let mut runs = vec![timed()?];
    if runs[0].0 < SLOW {
        let start = Instant::now();
        runs.clear();
        while start.elapsed() < if runs.len() < MIN_RUNS { BUDGET } else { SAMPLING } {
            runs.push(timed()?);
        }
    }
    runs.sort_by_key(|run| run.0);
    let (time, result) = runs.swap_remove(runs.len() / 2);
    Ok((time.as_secs_f64() * 1e3, result))
}

pub struct Report {
    is_json: bool,
    needs_header: bool,
}

impl Report {
    pub fn new(is_json: bool) -> Self {
        Self { is_json, needs_header: true }
    }

    /// Starts a table, whose columns are those of its first row.
    pub fn begin(&mut self, title: &impl std::fmt::Display) -> Result {
        self.needs_header = true;
        Ok(if self.is_json { Ok(()) } else { writeln!(stdout(), "\n{title}:\n") }?)
    }

    pub fn row<'a>(&mut self, cells: impl IntoIterator<Item = (&'a str, Value)>) -> Result {
        if self.is_json {
            return Ok(writeln!(stdout(), "{}", escape_controls(&Value::from_iter(cells).to_string()))?);
        }
        let (names, values): (Vec<_>, Vec<_>) =
            cells.into_iter().map(|(name, value)| (name, text(&value))).unzip();
        if std::mem::take(&mut self.needs_header) {
            writeln!(stdout(), "| {} |\n|{}", names.join(" | "), " --- |".repeat(names.len()))?;
        }
        Ok(writeln!(stdout(), "| {} |", escape_controls(&values.join(" | ")))?)
    }
}

fn text(value: &Value) -> String {
    match (value, value.as_f64()) {
        (Value::String(text), _) => text.replace('|', "\\|"),
        (Value::Null, _) => String::new(),
        (_, Some(number)) if value.is_f64() => format!("{number:.*}", if number < 1.0 { 3 } else { 2 }),
        _ => value.to_string(),
    }
}
