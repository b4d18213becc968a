//! Turns a graph of recorded passes into one submission.

use std::sync::{Arc, MutexGuard};

use glam::UVec2;

use super::image::State;
use super::meter::{self, in_wgpu};
use super::pass::Work;
use super::pipeline::{Bindings, Handle, Pipelines};
use super::pool::{Pool, Texture, Writer, extent, row_pitch, rows_layout};
use super::program::{Copy, Program};
use super::{Error, Format, Gpu, Image, Result};

/// The uniforms of a few hundred passes; a longer graph is submitted in parts.
const UNIFORM_BYTES: usize = 64 << 10;
/// WebGL2's limit for one pass.
const MAX_BLOCK_BYTES: usize = 16 << 10;

/// What a device keeps between submissions.
pub(super) struct Executor {
    pub pool: Pool,
    pub pipelines: Pipelines,
    uniforms: wgpu::Buffer,
    #[cfg(not(target_family = "wasm"))]
    pub timestamps: Option<super::timestamps::Timestamps>,
}

impl Executor {
    pub fn new(device: &wgpu::Device, owner: usize) -> Self {
        let uniforms = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("uniforms"),
            size: UNIFORM_BYTES as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self {
            pool: Pool::new(device.clone(), owner),
            pipelines: Pipelines::new(device.clone()),
            uniforms,
            #[cfg(not(target_family = "wasm"))]
            timestamps: None,
        }
    }
}

/// Commands on their way to the queue. Submitted when dropped at the latest, even after an error,
/// because the images that it has rendered count as computed.
pub(super) struct Batch<'a> {
    gpu: &'a Gpu,
    pub executor: MutexGuard<'a, Executor>,
    encoder: Option<wgpu::CommandEncoder>,
    uniforms: Vec<u8>,
    /// Held so that no later table of this batch overwrites them before they are read.
    tables: Vec<Arc<Texture>>,
}

impl Gpu {
    /// Starts computing `images`, which stay on the GPU. Reading an image does this by itself.
    pub fn submit(&self, images: &[&Image]) -> Result<()> {
        let mut batch = self.batch()?;
        images.iter().try_for_each(|image| batch.compute(image).map(drop))
    }

    pub(super) fn batch(&self) -> Result<Batch<'_>> {
        self.health()?;
        Ok(Batch {
            gpu: self,
            executor: self.executor(),
            encoder: None,
            uniforms: Vec::new(),
            tables: Vec::new(),
        })
    }
}

