//! 1D codes drawn by zint, through the whole scanner. The pictures come from `cases.py`.
#![cfg(all(feature = "barcodes", feature = "cli"))]

#[path = "../common/mod.rs"]
mod common;

use std::ffi::OsString;

use serde_json::Value;

/// One picture's codes, as drawn and as read.
struct Outcome {
    file: String,
    drawn: Vec<Value>,
    read: Vec<Value>,
}

fn run(case: &str, args: &[&str]) -> Vec<Outcome> {
    let folder = common::scratch(&[case, &args.concat()].concat());
    common::python(["tests/linear/cases.py", case, folder.to_str().unwrap()]);
    let pictures = common::truth(&folder);
    let words = ["scan", "--json"].iter().chain(args).map(OsString::from);
    let output = common::shaderlens(words.chain(pictures.iter().map(|(path, _)| path.into())));
    let answers = common::json_lines(&output.stdout);
    assert_eq!(answers.len(), pictures.len(), "{}", String::from_utf8_lossy(&output.stderr));
    let list = |value: &Value| value.as_array().unwrap().clone();
    let outcome = |((path, truth), answer): (&(std::path::PathBuf, Value), &Value)| Outcome {
        file: path.display().to_string(),
        drawn: list(&truth["codes"]),
        read: list(&answer["barcodes"]),
    };
    pictures.iter().zip(&answers).map(outcome).collect()
}

fn is_same(drawn: &Value, read: &Value) -> bool {
    ["format", "text", "add_on"].iter().all(|&key| drawn[key] == read[key])
}

/// Asserts that nothing is read wrongly or twice, and that at least `share` of the codes are read.
fn assert_reads(case: &str, share: f32) -> Vec<Outcome> {
    assert_reads_with(case, &[], share)
}

fn assert_reads_with(case: &str, args: &[&str], share: f32) -> Vec<Outcome> {
    let outcomes = run(case, args);
    let mut missed = Vec::new();
    for Outcome { file, drawn, read } in &outcomes {
        let is_drawn = |read| drawn.iter().any(|drawn| is_same(drawn, read));
        assert!(read.iter().all(is_drawn) && read.len() <= drawn.len(), "{file} gave {read:?}");
        missed
            .extend(drawn.iter().filter(|drawn| !read.iter().any(|read| is_same(drawn, read))).map(|_| file));
    }
    let total: usize = outcomes.iter().map(|outcome| outcome.drawn.len()).sum();
    assert!(missed.len() as f32 <= (1.0 - share) * total as f32, "of {total}, missed {missed:?}");
    outcomes
}

fn assert_all_read(case: &str) -> Vec<Outcome> {
    assert_reads(case, 1.0)
}

fn assert_nothing_read(case: &str) {
    assert!(assert_reads(case, 1.0).iter().all(|outcome| outcome.read.is_empty()));
}

fn corners(code: &Value) -> [[f32; 2]; 4] {
    serde_json::from_value(code["corners"].clone()).unwrap()
}

#[test]
fn every_format_reads_in_perspective_with_its_corners_in_order() {
    for Outcome { file, drawn, read } in assert_all_read("tilted") {
        for (drawn, read) in corners(&drawn[0]).into_iter().zip(corners(&read[0])) {
            assert!((drawn[0] - read[0]).hypot(drawn[1] - read[1]) < 5.0, "{file}: {read:?} for {drawn:?}");
        }
    }
}

#[test]
fn light_bars_on_dark_read() {
    assert_all_read("inverted");
}

#[test]
fn mirrored_codes_read() {
    assert_all_read("mirrored");
}

#[test]
fn coloured_codes_read() {
    assert_all_read("coloured");
}

#[test]
fn screenshots_read_at_one_pixel_a_module_and_without_a_margin() {
    assert_all_read("screenshots");
}

#[test]
fn a_three_module_margin_is_enough_for_ean_and_upc() {
    assert_all_read("narrow_margins");
}

#[test]
fn add_ons_of_two_and_five_digits_come_with_their_symbol() {
    assert_all_read("add_ons");
}

