//! What `scan`, `markers` and `lines` share: many files through one lens.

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
        if let Some(folder) = &self.draw {
            std::fs::create_dir_all(folder)
                .map_err(|error| format!("--draw {}: {error}", folder.display()))?;
        }
        let lens = block_on(Lens::new(options))?;
        let progress = ProgressBar::new(self.files.len() as u64);
        let mut failures = 0;
        for path in &self.files {
            let file = &path.to_string_lossy();
            match self.search_one(&lens, path) {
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

    fn search_one(&self, lens: &Lens, path: &Path) -> Result<Detection> {
        let image = picture::load(path)?;
        let found = block_on(lens.detect(&picture::pixels(&image)?))?;
        if let Some(folder) = &self.draw {
            draw::results(&image, &found).save(drawing_path(folder, path))?;
        }
        Ok(found)
    }
}

/// `NAME.png` in `folder`, numbered where that would overwrite a file.
fn drawing_path(folder: &Path, input: &Path) -> PathBuf {
    let stem = input.file_stem().unwrap_or_default().to_string_lossy();
    let (mut path, mut number) = (folder.join(format!("{stem}.png")), 1);
    while path.exists() {
        number += 1;
        path = folder.join(format!("{stem}-{number}.png"));
    }
    path
}

fn print(line: &str) -> std::io::Result<()> {
    writeln!(std::io::stdout(), "{}", inert(line))
}
