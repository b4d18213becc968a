//! 2D codes from an independent encoder (zint), through the whole scanner.
#![cfg(all(feature = "cli", feature = "barcodes"))]

#[path = "../common/mod.rs"]
mod common;

use std::path::PathBuf;

use serde_json::Value;
use shaderlens::barcodes::{self, Barcode, Options};
use shaderlens::frame::{Frame, Plane};
use shaderlens::geometry::Quad;

const CORNER_TOLERANCE_PX: f32 = 5.0;

/// The pictures of one of the sets in `fixtures.py`, with their truth.
fn fixtures(test: &str, set: &str) -> Vec<(PathBuf, Value)> {
    let folder = common::scratch(test);
    common::python(["tests/matrix/fixtures.py", set, folder.to_str().unwrap()]);
    common::truth(&folder)
}

/// Fails unless `read` is exactly the codes of `truth`, each with its corners in place and in order.
fn assert_read(truth: &Value, read: &[Value]) {
    let (file, codes) = (&truth["file"], truth["codes"].as_array().unwrap());
    let corners = |code: &Value| serde_json::from_value::<Quad>(code["corners"].clone()).unwrap().0;
    for code in codes {
        let found =
            read.iter().find(|found| (&found["format"], &found["text"]) == (&code["format"], &code["text"]));
        let found = found.unwrap_or_else(|| panic!("{file}: missed a {}", code["format"]));
        for (seen, expected) in corners(found).into_iter().zip(corners(code)) {
            assert!(seen.distance(expected) < CORNER_TOLERANCE_PX, "{file}: corner {seen}, not {expected}");
        }
    }
    assert_eq!(read.len(), codes.len(), "{file}: read {read:?}");
}

fn assert_scans(set: &str) {
    assert_scans_with(set, &[]);
}

fn assert_scans_with(set: &str, flags: &[&str]) {
    let pictures = fixtures(set, set);
    for ((_, truth), read) in pictures.iter().zip(scan(&pictures, flags)) {
        assert_read(truth, &read);
    }
}

/// The codes that the command line finds in each picture.
fn scan(pictures: &[(PathBuf, Value)], flags: &[&str]) -> Vec<Vec<Value>> {
    let files = pictures.iter().map(|(file, _)| file.to_str().unwrap());
    let words = ["scan", "--json"].iter().chain(flags).copied().chain(files);
    let answers = common::json_lines(&common::shaderlens(words).stdout);
    assert!(!pictures.is_empty() && answers.len() == pictures.len());
    answers.iter().map(|answer| answer["barcodes"].as_array().unwrap().clone()).collect()
}

#[test]
fn every_format_reads_at_any_turn_and_tilted_to_40_degrees() {
    assert_scans("tilted");
}

#[test]
fn every_format_reads_light_on_dark() {
    assert_scans("inverted");
}

#[test]
fn a_maxicode_spells_any_text() {
    assert_scans("spelled");
}

#[test]
fn every_format_reads_in_a_mirror() {
    assert_scans("mirrored");
}

#[test]
fn codes_read_through_blur_of_nearly_half_a_module() {
    assert_scans("blurred");
}

#[test]
fn the_smallest_and_largest_symbols_read() {
    assert_scans("sizes");
}

#[test]
fn one_pixel_modules_read_without_a_margin() {
    assert_scans("bare");
}

#[test]
fn codes_read_around_a_bottle() {
    assert_scans("curved");
}

#[test]
fn codes_two_modules_apart_all_read() {
    assert_scans("crowded");
}

#[test]
fn a_qr_code_reads_with_any_one_finder_gone() {
    assert_scans("torn");
}

#[test]
fn spread_and_starved_ink_reads() {
    assert_scans_at_least("inked", 5);
}

#[test]
fn modules_printed_as_separate_dots_read() {
    assert_scans("dotted");
}

#[test]
fn words_under_a_blank_patch_are_repaired_as_erasures() {
    assert_scans("patched");
}

#[test]
fn a_run_of_one_character_is_not_taken_for_a_pattern() {
    assert_scans("monotonous");
}

#[test]
fn the_widest_pdf417_reads() {
    assert_scans("wide");
}

#[test]
fn compact_pdf417_reads() {
    assert_scans("compact");
}

#[test]
fn every_size_of_micro_pdf417_reads() {
    assert_scans("micro_sizes");
}

#[test]
fn micro_pdf417_reads_tilted_inverted_blurred_and_mirrored() {
    assert_scans("micro_views");
}

#[test]
fn qr_model_1_reads() {
    assert_scans("model_1");
}

#[test]
fn aztec_runes_read_when_named() {
    assert_scans_with("runes", &["--format", "aztec_rune"]);
}

#[test]
fn pdf417_reads_where_blur_has_merged_its_narrow_bars() {
    assert_scans("fine");
}

/// For sets that go up to what can be read, and a little beyond.
fn assert_scans_at_least(set: &str, least: usize) {
    let pictures = fixtures(set, set);
    let answers = scan(&pictures, &[]);
    let read: Vec<_> = pictures.iter().zip(&answers).filter(|(_, read)| !read.is_empty()).collect();
    read.iter().for_each(|((_, truth), read)| assert_read(truth, read));
    assert!(read.len() >= least, "{} of {} were read", read.len(), pictures.len());
}

#[test]
fn most_peened_codes_read_through_grain_side_light_and_glints() {
    assert_scans_at_least("peened", 11);
}

#[test]
fn most_faintly_etched_codes_read() {
    assert_scans_at_least("etched", 7);
}

#[test]
fn qr_codes_read_far_around_a_pipe() {
    assert_scans("piped");
}

#[test]
fn codes_read_with_dead_print_lines_through_their_finders() {
    assert_scans("streaked");
}

#[test]
fn a_qr_code_of_dots_reads_without_the_rings_of_its_finders() {
    assert_scans("ringless");
}

#[test]
fn pdf417_reads_through_the_halos_of_sharpening() {
    assert_scans("haloed");
}

#[test]
fn small_and_stacked_codes_two_modules_apart_are_told_apart() {
    assert_scans("packed");
}

#[test]
fn whole_patterns_around_noise_give_nothing() {
    assert_scans("scrambled");
}

#[test]
fn every_format_reads_without_a_gpu() {
    for (file, truth) in fixtures("without_gpu", "tilted") {
        let gray = image::open(file).unwrap().into_luma8();
        let plane =
            Plane { width: gray.width() as usize, height: gray.height() as usize, levels: gray.into_raw() };
        let scan =
            futures_lite::future::block_on(barcodes::scan(&Frame::of_luma(None, plane), &Options::default()))
                .unwrap();
        let as_json = |code: &Barcode| serde_json::to_value(code).unwrap();
        assert_read(&truth, &scan.barcodes.iter().map(as_json).collect::<Vec<_>>());
    }
}
