//! A camera that reads every code in its frame, over shelves whose truth is known.

use glam::{Affine2, Vec2};
use proptest::prelude::*;

use super::{Countable, Label, Tally, UniqueCounter};
use crate::tracking::Tracker;
use crate::tracking::tests::{Code, FRAME, frame_at, seeded};

const PITCH: f32 = 330.0;

impl Countable for Code {
    fn label(&self) -> Label {
        Label::new("ean_13", &[self.product], self.add_on)
    }

    fn without_add_on(&self) -> Self {
        Self { add_on: None, ..*self }
    }
}

#[derive(Default)]
struct StockTake {
    shelf: Vec<u8>,
    add_on: Option<&'static str>,
    tracker: Tracker<Code>,
    counter: UniqueCounter<Code>,
    /// Shelf to frame, unless the camera has just been cut.
    view: Option<Affine2>,
    seconds: f64,
    last_id: u32,
    /// A second row of products, below the first.
    below: Vec<u8>,
    tally: Vec<(u8, Option<&'static str>)>,
    unsure: Vec<(u8, Option<&'static str>)>,
}

impl StockTake {
    fn of(shelf: &[u8]) -> Self {
        Self { shelf: shelf.into(), ..Self::default() }
    }

    /// One frame, centred on the product numbered `at`.
    fn look(&mut self, at: f32, zoom: f32) {
        let view = Affine2::from_scale_angle_translation(Vec2::splat(zoom), 0.0, FRAME / 2.0)
            * Affine2::from_translation(Vec2::NEG_X * at * PITCH);
        let rows = [(0.0, &self.shelf), (200.0, &self.below)];
        let places =
            rows.into_iter().flat_map(|(y, row)| (0..).map(move |x| Vec2::new(x as f32 * PITCH, y)).zip(row));
        let codes = places.map(|(center, &product)| {
            let printed = Code::at(product, center);
            Code {
                add_on: self.add_on,
                corners: printed.corners.map(|p| view.transform_point2(p)),
                ..printed
            }
        });
        let codes = codes.filter(|code| (0.0..FRAME.x).contains(&code.corners.center().x));
        self.seconds += 0.3;
        let now = frame_at(self.seconds);
        self.tracker.advance(now, None);
        self.tracker.observe(now, codes.collect(), &mut self.last_id);
        self.counter.follow(self.view.replace(view).map(|before| view * before.inverse()), self.seconds);
        let Tally { counted, uncounted, unsure, settled } = self.counter.count(&self.tracker);
        for (list, joining, leaving) in
            [(&mut self.tally, counted, uncounted), (&mut self.unsure, unsure, settled)]
        {
            list.extend(joining.iter().map(|code| (code.product, code.add_on)));
            for code in leaving {
                let index = list.iter().position(|&entry| entry == (code.product, code.add_on));
                list.remove(index.expect("only what was listed is taken back"));
            }
        }
    }

    fn answer(&mut self, is_same_shelf: bool) {
        self.counter.settle(is_same_shelf);
        self.tally.extend(self.unsure.drain(..).filter(|_| !is_same_shelf));
    }

    /// The camera stops, and starts again before `shelf`.
    fn go_to(&mut self, shelf: &[u8]) {
        (self.shelf, self.tracker, self.view) = (shelf.into(), Tracker::default(), None);
    }

    /// How many are counted, and how many unsure.
    fn totals(&self) -> (usize, usize) {
        (self.tally.len(), self.unsure.len())
    }

    fn pan(&mut self, from: usize, to: usize, zoom: f32) {
        let steps = 10 * from.abs_diff(to) + 1;
        for step in 0..=steps {
            self.look(from as f32 + (to as f32 - from as f32) * step as f32 / steps as f32, zoom);
        }
    }

    fn reload(&mut self) {
        self.counter = UniqueCounter::restore(&self.counter.save()).unwrap();
        (self.tracker, self.view, self.last_id) = (Tracker::default(), None, 0);
    }

    fn products(&self) -> Vec<u8> {
        sorted(self.tally.iter().map(|&(product, _)| product).collect())
    }
}

fn sorted(mut products: Vec<u8>) -> Vec<u8> {
    products.sort_unstable();
    products
}

#[test]
fn what_is_seen_again_after_a_cut_is_unsure_until_the_shelf_is_recognised() {
    let shelf = [1, 2, 3, 4, 5, 6];
    let mut take = StockTake::of(&shelf);
    // So near that only one code is ever in sight.
    take.pan(0, 5, 3.0);
    take.view = None;
    take.pan(0, 0, 3.0);
    assert_eq!(take.totals(), (6, 1));
    take.pan(0, 5, 3.0);
    assert_eq!((take.products(), take.unsure), (shelf.into(), vec![]));
}

#[test]
fn starting_again_among_identical_products_counts_none_twice() {
    let mut take = StockTake::of(&[1, 1, 1, 1, 2, 2, 2, 2]);
    take.pan(0, 7, 1.0);
    take.reload();
    take.pan(0, 0, 1.0);
    assert_eq!(take.totals(), (8, 2));
    take.pan(0, 7, 1.0);
    assert_eq!(take.totals(), (8, 0));
}

#[test]
fn the_same_product_on_another_shelf_is_unsure_until_the_user_says_so() {
    for is_answered_at_once in [false, true] {
        let mut take = StockTake::of(&[1; 2]);
        take.pan(0, 0, 1.0);
        take.go_to(&[1; 8]);
        take.pan(0, 0, 2.5);
        assert_eq!(take.totals(), (2, 1));
        if is_answered_at_once {
            take.answer(false);
        }
        take.pan(0, 7, 2.5);
        assert_eq!(take.totals(), if is_answered_at_once { (10, 0) } else { (8, 2) });
        take.answer(false);
        take.pan(7, 0, 2.5);
        assert_eq!(take.totals(), (10, 0));
    }
}

#[test]
fn the_same_shelf_is_the_last_one_and_earlier_ones_are_asked_about_again() {
    let mut take = StockTake::of(&[1; 4]);
    take.pan(0, 3, 1.0);
    take.go_to(&[1; 6]);
    take.pan(0, 1, 1.0);
    take.answer(false);
    take.reload();
    take.pan(0, 0, 1.0);
    take.answer(true);
    take.pan(0, 5, 1.0);
    assert_eq!(take.totals(), (7, 3));
}

#[test]
fn two_rows_of_identical_products_do_not_say_where_along_them_the_camera_is() {
    let mut take = StockTake { below: vec![2; 9], ..StockTake::of(&[1; 9]) };
    take.pan(0, 4, 1.0);
    take.reload();
    take.pan(6, 8, 1.0);
    assert_eq!(take.totals(), (12, 8));
    take.answer(true);
    take.pan(8, 0, 1.0);
    assert_eq!(take.totals(), (18, 0));
}

#[test]
fn a_jump_onto_the_next_identical_product_is_not_taken_for_standing_still() {
    let mut take = StockTake::of(&[1; 2]);
    (0..3).for_each(|_| take.pan(0, 0, 3.0));
    take.view = None;
    take.look(1.0, 3.0);
    assert_eq!(take.totals(), (1, 1));
}

#[test]
fn a_jump_that_was_taken_for_standing_still_counts_nothing_twice() {
    let shelf = [1, 2, 3, 4, 5, 6, 7, 8];
    let mut take = StockTake::of(&shelf);
    take.pan(0, 7, 1.0);
    take.view = take.view.map(|view| view * Affine2::from_translation(Vec2::X * 4.0 * PITCH));
    take.pan(3, 0, 1.0);
    assert_eq!(take.products(), shelf);
}

/// Optical flow takes a step of 0.6 products forwards for one of 0.4 backwards.
#[test]
fn a_jerk_that_was_measured_one_product_short_leaves_the_count_unsure_and_not_wrong() {
    let mut take = StockTake::of(&[1; 9]);
    take.pan(0, 3, 1.0);
    take.view = take.view.map(|view| view * Affine2::from_translation(Vec2::NEG_X * PITCH));
    for step in 36..=80 {
        take.look(0.1 * step as f32, 1.0);
    }
    let (counted, unsure) = take.totals();
    assert!((counted..=counted + unsure).contains(&9), "{counted} and {unsure} unsure");
}

#[test]
fn a_steady_pan_with_dropped_frames_is_no_jerk() {
    let mut take = StockTake::of(&[1; 9]);
    for frame in (0..=80).filter(|frame| frame % 6 < 2) {
        take.seconds = 0.3 * f64::from(frame);
        take.look(0.1 * frame as f32, 1.0);
    }
    assert_eq!(take.totals(), (9, 0));
}

#[test]
fn a_steady_pan_whose_frames_are_shown_late_is_no_jerk() {
    let mut take = StockTake::of(&[1; 9]);
    for frame in 0..=80 {
        take.seconds = 0.3 * f64::from(frame / 6 * 6) + 0.01 * f64::from(frame % 6);
        take.look(0.1 * frame as f32, 1.0);
    }
    assert_eq!(take.totals(), (9, 0));
}

#[test]
fn a_row_of_identical_products_on_the_same_shelf_counts_once_when_it_has_been_panned_whole() {
    let mut take = StockTake::of(&[7; 9]);
    take.pan(0, 4, 1.0);
    take.reload();
    take.pan(4, 4, 1.0);
    take.answer(true);
    take.pan(4, 8, 1.0);
    take.pan(8, 0, 1.0);
    assert_eq!(take.products(), [7; 9]);
}

#[test]
fn two_products_that_are_neighbours_on_another_shelf_too_count_there_as_well() {
    let mut take = StockTake::of(&[3, 4, 5, 1, 2, 6]);
    take.pan(0, 5, 1.0);
    (take.shelf, take.view) = (vec![13, 14, 15, 1, 2, 16], None);
    take.pan(0, 5, 1.0);
    assert_eq!(take.products(), [1, 1, 2, 2, 3, 4, 5, 6, 13, 14, 15, 16]);
}

#[test]
fn a_code_counts_once_while_the_cameras_motion_is_never_known() {
    let mut take = StockTake::of(&[1]);
    for step in 0..15 {
        (take.view, take.add_on) = (None, (step > 9).then_some("12"));
        take.look(0.1 * step as f32, 1.0);
    }
    assert_eq!(take.tally, [(1, Some("12"))]);
}

#[test]
fn an_add_on_that_reads_late_joins_its_code_even_after_a_reload() {
    let mut take = StockTake::of(&[1, 2]);
    take.pan(0, 1, 1.0);
    take.reload();
    for add_on in [None, Some("51995"), None] {
        take.add_on = add_on;
        take.pan(1, 1, 1.0);
    }
    assert_eq!(take.tally, [(1, Some("51995")), (2, Some("51995"))]);
}

#[test]
fn a_map_that_the_first_version_saved_is_still_recognised() {
    // FNV-1a of "ean_13" and the byte 1, at the frame's centre.
    let place = [640.0, 360.0, 200.0, 0.0, 0.6].map(f32::to_bits);
    let mut take = StockTake::of(&[1, 2]);
    take.counter = UniqueCounter::restore(&[[1, 0x13bb_191b, 0, 0].as_slice(), &place].concat()).unwrap();
    take.look(0.0, 1.0);
    assert_eq!((take.products(), take.unsure), (vec![2], vec![(1, None)]));
}

proptest! {
    #![proptest_config(seeded())]

    /// Each product stands in one run of up to four.
    #[test]
    fn a_count_is_exact_wherever_it_goes_on_after_a_reload(
        runs in prop::collection::vec(1..5usize, 4..9),
        stop: prop::sample::Index,
        start: prop::sample::Index,
        zooms in [0.7..3.0f32, 0.7..3.0f32],
    ) {
        let shelf: Vec<u8> = (0..).zip(runs).flat_map(|(product, run)| vec![product; run]).collect();
        let last = shelf.len() - 1;
        // Two different codes must be on the first map.
        let stop = stop.index(shelf.len()).max(shelf.iter().position(|&product| product == 1).unwrap());
        let mut take = StockTake::of(&shelf);
        take.pan(0, stop, zooms[0]);
        take.reload();
        take.pan(start.index(shelf.len()), last, zooms[1]);
        take.pan(last, 0, zooms[1]);
        prop_assert_eq!(take.products(), sorted(shelf));
    }

    /// A hand that stops, jerks on so fast that the frames between are a blur, and stops again.
    #[test]
    fn a_jerky_hand_never_overcounts_and_what_it_misses_is_unsure(
        runs in prop::collection::vec(1..6usize, 2..7),
        jerks in prop::collection::vec((0.3..1.5f32, any::<bool>()), 100),
    ) {
        let shelf: Vec<u8> = (0..).zip(runs).flat_map(|(product, run)| vec![product; run]).collect();
        let (mut take, mut at) = (StockTake::of(&shelf), 0.0);
        for (length, is_blurred) in jerks {
            (0..6).for_each(|_| take.look(at, 1.5));
            if at < shelf.len() as f32 - 1.0 {
                at += length;
                take.view = take.view.filter(|_| !is_blurred);
            }
        }
        let (counted, unsure) = take.totals();
        prop_assert!((counted..=counted + unsure).contains(&shelf.len()), "{counted} and {unsure} unsure");
    }

    #[test]
    fn damaged_words_are_refused_or_harmless(damage: Vec<(prop::sample::Index, u32)>, length in 0..40usize) {
        let mut take = StockTake::of(&[1, 2, 3, 4]);
        take.pan(0, 3, 1.0);
        let mut saved = take.counter.save();
        for (at, word) in damage.into_iter().take(6) {
            *at.get_mut(&mut saved) = word;
        }
        saved.truncate(length);
        let restored = UniqueCounter::restore(&saved);
        prop_assert_eq!(restored.is_some(), saved.first() == Some(&1) && saved.len() % 8 == 1);
        (take.counter, take.view) = (restored.unwrap_or_default(), None);
        take.pan(3, 0, 1.0);
        prop_assert!((4..=8).contains(&take.tally.len()));
    }
}
