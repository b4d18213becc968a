//! What the search asks of a reader, and what it gets back. An attempt is a pure function of a region's
//! crop and a method.

use super::results::{Barcode, Region, RegionKind};

/// A way to read a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Bars(BarsMethod),
    Grid(GridMethod),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BarsMethod {
    /// Measures the bars in a strip of few rows.
    Strip,
    /// Fits a picture of blurred bars to that strip.
    Blurred,
    /// Measures the bars in a wider strip of thin rows, each aligned on its own. The methods below read this strip too.
    FineStrip,
    /// Measures parts of its height.
    Slices,
    /// Fits the rows of a blurred or creased DataBar.
    DataBar,
    /// Fits creased, shiny and curved labels.
    Uneven,
    /// Fits heavy blur, and other guesses at where the symbol ends.
    HeavyBlur,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridMethod {
    /// Looks for finder patterns, and for a grid at the centre.
    Centre,
    /// Enlarges the crop threefold, for modules of about a pixel, and looks for a grid in several places.
    Enlarged,
    /// Learns what a peened, etched or sprayed mark looks like, and redraws the symbol in plain squares.
    Marks,
    /// Matches a PDF417's guards and codewords against the greys, where its modules have run together.
    Stacked,
}

impl Method {
    /// In the order of the fitted tables.
    pub const ALL: [Self; 11] = [
        Self::Bars(BarsMethod::Strip),
        Self::Bars(BarsMethod::Blurred),
        Self::Bars(BarsMethod::FineStrip),
        Self::Bars(BarsMethod::Slices),
        Self::Bars(BarsMethod::DataBar),
        Self::Bars(BarsMethod::Uneven),
        Self::Bars(BarsMethod::HeavyBlur),
        Self::Grid(GridMethod::Centre),
        Self::Grid(GridMethod::Enlarged),
        Self::Grid(GridMethod::Marks),
        Self::Grid(GridMethod::Stacked),
    ];

    pub fn first_for(kind: RegionKind) -> Self {
        match kind {
            RegionKind::Linear => Self::Bars(BarsMethod::Strip),
            RegionKind::Matrix => Self::Grid(GridMethod::Centre),
        }
    }

    pub fn index(self) -> usize {
        Self::ALL.iter().position(|&method| method == self).unwrap_or_default()
    }
}

/// Numbers of about 0 to 1 that describe what a reader saw, for ranking the attempts that follow.
pub type Cues = [f32; 5];

/// What an attempt gave.
#[derive(Default)]
pub struct Outcome {
    pub barcodes: Vec<Barcode>,
    /// Reads with too little evidence for a still, to which further frames of a video could add enough.
    pub tentative: Vec<Barcode>,
    pub cues: Cues,
    /// Other methods that may read the same region.
    pub retries: Vec<Method>,
    /// Better outlines of what was seen, each with the method to start from.
    pub outlines: Vec<(Region, Method)>,
    /// A better outline of a read, for its add-on, its full height or its margins. It is tried at once, unranked.
    pub completion: Option<(Region, Method)>,
    /// Whether the region plainly holds stripes, tiles or a weave.
    pub is_pattern: bool,
}
