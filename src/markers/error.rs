//! Why options for markers were refused.

use super::Family;

/// Why options for markers were refused.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No family has this name.
    #[error("no marker family is called {0:?}: choose from {names}; aruco_4x4 to aruco_7x7 may end in _50, _100 or _250", names = family_names())]
    UnknownFamily(String),
    /// The id is past the family's last.
    #[error("{family} has no id {id}: its last is {}", family.id_count() - 1)]
    NoSuchId {
        /// The family.
        family: Family,
        /// The id that was asked for.
        id: u32,
    },
    /// A length is zero, negative or not finite.
    #[error("a length must be a positive number of metres, not {0}")]
    Length(f64),
    /// A focal length is not positive, or a number is not finite.
    #[error("intrinsics must be finite numbers of pixels, with fx and fy positive")]
    Intrinsics,
    /// The coefficients are not those of one of OpenCV's models.
    #[error("distortion takes 4, 5, 8, 12 or 14 finite coefficients, in OpenCV's order")]
    Distortion,
    /// The marker and its quiet zone are larger than the paper's printable area.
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
    Family::all().map(String::from).collect::<Vec<_>>().join(", ")
}
