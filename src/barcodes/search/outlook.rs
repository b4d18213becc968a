//! What a frame's search tells the lens about the next frames.

/// How likely a picture is to show a code that can be read.
#[derive(Clone, Copy, Default)]
pub struct Outlook {
    /// From 0 to 1.
    pub probability: f32,
    /// Whether the localizer may need the picture's full resolution to see that code.
    pub is_fine: bool,
}

impl Outlook {
    /// That of a picture in which a code was read. Others beside it may be of any size.
    pub const CERTAIN: Self = Self { probability: 1.0, is_fine: true };
}
