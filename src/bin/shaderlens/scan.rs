//! `shaderlens scan`.

use shaderlens::Options;

use crate::Result;
use crate::files::Files;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
}

pub fn run(args: Args) -> Result {
    let options = Options { barcodes: Some(Default::default()), ..Default::default() };
    args.files.search(options, |found| {
        found.barcodes.iter().map(|code| format!("{} {}", code.format, code.text)).collect()
    })
}
