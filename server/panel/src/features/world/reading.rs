//! `get_blocks`, as a tool and as a route.

use std::io::{self, Write};
use std::iter;

use model::action::{Action, Audit, Method, Returns, Route};
use model::{BlockBox, BlockFormat, ErrorCode, GetBlocks, Permission, Result};
use schemars::JsonSchema;
use tokio::sync::OwnedSemaphorePermit;
use world::{Extras, Sample, format};

use super::{Provenance, SampleRequest, Series, WorldReader, check_volume};
use crate::core::call::Call;
use crate::core::error::blocking;
use crate::core::registry::Handlers;

/// `get_blocks` for a caller who takes a result of any length.
pub struct StreamBlocks(pub GetBlocks);

impl Action for StreamBlocks {
    type Output = BlockReading;
    const NAME: &str = "get_blocks.stream";
    const PERMISSION: Permission = GetBlocks::PERMISSION;
    const ROUTE: Option<Route<Self>> = Some(
        Route::custom(
            Method::Post,
            "/api/blocks",
            "The result of get_blocks, with its source and age in headers",
            Returns::Media("*/*"),
        )
        .taking(GetBlocks::json_schema),
    );

    fn audit(&self) -> Audit {
        self.0.audit()
    }

    fn audit_name(&self) -> String {
        self.0.audit_name()
    }
}

pub(super) fn register(handlers: &mut Handlers<'_, WorldReader>) {
    handlers.add(WorldReader::get_blocks);
    handlers.add(WorldReader::stream_blocks);
}

impl WorldReader {
    /// A result that is too long is refused, and never cut: what is cut off would read as air.
    async fn get_blocks(&self, call: &Call, request: GetBlocks) -> Result<[String; 2]> {
        let (reading, max_chars) =
            (self.stream_blocks(call, StreamBlocks(request)).await?, call.max_output_chars());
        blocking(move || Ok([reading.text(max_chars)?, reading.provenance.note()])).await?
    }

    async fn stream_blocks(
        &self,
        call: &Call,
        StreamBlocks(asked): StreamBlocks,
    ) -> Result<BlockReading> {
        let GetBlocks { count, interval, source, format, include_entities, .. } = asked;
        let area = BlockBox::between(asked.pos1, asked.pos2);
        let extras =
            Extras { entities: include_entities && format == BlockFormat::Json, block_data: false };
        let request = SampleRequest {
            count,
            interval,
            source,
            extras,
            backup: asked.backup,
            ..SampleRequest::once(area, asked.dimension)
        };
        request.check()?;
        check_volume(area, count)?;
        let memory = self.reserve(area.volume() * count as usize).await?;

        let mut series = Series::open(self, call, request).await?;
        let mut samples = Vec::new();
        while let Some(sample) = series.next().await? {
            samples.push(sample);
        }
        let mut provenance = series.close().await;
        if include_entities && !extras.entities {
            provenance
                .remarks
                .push("A grid shows no entities; use the json format for them.".into());
        }
        Ok(BlockReading { format, area, samples, provenance, call: call.clone(), _memory: memory })
    }
}

/// The samples of one `get_blocks` call.
pub struct BlockReading {
    /// The format that was asked for.
    pub format: BlockFormat,
    /// Where the samples came from.
    pub provenance: Provenance,
    area: BlockBox,
    samples: Vec<Sample>,
    call: Call,
    _memory: OwnedSemaphorePermit,
}

impl BlockReading {
    /// Fails once the caller has lost their rights. A download must then give its memory back.
    pub async fn check_allowed(&self) -> Result<()> {
        self.call.check_cancelled().await
    }

    /// Writes the whole result, however long.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        format::write(&self.samples, self.area, self.format, out)
    }

    /// The result, or a refusal that names a call whose result would fit.
    fn text(&self, max_chars: usize) -> Result<String> {
        let render = |area, format| format::to_string(&self.samples, area, format, max_chars);
        if let Some(text) = render(self.area, self.format) {
            return Ok(text);
        }
        let mut advice = Vec::new();
        match self.format {
            BlockFormat::Json if render(self.area, BlockFormat::Grid).is_some() => advice.push(
                "The whole box fits with format \"grid\", which has no properties or entities."
                    .into(),
            ),
            BlockFormat::Grid if render(self.area, BlockFormat::Json).is_some() => {
                advice.push("The whole box fits with format \"json\".".into());
            }
            _ => {}
        }
        let mut parts = iter::successors(self.area.halved(), |area| area.halved());
        advice.push(match parts.find(|&part| render(part, self.format).is_some()) {
            Some(BlockBox { min, max }) => {
                format!("Read it in parts: pos1 {min} to pos2 {max} fits as \"{}\".", self.format)
            }
            None => "Ask for fewer samples, or leave out the entities.".into(),
        });
        Err(ErrorCode::TooLarge.because(format!(
            "The result is longer than the limit of {max_chars} characters, and is never cut. {}",
            advice.join(" ")
        )))
    }
}
