//! The markers surface.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::markers::Sheet;

/// A printable page of markers, as SVG.
#[wasm_bindgen(js_name = markerSheet)]
pub fn marker_sheet(sheet: Ts<Sheet>) -> Result<String, JsError> {
    Ok(sheet.to_rust()?.to_svg()?)
}
