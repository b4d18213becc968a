//! Turns every read of a picture into one answer for each symbol, or none where reads disagree.

use super::payload::{join_composites, join_sets};
use super::{Barcode, Format, Options};
use crate::geometry::Quad;

/// Two reads are of one symbol when they share this much of the smaller one.
const SAME_SYMBOL_SHARE: f32 = 0.4;
/// Bands of one symbol lie closer than this share of its length: less than its line of digits.
const BAND_GAP_SHARE: f32 = 0.08;
/// An EAN-8 or UPC-E is shorter, under digits of the same size.
const SHORT_BAND_GAP_SHARE: f32 = 0.12;
/// A 1D read is a misread part of another that is this much longer, or more.
const WHOLE_TO_PART: f32 = 1.2;

/// The reads that stand, in the formats that `options` ask for.
pub(super) fn merge(reads: Vec<Barcode>, options: &Options) -> Vec<Barcode> {
    let mut symbols: Vec<Vec<Barcode>> = Vec::with_capacity(reads.len());
    for read in reads {
        let is_same = |other: &Barcode| other.agrees_with(&read) && is_same_symbol(other, &read);
        let mut same: Vec<_> = symbols.extract_if(.., |reads| reads.iter().any(is_same)).flatten().collect();
        same.push(read);
        symbols.push(same);
    }
    let distinct: Vec<_> = symbols.into_iter().filter_map(|reads| reads.into_iter().reduce(fuller)).collect();
    let stands = |read: &&Barcode| !distinct.iter().any(|rival| refutes(rival, read));
    let standing = join_sets(join_composites(distinct.iter().filter(stands).cloned().collect()));
    standing.iter().filter_map(|read| as_asked(read, options)).filter(|read| options.admits(read)).collect()
}

fn overlap(a: &Quad, b: &Quad) -> bool {
    a.shared_area(b) > SAME_SYMBOL_SHARE * a.area().min(b.area())
}

/// Whether two reads lie at one symbol. Curved or creased bars are read in several bands, one above the other.
fn is_same_symbol(a: &Barcode, b: &Barcode) -> bool {
    let [top_left, top_right, bottom_right, bottom_left] = a.corners.0;
    let is_short = matches!(a.format, Format::Ean8 | Format::UpcE);
    let gap_share = if is_short { SHORT_BAND_GAP_SHARE } else { BAND_GAP_SHARE };
    let down = (bottom_left - top_left).normalize_or_zero() * gap_share * top_left.distance(top_right);
    let taller = Quad([top_left - down, top_right - down, bottom_right + down, bottom_left + down]);
    overlap(&a.corners, &b.corners) || (a.format.is_linear() && taller.shared_area(&b.corners) > 0.0)
}

/// The fuller of two reads of one symbol. Bars get the height of both, since each may be only a band.
fn fuller(a: Barcode, b: Barcode) -> Barcode {
    let fullness = |read: &Barcode| (read.extras(), read.corners.area());
    let (mut kept, other) = if fullness(&b) > fullness(&a) { (b, a) } else { (a, b) };
    let ([top_left, top_right, _, bottom_left], band) = (kept.corners.0, other.corners.0);
    let is_aligned = (top_right - top_left).dot(band[1] - band[0]) > 0.0;
    if kept.format.is_linear() && is_aligned && !kept.corners.contains(other.corners.center()) {
        let is_below = (other.corners.center() - top_left).dot(bottom_left - top_left) > 0.0;
        let side = if is_below { 2..4 } else { 0..2 };
        kept.corners.0[side.clone()].copy_from_slice(&band[side]);
    }
    kept
}

/// Whether `read` must be dropped for `rival`. Error correction makes a 2D read sure, even of a symbol printed inside
/// another. A 1D read has only check characters, so it yields to any other read of its bars that is not a part of it.
fn refutes(rival: &Barcode, read: &Barcode) -> bool {
    let is_part =
        || rival.format.is_linear() && rival.corners.size().x * WHOLE_TO_PART < read.corners.size().x;
    read.format.is_linear()
        && !rival.is_component()
        && !rival.agrees_with(read)
        && overlap(&rival.corners, &read.corners)
        && !is_part()
}

/// `read` if its format is asked for. A UPC-A becomes an EAN-13 if only that is.
fn as_asked(read: &Barcode, options: &Options) -> Option<Barcode> {
    if options.lists(read.format) {
        return Some(read.clone());
    }
    options.wants(read.format).then(|| {
        let text = format!("0{}", read.text);
        Barcode { format: Format::Ean13, bytes: text.clone().into_bytes(), text, ..read.clone() }
    })
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::barcodes::Payload;

    fn read(format: Format, text: &str, left: f32, right: f32) -> Barcode {
        Payload::linear(format, text).at(Quad::rectangle(Vec2::new(left, 0.0), Vec2::new(right, 50.0)))
    }

    fn texts(reads: Vec<Barcode>) -> Vec<String> {
        merge(reads, &Options::default()).into_iter().map(|read| read.text).collect()
    }

    #[test]
    fn one_symbol_read_twice_counts_once_but_its_twin_counts_too() {
        let at = |left| read(Format::Code128, "A", left, left + 100.0);
        assert_eq!(texts(vec![at(0.0), at(3.0), at(120.0)]), ["A", "A"]);
    }

    #[test]
    fn bands_of_a_creased_upc_e_count_once_but_labels_above_each_other_twice() {
        let band = |top: f32| {
            let corners = Quad::rectangle(Vec2::new(0.0, top), Vec2::new(51.0, top + 20.0));
            Payload::linear(Format::UpcE, "01234565").at(corners)
        };
        assert_eq!(texts(vec![band(0.0), band(25.0)]).len(), 1);
        assert_eq!(texts(vec![band(0.0), band(28.0)]).len(), 2);
    }

    #[test]
    fn a_read_of_the_whole_height_joins_the_bands_that_were_read_before_it() {
        let band = |top: f32, bottom: f32| {
            let corners = Quad::rectangle(Vec2::new(0.0, top), Vec2::new(100.0, bottom));
            Payload::linear(Format::Code128, "A").at(corners)
        };
        assert_eq!(texts(vec![band(0.0, 10.0), band(40.0, 50.0), band(0.0, 50.0)]), ["A"]);
    }

    #[test]
    fn bars_read_in_two_ways_are_refused() {
        assert!(
            texts(vec![read(Format::Code39, "A", 0.0, 100.0), read(Format::Code39, "B", 2.0, 99.0)])
                .is_empty()
        );
    }

    #[test]
    fn a_part_yields_to_the_whole() {
        let (part, whole) =
            (read(Format::UpcE, "01234565", 0.0, 51.0), read(Format::Ean13, "4006381333931", 0.0, 95.0));
        assert_eq!(texts(vec![part, whole]), ["4006381333931"]);
    }
}
