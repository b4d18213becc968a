//! Ratchets on real photos, whose licences keep them out of this repository.

use std::path::PathBuf;

use crate::command_line::scan;
use crate::common;
use crate::tally::Tally;

/// Each set of photos, and how many of its codes may be missed.
const MOST_MISSED: [(&str, usize); 8] = [
    ("barcodes/artelab-af", 0),
    ("barcodes/artelab-noaf", 1),
    ("barcodes/boofcv-qr", 3),
    ("barcodes/openfoodfacts", 2),
    ("barcodes/quagga2", 0),
    ("barcodes/zxing-blackbox", 6),
    ("barcodes/zxing-negatives", 0),
    ("hard/wells", 8),
];

#[test]
#[ignore = "needs the photos; `.ci/run` runs it where they are"]
fn the_photo_sets_keep_their_reads() {
    let corpus =
        PathBuf::from(std::env::var_os("CORPUS").expect("CORPUS must name the folder of photo sets"));
    for (name, most_missed) in MOST_MISSED {
        let set = common::truth(&corpus.join(name));
        Tally::of(&set, &scan(&set, &[])).assert_misses_at_most(most_missed);
    }
}
