//! What `get_blocks` found.

use std::io::{self, Write};
use std::iter;

use model::{BlockBox, BlockFormat, ErrorCode, Result};
use tokio::sync::OwnedSemaphorePermit;
use world::{Sample, format};

use super::series::Provenance;

/// The samples of one `get_blocks` call.
pub struct BlockReading {
    /// The format that was asked for.
    pub format: BlockFormat,
    /// Where the samples came from.
    pub provenance: Provenance,
    pub(super) area: BlockBox,
    pub(super) samples: Vec<Sample>,
    pub(super) _memory: OwnedSemaphorePermit,
}

impl BlockReading {
    /// Writes the whole result, however long.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        format::write(&self.samples, self.area, self.format, out)
    }

    /// The result, or a refusal that names a call whose result would fit.
    pub(super) fn text(&self, max_chars: usize) -> Result<String> {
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
