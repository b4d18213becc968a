//! Prints results and failures, in the order of the files.

use std::io::Write;

use indicatif::ProgressBar;
use serde::Serialize;
use serde_json::Value;
use shaderlens::Detection;
use shaderlens::lens::Tracked;

use super::drawings::Drawings;
use super::inputs::Input;
use super::spreadsheet::Table;
use super::{Place, Searched, Step};
use crate::Result;
use crate::terminal::{complain, escape_controls};

pub enum Style {
    Plain,
    Json,
    Csv(Table),
}

pub struct Report<'a> {
    inputs: &'a [Input],
    style: Style,
    describe: &'a dyn Fn(&Detection) -> Vec<String>,
    drawings: Option<Drawings>,
    progress: ProgressBar,
    files: usize,
    failures: usize,
    /// Of the file that is being reported.
    has_failed: bool,
    has_results: bool,
}

#[derive(Serialize)]
struct JsonLine<'a> {
    file: &'a str,
    page: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds: Option<f64>,
    #[serde(flatten)]
    found: Value,
}

impl<'a> Report<'a> {
    pub fn begin(
        inputs: &'a [Input],
        style: Style,
        describe: &'a dyn Fn(&Detection) -> Vec<String>,
        drawings: Option<Drawings>,
    ) -> Result<Self> {
        if let Style::Csv(table) = &style {
            std::io::stdout().write_all(table.header().as_bytes())?;
        }
        let progress = ProgressBar::new(inputs.len() as u64);
        Ok(Self {
            inputs,
            style,
            describe,
            drawings,
            progress,
            files: 0,
            failures: 0,
            has_failed: false,
            has_results: false,
        })
    }

    pub fn add(&mut self, step: Step) -> Result {
        match step {
            Step::Page(place, Ok(searched)) => self.page(place, *searched)?,
            Step::Page(place, Err(error)) => self.fail(&self.label(place), &error),
            Step::End(input, error) => self.end(input, error),
            Step::Skipped => self.progress.inc(1),
        }
        Ok(())
    }

    pub fn finish(self) -> Result {
        self.progress.finish_and_clear();
        match (self.files, self.failures) {
            (0, _) => Err("no pictures were found there".into()),
            (_, 0) => Ok(()),
            (files, failures) => Err(format!("{failures} of {files} files failed").into()),
        }
    }

    fn page(&mut self, place: Place, Searched { mut found, drawing, damage }: Searched) -> Result {
        let (path, label) = (&self.inputs[place.input].path, self.label(place));
        let file = &path.to_string_lossy();
        if place.seconds.is_some() && !matches!(self.style, Style::Json) {
            keep_only_entered(&mut found);
        }
        let lines = (self.describe)(&found);
        self.has_results |= !lines.is_empty();
        let text = match &self.style {
            Style::Plain => {
                lines.iter().map(|line| escape_controls(&format!("{label}: {line}")) + "\n").collect()
            }
            Style::Csv(table) => table.rows(file, place, &found)?,
            Style::Json => {
                let line = JsonLine {
                    file,
                    page: place.page,
                    seconds: place.seconds,
                    found: with_meanings(&found)?,
                };
                escape_controls(&serde_json::to_string(&line)?) + "\n"
            }
        };
        self.progress.suspend(|| std::io::stdout().write_all(text.as_bytes()))?;
        if let Some((drawings, png)) = self.drawings.as_mut().zip(drawing) {
            drawings.save(path, place, &png)?;
        }
        damage.inspect(|damage| self.fail(&label, damage));
        Ok(())
    }

    fn end(&mut self, input: usize, error: Option<String>) {
        let file = self.inputs[input].path.display();
        if let Some(error) = error {
            self.fail(&file.to_string(), &error);
        }
        if !self.has_failed && !self.has_results && !matches!(self.style, Style::Json) {
            self.progress.suspend(|| complain(&format!("{file}: nothing found")));
        }
        self.files += 1;
        self.failures += usize::from(self.has_failed);
        (self.has_failed, self.has_results) = (false, false);
        self.progress.inc(1);
    }

    fn fail(&mut self, label: &str, error: &str) {
        self.has_failed = true;
        self.progress.suspend(|| complain(&format!("{label}: {error}")));
    }

    fn label(&self, place: Place) -> String {
        let file = self.inputs[place.input].path.display();
        match place.seconds {
            Some(seconds) => format!("{file}, {seconds:.2} s"),
            None if place.is_one_of_many => format!("{file}, page {}", place.page),
            None => file.to_string(),
        }
    }
}

/// In a video, a code or marker is listed when it comes into view, and not on every frame.
fn keep_only_entered(found: &mut Detection) {
    #[cfg(feature = "barcodes")]
    found.barcodes.clear();
    #[cfg(feature = "markers")]
    found.markers.clear();
    for entered in std::mem::take(&mut found.entered) {
        match entered {
            #[cfg(feature = "barcodes")]
            Tracked::Barcode(code) => found.barcodes.push(code),
            #[cfg(feature = "markers")]
            Tracked::Marker(marker) => found.markers.push(marker),
        }
    }
}

fn with_meanings(found: &Detection) -> Result<Value> {
    // By way of text, since `to_value` would widen each f32 to seventeen digits.
    let mut json: Value = serde_json::from_str(&serde_json::to_string(found)?)?;
    #[cfg(feature = "barcodes")]
    {
        let meaning = |code| serde_json::to_value(shaderlens::parse::parse(code));
        for (index, code) in found.barcodes.iter().enumerate() {
            json["barcodes"][index]["meaning"] = meaning(code)?;
        }
        for (index, entered) in found.entered.iter().enumerate() {
            if let Tracked::Barcode(code) = entered {
                json["entered"][index]["meaning"] = meaning(code)?;
            }
        }
    }
    Ok(json)
}
