//! Convolution: any kernel, unrolled, in one pass or as a row pass and a column pass.

use glam::{IVec2, UVec2};

use super::reduce::in_fours;
use super::window::{Border, offsets};
use crate::gpu::{Format, Image, shader};

shader! {
    Convolve = "filters/convolve" { source: Image }
    ConvolveFours = "filters/convolve_fours" { source: Image }
    Unpack = "lib/unpack" { packed: Image }
}

/// Up to this many taps, a second pass usually costs more than the taps that it saves.
pub(super) const FEW_TAPS: u32 = 9;
/// Gaussian windows end here, which is three sigmas of 42 pixels.
const MAX_WINDOW: u32 = 255;

/// Weights to lay over each pixel's neighbours, unflipped, as OpenCV's `filter2D` does.
#[derive(Clone, Debug, PartialEq)]
pub struct Kernel {
    size: UVec2,
    weights: Weights,
    border: Border,
}

#[derive(Clone, Debug, PartialEq)]
enum Weights {
    /// Row by row.
    Grid(Vec<f32>),
    /// The product of a row and a column.
    Outer(Vec<f32>, Vec<f32>),
}

impl Kernel {
    /// The kernel with these rows. It is found to be separable where it is.
    pub fn new<const WIDTH: usize>(rows: &[[f32; WIDTH]]) -> Self {
        Self::grid(UVec2::new(WIDTH as u32, rows.len() as u32), rows.as_flattened().to_vec())
    }

    /// The kernel that is `row` along x, times `column` along y.
    pub fn outer(row: &[f32], column: &[f32]) -> Self {
        let size = UVec2::new(row.len() as u32, column.len() as u32);
        Self { size, weights: Weights::Outer(row.to_vec(), column.to_vec()), border: Border::Mirror }
    }

    /// A Gaussian of `sigma` pixels that sums to 1. A `size` of 0 reaches three sigmas each way.
    pub fn gaussian(sigma: f32, size: u32) -> Self {
        let bell = bell(sigma, size);
        Self::outer(&bell, &bell)
    }

    /// The mean of `size` by `size` pixels.
    pub fn mean(size: u32) -> Self {
        let size = size.clamp(1, MAX_WINDOW);
        let flat = vec![1.0 / size as f32; size as usize];
        Self::outer(&flat, &flat)
    }

    pub(super) fn grid(size: UVec2, weights: Vec<f32>) -> Self {
        Self { size, weights: Weights::Grid(weights), border: Border::Mirror }
    }

    /// The same weights with another border than [`Border::Mirror`].
    pub fn with_border(self, border: Border) -> Self {
        Self { border, ..self }
    }

    /// Width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The weights, row by row.
    pub fn weights(&self) -> Vec<f32> {
        match &self.weights {
            Weights::Grid(weights) => weights.clone(),
            Weights::Outer(row, column) => {
                column.iter().flat_map(|y| row.iter().map(move |x| x * y)).collect()
            }
        }
    }

    /// Convolves `image`, in two passes if the kernel is separable and large. The result has the same
    /// format. Alpha is filtered only by a kernel that averages, or in half floats, which hold data.
    pub fn apply(&self, image: &Image) -> Image {
        let is_large = self.size.element_product() > FEW_TAPS;
        let separated = is_large.then(|| self.separable(image, image.format())).flatten();
        separated.unwrap_or_else(|| self.direct(image, image.format()))
    }

    /// Convolves in one pass.
    pub(super) fn direct(&self, image: &Image, format: Format) -> Image {
        let weights = self.weights();
        self.pass(self.size, &weights, averages(&weights), image, format)
    }

    /// Convolves rows and then columns, if the kernel is the product of the two.
    pub(super) fn separable(&self, image: &Image, format: Format) -> Option<Image> {
        let (row, column) = self.factors()?;
        // Rounding between two averages costs half a level at most; other kernels would magnify it.
        let is_average = averages(&row) && averages(&column);
        let between = if is_average || !is_8_bit(format) { format } else { floats_like(image) };
        if image.format().channels() == 1 {
            return Some(self.four_at_a_time(&row, &column, image, between, format));
        }
        let rows = self.pass(self.size.with_y(1), &row, is_average, image, between);
        Some(self.pass(self.size.with_x(1), &column, is_average, &rows, format))
    }

