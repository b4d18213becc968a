//! What can go wrong between recording a pass and reading its pixels.

/// The result of work on the GPU.
pub type Result<T> = std::result::Result<T, Error>;

/// Why the GPU gave no pixels.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No back end could be opened and pass the self-test; says why for each.
    #[error("no usable GPU ({0})")]
    Unavailable(String),
    /// The device computed a known answer wrongly.
    #[error("the GPU failed its self-test")]
    SelfTest,
    /// The device or its context is gone, or has run out of memory. Open a new [`Gpu`](super::Gpu).
    #[error("the GPU device was lost")]
    Lost,
    /// An image is empty, or larger than the device's textures.
    #[error("an image of {width}×{height} does not fit this GPU, which takes 1 to {limit} pixels a side")]
    Size {
        /// The image's width.
        width: u32,
        /// The image's height.
        height: u32,
        /// The longest side that the device takes.
        limit: u32,
    },
    /// A buffer's length does not match the size given for it.
    #[error("expected {expected} bytes of pixels, but got {actual}")]
    Length {
        /// What the size and layout call for.
        expected: u64,
        /// What was given.
        actual: u64,
    },
    /// A shader did not compile.
    #[error("{}{message}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
    Shader {
        /// The line, from 1, where the error lies in the text given to [`Pass::with_source`](super::Pass).
        line: Option<u32>,
        /// The compiler's words.
        message: String,
    },
    /// The work needs something that this back end, or a phone's, lacks.
    #[error("{0}")]
    Unsupported(&'static str),
    /// The driver refused the work.
    #[error("the GPU refused the work: {0}")]
    Driver(String),
}
