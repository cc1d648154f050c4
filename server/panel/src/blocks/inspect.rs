//! The single looks: `find_blocks`, `get_block_data` and `render_blocks`.

use model::{
    BlockBox, BlockDetail, BlockPos, BlockState, Error, ErrorCode, FindBlocks, Found, GetBlockData,
    Permission, RenderBlocks, ResourceId, Result, View,
};
use tokio::sync::OwnedSemaphorePermit;
use world::{Extras, Pattern, Sample, render};

use super::series::{Series, Wanted};
use crate::action::Permit;
use crate::{Action, OrInternal};

const MAX_LISTED: u32 = 10_000;

/// At two pixels a block, a picture is then about 1,000 pixels wide.
const MAX_PICTURE_SIDE: usize = 256;

/// One sample, and the note on it.
pub(super) struct Look {
    pub sample: Sample,
    pub note: String,
    _memory: OwnedSemaphorePermit,
}

pub(super) async fn look(
    permit: Permit<'_>,
    area: BlockBox,
    dimension: ResourceId,
    extras: Extras,
) -> Result<Look> {
    super::check_volume(area, 1)?;
    let memory = permit.panel.blocks.reserve(area.volume()).await?;
    let mut series =
        Series::open(permit, Wanted { extras, ..Wanted::once(area, dimension) }).await?;
    let sample = series.next().await?.ok_or("a series of one has no sample").or_internal()?;
    Ok(Look { sample, note: series.close().await.note(), _memory: memory })
}

impl Action for FindBlocks {
    type Output = Found;

    fn permission(&self) -> Permission {
        Permission::ReadWorld
    }

    fn audit(&self) -> Option<(String, String)> {
        let Self { pos1, pos2, pattern, dimension, .. } = self;
        Some(("find_blocks".into(), format!("{pattern}, {pos1} to {pos2} in {dimension}")))
    }

    async fn perform(self, permit: Permit<'_>) -> Result<Found> {
        let pattern: Pattern = self.pattern.parse()?;
        if self.limit > MAX_LISTED {
            return Err(Error::invalid(
                "limit can be at most 10,000. Every match is counted anyway.",
            ));
        }
        let area = BlockBox::between(self.pos1, self.pos2);
        let look = look(permit, area, self.dimension, Extras::default()).await?;
        let find = move || Found {
            note: look.note.clone(),
            ..pattern.find(&{ look }.sample, self.limit as usize)
        };
        permit.panel.blocks.compute(find).await
    }
}

impl Action for GetBlockData {
    type Output = BlockDetail;

    fn permission(&self) -> Permission {
        Permission::ReadWorld
    }

    fn audit(&self) -> Option<(String, String)> {
        Some(("get_block_data".into(), format!("{} in {}", self.pos, self.dimension)))
    }

    async fn perform(self, permit: Permit<'_>) -> Result<BlockDetail> {
        let area = BlockBox::between(self.pos, self.pos);
        let look = look(permit, area, self.dimension, Extras { block_data: true, entities: false })
            .await?;
        detail(&look.sample, self.pos, look.note)
    }
}

pub(super) fn detail(sample: &Sample, pos: BlockPos, note: String) -> Result<BlockDetail> {
    let unknown = |why: &dyn std::fmt::Display| {
        ErrorCode::UnknownChunks.because(format!("The block at {pos} {why}."))
    };
    let block = BlockState::clone(sample.block(pos).ok_or_else(|| unknown(&"is unknown"))?);
    let data = sample.data(pos).map_err(|why| unknown(&why))?.map(|data| data.to_json());
    Ok(BlockDetail { pos, block, data, note })
}

/// A picture of some blocks.
pub struct Picture {
    /// The image.
    pub png: Vec<u8>,
    /// How to read it, and where the blocks came from.
    pub note: String,
}

impl Action for RenderBlocks {
    type Output = Picture;

    fn permission(&self) -> Permission {
        Permission::ReadWorld
    }

    fn audit(&self) -> Option<(String, String)> {
        let Self { pos1, pos2, dimension, view, .. } = self;
        Some(("render_blocks".into(), format!("{pos1} to {pos2} in {dimension}, {view}")))
    }

    async fn perform(self, permit: Permit<'_>) -> Result<Picture> {
        let Self { view, from, .. } = self;
        let area = BlockBox::between(self.pos1, self.pos2);
        if area.size().iter().any(|&side| side > MAX_PICTURE_SIDE) {
            return Err(ErrorCode::TooLarge
                .because("A picture takes a box of at most 256 blocks along each side."));
        }
        let look = look(permit, area, self.dimension, Extras::default()).await?;
        let direction = match view {
            View::Top => "from above, with north (-z) at the top and east (+x) to the right; higher is brighter".to_owned(),
            View::Isometric => format!("from the {from}, whose corner is the lowest in the picture"),
        };
        let note = format!(
            "{area}, {direction}. Colours are approximate: powered redstone is bright red, parts \
             such as torches are drawn small, and unknown chunks are magenta.\n{}",
            look.note
        );
        let png = permit
            .panel
            .blocks
            .compute(move || render::png(&{ look }.sample, area, view, from))
            .await?;
        Ok(Picture { png: png.or_internal()?, note })
    }
}
