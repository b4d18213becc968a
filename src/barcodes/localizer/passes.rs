//! The localizer as fragment passes: one for each scale, and seven for all of them.

use std::ops::Range;
use std::sync::LazyLock;

use glam::{UVec2, Vec4};

use super::map::{Cell, Map};
use super::network::{BORDER_CELLS, CHANNEL_BITS, CHANNELS, DILATIONS, LAYERS, Layer, WEIGHT_BITS};
use super::structure::size_in_cells;
use crate::frame::Frame;
use crate::gpu::{Format, Image, Result, shader};

shader! {
    /// Farid's derivatives and the structure matrix, one texel to a cell.
    Structure = "barcodes/structure" use "barcodes/cell", "lib/grays" { grays: Image, border: i32 }
    /// The Gaussian window and Ando's edge and corner maps.
    Ando = "barcodes/ando" use "barcodes/cell" { cells: Image }
    /// The box filter, the 1D and 2D saliency, and the network's first layer.
    Stem = "barcodes/stem" use "barcodes/cell", "barcodes/saliency", "barcodes/network" {
        cells: Image, maps: Image
    }
    /// A 3×3 layer.
    Convolve = "barcodes/layer" use "barcodes/cell", "barcodes/network" {
        source: Image, dilation: i32, weights: [Vec4; CONVOLVE_VECTORS]
    }
    /// The last layer, and the directions, as bytes to read back.
    Head = "barcodes/head" use "barcodes/cell", "barcodes/network" {
        source: Image, cells: Image, maps: Image
    }
    /// A stage as a picture.
    View = "barcodes/view" use "barcodes/cell", "barcodes/saliency" {
        cells: Image, maps: Image, outputs: Image, border: i32, stage: i32
    }
}

/// In the order of `view.wgsl`.
const STAGES: [&str; 4] =
    ["structure matrix", "edges and corners", "barcode saliency", "barcode probability"];
const BORDER: u32 = BORDER_CELLS as u32;
/// The length of [`vectors`] for a 3×3 layer.
const CONVOLVE_VECTORS: usize = 2 + 2 * CHANNELS * 9;

/// The weights of the stem and of the head, as WGSL. Each has a pipeline to itself, which a software GPU compiles
/// faster with constants than with uniforms. The 3×3 layers share one, so theirs are uniforms.
static CONSTANT_WEIGHTS: LazyLock<[String; 2]> = LazyLock::new(|| {
    [0, LAYERS.len() - 1].map(|layer| {
        let vectors: String = vectors(&LAYERS[layer])
            .iter()
            .map(|v| format!("vec4f({}, {}, {}, {}),", v.x, v.y, v.z, v.w))
            .collect();
        format!(
            "const WEIGHTS = array({vectors});\nfn weights(index: i32) -> vec4f {{ return WEIGHTS[index]; }}"
        )
    })
});

/// Where one scale's cells lie in the atlas that holds all scales.
struct Place {
    origin: UVec2,
    size: UVec2,
}

/// Runs the passes over `scales`, and reads all their maps in one round trip.
pub async fn read(frame: &Frame, scales: Range<u32>) -> Result<Vec<Map>> {
    // Asking here, before any wait, lets the compiler drop the passes from a build without a back end.
    let gpu = frame.gpu()?;
    let (outputs, places) = record(frame, scales.clone());
    let atlas = gpu.read(&outputs).await?;
    let cells: &[Cell] = atlas.texels();
    let map = |(scale, Place { origin, size })| {
        let rows = cells.chunks(atlas.size.x as usize / 2).skip(origin.y as usize).take(size.y as usize);
        Map::new(scale, rows.map(|row| &row[origin.x as usize..][..size.x as usize]), size.x as usize)
    };
    Ok(scales.zip(places).map(map).collect())
}

/// An image with two texels for each [`Cell`] of each scale, and the scales' places. The inspector is offered
/// each stage.
fn record(frame: &Frame, scales: Range<u32>) -> (Image, Vec<Place>) {
    let (cells, places) = atlas_of_cells(frame, scales);
    let (size, format) = (cells.size(), Format::Rgba32Uint);
    let maps = Ando { cells: cells.clone() }.pass().render(size, format);
    let [stem_weights, head_weights] = &*CONSTANT_WEIGHTS;
    let stem = Stem { cells: cells.clone(), maps: maps.clone() }.pass().with_source(stem_weights);
    let mut source = stem.render(size, format);
    for (dilation, layer) in DILATIONS.into_iter().zip(&LAYERS[1..]) {
        let vectors = vectors(layer);
        let weights = std::array::from_fn(|index| vectors[index]);
        source = Convolve { source, dilation: dilation as i32, weights }.pass().render(size, format);
    }
    let head = Head { source, cells: cells.clone(), maps: maps.clone() }.pass().with_source(head_weights);
    let outputs = head.render(size * UVec2::new(2, 1), Format::Rgba8);
    for (stage, name) in (0..).zip(STAGES).filter(|_| frame.is_inspected()) {
        let (cells, maps, outputs) = (cells.clone(), maps.clone(), outputs.clone());
        let view = View { cells, maps, outputs, border: BORDER as i32, stage };
        frame.show(name, &view.pass().render(places[0].size, Format::Rgba8));
    }
    (outputs, places)
}

/// Lays the scales side by side, each inside its border, so that the later passes and the readback run once:
/// the finest on the left, the others in a column beside it.
fn atlas_of_cells(frame: &Frame, scales: Range<u32>) -> (Image, Vec<Place>) {
    let (mut parts, mut places, mut origin) = (Vec::new(), Vec::new(), UVec2::ZERO);
    for scale in scales {
        let size = size_in_cells(frame.size(), scale);
        let cells = Structure { grays: frame.grays(scale), border: BORDER as i32 }.pass();
        places.push(Place { origin: origin + BORDER, size });
        parts.push((cells.render(size + 2 * BORDER, Format::Rgba32Uint), origin));
        origin += (size + 2 * BORDER) * if places.len() == 1 { UVec2::X } else { UVec2::Y };
    }
    (Image::collage(Format::Rgba32Uint, parts), places)
}

/// A layer as `network.wgsl` reads it: two vectors of biases, then two for each input of each tap.
fn vectors(layer: &Layer) -> Vec<Vec4> {
    let scaled =
        |numbers: [i16; CHANNELS], bits: i32| numbers.map(|number| f32::from(number) / (1 << bits) as f32);
    let inputs = layer
        .taps
        .as_flattened()
        .iter()
        .flat_map(|outputs| [0, 1].map(|input| outputs.map(|pair| pair[input])));
    let weights = inputs.flat_map(|outputs| scaled(outputs, WEIGHT_BITS));
    let numbers: Vec<f32> = scaled(layer.biases, CHANNEL_BITS).into_iter().chain(weights).collect();
    numbers.chunks(4).map(Vec4::from_slice).collect()
}
