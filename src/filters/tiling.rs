//! Pictures that are too large for one texture: filtered in tiles, which overlap by the chain's reach.

use glam::UVec2;

use super::chain::Chain;
use super::declare::total_reach;
use super::error::{FilterError, Result};
use super::filtered::Filtered;
use super::passes::basic::cut_out;
use super::passes::pack::pixel_count;
use super::toolkit::Toolkit;
use crate::gpu::{self, Image, MAX_WHOLE_PIXELS, Picture};

/// Every GPU takes textures of this side.
const TILE_PX: u32 = 2048;
/// With a longer reach, tiles would be nearly all overlap.
const MAX_REACH_PX: u32 = TILE_PX / 4;

impl Toolkit {
    /// Uploads `picture`, applies `chain` and reads the result back. A very large picture goes in tiles,
    /// if every operator looks only at a pixel's surroundings.
    pub async fn filter(&self, chain: &Chain, picture: &Picture<'_>) -> Result<Filtered> {
        if self.needs_tiles(chain, picture.size())? {
            return self.filter_in_tiles(chain, picture).await;
        }
        let result = self.apply(chain, &self.gpu().upload(picture)?).await?;
        self.read(result).await
    }

    /// Whether a picture of `size` should go in tiles. One that has to, and cannot, is refused.
    pub(crate) fn needs_tiles(&self, chain: &Chain, size: UVec2) -> Result<bool> {
        let (steps, max_side) = (chain.steps()?, self.gpu().max_side());
        let (fits, is_local) = (size.max_element() <= max_side, total_reach(&steps) <= MAX_REACH_PX);
        match steps.iter().max_by_key(|step| step.reach_px) {
            Some(step) if !fits && !is_local => {
                Err(FilterError::Untileable { operator: step.name, size, max_side })
            }
            _ => Ok(is_local && size.min_element() > 0 && (!fits || pixel_count(size) > MAX_WHOLE_PIXELS)),
        }
    }

    /// Filters a picture that [`needs_tiles`](Self::needs_tiles). `upload` is asked for each part by its
    /// origin and size, and `put` is given each part of the result with its origin.
    pub(crate) async fn for_each_tile(
        &self,
        chain: &Chain,
        size: UVec2,
        upload: impl AsyncFn(UVec2, UVec2) -> gpu::Result<Image>,
        mut put: impl FnMut(UVec2, &Filtered),
    ) -> Result<()> {
        // Even origins keep the phase of a Bayer mosaic.
        let margin = total_reach(&chain.steps()?).next_multiple_of(2);
        let stride = TILE_PX - 2 * margin;
        let starts = |length: u32| (0..length).step_by(stride as usize);
        for origin in starts(size.y).flat_map(|y| starts(size.x).map(move |x| UVec2::new(x, y))) {
            let (low, end) = (origin.saturating_sub(UVec2::splat(margin)), (origin + stride).min(size));
            let source = upload(low, (end + margin).min(size) - low).await?;
            let shifted = chain.region.as_ref().map(|region| chain.clone().within(region.seen_from(low)));
            let result = self.apply(shifted.as_ref().unwrap_or(chain), &source).await?;
            put(origin, &self.read(cut_out(&result, origin - low, end - origin)).await?);
        }
        Ok(())
    }

    async fn filter_in_tiles(&self, chain: &Chain, picture: &Picture<'_>) -> Result<Filtered> {
        let upload = async |origin, size| self.gpu().upload(&picture.crop(origin, size));
        let mut whole = Filtered::blank(picture.size());
        self.for_each_tile(chain, picture.size(), upload, |origin, tile| whole.paste(origin, tile)).await?;
        Ok(whole)
    }
}
