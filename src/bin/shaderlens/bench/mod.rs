//! `shaderlens bench`: every job on this machine's GPU, with nothing else installed.

mod filters;
mod parse;
mod passes;
mod pictures;
mod report;
mod sound;
mod tricks;
mod vision;

use std::path::PathBuf;

use clap::ValueEnum;
use serde_json::json;
use shaderlens::block_on;
use shaderlens::gpu::Gpu;

use self::pictures::Named;
use self::report::Report;
use crate::Result;

#[derive(clap::Args)]
pub struct Args {
    /// Pictures to time instead of the built-in ones
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Run only these parts
    #[arg(long, value_enum, value_delimiter = ',')]
    only: Vec<Part>,
    /// Time this chain of filters instead of every operator; `histogram` and `corners` are known too
    #[arg(long = "chain", value_name = "CHAIN")]
    chains: Vec<String>,
    /// Print a line of JSON for each measurement, instead of Markdown tables
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// What the figures are measured on
    Device,
    /// Barcodes, markers, lines and all three, from 480p to 12 megapixels
    Jobs,
    /// Each shader pass of the jobs at 1080p, by the GPU's own clock
    Passes,
    /// The three Hough transforms, from 256 to 2048 pixels square
    Hough,
    /// Each stage of marker detection, for 1 to 16 markers at 720p
    MarkerStages,
    /// Every filter operator at 1080p
    Operators,
    /// The papers' tricks for filters beside the plain way, at 1080p and without transfers
    Tricks,
    /// The papers' applications, at the papers' sizes
    Papers,
    /// Payloads, small and large
    Parse,
    /// Blocks of sound
    Synth,
}

pub fn run(args: Args) -> Result {
    let given = args.files.iter().map(|path| Named::load(path)).collect::<Result<Vec<_>>>()?;
    let given_or =
        |built_in: fn() -> Result<Vec<Named>>| if given.is_empty() { built_in() } else { Ok(given.clone()) };
    let gpu = block_on(Gpu::new())?;
    let mut report = Report::new(args.json);
    for part in if args.only.is_empty() { Part::value_variants() } else { &args.only } {
        report
            .begin(&part.to_possible_value().and_then(|part| part.get_help().cloned()).unwrap_or_default())?;
        match part {
            Part::Device => report.row([
                ("gpu", json!(gpu.name())),
                ("backend", json!(gpu.backend())),
                ("is_software", json!(gpu.is_software())),
                ("has_timestamps", json!(gpu.has_timestamps())),
            ]),
            Part::Jobs => vision::jobs(&gpu, &given_or(pictures::camera_sizes)?, &mut report),
            Part::Passes if !gpu.has_timestamps() => {
                report.row([("pass", json!("this GPU has no timestamp queries"))])
            }
            Part::Passes => passes::of_jobs(&gpu, &given_or(pictures::full_hd)?, &mut report),
            Part::Hough => vision::hough(&gpu, &given_or(pictures::squares)?, &mut report),
            Part::MarkerStages => vision::marker_stages(&gpu, &given_or(pictures::markers)?, &mut report),
            Part::Operators => {
                filters::chains(&gpu, &args.chains, &given_or(pictures::full_hd)?, &mut report)
            }
            Part::Tricks => tricks::time_all(&gpu, &given_or(pictures::full_hd)?, &mut report),
            Part::Papers => vision::papers(&gpu, &mut report),
            Part::Parse => parse::payloads(&mut report),
            Part::Synth => sound::blocks(&gpu, &mut report),
        }?;
    }
    Ok(())
}
