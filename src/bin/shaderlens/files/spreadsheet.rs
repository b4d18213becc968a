//! CSV that a spreadsheet shows as it is, and never runs. The page's export follows the same rules.

use csv::{QuoteStyle, Terminator, WriterBuilder};
use shaderlens::{Detection, Options};

use super::Place;
use crate::Result;
use crate::terminal::escape_controls;

/// A spreadsheet runs a cell that starts with one of these, full-width forms included.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// Past 11 digits a spreadsheet shows 4.00638E+12, and saves what it shows.
const MAX_SHOWN_NUMBER: u64 = 99_999_999_999;
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The columns of one job. The file, page and time follow them.
pub struct Table {
    columns: &'static str,
    rows: fn(&Detection) -> Vec<Vec<String>>,
}

impl Table {
    pub fn of(options: &Options) -> Self {
        match options {
            #[cfg(feature = "barcodes")]
            Options { barcodes: Some(_), .. } => {
                Self { columns: "text,format,add_on,gtin,gs1,note,x,y", rows: barcodes }
            }
            #[cfg(feature = "markers")]
            Options { markers: Some(_), .. } => Self { columns: "family,id,x,y,distance_m", rows: markers },
            #[cfg(feature = "lines")]
            Options { lines: Some(_), .. } => Self { columns: "rho,theta,support", rows: lines },
            _ => Self { columns: "", rows: |_| Vec::new() },
        }
    }

    /// Excel reads UTF-8 only after a byte-order mark.
    pub fn header(&self) -> String {
        format!("\u{feff}{},file,page,seconds\r\n", self.columns)
    }

    pub fn rows(&self, file: &str, place: Place, found: &Detection) -> Result<String> {
        let mut csv = WriterBuilder::new()
            .quote_style(QuoteStyle::Always)
            .terminator(Terminator::CRLF)
            .from_writer(Vec::new());
        let seconds = place.seconds.map(|seconds| format!("{seconds:.3}")).unwrap_or_default();
        for row in (self.rows)(found) {
            csv.write_record(row.into_iter().chain([
                later_cell(file),
                place.page.to_string(),
                seconds.clone(),
            ]))?;
        }
        Ok(String::from_utf8(csv.into_inner()?)?)
    }
}

#[cfg(feature = "barcodes")]
fn barcodes(found: &Detection) -> Vec<Vec<String>> {
    let row = |code: &shaderlens::barcodes::Barcode| {
        let gs1: String =
            code.gs1.iter().flatten().map(|field| format!("({}){}", field.ai, field.value)).collect();
        let [add_on, gtin] =
            [&code.add_on, &code.gtin].map(|digits| later_cell(digits.as_deref().unwrap_or_default()));
        let [x, y] = code.corners.center().to_array().map(|px| format!("{px:.1}"));
        let note = crate::scan::note(code).unwrap_or_default();
        vec![first_cell(&code.text), code.format.to_string(), add_on, gtin, later_cell(&gs1), note, x, y]
    };
    found.barcodes.iter().map(row).collect()
}

#[cfg(feature = "markers")]
fn markers(found: &Detection) -> Vec<Vec<String>> {
    let row = |marker: &shaderlens::markers::Marker| {
        let [x, y] = marker.corners.center().to_array().map(|px| format!("{px:.2}"));
        let distance =
            marker.pose.map(|pose| format!("{:.4}", pose.translation.length())).unwrap_or_default();
        vec![first_cell(&marker.family.to_string()), marker.id.to_string(), x, y, distance]
    };
    found.markers.iter().map(row).collect()
}

#[cfg(feature = "lines")]
fn lines(found: &Detection) -> Vec<Vec<String>> {
    let row = |line: &shaderlens::lines::Line| {
        [line.rho, line.theta, line.support].map(|number| number.to_string()).into()
    };
    found.lines.iter().map(row).collect()
}

/// A row's first cell, which its quotes protect whatever the spreadsheet splits at. It keeps its line breaks.
fn first_cell(text: &str) -> String {
    let line = |line: &str| {
        let content = line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line);
        escape_controls(content) + &line[content.len()..]
    };
    guarded(text.split_inclusive('\n').map(line).collect())
}

/// Where a spreadsheet splits at semicolons, each piece of a later cell is a cell of its own.
fn later_cell(text: &str) -> String {
    let piece = |(index, piece): (usize, &str)| {
        if index > 0 && is_formula(piece.trim_start_matches('"')) {
            format!("'{piece}")
        } else {
            piece.into()
        }
    };
    guarded(escape_controls(text).split(';').enumerate().map(piece).collect::<Vec<_>>().join(";"))
}

/// With an apostrophe before any text that a spreadsheet would not leave as it is.
fn guarded(text: String) -> String {
    let needs_guard = is_formula(&text) || is_rewritten(&text) || text.starts_with(['\'', '\r', '\n']);
    if needs_guard { format!("'{text}") } else { text }
}

fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(FORMULA_STARTS)
}

/// A spreadsheet rewrites whatever it can take for a number, an amount, a date or a truth value.
fn is_rewritten(text: &str) -> bool {
    let text = text.to_lowercase();
    let is_kept_number = text.parse::<u64>().is_ok_and(|n| n <= MAX_SHOWN_NUMBER && n.to_string() == text);
    let is_in_amount = |c: char| {
        c.is_ascii_digit()
            || c.is_whitespace()
            || ".,:/%()+-e$".contains(c)
            || matches!(c, '¢'..='¥' | '₠'..='⃀')
    };
    let is_amount = text.contains(|c: char| c.is_ascii_digit()) && text.chars().all(is_in_amount);
    let word = text.trim_matches(|c: char| c.is_ascii_digit() || c.is_whitespace() || c == '-');
    let is_date = word.bytes().all(|byte| byte.is_ascii_lowercase())
        && MONTHS.iter().any(|month| word.starts_with(month));
    (is_amount && !is_kept_number) || is_date || text == "true" || text == "false"
}
