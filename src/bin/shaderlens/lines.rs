//! `shaderlens lines`.

use shaderlens::Options;

use crate::Result;
use crate::files::Files;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
}

pub fn run(args: Args) -> Result {
    let options = Options { lines: Some(Default::default()), ..Default::default() };
    args.files.search(options, |found| {
        found.lines.iter().map(|line| format!("{} {}", line.rho, line.theta)).collect()
    })
}
