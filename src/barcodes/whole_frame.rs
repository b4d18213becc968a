//! 1D codes without a GPU: rxing's row readers on rows and columns of the whole picture. One line
//! alone misreads too often, so a code counts only when many neighbouring lines agree.

use glam::Vec2;
use rxing::common::{BitArray, HybridBinarizer, LineOrientation};
use rxing::oned::{MultiFormatOneDReader, OneDReader};
use rxing::{
    BinaryBitmap, DecodeHints, Luma8Source, RXingResult, RXingResultMetadataType, RXingResultMetadataValue,
};

use super::{Barcode, Format, Options, Payload};
use crate::filters::Plane;
use crate::geometry::Quad;

/// How many rows are read, and as many columns.
const LINES: usize = 256;
const MAX_CODES_PER_LINE: usize = 8;
/// No symbol is narrower, and rxing cannot threshold much less.
const MIN_LINE_PX: usize = 30;
const MIN_AGREEING_LINES: usize = 3;
/// Agreeing lines lie at most this share of the code's length apart.
const MAX_GAP_SHARE: f32 = 0.25;
/// Lines that leave a tilted code through its top can agree on a part of it, but only over a small
/// height. This much of its length is needed where a part can pass for a symbol.
const MIN_HEIGHT_SHARE: f32 = 0.12;

/// Neighbouring lines that read the same. A point is (along the line, the line's number).
struct Run {
    payload: Payload,
    first: [Vec2; 2],
    last: [Vec2; 2],
    lines: usize,
}

/// The 1D codes that lie within about 20° of level or upright.
pub(super) fn read_linear(gray: &Plane, options: &Options) -> Vec<Barcode> {
    let formats = Format::ALL.iter().filter(|format| format.is_linear() && options.wants(**format));
    let formats: std::collections::HashSet<_> = formats.map(|format| format.to_rxing()).collect();
    // To rxing, no formats means all of them.
    let source = Luma8Source::new_with_slice(&gray.levels, gray.width as u32, gray.height as u32);
    let (Ok(source), false) = (source, formats.is_empty()) else { return Vec::new() };
    let hints = DecodeHints {
        PossibleFormats: Some(formats),
        AssumeGs1: Some(true),
        ReturnCodabarStartEnd: Some(true),
        ..Default::default()
    };
    let bitmap = BinaryBitmap::new(HybridBinarizer::new(source));

    let mut barcodes = Vec::new();
    let ways =
        [(LineOrientation::Row, gray.width, gray.height), (LineOrientation::Column, gray.height, gray.width)];
    for (way, length, count) in ways.into_iter().filter(|&(_, length, _)| length >= MIN_LINE_PX) {
        let mut runs = Vec::new();
        // rxing gathers a DataBar's parts over lines, so each direction has a reader of its own.
        let mut readers = [false, true].map(|is_reversed| (MultiFormatOneDReader::new(&hints), is_reversed));
        for line in (0..count).step_by(count.div_ceil(LINES)) {
            let Ok(bits) = bitmap.get_black_line(line, way) else { continue };
            for (reader, is_reversed) in &mut readers {
                for (payload, ends) in read_line(reader, bits.as_ref().clone(), *is_reversed, line, &hints) {
                    add_to_runs(&mut runs, payload, ends.map(|along| Vec2::new(along, line as f32 + 0.5)));
                }
            }
        }
        let place = |at: Vec2| if matches!(way, LineOrientation::Row) { at } else { Vec2::new(at.y, at.x) };
        let sure = runs.into_iter().filter(|run| run.is_sure(length as f32));
        barcodes.extend(sure.map(|run| run.into_barcode(place)));
    }
    barcodes
}

/// Each code on a line, with where it starts and ends.
fn read_line(
    reader: &mut MultiFormatOneDReader,
    mut bits: BitArray,
    is_reversed: bool,
    line: usize,
    hints: &DecodeHints,
) -> Vec<(Payload, [f32; 2])> {
    let (mut codes, length) = (Vec::new(), bits.get_size());
    if is_reversed {
        bits.reverse();
    }
    for _ in 0..MAX_CODES_PER_LINE {
        let Ok(result) = reader.decode_row(line as u32, &bits, hints) else { break };
        // Or it would go on finding a DataBar that it remembers.
        *reader = MultiFormatOneDReader::new(hints);
        let xs = result.getPoints().iter().map(|point| point.x);
        let ends = [xs.clone().fold(f32::MAX, f32::min), xs.fold(0.0, f32::max)];
        (ends[0] as usize..(ends[1] as usize).min(length)).for_each(|bit| bits.unset(bit));
        let ends = ends.map(|at| if is_reversed { length as f32 - at } else { at });
        codes.extend(payload_of(&result).map(|payload| (payload, ends)));
    }
    codes
}

fn payload_of(result: &RXingResult) -> Option<Payload> {
    let payload = Payload::from_row(result)?;
    Some(match result.getRXingResultMetadata().get(&RXingResultMetadataType::UPC_EAN_EXTENSION) {
        Some(RXingResultMetadataValue::UpcEanExtension(digits)) => payload.with_add_on(digits),
        _ => payload,
    })
}

fn add_to_runs(runs: &mut Vec<Run>, payload: Payload, ends: [Vec2; 2]) {
    let reach = MAX_GAP_SHARE * ends[0].distance(ends[1]);
    match runs.iter_mut().rfind(|run| run.last[0].distance(ends[0]) <= reach && run.payload == payload) {
        Some(run) => (run.lines, run.last) = (run.lines + usize::from(ends[0].y > run.last[0].y), ends),
        None => runs.push(Run { payload, first: ends, last: ends, lines: 1 }),
    }
}

impl Run {
    fn is_sure(&self, line_px: f32) -> bool {
        let (min, max) = Quad([self.first[0], self.first[1], self.last[1], self.last[0]]).bounds();
        let (size, clearance) = (max - min, min.x.min(line_px - max.x));
        // rxing's ends lie inside the guards. A symbol that comes within this many characters' widths
        // of the picture's edge may have been cut.
        let characters = match self.payload.format {
            Format::Itf => 1.6,
            Format::Ean8 | Format::UpcE => 1.0,
            Format::Codabar => 0.0,
            _ => return self.lines >= MIN_AGREEING_LINES,
        };
        let character_px = size.x / self.payload.text.len() as f32;
        let is_whole = size.y >= MIN_HEIGHT_SHARE * size.x && clearance >= characters * character_px;
        self.lines >= MIN_AGREEING_LINES && is_whole
    }

    /// Which of the outer lines is the symbol's top follows from the corners running clockwise.
    fn into_barcode(self, place: impl Fn(Vec2) -> Vec2) -> Barcode {
        let outline =
            |top: [Vec2; 2], bottom: [Vec2; 2]| Quad([top[0], top[1], bottom[1], bottom[0]]).map(&place);
        let corners = outline(self.first, self.last);
        self.payload.at(if corners.signed_area() > 0.0 { corners } else { outline(self.last, self.first) })
    }
}
