//! Joins symbols that hold one message between them: structured-append sets and GS1 Composites.

use glam::{Affine2, Vec2};

use super::content::Payload;
use super::message::{GROUP_SEPARATOR, Message};
use crate::barcodes::results::{Barcode, Linkage};
use crate::geometry::Quad;
use crate::gs1::{self, GTIN_AI};

/// Puts one code in the place of each complete structured-append set in `codes`, and leaves the rest.
///
/// [`scan`](crate::barcodes::scan) does this for one picture. Call it for a set that is spread over
/// several pictures or video frames.
pub fn join_sets(mut codes: Vec<Barcode>) -> Vec<Barcode> {
    while let Some(members) = (0..codes.len()).find_map(|first| complete_set(&codes, first)) {
        let parts: Vec<Barcode> = members.iter().map(|&member| codes[member].clone()).collect();
        codes[members[0]] = joined(parts);
        let mut places = 0..;
        codes.retain(|_| places.next().is_some_and(|place| !members[1..].contains(&place)));
    }
    codes
}

/// Where in `codes` the symbols are, in order, of the set that starts with the one at `first`. `None` if
/// one is missing, or if two different ones claim one place, as when two sets share an id.
fn complete_set(codes: &[Barcode], first: usize) -> Option<Vec<usize>> {
    let start = codes[first].sequence.as_ref().filter(|sequence| sequence.index == 0)?;
    let members = codes.iter().enumerate().filter_map(|(place, code)| {
        let sequence = code.sequence.as_ref()?;
        let counts_agree = sequence.count.zip(start.count).is_none_or(|(a, b)| a == b);
        (code.format == codes[first].format && sequence.id == start.id && counts_agree)
            .then_some((place, sequence))
    });
    let count = members.clone().find_map(|(_, sequence)| sequence.count)?;
    let member = |index: u32| {
        let mut claims = members.clone().filter(|(_, sequence)| sequence.index == index);
        let (place, _) = claims.next()?;
        claims.all(|(other, _)| codes[other].bytes == codes[place].bytes).then_some(place)
    };
    (0..count.max(1)).map(member).collect()
}

/// Bytes are joined before they become text, since a character may be split between two symbols.
fn joined(parts: Vec<Barcode>) -> Barcode {
    let first = &parts[0];
    let mut message = Message::default();
    for (part, sequence) in parts.iter().filter_map(|part| Some((part, part.sequence.as_ref()?))) {
        message.append(&part.bytes, &sequence.encoding);
    }
    let [top_left, top_right, ..] = first.corners.0;
    let across = (top_right - top_left).normalize_or(Vec2::X);
    let axes = Affine2::from_cols(across, across.perp(), Vec2::ZERO);
    let corners = parts.iter().flat_map(|part| part.corners.0).map(|at| axes.inverse().transform_point2(at));
    let (min, max) = corners.fold((Vec2::MAX, Vec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
    let outline = Quad::rectangle(min, max).map(|at| axes.transform_point2(at));
    let whole = Payload::of_message(first.format, message).at(outline);
    Barcode { symbology_id: first.symbology_id.clone(), reader_init: first.reader_init, parts, ..whole }
}

/// Adds each GS1 Composite's 2D component to the 1D symbol below it. A component means nothing alone
/// (ISO/IEC 24723, 13), so one whose 1D symbol is not among `codes` is dropped.
pub(crate) fn join_composites(mut codes: Vec<Barcode>) -> Vec<Barcode> {
    let components: Vec<Barcode> = codes.extract_if(.., |code| code.is_component()).collect();
    for component in components {
        let below = codes.iter_mut().filter(|code| code.format.is_linear());
        let below = below.filter_map(|code| Some((gap_below(&component.corners, &code.corners)?, code)));
        if let Some((_, code)) = below.min_by(|a, b| a.0.total_cmp(&b.0))
            && code.may_have_component()
        {
            add_component(code, component.text);
        }
    }
    codes
}

/// How far `bars` start below `component`, if they are where its own would be. Below means beyond its last
/// row, so that mirrored prints join too.
fn gap_below(component: &Quad, bars: &Quad) -> Option<f32> {
    /// The separator is at most six modules high, but the bars' outline may miss their top.
    const MOST_GAP_PER_WIDTH: f32 = 0.3;
    let [top_left, top_right, _, bottom_left] = bars.0;
    let (across, down) = (top_right - top_left, bottom_left - top_left);
    let to_bars = Affine2::from_cols(across.try_normalize()?, down.try_normalize()?, top_left).inverse();
    let (min, max) = component.map(|at| to_bars.transform_point2(at)).bounds();
    let shared_width = max.x.min(across.length()) - min.x.max(0.0);
    let width = across.length().min(max.x - min.x);
    let is_above = min.y + max.y < down.length();
    let gap = if is_above { -max.y } else { min.y - down.length() };
    // The component's last row faces its own bars.
    let faces_bars = to_bars.transform_point2(component.0[2]).y > to_bars.transform_point2(component.0[0]).y;
    (faces_bars == is_above && shared_width > 0.5 * width && gap < MOST_GAP_PER_WIDTH * width).then_some(gap)
}

/// A DataBar or GS1-128 and its component are one message. An EAN's or UPC's digits are a message of their
/// own, so there only the fields are joined.
fn add_component(code: &mut Barcode, component: String) {
    let is_one_message = code.linkage == Linkage::Linked;
    let linear = match &code.gtin {
        Some(gtin) if !is_one_message => [GTIN_AI, gtin].concat(),
        _ => code.text.clone(),
    };
    // A last field of fixed length needs no separator. Only after such a field does "901" parse as one more.
    let field_count = |text: &str| gs1::fields(text, true).map(|fields| fields.len());
    let ends_itself = field_count(&format!("{linear}901")) > field_count(&linear);
    let separator = (!ends_itself).then_some(char::from(GROUP_SEPARATOR));
    let whole: String = linear.chars().chain(separator).chain(component.chars()).collect();
    code.gs1 = gs1::fields(&whole, true);
    if is_one_message {
        code.bytes.extend(&whole.as_bytes()[linear.len()..]);
        (code.text, code.symbology_id) = (whole, "]e0".to_owned());
    }
    (code.composite, code.lacks_composite) = (Some(component), false);
}
