//! Laws of identity, whatever is observed.

use std::collections::BTreeMap;

use glam::Vec2;
use proptest::prelude::*;

use super::{Code, FRAME, frame_at, seeded};
use crate::counting::UniqueCounter;
use crate::tracking::Tracker;

/// A few products anywhere in the frame, and now and then at a place that is no number.
fn any_code() -> impl Strategy<Value = Code> {
    let x = prop_oneof![20 => 0.0..FRAME.x, 1 => Just(f32::NAN), 1 => Just(f32::INFINITY)];
    (0..3u8, x, 0.0..FRAME.y).prop_map(|(product, x, y)| Code::at(product, Vec2::new(x, y)))
}

proptest! {
    #![proptest_config(seeded())]

    /// Time may stand still or run backwards, as in a video that seeks.
    #[test]
    fn each_id_enters_once_keeps_its_text_and_leaves_once(
        frames in prop::collection::vec((-0.3..1.0, prop::collection::vec(any_code(), 0..6)), 0..30),
    ) {
        let (mut tracker, mut counter, mut last_id) = (Tracker::default(), UniqueCounter::default(), 0);
        let (mut in_view, mut newest, mut seconds, mut total) = (BTreeMap::new(), 0, 0.0, 0usize);
        for (elapsed, codes) in frames.into_iter().chain(vec![(10.0, Vec::new()); 3]) {
            seconds += elapsed;
            tracker.advance(frame_at(seconds), None);
            let changes = tracker.observe(frame_at(seconds), codes, &mut last_id);
            for code in changes.left {
                prop_assert_eq!(in_view.remove(&code.track_id), Some(code.product));
            }
            for code in changes.entered {
                prop_assert!(code.track_id > std::mem::replace(&mut newest, code.track_id));
                in_view.insert(code.track_id, code.product);
            }
            prop_assert!(tracker.visible().all(|t| in_view.get(&t.id()) == Some(&t.observation().product)));
            counter.follow((elapsed > 0.0).then(Default::default), seconds);
            let tally = counter.count(&tracker);
            total = (total + tally.counted.len()).strict_sub(tally.uncounted.len());
            prop_assert_eq!(counter.save().len(), 1 + 8 * total);
        }
        prop_assert!(in_view.is_empty());
    }

    #[test]
    fn identical_codes_keep_their_ids_through_jitter_and_missed_frames(
        frames in prop::collection::vec(prop::array::uniform3(prop::option::weighted(0.8, -30.0..30.0f32)), 1..24),
    ) {
        let (mut tracker, mut last_id, mut ids) = (Tracker::default(), 0, BTreeMap::new());
        for (frame, jitters) in (0..).zip([[Some(0.0); 3]].into_iter().chain(frames)) {
            let now = frame_at(f64::from(frame) / 30.0);
            let code = |(x, jitter): (f32, Option<f32>)| Some(Code::at(7, Vec2::new(x + jitter?, 300.0)));
            tracker.advance(now, None);
            tracker.observe(now, [300.0, 600.0, 900.0].into_iter().zip(jitters).filter_map(code).collect(), &mut last_id);
            for track in tracker.visible() {
                let place = (track.observation().corners.center().x / 300.0).round() as u32;
                prop_assert_eq!(*ids.entry(track.id()).or_insert(place), place);
            }
        }
        prop_assert_eq!(last_id, 3);
    }
}