impl Batch<'_> {
    /// The texture of `image`, after encoding whatever it still needs.
    pub fn compute(&mut self, image: &Image) -> Result<Arc<Texture>> {
        let mut state = image.state();
        // Taking the recipe frees each input's texture as soon as its last reader is encoded.
        let texture = match std::mem::replace(&mut *state, State::Failed(Error::Lost)) {
            State::Resident(texture) => Ok(texture),
            State::Failed(error) => Err(error),
            State::Texels(texels) => self.upload(image, texels),
            State::Collage(parts) => self.paste(image, &parts),
            State::Recorded(pass, work) => {
                self.render(&Program::fuse(image.size(), image.format(), pass, work))
            }
        };
        *state = texture.clone().map_or_else(State::Failed, State::Resident);
        match texture? {
            texture if texture.owner == self.gpu.id() => {
                self.tables.extend((texture.writer == Writer::Table).then(|| texture.clone()));
                Ok(texture)
            }
            _ => Err(Error::Unsupported("an image can only be used on the GPU that first computed it")),
        }
    }

    fn upload(&mut self, image: &Image, mut texels: Vec<u8>) -> Result<Arc<Texture>> {
        let size = self.gpu.fitting(image.size())?;
        let row_bytes = size.x * image.format().bytes();
        texels.resize(row_bytes as usize * size.y as usize, 0);
        let texture = self.executor.pool.texture(size, image.format(), Writer::Table);
        let target = texture.view.texture().as_image_copy();
        in_wgpu(|| self.gpu.queue().write_texture(target, &texels, rows_layout(row_bytes), extent(size)));
        Ok(texture)
    }

    fn paste(&mut self, image: &Image, parts: &[(Image, UVec2)]) -> Result<Arc<Texture>> {
        let size = self.gpu.fitting(image.size())?;
        let textures = parts.iter().map(|(part, _)| self.compute(part)).collect::<Result<Vec<_>>>()?;
        let target = self.executor.pool.texture(size, image.format(), Writer::Pass);
        let encoder = self.encoder();
        for (texture, (part, at)) in textures.iter().zip(parts) {
            let origin = wgpu::Origin3d { x: at.x, y: at.y, z: 0 };
            let to = wgpu::TexelCopyTextureInfo { origin, ..target.view.texture().as_image_copy() };
            let from = texture.view.texture().as_image_copy();
            in_wgpu(|| encoder.copy_texture_to_texture(from, to, extent(part.size())));
        }
        Ok(target)
    }

    fn render(&mut self, program: &Program) -> Result<Arc<Texture>> {
        let (size, format) = (self.gpu.fitting(program.size)?, self.gpu.drawable(program.format)?);
        for (_, input) in program.inputs() {
            self.compute(input)?;
        }
        let target = self.executor.pool.texture(size, format, Writer::Pass);
        if let Work::Draw(_, Some(base)) = &program.work {
            self.copy(base, format, &target.view)?;
        }
        self.encode(program, &target.view)?;
        Ok(target)
    }

    /// Fills `target` with `image`. Unless the texture can be copied as it is, that takes a pass.
    fn copy(&mut self, image: &Image, format: Format, target: &wgpu::TextureView) -> Result<()> {
        let source = self.compute(image)?;
        let source = source.view.texture();
        if image.format() != format || !source.usage().contains(wgpu::TextureUsages::COPY_SRC) {
            let copy = Copy { source: image.clone() }.pass();
            return self.encode(&Program::fuse(image.size(), format, copy, Work::Shade), target);
        }
        let (encoder, target) = (self.encoder(), target.texture().as_image_copy());
        in_wgpu(|| encoder.copy_texture_to_texture(source.as_image_copy(), target, source.size()));
        Ok(())
    }

    /// Encodes `program`, with `target` for its result.
    pub fn encode(&mut self, program: &Program, target: &wgpu::TextureView) -> Result<()> {
        let inputs = program.inputs().map(|(_, input)| self.compute(input)).collect::<Result<Vec<_>>>()?;
        let pitch = row_pitch(program.size.x, program.format);
        let output = match program.work {
            Work::Draw(draw, _) if draw.additive && !program.format.interpolates() => {
                return Err(Error::Unsupported("phones blend only 8-bit and 16-bit formats"));
            }
            Work::Compute(_) if !self.gpu.has_compute() => {
                return Err(Error::Unsupported("this back end has no compute shaders"));
            }
            Work::Compute(_) => {
                use wgpu::BufferUsages as Usage;
                let bytes = u64::from(pitch) * u64::from(program.size.y);
                Some(self.executor.pool.buffer(bytes, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST))
            }
            _ => None,
        };
        let block = program.uniforms();
        let offset = self.push_uniforms(&block)?;
        let bindings = Bindings {
            uniforms: self.executor.uniforms.clone(),
            uniform_bytes: block.len() as u64,
            inputs: inputs.iter().map(|texture| texture.view.clone()).collect(),
            output: output.as_deref().cloned(),
        };
        let (pipeline, bind_group) = self.executor.pipelines.prepare(program, bindings);
        let scissors = program.scissors();
        meter::count(|cost| {
            cost.passes += 1;
            cost.fragments +=
                scissors.iter().map(|(_, size)| size.as_u64vec2().element_product()).sum::<u64>();
        });

        let timestamps: Option<(wgpu::QuerySet, u32)> = cfg_select! {
            target_family = "wasm" => None,
            _ => self.executor.timestamps.as_mut().map(|timestamps| timestamps.reserve(program)).transpose()?,
        };

        let (label, encoder) = (Some(program.label()), self.encoder());
        in_wgpu(|| match (pipeline, &program.work, output) {
            (Handle::Compute(pipeline), Work::Compute(groups), Some(buffer)) => {
                encoder.clear_buffer(&buffer, 0, None);
                let timestamp_writes =
                    timestamps.as_ref().map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
                        query_set,
                        beginning_of_pass_write_index: Some(*first),
                        end_of_pass_write_index: Some(first + 1),
                    });
                let mut pass =
                    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes });
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &bind_group, &[offset]);
                pass.dispatch_workgroups(groups.x, groups.y, groups.z);
                drop(pass);
                let source = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: rows_layout(pitch) };
                encoder.copy_buffer_to_texture(
                    source,
                    target.texture().as_image_copy(),
                    extent(program.size),
                );
                Ok(())
            }
            (Handle::Render(pipeline), work, None) => {
                let (vertices, instances) = match work {
                    Work::Draw(draw, _) => (draw.vertices, draw.instances),
                    _ => (3, 1),
                };
                // Clearing spares a phone's tiled GPU from loading the old contents.
                let is_over = matches!(work, Work::Draw(_, Some(_)));
                let load = if is_over { wgpu::LoadOp::Load } else { wgpu::LoadOp::default() };
                let attachment = wgpu::RenderPassColorAttachment {
                    view: target,
                    depth_slice: None,
                    resolve_target: None,
                    ops: wgpu::Operations { load, ..Default::default() },
                };
                let timestamp_writes =
                    timestamps.as_ref().map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
                        query_set,
                        beginning_of_pass_write_index: Some(*first),
                        end_of_pass_write_index: Some(first + 1),
                    });
                let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                    label,
                    color_attachments: &[Some(attachment)],
                    timestamp_writes,
                    ..Default::default()
                });
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &bind_group, &[offset]);
                for (origin, size) in scissors {
                    pass.set_scissor_rect(origin.x, origin.y, size.x, size.y);
                    pass.draw(0..vertices, 0..instances);
                }
                Ok(())
            }
            _ => Err(Error::Unsupported("one shader cannot be both drawn and dispatched")),
        })
    }

    /// Queues a pass's uniform block, and returns its offset.
    fn push_uniforms(&mut self, block: &[u8]) -> Result<u32> {
        if block.len() > MAX_BLOCK_BYTES {
            return Err(Error::Unsupported("a pass takes at most 16 KB of values"));
        }
        let alignment = self.gpu.limits().min_uniform_buffer_offset_alignment as usize;
        if self.uniforms.len().next_multiple_of(alignment) + block.len() > UNIFORM_BYTES {
            self.submit();
        }
        let offset = self.uniforms.len().next_multiple_of(alignment);
        self.uniforms.resize(offset, 0);
        self.uniforms.extend(block);
        Ok(offset as u32)
    }

    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.encoder
            .get_or_insert_with(|| in_wgpu(|| self.gpu.device().create_command_encoder(&Default::default())))
    }

    /// Submits what has been encoded so far.
    pub fn submit(&mut self) -> Option<wgpu::SubmissionIndex> {
        let encoder = self.encoder.take()?;
        let submission = in_wgpu(|| {
            if !self.uniforms.is_empty() {
                self.gpu.queue().write_buffer(&self.executor.uniforms, 0, &self.uniforms);
            }
            self.gpu.queue().submit([encoder.finish()])
        });
        self.uniforms.clear();
        submission
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        self.submit();
        if self.executor.pool.trim() {
            self.executor.pipelines.forget_bindings();
        }
    }
}
