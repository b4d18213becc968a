//! `shaderlens lines`.

use shaderlens::lines::{Line, Method, Options};

use crate::Result;
use crate::files::Files;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// The most lines to report for each picture
    #[arg(long, value_name = "N", default_value_t = Options::default().max)]
    max: usize,
    /// How votes are cast
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    /// The pictures are already maps of thin white edges on black
    #[arg(long)]
    binary: bool,
    /// Halve each picture until its longer side is at most this long
    #[arg(long, value_name = "PIXELS", default_value_t = Options::default().working_side)]
    #[arg(value_parser = clap::value_parser!(u32).range(64..=2048))]
    working_side: u32,
}

pub fn run(Args { files, max, method, binary, working_side }: Args) -> Result {
    let lines = Some(Options { max, method, binary, working_side });
    files.search(shaderlens::Options { lines, ..Default::default() }, |found| {
        found.lines.iter().map(describe).collect()
    })
}

fn describe(line: &Line) -> String {
    let segments = line
        .segments
        .iter()
        .map(|[from, to]| format!("({:.0}, {:.0})-({:.0}, {:.0})", from.x, from.y, to.x, to.y));
    format!(
        "rho {:.2} px, theta {:.3}°, support {:.0} px: {}",
        line.rho,
        line.theta.to_degrees(),
        line.support,
        segments.collect::<Vec<_>>().join(" ")
    )
}
