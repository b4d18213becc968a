//! The printable sheet, and through it the tables of codes.

use proptest::prelude::*;
use serde_json::{Value, json};
use shaderlens::markers::{Family, Sheet};

use crate::{common, parse};

fn svg(sheet: Value) -> Result<String, String> {
    parse::<Sheet>(&sheet).to_svg().map_err(|error| error.to_string())
}

/// The inner cells of each marker on a sheet, as strings of 0 and 1.
fn printed_codes(svg: &str, across: usize) -> Vec<String> {
    let cells = |path: &str| {
        let is_white = |index: usize| {
            !path.contains(&format!("M{} {}v1", index % (across - 2) + 2, index / (across - 2) + 2))
        };
        (0..(across - 2).pow(2)).map(|index| if is_white(index) { '1' } else { '0' }).collect()
    };
    svg.lines().filter(|line| line.starts_with("<path transform")).map(cells).collect()
}

#[test]
fn every_marker_of_every_family_is_printed_as_opencv_draws_it() {
    let counts: Vec<_> = Family::all().map(Family::id_count).collect();
    assert_eq!(counts, [1024, 1000, 1000, 1000, 1000, 250, 30, 35, 2320, 587]);
    let families = Family::all().map(|family| format!("{family}={}", family.id_count()));
    let script = ["tests/markers/opencv.py", "codes"].map(String::from);
    let wanted: Value = serde_json::from_str(&common::python(script.into_iter().chain(families))).unwrap();
    for family in Family::all() {
        let mut printed = Vec::new();
        while printed.len() < family.id_count() as usize {
            let page = svg(json!({ "family": family, "size": 0.01, "first_id": printed.len() })).unwrap();
            printed.extend(printed_codes(&page, family.cells_across()));
        }
        assert!(printed == parse::<Vec<String>>(&wanted[family.to_string()]), "{family}");
    }
}

#[test]
fn apriltag_3_markers_are_printed_as_its_own_tables_have_them() {
    let (_, truth) = &crate::pictures("kinds.apriltag_3", "sheet")[0];
    for marker in truth["markers"].as_array().unwrap() {
        let page =
            svg(json!({ "family": marker["family"], "first_id": marker["id"], "count": 1, "size": 0.08 }))
                .unwrap();
        for (row, levels) in parse::<Vec<Vec<u8>>>(&marker["modules"]).iter().enumerate() {
            for (column, &level) in levels.iter().enumerate() {
                assert_eq!(page.contains(&format!("M{column} {row}v1")), level == 0, "{marker}");
            }
        }
    }
}

#[test]
fn the_page_is_true_to_size_and_says_which_size_to_enter() {
    let page = svg(json!({ "family": "apriltag_36h11", "size": 0.08, "paper": "letter" })).unwrap();
    assert!(page.contains(r#"width="215.9mm" height="279.4mm" viewBox="0 0 215.9 279.4""#));
    assert!(page.contains("scale(10.00000)"), "8 cells in 80 mm");
    assert!(page.contains("is 80 mm: enter 80 on the page, or 0.08 (metres) in code"));
}

#[test]
fn what_does_not_fit_is_refused_and_the_largest_size_named_does_fit() {
    let refusal = |sheet: Value| svg(sheet).unwrap_err();
    assert!(refusal(json!({ "family": "aruco_4x4_50", "first_id": 50 })).contains("its last is 49"));
    assert!(refusal(json!({ "family": "aruco_4x4", "count": 500 })).contains("not 500"));
    for (family, paper) in Family::built_in().zip(["a4", "letter"].into_iter().cycle()) {
        let message = refusal(json!({ "family": family, "paper": paper, "size": 5 }));
        let largest: f64 = message.rsplit(' ').nth(1).unwrap().parse().unwrap();
        assert!(
            largest > if Family::all().any(|plain| plain == family) { 0.14 } else { 0.08 }
                && svg(json!({ "family": family, "paper": paper, "size": largest })).is_ok(),
            "{message}"
        );
    }
    assert!(svg(json!({ "family": "aruco_4x4", "size": 1e-300 })).is_ok());
}

#[test]
fn no_ink_lies_in_the_8_mm_that_printers_leave_blank() {
    let numbers = |text: &str| -> Vec<f64> {
        text.split([' ', '(', ')']).filter_map(|word| word.parse().ok()).collect()
    };
    for (family, millimetres) in Family::built_in().flat_map(|family| (20..130).map(move |mm| (family, mm))) {
        let Ok(page) = svg(json!({ "family": family, "size": f64::from(millimetres) / 1e3 })) else {
            assert!(millimetres > 80, "{family} at {millimetres} mm");
            continue;
        };
        for path in page.lines().filter(|line| line.starts_with("<path transform")) {
            let [left, _, cell] = numbers(path.split(" d=").next().unwrap())[..] else { panic!("{path}") };
            for column in path.split('M').skip(1).map(|square| numbers(square)[0]) {
                let (from, to) = (left + cell * column, left + cell * (column + 1.0));
                assert!(
                    from > 7.99 && to < 202.01,
                    "{family} at {millimetres} mm has ink from {from} to {to}"
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn any_request_gives_a_page_or_a_refusal(
        family in "(aruco_[4-8]x[4-7](_(0|50|100|1000))?|apriltag_(16h5|36h11)|.{0,8})",
        size in prop_oneof![any::<f64>(), 0.0..0.3],
        first_id in prop_oneof![any::<u32>(), 0..1100u32],
        count in proptest::option::of(prop_oneof![any::<u32>(), 0..20u32]),
    ) {
        let request = json!({ "family": family, "size": size, "first_id": first_id, "count": count });
        if let Ok(Ok(page)) = serde_json::from_value::<Sheet>(request).map(|sheet| sheet.to_svg()) {
            prop_assert!(page.contains("<path transform") && !page.contains("NaN") && !page.contains("(-"));
        }
    }
}
