//! Counts reads and wrong reads against a set's truth.

use serde_json::Value;
use shaderlens::geometry::Quad;

use crate::Set;

#[derive(Debug, Default)]
pub struct Tally {
    pub read: usize,
    pub missed: Vec<String>,
    pub wrong: Vec<String>,
    /// For each code that was read and has labelled corners, how far its worst corner is off.
    pub corner_errors_px: Vec<f32>,
}

impl Tally {
    /// Where the truth is not complete, a stray read is wrong if the picture has no code, or has one
    /// that was missed.
    pub fn of(set: &Set, results: &[Value]) -> Self {
        let mut tally = Self::default();
        assert_eq!(set.len(), results.len());
        for ((path, truth), result) in set.iter().zip(results) {
            let (labels, is_exact) = (truth["codes"].as_array().unwrap(), truth["complete"] == true);
            let mut reads: Vec<&Value> = result["barcodes"].as_array().unwrap().iter().collect();
            let missed_before = tally.missed.len();
            for label in labels {
                let Some(index) = reads.iter().position(|read| is_read_of(label, read, is_exact)) else {
                    tally.missed.push(format!("{}: {}", path.display(), label["format"]));
                    continue;
                };
                tally.read += 1;
                if let Some((Quad(wanted), Quad(found))) = corners(label).zip(corners(reads.remove(index))) {
                    let errors = wanted.iter().zip(found).map(|(wanted, found)| wanted.distance(found));
                    tally.corner_errors_px.push(errors.fold(0.0, f32::max));
                }
            }
            if is_exact || labels.is_empty() || tally.missed.len() > missed_before {
                tally.wrong.extend(reads.iter().map(|read| format!("{}: {}", path.display(), read["text"])));
            }
        }
        tally
    }

    /// The ratchet: `most_missed` only ever goes down, and no read may be wrong.
    #[track_caller]
    pub fn assert_misses_at_most(&self, most_missed: usize) {
        assert!(self.wrong.is_empty(), "wrong reads: {:?}", self.wrong);
        assert!(self.missed.len() <= most_missed, "{} read, but missed: {:?}", self.read, self.missed);
    }
}

fn corners(code: &Value) -> Option<Quad> {
    serde_json::from_value(code["corners"].clone()).unwrap()
}

fn is_read_of(label: &Value, read: &Value, is_exact: bool) -> bool {
    let says_the_same = match label["text"].as_str() {
        Some(text) if is_exact => read["text"] == text && read["format"] == label["format"],
        Some(text) => essence(text) == essence(read["text"].as_str().unwrap()),
        None => read["format"] == label["format"],
    };
    says_the_same && corners(label).is_none_or(|outline| outline.contains(corners(read).unwrap().center()))
}

/// Public labels differ in brackets, leading zeros, a DataBar's implied identifier and Codabar's ends.
fn essence(text: &str) -> String {
    let text: String = text.chars().filter(|letter| letter.is_alphanumeric()).collect();
    let text = text.strip_prefix("01").filter(|gtin| gtin.len() == 14).unwrap_or(&text);
    text.trim_matches(['A', 'B', 'C', 'D']).trim_start_matches('0').to_owned()
}
