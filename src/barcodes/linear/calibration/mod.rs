//! Reads damaged codes step by step, and logs every candidate for `scripts/calibrate_bars.py`, which runs this.

mod damage;
mod mark;
mod optics;
mod photo;
mod print;
mod random;

use std::fs;
use std::path::Path;
use std::time::Instant;

use self::damage::{Damage, photograph};
use self::random::Random;
use super::bars::Bars;
use super::candidate::SymbolCandidate;
use super::steps::Reader;
use crate::barcodes::attempt::BarsMethod;
use crate::barcodes::evidence::STILL_BITS;
use crate::barcodes::{Format, Options};

/// A code's steps end at a right read with this much more evidence than a still needs, since any weights that
/// may be fitted would accept it.
const SPARE_BITS: f32 = 2.0;

/// A line of the script's `labels.tsv`.
struct Label {
    /// The formats that are named besides the default ones.
    named: Vec<Format>,
    /// What may be read in it, each as `format:text`.
    truths: Vec<String>,
    /// Each row's height in modules, or 0 for any, and the widths of its bars and spaces.
    rows: Vec<(f32, Vec<f32>)>,
}

impl Label {
    fn parse(line: &str) -> Self {
        let [named, truths, rows] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let numbers = |row: &str| row.split(' ').map(|number| number.parse().unwrap()).collect::<Vec<f32>>();
        Self {
            named: named.split_terminator(' ').map(|name| name.parse().unwrap()).collect(),
            truths: truths.split_terminator('|').map(str::to_owned).collect(),
            rows: rows.split('|').map(numbers).map(|row| (row[0], row[1..].to_vec())).collect(),
        }
    }

    /// 1 for a right read and 0 for a wrong one. 2 for a piece whose rest was erased without a trace, which is
    /// bar for bar a whole symbol.
    fn judge(&self, SymbolCandidate { symbol, .. }: &SymbolCandidate, is_erased: bool) -> f32 {
        let (format, text) = (symbol.payload().format, &symbol.payload().text);
        let mut same_format =
            self.truths.iter().filter_map(|truth| truth.strip_prefix(&format!("{format}:")));
        let is_piece =
            |truth: &str| truth.starts_with(text) || truth.ends_with(text) || format == Format::Pharmacode;
        if same_format.clone().any(|truth| truth == text) {
            1.0
        } else {
            2.0 * f32::from(is_erased && same_format.any(is_piece))
        }
    }
}

/// Damages `count` of the labels in `folder`, and writes three tables of `f32` there.
///
/// - `codes`: the label's line, and its damage.
/// - `steps`: the code, the step, and its microseconds.
/// - `candidates`: the code, the step, the format, the verdict, the check's bits, and the doubts.
///
/// If `is_exhaustive`, a code that the first method fails on gets all steps, which shows what each one adds.
pub(super) fn log(folder: &Path, seed: u64, count: usize, is_exhaustive: bool) {
    let labels: Vec<_> =
        fs::read_to_string(folder.join("labels.tsv")).unwrap().lines().map(Label::parse).collect();
    let steps_of = |method: BarsMethod| method.steps().iter().map(move |&step| (method, step));
    let steps: Vec<_> = BarsMethod::ALL.into_iter().flat_map(steps_of).collect();
    let (mut codes, mut times, mut candidates) = (Vec::<f32>::new(), Vec::<f32>::new(), Vec::<f32>::new());
    for code in 0..count {
        let label = &labels[code % labels.len()];
        let defaults = Format::ALL.iter().filter(|format| format.is_default());
        let options =
            Options { formats: defaults.chain(&label.named).copied().collect(), ..Options::default() };
        let (photo, damage, is_erased) = photograph(
            &label.rows,
            label.named != [Format::Pharmacode],
            &mut Random::new(seed << 32 | code as u64),
        );
        let mut bars: Option<Bars> = None;
        for (index, &(method, step)) in steps.iter().enumerate() {
            let kind = method.strip_kind();
            if bars.as_ref().is_none_or(|bars| bars.kind != kind) {
                bars = Some(Bars::new(photo.strip(kind), kind));
            }
            let Some(bars) = bars.as_ref().filter(|bars| bars.suits(method)) else { continue };
            let (began, found) = (Instant::now(), Reader { bars, options: &options, known: &[] }.run(step));
            times.extend([code as f32, index as f32, began.elapsed().as_secs_f32() * 1e6]);
            let mut is_read = false;
            for candidate in found.iter().filter(|candidate| !candidate.may_be_piece()) {
                let (symbol, verdict) = (&candidate.symbol, label.judge(candidate, is_erased));
                let format = Format::ALL.iter().position(|&format| format == symbol.format).unwrap();
                candidates.extend([
                    code as f32,
                    index as f32,
                    format as f32,
                    verdict,
                    symbol.decoded.check_bits,
                ]);
                candidates.extend(symbol.doubts.0);
                is_read |= verdict == 1.0 && symbol.evidence_bits() > STILL_BITS + SPARE_BITS;
            }
            if is_read && (method == BarsMethod::Strip || !is_exhaustive) {
                break;
            }
        }
        codes.extend([(code % labels.len()) as f32, damage as u8 as f32]);
    }
    for (name, table) in [("codes", codes), ("steps", times), ("candidates", candidates)] {
        fs::write(folder.join(name), bytemuck::cast_slice(&table)).unwrap();
    }
    let names = [
        steps.iter().map(|step| format!("{step:?}")).collect::<Vec<_>>(),
        Format::ALL.iter().map(|format| format!("{format:?}")).collect(),
        Damage::ALL.iter().map(|damage| format!("{damage:?}")).collect(),
    ];
    fs::write(folder.join("names.tsv"), names.map(|names| names.join("\t")).join("\n")).unwrap();
}

#[test]
#[ignore = "takes minutes; scripts/calibrate_bars.py runs it"]
fn log_damaged_codes() {
    let given = |name: &str| std::env::var(name).unwrap();
    let (seed, count) = (given("SEED").parse().unwrap(), given("COUNT").parse().unwrap());
    log(given("FOLDER").as_ref(), seed, count, given("EXHAUSTIVE") == "True");
}
