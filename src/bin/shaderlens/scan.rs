//! `shaderlens scan`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use shaderlens::Options;
use shaderlens::barcodes::{self, Barcode, Format};

use crate::Result;
use crate::files::Files;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// Read only these formats [default: all]
    #[arg(long = "format", value_name = "F,F", value_delimiter = ',', value_parser = format_names())]
    formats: Vec<Format>,
}

fn format_names() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name()))
        .try_map(|name| name.parse::<Format>())
}

pub fn run(Args { files, formats }: Args) -> Result {
    let options = Options { barcodes: Some(barcodes::Options { formats }), ..Default::default() };
    files.search(options, |found| found.barcodes.iter().map(describe).collect())
}

fn describe(Barcode { format, text, add_on, .. }: &Barcode) -> String {
    match add_on {
        Some(add_on) => format!("{format} {text} {add_on}"),
        None => format!("{format} {text}"),
    }
}
