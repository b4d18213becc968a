//! Texel formats that every back end can render to.

/// How an image stores a texel. Shaders read one-channel images as grey: `(g, g, g, 1)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// One byte, 0 to 1.
    R8,
    /// Four bytes, each 0 to 1. Read back as it is.
    Rgba8,
    /// One half float.
    R16Float,
    /// Two half floats.
    Rg16Float,
    /// Four half floats.
    Rgba16Float,
    /// One float. Cannot be sampled bilinearly or blended.
    R32Float,
    /// Four floats. Read back as it is; cannot be sampled bilinearly or blended.
    Rgba32Float,
    /// One integer, which shaders see in a `vec4u`.
    R32Uint,
    /// Four integers. Read back as it is.
    Rgba32Uint,
}

/// What one channel holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    Unorm8,
    Float16,
    Float32,
    Uint32,
}

impl Format {
    fn parts(self) -> (Scalar, u32, wgpu::TextureFormat) {
        use wgpu::TextureFormat as Texture;
        match self {
            Self::R8 => (Scalar::Unorm8, 1, Texture::R8Unorm),
            Self::Rgba8 => (Scalar::Unorm8, 4, Texture::Rgba8Unorm),
            Self::R16Float => (Scalar::Float16, 1, Texture::R16Float),
            Self::Rg16Float => (Scalar::Float16, 2, Texture::Rg16Float),
            Self::Rgba16Float => (Scalar::Float16, 4, Texture::Rgba16Float),
            Self::R32Float => (Scalar::Float32, 1, Texture::R32Float),
            Self::Rgba32Float => (Scalar::Float32, 4, Texture::Rgba32Float),
            Self::R32Uint => (Scalar::Uint32, 1, Texture::R32Uint),
            Self::Rgba32Uint => (Scalar::Uint32, 4, Texture::Rgba32Uint),
        }
    }

    /// 1, 2 or 4.
    pub fn channels(self) -> u32 {
        self.parts().1
    }

    /// The size of one texel.
    pub fn bytes(self) -> u32 {
        self.channels()
            * match self.scalar() {
                Scalar::Unorm8 => 1,
                Scalar::Float16 => 2,
                Scalar::Float32 | Scalar::Uint32 => 4,
            }
    }

    pub(super) fn scalar(self) -> Scalar {
        self.parts().0
    }

    pub(super) fn texture(self) -> wgpu::TextureFormat {
        self.parts().2
    }

    /// Whether it can be filtered and blended. iPhones do neither with f32, whatever wgpu reports.
    pub(super) fn interpolates(self) -> bool {
        matches!(self.scalar(), Scalar::Unorm8 | Scalar::Float16)
    }

    /// The format that holds the same values and that WebGL2 reads back without conversion.
    pub(super) fn readable(self) -> Self {
        match self.scalar() {
            Scalar::Unorm8 => Self::Rgba8,
            Scalar::Float16 | Scalar::Float32 => Self::Rgba32Float,
            Scalar::Uint32 => Self::Rgba32Uint,
        }
    }
}
