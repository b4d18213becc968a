//! Textures and buffers, kept for reuse so that a warm frame allocates nothing.

use std::sync::Arc;

use glam::UVec2;

use super::Format;
use super::meter::{self, in_wgpu};

/// A pool this small is never trimmed, so sizes that a video needs now and then stay warm.
const KEPT_BYTES: u64 = 64 << 20;
/// More submissions than one frame makes: what has lain idle longer is not in the working set.
const IDLE_SUBMISSIONS: u64 = 24;

pub(super) struct Texture {
    pub view: wgpu::TextureView,
    /// The [`Gpu`](super::Gpu) that it belongs to.
    pub owner: usize,
    pub writer: Writer,
}

/// Who writes a texture. Writes from the CPU run ahead of their submission's passes, so the two never
/// share one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Writer {
    /// A picture, between submissions.
    Upload,
    /// [`Image::from_pixels`](super::Image::from_pixels), while a submission is encoded.
    Table,
    Pass,
}

struct Entry<K, T> {
    key: K,
    /// Free while nothing else holds it.
    item: Arc<T>,
    bytes: u64,
    last_used: u64,
}

struct Shelf<K, T>(Vec<Entry<K, T>>);

impl<K: PartialEq, T> Shelf<K, T> {
    fn reuse(&mut self, key: &K, now: u64) -> Option<Arc<T>> {
        let entry =
            self.0.iter_mut().find(|entry| entry.key == *key && Arc::strong_count(&entry.item) == 1)?;
        entry.last_used = now;
        Some(entry.item.clone())
    }

    fn add(&mut self, key: K, item: T, bytes: u64, now: u64) -> Arc<T> {
        meter::count(|cost| cost.allocations += 1);
        let item = Arc::new(item);
        self.0.push(Entry { key, item: item.clone(), bytes, last_used: now });
        item
    }

    fn bytes(&self) -> u64 {
        self.0.iter().map(|entry| entry.bytes).sum()
    }

    fn take_free(&mut self, used_before: u64) -> impl Iterator<Item = Arc<T>> {
        let is_idle = move |entry: &mut Entry<K, T>| {
            Arc::strong_count(&entry.item) == 1 && entry.last_used < used_before
        };
        self.0.extract_if(.., is_idle).map(|entry| entry.item)
    }
}

pub(super) struct Pool {
    device: wgpu::Device,
    owner: usize,
    textures: Shelf<(UVec2, Format, Writer), Texture>,
    buffers: Shelf<(u64, wgpu::BufferUsages), wgpu::Buffer>,
    submissions: u64,
    has_grown: bool,
    has_freed: bool,
}

impl Pool {
    pub fn new(device: wgpu::Device, owner: usize) -> Self {
        let (textures, buffers) = (Shelf(Vec::new()), Shelf(Vec::new()));
        Self { device, owner, textures, buffers, submissions: 0, has_grown: false, has_freed: false }
    }

    pub fn texture(&mut self, size: UVec2, format: Format, writer: Writer) -> Arc<Texture> {
        let key = (size, format, writer);
        // Most of what served pictures of another size is of no more use, and photos are large.
        if writer == Writer::Upload && self.textures.0.iter().all(|entry| entry.key != key) {
            self.free(u64::MAX);
        }
        self.textures.reuse(&key, self.submissions).unwrap_or_else(|| {
            use wgpu::TextureUsages as Usage;
            // Browsers upload pictures by drawing them; Mesa's desktop OpenGL cannot draw to a float table.
            let is_drawn = writer == Writer::Pass || format == Format::Rgba8;
            let drawn = if is_drawn { Usage::RENDER_ATTACHMENT } else { Usage::empty() };
            let descriptor = wgpu::TextureDescriptor {
                label: Some("shaderlens image"),
                size: extent(size),
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: format.texture(),
                usage: Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST | drawn,
                view_formats: &[],
                texture_binding_view_dimension: None,
            };
            let view = in_wgpu(|| self.device.create_texture(&descriptor).create_view(&Default::default()));
            let bytes = size.as_u64vec2().element_product() * u64::from(format.bytes());
            self.has_grown = true;
            self.textures.add(key, Texture { view, owner: self.owner, writer }, bytes, self.submissions)
        })
    }

    /// A buffer of at least `bytes`. Sizes come in four steps to an octave: WebGL2 copies all of a
    /// mapped buffer, so it should not be much too large.
    pub fn buffer(&mut self, bytes: u64, usage: wgpu::BufferUsages) -> Arc<wgpu::Buffer> {
        let size = bytes.next_multiple_of((bytes.next_power_of_two() / 8).max(4096));
        self.buffers.reuse(&(size, usage), self.submissions).unwrap_or_else(|| {
            let descriptor = wgpu::BufferDescriptor {
                label: Some("shaderlens buffer"),
                size,
                usage,
                mapped_at_creation: false,
            };
            let buffer = in_wgpu(|| self.device.create_buffer(&descriptor));
            self.has_grown = true;
            self.buffers.add((size, usage), buffer, size, self.submissions)
        })
    }

    pub fn bytes(&self) -> u64 {
        self.textures.bytes() + self.buffers.bytes()
    }

    /// Ends a submission. A pool that has just grown frees what lies idle. Says whether anything has
    /// been freed since the last call.
    pub fn trim(&mut self) -> bool {
        self.submissions += 1;
        if std::mem::take(&mut self.has_grown) {
            self.free(self.submissions.saturating_sub(IDLE_SUBMISSIONS));
        }
        std::mem::take(&mut self.has_freed)
    }

    /// If the pool is large, frees what nobody holds and has not been used since `used_before`.
    fn free(&mut self, used_before: u64) {
        let before = self.bytes();
        if before > KEPT_BYTES {
            // Destroyed, not just dropped: in a browser, dropping leaves them to the garbage collector.
            self.textures
                .take_free(used_before)
                .for_each(|texture| in_wgpu(|| texture.view.texture().destroy()));
            self.buffers.take_free(used_before).for_each(|buffer| in_wgpu(|| buffer.destroy()));
        }
        self.has_freed |= self.bytes() < before;
    }
}

pub(super) fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

/// How far apart the rows of an image lie in a buffer.
pub(super) fn row_pitch(width: u32, format: Format) -> u32 {
    (width * format.bytes()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

pub(super) fn rows_layout(bytes_per_row: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(bytes_per_row), rows_per_image: None }
}
