//! What a search assumes of a symbol before it has seen any of it.

use super::camera::Prior;
use super::curve::Curve;

/// One way to run the search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::barcodes::linear) enum Preset {
    /// Narrow bars are faint, but there.
    Soft,
    /// Narrow bars have run together.
    Blurred,
    /// Most bars have run together.
    Merged,
    /// The pack is shiny or unevenly lit.
    Uneven,
    /// A crease has swallowed part of a module.
    Creased,
    /// The symbol's far end turns away by about 65°.
    TurnedAway,
}

impl Preset {
    pub(super) fn prior(self) -> Prior {
        let (blur, noise, drift, slip) = match self {
            Self::Soft => (0.6, 0.04, 1.5, 0.0),
            Self::Blurred | Self::Merged => (1.1, 0.03, 1.8, 0.0),
            Self::Uneven => (0.6, 0.06, 3.0, 0.0),
            Self::Creased => (0.45, 0.06, 3.0, 0.3),
            Self::TurnedAway => (0.5, 0.045, 2.5, 0.0),
        };
        Prior { blur, noise, drift, slip }
    }

    pub(super) fn beam_width(self) -> usize {
        match self {
            Self::Soft => 24,
            Self::Uneven | Self::Creased | Self::TurnedAway => 48,
            Self::Blurred | Self::Merged => 72,
        }
    }

    /// How many bars and spaces are taken to be printed for each that the profile shows.
    pub fn runs_per_seen(self) -> f32 {
        match self {
            Self::Soft | Self::Creased => 1.0,
            Self::Uneven => 1.1,
            Self::TurnedAway => 1.15,
            Self::Blurred => 1.5,
            Self::Merged => 2.3,
        }
    }

    /// The curve that is undone before the search. The Kalman filter follows what is left of it.
    pub(super) fn curve(self) -> Curve {
        if self == Self::TurnedAway { Curve { first: 1.15, last: 0.5 } } else { Curve::FLAT }
    }
}
