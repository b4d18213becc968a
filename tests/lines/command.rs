//! `shaderlens lines`.

use serde_json::Value;
use shaderlens::glam::{DVec2, dvec2};

use crate::common::{json_lines, scenes, shaderlens};

fn normal_form(line: &Value) -> (DVec2, f64) {
    (DVec2::from_angle(line["theta"].as_f64().unwrap()), line["rho"].as_f64().unwrap())
}

#[test]
fn the_best_lines_of_cluttered_noisy_jpegs_are_the_drawn_ones() {
    let scenes = scenes("cluttered", "lines", &["--count", "3", "--objects", "8"]);
    let files = scenes.iter().map(|(file, _)| file.to_str().unwrap());
    let reports = json_lines(&shaderlens(["lines", "--json", "--max", "8"].into_iter().chain(files)).stdout);
    assert_eq!(reports.len(), 3);

    for ((_, truth), report) in scenes.iter().zip(&reports) {
        let found: Vec<_> = report["lines"].as_array().unwrap().iter().map(normal_form).collect();
        assert_eq!(found.len(), 8);
        for (normal, rho) in truth["lines"].as_array().unwrap().iter().map(normal_form) {
            let centre = dvec2(960.0, 540.0);
            let middle = centre + (rho - normal.dot(centre)) * normal;
            let ends = [middle + 500.0 * normal.perp(), middle - 500.0 * normal.perp()];
            let passes =
                |(normal, rho): &(DVec2, f64)| ends.iter().all(|end| (normal.dot(*end) - rho).abs() < 0.15);
            assert!(found.iter().any(passes), "{normal} {rho}: {found:?}");
        }
    }
}

#[test]
fn plain_output_has_one_row_for_each_line() {
    let scenes = scenes("plain", "lines", &["--size", "320x240", "--objects", "2"]);
    let output = shaderlens(["lines", "--max", "2", "--method", "polar", scenes[0].0.to_str().unwrap()]);
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(
        text.lines().filter(|row| row.contains(": rho ") && row.contains("support")).count(),
        2,
        "{text}"
    );
}
