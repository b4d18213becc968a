//! The markers surface.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::error::named;
use super::lens::parse;
use crate::markers::Sheet;

/// A printable page of markers, as SVG.
#[wasm_bindgen(js_name = markerSheet)]
pub fn marker_sheet(sheet: &Ts<Sheet>) -> Result<String, JsValue> {
    parse(sheet)?.to_svg().map_err(|error| named("RangeError", &error))
}
