//! The reads of one sample: `find_blocks`, `get_block_data` and `render_blocks`.

use model::{
    BlockBox, BlockDetail, BlockPos, BlockState, DimensionId, Error, ErrorCode, FindBlocks, Found,
    GetBlockData, RenderBlocks, Rendering, Result, View,
};
use tokio::sync::OwnedSemaphorePermit;
use world::{Extras, Pattern, Sample, render};

use super::{SampleRequest, Series, WorldReader, check_volume};
use crate::core::call::Call;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;

const MAX_LISTED: u32 = 10_000;

/// At two pixels a block, a picture is then about 1,000 pixels wide.
const MAX_PICTURE_SIDE: usize = 256;

/// One sample, and the note on it.
pub struct SingleRead {
    pub sample: Sample,
    pub note: String,
    pub doubt: Option<String>,
    /// A closure that names only `sample` would leave this behind, so it takes `{ read }.sample`.
    _memory: OwnedSemaphorePermit,
}

pub(super) fn register(handlers: &mut Handlers<'_, WorldReader>) {
    handlers.add(WorldReader::find_blocks);
    handlers.add(WorldReader::get_block_data);
    handlers.add(WorldReader::render_blocks);
}

impl WorldReader {
    pub async fn read_once(
        &self,
        call: &Call,
        area: BlockBox,
        dimension: DimensionId,
        extras: Extras,
    ) -> Result<SingleRead> {
        self.read_single(call, SampleRequest { extras, ..SampleRequest::once(area, dimension) })
            .await
    }

    async fn read_single(&self, call: &Call, request: SampleRequest) -> Result<SingleRead> {
        check_volume(request.area, 1)?;
        let memory = self.reserve(request.area.volume()).await?;
        let mut series = Series::open(self, call, request).await?;
        let sample =
            series.next().await?.ok_or("the series gave no sample").or_internal("read blocks")?;
        let provenance = series.close().await;
        Ok(SingleRead {
            sample,
            note: provenance.note(),
            doubt: provenance.doubt(),
            _memory: memory,
        })
    }

    async fn find_blocks(&self, call: &Call, request: FindBlocks) -> Result<Found> {
        let pattern: Pattern = request.pattern.parse()?;
        if request.limit > MAX_LISTED {
            return Err(Error::invalid(
                "limit can be at most 10,000. Every match is counted anyway.",
            ));
        }
        let area = BlockBox::between(request.pos1, request.pos2);
        let read = self
            .read_single(
                call,
                SampleRequest {
                    backup: request.backup,
                    ..SampleRequest::once(area, request.dimension)
                },
            )
            .await?;
        let find = move || Found {
            note: read.note.clone(),
            ..pattern.find(&{ read }.sample, request.limit as usize)
        };
        self.compute(find).await
    }

    async fn get_block_data(&self, call: &Call, request: GetBlockData) -> Result<BlockDetail> {
        let area = BlockBox::between(request.pos, request.pos);
        let (extras, backup) = (Extras::BLOCK_DATA, request.backup);
        let read = self
            .read_single(
                call,
                SampleRequest { extras, backup, ..SampleRequest::once(area, request.dimension) },
            )
            .await?;
        block_detail(&read.sample, request.pos, read.note)
    }

    async fn render_blocks(&self, call: &Call, request: RenderBlocks) -> Result<Rendering> {
        let RenderBlocks { view, from, .. } = request;
        let area = BlockBox::between(request.pos1, request.pos2);
        if area.size().iter().any(|&side| side > MAX_PICTURE_SIDE) {
            return Err(ErrorCode::TooLarge.because(format!(
                "A picture takes a box of at most {MAX_PICTURE_SIDE} blocks along each side."
            )));
        }
        let read = self
            .read_single(
                call,
                SampleRequest {
                    backup: request.backup,
                    ..SampleRequest::once(area, request.dimension)
                },
            )
            .await?;
        let direction = match view {
            View::Top => "from above, with north (-z) at the top and east (+x) to the right; higher is brighter".to_owned(),
            View::Isometric => format!("from the {from}, whose corner is the lowest in the picture"),
        };
        let note = format!(
            "{area}, {direction}. The labels give the coordinates of the blocks beside them. Colours are \
             approximate: powered redstone is bright red, and unknown chunks are magenta.\n{}",
            read.note
        );
        let png = self.compute(move || render::png(&{ read }.sample, area, view, from)).await?;
        Ok(Rendering { png: png.or_internal("encode a picture")?, note })
    }
}

pub fn block_detail(sample: &Sample, pos: BlockPos, note: String) -> Result<BlockDetail> {
    let unknown = |why: &dyn std::fmt::Display| {
        ErrorCode::UnknownChunks.because(format!("The block at {pos} {why}."))
    };
    let block = BlockState::clone(sample.block(pos).ok_or_else(|| unknown(&"is unknown"))?);
    let data = sample.data(pos).map_err(|why| unknown(&why))?.map(|data| data.to_json());
    Ok(BlockDetail { pos, block, data, note })
}
