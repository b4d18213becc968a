//! [`Toolkit`] for the filters worker, `www/lib/filters/worker.ts`.

use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{ImageBitmap, ImageData};

use super::error::named;
use super::picture::Picture;
use crate::filters::{Chain, FilterError, HsvRange, Interpolation, Operator, Toolkit, Way, resize};
use crate::gpu::{self, Format, Image, shader};

shader! {
    Premultiply = "filters/premultiply" {}
}

type Result<T> = std::result::Result<T, JsValue>;

impl From<FilterError> for JsValue {
    fn from(error: FilterError) -> Self {
        match error {
            FilterError::Gpu(gpu::Error::Shader { .. }) => named("ShaderError", &error),
            FilterError::Gpu(error) => error.into(),
            _ => named("TypeError", &error),
        }
    }
}

fn to_js(value: &impl Serialize) -> Result<JsValue> {
    Ok(serde_wasm_bindgen::to_value(value)?)
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| named("TypeError", &error))
}

fn parse(text: &str, region: Option<String>) -> std::result::Result<Chain, FilterError> {
    region.into_iter().try_fold(text.parse()?, |chain: Chain, region| Ok(chain.within(region.parse()?)))
}

/// Every operator, family by family.
#[wasm_bindgen(unchecked_return_type = "Operator[]")]
pub fn operators() -> Result<JsValue> {
    to_js(&Operator::all().collect::<Vec<_>>())
}

/// Checks a chain, and gives each operator's name with the parameters that it was given.
#[wasm_bindgen(js_name = parseChain, unchecked_return_type = "[string, [string, string][]][]")]
pub fn parse_chain(text: &str) -> Result<JsValue> {
    to_js(&parse(text, None)?.calls())
}

/// A toolkit on a device of its own.
#[wasm_bindgen]
pub struct FilterDevice(Rc<Toolkit>);

#[wasm_bindgen]
impl FilterDevice {
    /// Opens this build's back end, which has to pass the self-test.
    pub async fn open() -> Result<FilterDevice> {
        Ok(Self(Rc::new(Toolkit::new().await?)))
    }

    /// Overrides the switch.
    pub fn prefer(&self, ways: Vec<String>) -> Result<()> {
        let ways: std::result::Result<Vec<Way>, _> = ways.iter().map(|way| way.parse()).collect();
        self.0.prefer(&ways.map_err(|error| named("TypeError", &error))?);
        Ok(())
    }

    /// Copies `picture` to the GPU.
    pub fn upload(&self, picture: Picture) -> Result<FilterImage> {
        Ok(FilterImage { image: self.0.gpu().upload_external(&picture.into())?, toolkit: self.0.clone() })
    }
}

/// An image on the GPU. The worker frees it.
#[wasm_bindgen]
pub struct FilterImage {
    toolkit: Rc<Toolkit>,
    image: Image,
}

#[wasm_bindgen]
impl FilterImage {
    /// The result of a chain, within `region` if there is one.
    pub async fn apply(&self, chain: String, region: Option<String>) -> Result<FilterImage> {
        let image = self.toolkit.apply(&parse(&chain, region)?, &self.image).await?;
        Ok(Self { image, toolkit: self.toolkit.clone() })
    }

    /// Times the ways of a chain's operators.
    #[wasm_bindgen(unchecked_return_type = "Decision[]")]
    pub async fn explain(&self, chain: String, region: Option<String>) -> Result<JsValue> {
        to_js(&self.toolkit.explain(&parse(&chain, region)?, &self.image).await?)
    }

    /// The image for a canvas, without reading it back. Frees it.
    #[wasm_bindgen(js_name = intoBitmap)]
    pub fn into_bitmap(self) -> Result<ImageBitmap> {
        let Self { toolkit, mut image } = self;
        image = Premultiply {}.pass().map(&image, Format::Rgba8);
        Ok(toolkit.gpu().preview(image)?)
    }

    /// Reads the image back.
    pub async fn pixels(&self) -> Result<ImageData> {
        let filtered = self.toolkit.read(&self.image).await?;
        ImageData::new_with_js_u8_clamped_array(&filtered.rgba().as_ref().into(), filtered.size().x)
    }

    /// Each channel's 256 counts, of every `stride`th pixel of every `stride`th row.
    #[wasm_bindgen(unchecked_return_type = "number[][]")]
    pub async fn histogram(&self, stride: u32) -> Result<JsValue> {
        let size = (self.image.size() / stride.max(1)).max(glam::UVec2::ONE);
        let image = if stride > 1 { &resize(&self.image, size, Interpolation::Nearest) } else { &self.image };
        to_js(&self.toolkit.histogram(image).await?.iter().map(|counts| &counts[..]).collect::<Vec<_>>())
    }

    /// Harris corners.
    #[wasm_bindgen(unchecked_return_type = "Corner[]")]
    pub async fn corners(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Harris")] harris: JsValue,
    ) -> Result<JsValue> {
        to_js(&self.toolkit.corners(&self.image, from_js(harris)?).await?)
    }

    /// The blobs of a mask.
    #[wasm_bindgen(unchecked_return_type = "ColorBlob[]")]
    pub async fn blobs(&self, min_area: u32) -> Result<JsValue> {
        to_js(&self.toolkit.blobs(&self.image, min_area).await?)
    }

    /// The blobs of each range of colours.
    #[wasm_bindgen(js_name = findColors, unchecked_return_type = "ColorBlob[][]")]
    pub async fn find_colors(
        &self,
        #[wasm_bindgen(unchecked_param_type = "HsvRange[]")] ranges: JsValue,
        min_area: u32,
    ) -> Result<JsValue> {
        to_js(&self.toolkit.find_colors(&self.image, &from_js::<Vec<HsvRange>>(ranges)?, min_area).await?)
    }
}
