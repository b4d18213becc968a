//! Markers, against pictures and poses from OpenCV.
#![cfg(all(feature = "markers", feature = "cli"))]

mod camera;
mod command;
#[path = "../common/mod.rs"]
mod common;
mod detection;
mod kinds;
mod options;
mod pose;
mod sheet;
mod video;

use std::path::PathBuf;

use serde_json::Value;
use shaderlens::glam::{DMat3, DVec3};
use shaderlens::markers::Pose;

/// The pictures that the function `name` draws, with their truth. It is in `pictures.py`, unless the name is
/// `script.function`. Give each `test` its own.
fn pictures(name: &str, test: &str) -> Vec<(PathBuf, Value)> {
    pictures_with(name, test, &[])
}

/// The same with the script's further `arguments`: a seed, and how many to draw.
fn pictures_with(name: &str, test: &str, arguments: &[&str]) -> Vec<(PathBuf, Value)> {
    let folder = common::scratch(&format!("{name}-{test}"));
    let (script, name) = name.split_once('.').unwrap_or(("pictures", name));
    let script = format!("tests/markers/{script}.py");
    common::python([&[script.as_str(), name, folder.to_str().unwrap()][..], arguments].concat());
    common::truth(&folder)
}

fn parse<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

fn parse_pose(value: &Value) -> Pose {
    Pose {
        rotation: DMat3::from_cols_array_2d(&parse(&value["rotation"])).transpose(),
        translation: parse::<DVec3>(&value["translation"]),
        error_px: value["error_px"].as_f64().unwrap_or_default(),
    }
}

/// The angle between two poses in degrees, and the distance between them as a share of the second's.
fn difference(pose: &Pose, truth: &Pose) -> (f64, f64) {
    (
        pose.angle_to(truth).to_degrees(),
        pose.translation.distance(truth.translation) / truth.translation.length(),
    )
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
