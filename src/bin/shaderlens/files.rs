//! What `scan`, `markers` and `lines` share: many files through one lens.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use serde::Serialize;
use shaderlens::{Detection, Lens, Options, block_on};

use crate::terminal::{complain, inert};
use crate::{Result, draw, picture};

#[derive(clap::Args)]
pub struct Files {
    /// Pictures: JPEG, PNG, WebP, GIF or BMP
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
    /// Save each picture, with the results drawn on it, in this folder
    #[arg(long, value_name = "DIR")]
    draw: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report<'a> {
    file: &'a str,
    #[serde(flatten)]
    found: &'a Detection,
}

impl Files {
    /// Searches every file. Without `--json`, prints the lines that `describe` gives for each.
    pub fn search(&self, options: Options, describe: impl Fn(&Detection) -> Vec<String>) -> Result {
        let lens = block_on(Lens::new(options))?;
        let progress = ProgressBar::new(self.files.len() as u64);
        let (mut failures, mut drawn) = (0, HashSet::new());
        for path in &self.files {
            let file = &path.to_string_lossy();
            match self.search_one(&lens, path, &mut drawn) {
                Ok(found) if self.json => {
                    let line = serde_json::to_string(&Report { file, found: &found })?;
                    progress.suspend(|| print(&line))?;
                }
                Ok(found) => {
                    let lines = describe(&found);
                    if lines.is_empty() {
                        progress.suspend(|| complain(&format!("{file}: nothing found")));
                    }
                    progress
                        .suspend(|| lines.iter().try_for_each(|line| print(&format!("{file}: {line}"))))?;
                }
                Err(error) => {
                    failures += 1;
                    progress.suspend(|| complain(&format!("{file}: {error}")));
                }
            }
            progress.inc(1);
        }
        progress.finish_and_clear();
        if failures == 0 {
            Ok(())
        } else {
            Err(format!("{failures} of {} files failed", self.files.len()).into())
        }
    }

    fn search_one(&self, lens: &Lens, path: &Path, drawn: &mut HashSet<PathBuf>) -> Result<Detection> {
        let image = picture::load(path)?;
        let found = block_on(lens.detect(&picture::pixels(&image)?))?;
        if let Some(folder) = &self.draw {
            std::fs::create_dir_all(folder)?;
            draw::results(image.into_rgb8(), &found).save(self.drawing_path(folder, path, drawn))?;
        }
        Ok(found)
    }

    /// `NAME.png` in `folder`, numbered where that would overwrite an input or another drawing.
    fn drawing_path(&self, folder: &Path, input: &Path, drawn: &mut HashSet<PathBuf>) -> PathBuf {
        let stem = input.file_stem().unwrap_or_default().to_string_lossy();
        let is_input = |path: &Path| {
            path.canonicalize()
                .is_ok_and(|path| self.files.iter().flat_map(|f| f.canonicalize()).any(|f| f == path))
        };
        let (mut path, mut number) = (folder.join(format!("{stem}.png")), 1);
        while is_input(&path) || !drawn.insert(path.clone()) {
            number += 1;
            path = folder.join(format!("{stem}-{number}.png"));
        }
        path
    }
}

fn print(line: &str) -> std::io::Result<()> {
    writeln!(std::io::stdout(), "{}", inert(line))
}
