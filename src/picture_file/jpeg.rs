//! Tells a JPEG that was cut short from one that only lacks its end marker.

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::lens::MAX_SIDE;

const PROGRESSIVE_FRAME: u8 = 0xc2;
const START_OF_SCAN: u8 = 0xda;
const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
const COEFFICIENTS: usize = 64;

/// The ordinary decoder would silently leave the missing part grey or blurred, and the codes there would be missed.
pub fn is_cut_short(jpeg: &[u8]) -> bool {
    // Segments are stepped over, since a preview in one has markers too.
    let (mut scans, mut progressive_components) = (jpeg.get(2..).unwrap_or_default(), None);
    while let [0xff, marker @ 0xc0..=0xfe, high, low, ..] = *scans
        && marker != START_OF_SCAN
    {
        if marker == PROGRESSIVE_FRAME {
            progressive_components = scans.get(9).copied().map(usize::from);
        }
        scans = scans.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    if scans.array_windows().rev().any(|&pair| pair == END_OF_IMAGE) {
        return false;
    }
    match progressive_components {
        None => decode_with(jpeg, &[], true).is_none(),
        // Even a strict decoder lets a progressive scan end early. A whole one is the same whatever follows it.
        Some(components) => {
            finished_coefficients(scans) < components * COEFFICIENTS
                || decode_with(jpeg, &[0; 1024], false) != decode_with(jpeg, &[0xaa; 1024], false)
        }
    }
}

/// The pixels of `jpeg`, with `filler` and an end marker after it.
fn decode_with(jpeg: &[u8], filler: &[u8], is_strict: bool) -> Option<Vec<u8>> {
    let ended = ZCursor::new([jpeg, filler, &END_OF_IMAGE].concat());
    JpegDecoder::new_with_options(ended, options(is_strict)).decode().ok()
}

/// The decoder's own limit on a side is lower than ours.
pub fn options(is_strict: bool) -> DecoderOptions {
    let side = MAX_SIDE as usize;
    DecoderOptions::default().set_strict_mode(is_strict).set_max_width(side).set_max_height(side)
}

/// How many of a block's coefficients, over all components, have a scan that brings their lowest bit.
fn finished_coefficients(scans: &[u8]) -> usize {
    let finished_by = |at: usize| {
        let [0xff, START_OF_SCAN, _, _, components, ref rest @ ..] = scans[at..] else { return None };
        let &[first, last, bits] = rest.get(2 * usize::from(components)..)?.first_chunk()?;
        (bits & 0xf == 0).then_some(usize::from(components) * (first..=last).len())
    };
    (0..scans.len()).filter_map(finished_by).sum()
}
