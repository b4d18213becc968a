//! The GPU's part: a pass that runs each patch for every voice and frame, and a pass that mixes them.

use std::rc::Rc;

use glam::UVec2;

use super::patch::{Envelope, Patch};
use super::voice::Grain;
use super::{Frame, TICK_FRAMES};
use crate::gpu::{self, Format, Gpu, Image, Pixels, Readback, shader};

/// The side of the square of texels that one voice draws for one tick; `shaders/synth/tile.wgsl` says why.
const TILE: u32 = 8;

/// This many tiles fill the 2048 texels that every WebGL2 device allows. Voices fit as well: 64 that
/// stay, and as many from each of the three ticks that a stolen voice takes to fade.
pub(super) const MAX_BLOCK_TICKS: usize = 256;

shader! {
    Voices = "synth/voices" use "synth/prelude", "synth/tile" {
        grains: Image, sample_rate: f32, attack_s: f32, decay_s: f32, sustain: f32, release_s: f32
    }
    Mix = "synth/mix" use "synth/tile" { voices: Image, voice_count: i32, earlier: Image }
}

/// A patch that has compiled.
pub(super) struct Instrument {
    /// Instruments are mixed in this order, so that rounding is the same in every block.
    pub serial: u64,
    pub rate_hz: u32,
    pub envelope: Envelope,
    source: String,
}

impl Instrument {
    /// Compiles `patch` and runs it once, because drivers finish compiling at the first draw.
    pub async fn compile(gpu: &Gpu, patch: &Patch, rate_hz: u32, serial: u64) -> gpu::Result<Rc<Self>> {
        let instrument =
            Rc::new(Self { serial, rate_hz, envelope: patch.envelope, source: patch.source.clone() });
        gpu.check(&instrument.voices(UVec2::ONE, &[])).await.map_err(|error| patch.in_own_terms(error))?;
        let mut trial = Block::new(1);
        trial.add(0, &instrument, Grain::default());
        trial.submit(gpu)?.frames().await?;
        Ok(instrument)
    }

    fn voices(&self, tiles: UVec2, grains: &[[[f32; 4]; Grain::TEXELS]]) -> Image {
        let grains =
            Image::from_pixels(tiles * UVec2::new(Grain::TEXELS as u32, 1), Format::Rgba32Float, grains);
        let Envelope { attack_s, decay_s, sustain, release_s } = self.envelope;
        Voices { grains, sample_rate: self.rate_hz as f32, attack_s, decay_s, sustain, release_s }
            .pass()
            .with_source(&self.source)
            .render(tiles * TILE, Format::Rgba32Float)
    }
}

/// What one instrument plays in a block: a row of grains for each voice, a column for each tick.
struct Part {
    instrument: Rc<Instrument>,
    grains: Vec<[[f32; 4]; Grain::TEXELS]>,
    voices_in_tick: Vec<usize>,
}

/// The grains of up to [`MAX_BLOCK_TICKS`] ticks, sorted by instrument.
pub(super) struct Block {
    ticks: usize,
    /// Sizes are rounded up to powers of two, so that the texture pool soon holds every one.
    columns: usize,
    parts: Vec<Part>,
}

impl Block {
    pub fn new(ticks: usize) -> Self {
        Self { ticks, columns: ticks.next_power_of_two(), parts: Vec::new() }
    }

    pub fn add(&mut self, tick: usize, instrument: &Rc<Instrument>, grain: Grain) {
        let found = self.parts.binary_search_by_key(&instrument.serial, |part| part.instrument.serial);
        let index = found.unwrap_or_else(|index| {
            let voices_in_tick = vec![0; self.ticks];
            self.parts
                .insert(index, Part { instrument: instrument.clone(), grains: Vec::new(), voices_in_tick });
            index
        });
        let part = &mut self.parts[index];
        let row = part.voices_in_tick[tick];
        part.voices_in_tick[tick] += 1;
        part.grains.resize(part.grains.len().max((row + 1) * self.columns), Grain::default().texels());
        part.grains[row * self.columns + tick] = grain.texels();
    }

    /// Starts the GPU on the block. Silence leaves it asleep.
    pub fn submit(self, gpu: &Gpu) -> gpu::Result<Submitted> {
        if self.parts.is_empty() {
            return Ok(Submitted::Silence { frames: self.ticks * TICK_FRAMES });
        }
        let silence = Image::from_pixels(UVec2::ONE, Format::Rgba32Float, &[0.0f32; 4]);
        let mix = self.parts.iter().fold(silence, |earlier, part| self.mix(part, earlier));
        Ok(Submitted::Sound(gpu.start_read(&[(&mix, self.ticks as u32)])?))
    }

    fn mix(&self, part: &Part, earlier: Image) -> Image {
        let (columns, rows) = (self.columns as u32, (part.grains.len() / self.columns) as u32);
        let voices = part.instrument.voices(UVec2::new(columns, rows.next_power_of_two()), &part.grains);
        let size = UVec2::new(TILE * TILE, columns);
        Mix { voices, voice_count: rows as i32, earlier }.pass().render(size, Format::Rgba32Float)
    }
}

/// A block that is on its way.
pub(super) enum Submitted {
    Silence { frames: usize },
    Sound(Readback),
}

impl Submitted {
    pub async fn frames(self) -> gpu::Result<Vec<Frame>> {
        Ok(match self {
            Self::Silence { frames } => vec![[0.0; 2]; frames],
            Self::Sound(readback) => {
                readback.finish().await?.iter().flat_map(Pixels::texels).copied().collect()
            }
        })
    }
}