#[test]
fn a_blurred_add_on_does_not_hide_its_symbol() {
    assert_reads("blurred_books", 0.7);
}

#[test]
fn stacked_databars_read_either_way_up() {
    assert_all_read("stacked");
}

#[test]
fn every_packing_of_a_databar_expanded_gives_its_fields() {
    assert_all_read("expanded_methods");
}

#[test]
fn touching_codes_are_split() {
    assert_all_read("touching");
}

#[test]
fn long_low_codes_read() {
    assert_all_read("long_and_low");
}

#[test]
fn only_a_leading_fnc1_makes_a_code_128_gs1() {
    let ids: Vec<_> =
        assert_all_read("gs1_128").iter().map(|outcome| outcome.read[0]["symbology_id"].clone()).collect();
    assert_eq!(ids, ["]C1", "]C0", "]C0"]);
}

#[test]
fn codes_on_cans_read() {
    assert_all_read("curved");
    assert_all_read("turned_away");
}

#[test]
fn codes_under_glare_read() {
    assert_all_read("glare");
}

#[test]
fn bent_or_glaring_bars_are_outlined_at_their_full_height() {
    for Outcome { file, read, .. } in assert_all_read("spoilt_heights") {
        let [a, b, c, d] = corners(&read[0]).map(|[_, y]| y);
        assert!([d - a, c - b].iter().all(|height| (height - 120.0).abs() < 12.0), "{file}: {read:?}");
    }
}

#[test]
fn stripes_behind_a_label_are_not_outlined_as_its_bars() {
    for Outcome { file, drawn, read } in assert_reads("labels_on_stripes", 0.9) {
        for code in &read {
            let mut pairs = corners(code).into_iter().zip(corners(&drawn[0]));
            assert!(pairs.all(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1]) < 15.0), "{file}: {code}");
        }
    }
}

#[test]
fn a_dim_label_on_a_bright_pack_reads() {
    assert_all_read("dim_labels");
}

#[test]
fn codes_of_any_length_read_when_most_of_their_bars_have_merged() {
    assert_reads("merged_bars", 0.9);
}

#[test]
fn a_hidden_bar_is_not_guessed_where_no_check_character_would_object() {
    assert_reads("hidden_bars", 0.5);
}

#[test]
fn an_itf_that_is_partly_covered_is_not_a_shorter_one() {
    assert_nothing_read("covered_itf");
}

#[test]
fn stripes_beside_an_itf_are_not_taken_for_more_of_it() {
    assert_all_read("itf_on_stripes");
}

#[test]
fn retail_codes_read_through_a_module_of_blur() {
    assert_reads("blurred", 0.95);
}

#[test]
fn small_soft_codes_read() {
    assert_reads("small_and_soft", 0.95);
}

#[test]
fn too_much_blur_gives_nothing_rather_than_a_wrong_text() {
    assert_reads("hopelessly_blurred", 0.5);
}

#[test]
fn an_itf_cut_by_the_frame_is_not_a_shorter_one() {
    assert_nothing_read("cut_itf");
}

#[test]
fn part_of_an_ean_13_is_not_an_ean_8_or_upc_e() {
    assert_nothing_read("cut_ean");
}

#[test]
fn a_upc_e_of_number_system_1_reads_only_when_ean_13_is_not_sought() {
    assert!(run("number_system_1", &[])[0].read.is_empty());
    let Outcome { drawn, read, .. } = &run("number_system_1", &["--format", "upc_e"])[0];
    assert!(is_same(&drawn[0], &read[0]), "{read:?}");
}

#[test]
fn a_wrong_check_digit_is_not_repaired() {
    assert_nothing_read("bad_check_digits");
}

#[test]
fn random_bars_are_nothing() {
    assert_nothing_read("random_bars");
}

#[test]
fn stripes_and_text_are_nothing() {
    assert_nothing_read("stripes_and_text");
}

