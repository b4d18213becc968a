//! Why options for markers were refused.

use super::Family;

/// Why options for markers, or pictures for a calibration, were refused.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No family has this name.
    #[error("no marker family is called {0:?}: choose from {names}; aruco_4x4 to aruco_7x7 may end in _50, _100 or _250", names = family_names())]
    UnknownFamily(String),
    /// The id is past the family's last.
    #[error("{family} has no id {id}: {}", last_id(*family))]
    NoSuchId {
        /// The family.
        family: Family,
        /// The id that was asked for.
        id: u32,
    },
    /// A length is zero, negative or not finite.
    #[error("a length must be a positive number of metres, not {0}")]
    Length(f64),
    /// A zoom factor or a focal length is zero, negative or not finite.
    #[error("expected a positive number, not {0}")]
    NotPositive(f64),
    /// A rotation is not a whole number of quarter turns.
    #[error("a rotation must be a multiple of 90 degrees, not {0}")]
    Rotation(i32),
    /// Intrinsics state only one side of their picture, or one of no length.
    #[error("intrinsics take both a width and a height, in pixels, or neither")]
    PictureSize,
    /// A user's dictionary is not sound.
    #[error("this dictionary cannot be used: {0}")]
    Dictionary(&'static str),
    /// No board can be as described.
    #[error("this board cannot exist: {0}")]
    Board(&'static str),
    /// A family's codes are a download of their own, which has not been made.
    #[error("the codes of {0} have not been loaded")]
    CodesNotLoaded(String),
    /// A text is not that of a `.patt` file.
    #[error(
        "an ARToolKit pattern is 3072 numbers from 0 to 255, for a picture of 16 by 16 that is not blank"
    )]
    Pattern,
    /// The picture would leave no border, or be too small to compare.
    #[error("the pattern ratio must be from 0.1 to 0.9, not {0}")]
    PatternRatio(f32),
    /// A text is not a calibration file.
    #[error("not an OpenCV calibration: expected a camera_matrix of 9 numbers, in YAML, JSON or XML")]
    CalibrationFile,
    /// The file is for a lens model other than OpenCV's pinhole camera.
    #[error("this is a calibration of a fisheye lens, whose model is not supported")]
    Fisheye,
    /// Too few pictures show the board.
    #[error(
        "calibration takes at least 3 pictures that each show 4 or more of the board's markers, and has {0}"
    )]
    TooFewViews(usize),
    /// The pictures differ in size.
    #[error("the pictures must all have one size and orientation")]
    MixedSizes,
    /// No camera makes the board look as the pictures show it.
    #[error(
        "the markers do not lie as the board says: check its columns, rows and lengths, and keep it flat"
    )]
    WrongBoard,
    /// The views do not determine the focal length.
    #[error(
        "these pictures do not fix the focal length: come closer, and lean the board by about 30° to each side"
    )]
    FlatViews,
    /// A focal length is not positive, or a number is not finite.
    #[error("intrinsics must be finite numbers of pixels, with fx and fy positive")]
    Intrinsics,
    /// The coefficients are not those of one of OpenCV's models.
    #[error("distortion takes 4, 5, 8, 12 or 14 finite coefficients, in OpenCV's order")]
    Distortion,
    /// The marker and the cells around its square do not fit on the paper.
    #[error("a marker of {size} m does not fit on the paper: the largest that does is {largest:.3} m")]
    TooLargeForPaper {
        /// The size that was asked for, in metres.
        size: f64,
        /// The largest that fits.
        largest: f64,
    },
    /// More markers were asked for than one page holds.
    #[error("a page holds from 1 to {most} markers of this size and family, not {count}")]
    Count {
        /// The number that was asked for.
        count: u32,
        /// The most that fit.
        most: u32,
    },
}

fn family_names() -> String {
    Family::built_in().map(String::from).collect::<Vec<_>>().join(", ")
}

fn last_id(family: Family) -> String {
    family
        .id_count()
        .checked_sub(1)
        .map_or_else(|| "it has no codes".into(), |last| format!("its last is {last}"))
}
