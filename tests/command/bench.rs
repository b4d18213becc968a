//! `shaderlens bench`.

use serde_json::Value;

use crate::common::{json_lines, scenes, shaderlens};

fn rows(arguments: &[&str]) -> Vec<Value> {
    let output = shaderlens(["bench", "--json"].iter().chain(arguments));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    json_lines(&output.stdout)
}

#[test]
fn each_job_has_passes_that_take_time() {
    let scenes = scenes("passes", "mixed", &["--size", "320x240", "--objects", "2"]);
    let rows = rows(&["--only", "passes", scenes[0].0.to_str().unwrap()]);
    for job in ["barcodes", "markers", "lines", "five filters"] {
        let times: Vec<f64> =
            rows.iter().filter(|row| row["job"] == job).map(|row| row["ms"].as_f64().unwrap()).collect();
        let [passes @ .., sum, _whole] = &times[..] else { panic!("{job} has no totals") };
        assert!(passes.len() > 1 && *sum > 0.0, "{job}: {times:?}");
    }
}

#[test]
fn the_payloads_are_valid_ones() {
    let rows = rows(&["--only", "parse"]);
    assert_eq!(
        rows.iter().map(|row| &row["kind"]).collect::<Vec<_>>(),
        ["gs1", "gs1", "gs1", "wifi", "licence"]
    );
}

#[test]
fn the_benchmark_times_each_hough_transform_on_a_given_picture() {
    let scenes = scenes("bench", "lines", &["--size", "320x240", "--objects", "2"]);
    let rows =
        json_lines(&shaderlens(["bench", "--json", "--only", "hough", scenes[0].0.to_str().unwrap()]).stdout);
    assert_eq!(rows.iter().map(|row| &row["job"]).collect::<Vec<_>>(), ["pclines", "polar", "gather"]);
    assert!(
        rows.iter().all(|row| row["found"].as_u64() >= Some(2) && row["ms"].as_f64() > Some(0.0)),
        "{rows:?}"
    );
}

#[test]
fn the_benchmark_draws_markers_that_are_all_found() {
    let table = String::from_utf8(shaderlens(["bench", "--only", "marker-stages"]).stdout).unwrap();
    for count in [1, 4, 8, 16] {
        assert!(table.contains(&format!("| {count} markers ({count} found) | in all |")), "{table}");
    }
}