#[test]
fn databar_reads_through_blur_and_other_damage() {
    assert_reads("blurred_databar", 0.9);
    assert_reads("damaged_databars", 0.75);
}

#[test]
fn databars_of_any_value_read() {
    assert_all_read("databar_values");
}

#[test]
fn databar_limited_and_telepen_read_turned_inverted_and_blurred() {
    assert_all_read("strong_formats");
}

const NAMED: &str =
    "msi,code_11,industrial_2_of_5,iata_2_of_5,matrix_2_of_5,pharmacode,dx_film_edge,code_32,pzn";

#[test]
fn rare_formats_read_turned_inverted_and_blurred_when_named() {
    assert_reads_with("named_formats", &["--format", NAMED], 1.0);
}

#[test]
fn a_small_film_edge_code_reads_from_an_outline_of_part_of_it() {
    assert_reads_with("film_edges", &["--format", "dx_film_edge"], 0.9);
}

#[test]
fn rare_formats_are_not_read_unless_named_except_as_the_code_39_that_two_are() {
    for Outcome { file, drawn, read } in run("named_formats", &[]) {
        let is_code_39 = drawn[0]["format"] == "code_32" || drawn[0]["format"] == "pzn";
        let formats: Vec<_> = read.iter().map(|read| &read["format"]).collect();
        assert_eq!(formats, vec!["code_39"; is_code_39.into()], "{file}");
    }
}

#[test]
fn rare_formats_can_be_held_to_their_check_characters() {
    assert_reads_with("rare_check_characters", &["--format", NAMED, "--check-character", NAMED], 1.0);
}

#[test]
fn every_character_of_each_alphabet_reads() {
    assert_all_read("every_character");
}

#[test]
fn function_characters_of_code_128_are_flags_and_not_text() {
    let read: Vec<_> =
        assert_all_read("function_characters").into_iter().flat_map(|outcome| outcome.read).collect();
    assert_eq!(
        read.iter().map(|read| &read["symbology_id"]).collect::<Vec<_>>(),
        ["]C2", "]C2", "]C0", "]C0"]
    );
    assert_eq!(read.iter().position(|read| read["reader_init"] == true), Some(3));
}

#[test]
fn optional_features_are_taken_as_the_options_say() {
    assert_all_read("optional_features");
    let read = |args: &[&str]| {
        let all = run("optional_features", args).into_iter().flat_map(|outcome| outcome.read);
        let describe =
            |read: Value| ["symbology_id", "text"].map(|key| read[key].as_str().unwrap().to_owned()).concat();
        all.map(describe).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(read(&["--format", "itf", "--length", "itf=4,itf=10-14"]), "]I01234");
    assert_eq!(read(&["--format", "code_39", "--full-ascii"]), "]A4Ab! ]A4AbJ");
    assert_eq!(
        read(&["--check-character", "itf,code_39,codabar", "--full-ascii"]),
        "]I112345670 ]A5AbJ ]F2A12345B ]E496385074"
    );
    assert_eq!(read(&["--gs1-only"]), "]E496385074");
}

#[test]
fn a_row_of_codablock_is_no_code_128() {
    assert_nothing_read("codablock");
}

#[test]
fn codes_two_modules_above_each_other_all_read() {
    assert_all_read("on_top_of_each_other");
}

#[test]
fn a_slanting_crease_that_spoils_every_row_is_bridged() {
    assert_reads("slanting_creases", 0.85);
    assert_reads("deep_creases", 0.85);
}

#[test]
fn a_slanting_cover_that_leaves_some_of_every_bar_is_seen_past() {
    assert_reads("slanting_covers", 0.9);
}

#[test]
fn the_edge_of_a_shadow_is_no_bar() {
    assert_reads("shadows", 0.9);
}

#[test]
fn the_halos_of_sharpening_do_not_hide_a_code() {
    assert_reads("halos", 0.95);
    assert_all_read("parted_bars");
}

#[test]
fn weakly_checked_codes_under_glare_stickers_and_pens_read_rightly_or_not_at_all() {
    assert_reads("covered", 0.75);
}