    /// The two passes over a grey image with four pixels to a texel, which takes a third of the loads.
    fn four_at_a_time(
        &self,
        row: &[f32],
        column: &[f32],
        image: &Image,
        between: Format,
        format: Format,
    ) -> Image {
        let offsets = (-(row.len() as i32 / 2)..).map(|x| IVec2::new(x, 0));
        let rows = ConvolveFours { source: image.clone() }
            .pass()
            .with_window(offsets.zip(row.iter().copied().chain([0.0; 3])))
            .with_source(self.border.wgsl())
            .render(in_fours(image), four_channels(between));
        let packed = self.pass(self.size.with_x(1), column, true, &rows, four_channels(format));
        Unpack { packed }.pass().render(image.size(), format)
    }

    /// The row and the column whose product this is, if its rank is 1 and it is neither by itself.
    pub(super) fn factors(&self) -> Option<(Vec<f32>, Vec<f32>)> {
        match &self.weights {
            _ if self.size.min_element() <= 1 => None,
            Weights::Outer(row, column) => Some((row.clone(), column.clone())),
            Weights::Grid(weights) => factorize(weights, self.size.x as usize),
        }
    }

    fn pass(
        &self,
        size: UVec2,
        weights: &[f32],
        filters_alpha: bool,
        image: &Image,
        format: Format,
    ) -> Image {
        let is_data = image.format() == Format::Rgba16Float;
        Convolve { source: image.clone() }
            .pass()
            .with_window(offsets(size).zip(weights.iter().copied()).filter(|tap| tap.1 != 0.0))
            .with_source(self.border.wgsl())
            .with_source(format!("const FILTERS_ALPHA = {};", filters_alpha || is_data))
            .render(image.size(), format)
    }
}

/// Blurs with a Gaussian of `sigma` pixels.
pub fn gaussian(image: &Image, sigma: f32) -> Image {
    Kernel::gaussian(sigma, 0).apply(image)
}

/// The mean of the `size` by `size` pixels around each pixel.
pub fn box_blur(image: &Image, size: u32) -> Image {
    Kernel::mean(size).apply(image)
}

/// One side of [`Kernel::gaussian`].
pub(super) fn bell(sigma: f32, size: u32) -> Vec<f32> {
    let size = if size == 0 { (6.0 * sigma + 1.0).round() as u32 } else { size };
    let radius = (size.min(MAX_WINDOW) / 2) as i32;
    let height = |x: i32| (-0.5 * (x as f32 / sigma.max(f32::EPSILON)).powi(2)).exp();
    let total: f32 = (-radius..=radius).map(height).sum();
    (-radius..=radius).map(|x| height(x) / total).collect()
}

/// The format with `image`'s channels that rounds nothing. It costs nothing if its pass is fused.
pub(super) fn floats_like(image: &Image) -> Format {
    if image.format().channels() == 1 { Format::R32Float } else { Format::Rgba32Float }
}

fn four_channels(format: Format) -> Format {
    match format.bytes() / format.channels() {
        1 => Format::Rgba8,
        2 => Format::Rgba16Float,
        _ => Format::Rgba32Float,
    }
}

fn is_8_bit(format: Format) -> bool {
    format.bytes() == format.channels()
}

/// Weights typed with three or four decimals sum to 1 within this.
const SUM_TOLERANCE: f32 = 2e-3;

fn averages(weights: &[f32]) -> bool {
    weights.iter().all(|&weight| weight >= 0.0) && (weights.iter().sum::<f32>() - 1.0).abs() < SUM_TOLERANCE
}

/// The factors may miss the weights by this much in all: a twentieth of a level.
const RANK_TOLERANCE: f32 = 0.05 / 255.0;

/// If the rank is 1, every row is a multiple of the heaviest.
fn factorize(weights: &[f32], width: usize) -> Option<(Vec<f32>, Vec<f32>)> {
    let mass = |row: &[f32]| row.iter().map(|weight| weight.abs()).sum::<f32>();
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let heaviest = weights.chunks(width).max_by(|a, b| mass(a).total_cmp(&mass(b)))?;
    let row: Vec<f32> = heaviest.iter().map(|weight| weight / mass(heaviest)).collect();
    let column: Vec<f32> = weights.chunks(width).map(|line| dot(line, &row) / dot(&row, &row)).collect();
    let product = Kernel::outer(&row, &column).weights();
    let error: f32 = product.iter().zip(weights).map(|(a, b)| (a - b).abs()).sum();
    (error < RANK_TOLERANCE).then_some((row, column))
}
