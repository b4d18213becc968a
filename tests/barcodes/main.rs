//! The barcode job as a whole, on pictures from an independent encoder.
#![cfg(all(feature = "barcodes", feature = "cli"))]

#[path = "../common/mod.rs"]
mod common;

mod command_line;
mod corpus;
mod payloads;
mod scenes;
mod tally;
mod video;
mod without_gpu;

use std::path::PathBuf;

use serde_json::Value;
use shaderlens::{Lens, Options};

type Set = Vec<(PathBuf, Value)>;

/// The pictures of one `set` of a script in this folder, drawn for the running test alone.
fn draw(script: &str, set: &str) -> Set {
    let test = std::thread::current().name().unwrap().replace("::", "-");
    let folder = common::scratch(&format!("{test}/{set}"));
    common::python([&format!("tests/barcodes/{script}.py"), set, folder.to_str().unwrap()]);
    common::truth(&folder)
}

fn options() -> Options {
    Options { barcodes: Some(Default::default()), ..Default::default() }
}

fn lens() -> Lens {
    Lens::with_gpu(common::gpu(), options())
}

/// What `lens` finds in each picture, in the command line's shape.
fn scan(lens: &Lens, set: &Set) -> Vec<Value> {
    set.iter().map(|(path, _)| serde_json::to_value(common::detect(lens, path)).unwrap()).collect()
}
