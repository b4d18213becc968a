//! `shaderlens markers`.

use shaderlens::Options;

use crate::Result;
use crate::files::Files;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
}

pub fn run(args: Args) -> Result {
    let options = Options { markers: Some(Default::default()), ..Default::default() };
    args.files.search(options, |found| {
        found.markers.iter().map(|marker| format!("{} {}", marker.family, marker.id)).collect()
    })
}
