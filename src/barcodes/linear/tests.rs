//! Strips drawn from runs, most of them garbage, through every method. Pictures of real symbols are in `tests/linear`.

use glam::{UVec2, Vec2};
use proptest::prelude::*;

use super::bars::Bars;
use super::scan::scan;
use super::steps::Reader;
use super::strip::{Strip, StripKind};
use super::symbology::SYMBOLOGIES;
use crate::barcodes::Options;
use crate::barcodes::attempt::BarsMethod;
use crate::frame::Plane;
use crate::geometry::Quad;

/// What is read in the crop of `quad`, if each of its rows shows the runs that `row_runs` gives for it.
fn texts_in<'a>(quad: Quad, kind: StripKind, row_runs: impl Fn(usize) -> &'a [(usize, u8)]) -> Vec<String> {
    let Some((crop, area)) = kind.plan(&quad, 2.0) else { return Vec::new() };
    let (width, height) = (crop.size.x as usize, crop.size.y as usize);
    let row = |row| {
        let levels = row_runs(row).iter().flat_map(|&(length, level)| std::iter::repeat_n(level, length));
        std::iter::repeat_n(220, area.columns.start).chain(levels).chain(std::iter::repeat(220)).take(width)
    };
    let plane = Plane { width, height, levels: (0..height).flat_map(row).collect() };
    let strip = Strip::new(&plane, crop.to_source, UVec2::new(640, 480), area);
    let bars = Bars::new(strip, kind);
    let reader = Reader { bars: &bars, options: &Options::default(), known: &[] };
    let mut found = BarsMethod::ALL.into_iter().map(|method| scan(&reader, method).barcodes);
    found.find(|barcodes| !barcodes.is_empty()).into_iter().flatten().map(|barcode| barcode.text).collect()
}

fn bars(modules: impl IntoIterator<Item = usize>) -> Vec<(usize, u8)> {
    modules.into_iter().zip([30, 220].into_iter().cycle()).map(|(width, level)| (3 * width, level)).collect()
}

fn kinds() -> impl Strategy<Value = StripKind> {
    prop_oneof![Just(StripKind::Quick), Just(StripKind::Fine)]
}

fn in_the_middle() -> Quad {
    Quad::rectangle(Vec2::new(200.0, 200.0), Vec2::new(440.0, 280.0))
}

/// Eight runs of 15 to 17 modules in all.
fn character() -> impl Strategy<Value = Vec<usize>> {
    let widths =
        |widened: Vec<usize>| (0..8).map(|run| 1 + widened.iter().filter(|&&at| at == run).count()).collect();
    prop::collection::vec(0..8_usize, 7..10).prop_map(widths)
}

fn finder() -> impl Strategy<Value = Vec<usize>> {
    prop::sample::select(
        [[1, 8, 4, 1, 1], [3, 8, 2, 1, 1], [1, 1, 4, 6, 3], [1, 1, 4, 8, 1]].map(Vec::from).to_vec(),
    )
}

/// Bars and spaces whose widths are the digits of `runs`.
fn bars_of(runs: &str) -> Vec<(usize, u8)> {
    bars(runs.bytes().filter(u8::is_ascii_digit).map(|digit| usize::from(digit - b'0')))
}

fn texts_of(runs: &str) -> Vec<String> {
    let row = bars_of(runs);
    texts_in(in_the_middle(), StripKind::Quick, |_| &row)
}

#[test]
fn the_runs_of_an_ean_8_read_as_its_digits() {
    assert_eq!(texts_of("111 1231 1231 2221 2122 11111 1411 1132 1231 1312 111"), ["55123457"]);
}

#[test]
fn a_symbol_of_only_check_characters_is_nothing() {
    // Code 93's "1" has the check characters 1 and 3. Those of no text are 0 and 0.
    assert_eq!(texts_of("111141 111213 111213 111411 1111411"), ["1"]);
    assert_eq!(texts_of("111141 131112 131112 1111411"), [""; 0]);
}

#[test]
fn two_code_128s_in_one_strip_both_read() {
    // Set C: 12 34 56 with the check character 44, and 98 76 54 with 2.
    let upper = bars_of("211232 112232 131123 331121 132131 2331112");
    let lower = bars_of("211232 411311 221114 311123 222221 2331112");
    for (kind, gap) in [(StripKind::Quick, 11), (StripKind::Fine, 22)] {
        let row = |row: usize| [&upper[..], &[], &lower][(row.cmp(&gap) as i8 + 1) as usize];
        let mut texts = texts_in(in_the_middle(), kind, row);
        texts.sort();
        assert_eq!(texts, ["123456", "987654"]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn random_greys_in_any_outline_are_nothing(
        corners in prop::array::uniform4((-300.0..900.0_f32, -300.0..800.0_f32)),
        rows in prop::collection::vec(prop::collection::vec((1..14_usize, any::<u8>()), 0..150), 1..4),
        kind in kinds(),
    ) {
        let quad = Quad(corners.map(Vec2::from));
        prop_assert_eq!(texts_in(quad, kind, |row| &rows[row / 6 % rows.len()]), [""; 0]);
    }

    #[test]
    fn random_bars_are_nothing(modules in prop::collection::vec(1..5_usize, 15..70), kind in kinds()) {
        let row = bars(modules);
        prop_assert_eq!(texts_in(in_the_middle(), kind, |_| &row), [""; 0]);
    }

    #[test]
    fn random_runs_around_databar_finders_are_nothing(
        pairs in prop::collection::vec((character(), finder(), character()), 1..4),
        kind in kinds(),
    ) {
        let runs = pairs.into_iter().flat_map(|(before, finder, after)| [before, finder, after].concat());
        let row = bars([1].into_iter().chain(runs).chain([1, 1]));
        prop_assert_eq!(texts_in(in_the_middle(), kind, |_| &row), [""; 0]);
    }

    #[test]
    fn any_characters_of_a_symbology_give_nothing_or_some_text(choices in prop::collection::vec(0..1000_usize, 3..20)) {
        for symbology in SYMBOLOGIES.iter() {
            let slots = &symbology.slots;
            let repeated = if symbology.repeats { choices.len() - 3 } else { 0 };
            let all = slots[..2].iter().chain(std::iter::repeat_n(&slots[1], repeated)).chain(&slots[2..]);
            let chosen: Vec<_> = all.zip(choices.iter().cycle()).map(|(slot, choice)| &slot[choice % slot.len()]).collect();
            let runs: Vec<f32> = chosen.iter().flat_map(|pattern| &pattern.elements).map(|element| element.modules).collect();
            let values = symbology.values(&runs).unwrap();
            prop_assert_eq!(values.len(), chosen.len());
            let options = Options { check_characters: vec![symbology.format], full_ascii: true, ..Options::default() };
            for options in [options, Options::default()] {
                let decoded = symbology.decode(values.clone(), &options);
                prop_assert!(decoded.is_none_or(|decoded| !decoded.payload.text.is_empty()));
            }
        }
    }
}
