//! Finds the place that an agent asks about, and has the ground there described.

use model::{
    BlockBox, BlockPos, DimensionId, Error, ErrorCode, Facing, PlayerLocation, Result, Survey,
};
use world::survey::{self, Question};
use world::{Extras, map};

use super::Building;
use crate::core::call::Call;
use crate::core::error::blocking;

const USUAL_RADIUS: u8 = 24;
const MAX_RADIUS: u8 = 64;

/// How far below and above the centre the ground is looked for. At the usual radius, that is few
/// enough blocks to read live.
const DEPTH: i32 = 24;
const HEIGHT: i32 = 40;

impl Building {
    pub(super) async fn survey(&self, call: &Call, request: Survey) -> Result<String> {
        let radius = request.radius.unwrap_or(USUAL_RADIUS);
        if !(4..=MAX_RADIUS).contains(&radius) {
            return Err(Error::invalid(format!("radius can be from 4 to {MAX_RADIUS}.")));
        }
        if request.size.iter().flatten().any(|&side| side == 0 || side > radius * 2) {
            return Err(Error::invalid(format!(
                "Each length in size can be from 1 to twice the radius, which is {radius}."
            )));
        }
        let (centre, dimension, facing) = self.centre(&request).await?;
        let reach = i32::from(radius);
        let area = BlockBox::between(
            centre.plus([-reach, -DEPTH, -reach]),
            centre.plus([reach, HEIGHT, reach]),
        );
        let read = self.world.read_once(call, area, dimension.clone(), Extras::default()).await?;

        let saved = self.game.dimension(&dimension, None).await?;
        let biome = blocking(move || map::column(&saved, centre.x, centre.z))
            .await?
            .map_or("unknown".to_owned(), |it| it.biome);
        let who = request
            .player
            .zip(facing)
            .map(|(player, facing)| format!(", where {player} faces {facing}"))
            .unwrap_or_default();
        let bounds = call
            .caller
            .limits()
            .and_then(|limits| limits.bounds.as_ref())
            .filter(|it| it.dimension == dimension);
        let question = Question {
            centre,
            facing,
            has_roof: dimension.is_nether(),
            size: request.size,
            bounds: bounds.map(|it| it.area()),
        };
        let bounds = bounds.map(|it| format!(" You may edit {it}.")).unwrap_or_default();
        let (ground, doubt) = self
            .world
            .compute(move || (survey::describe(&read.sample, &question), read.doubt))
            .await?;
        let heading = format!("Around {centre} in {dimension}{who}. The biome is {biome}.{bounds}");
        Ok([heading, ground].into_iter().chain(doubt).collect::<Vec<_>>().join("\n"))
    }

    async fn centre(&self, request: &Survey) -> Result<(BlockPos, DimensionId, Option<Facing>)> {
        match (&request.player, request.pos) {
            (None, Some(pos)) => {
                Ok((pos, request.dimension.clone().unwrap_or_else(DimensionId::overworld), None))
            }
            (Some(player), None) => match self.game.locate_with_facing(player).await? {
                PlayerLocation { pos: Some(pos), dimension: Some(dimension), facing, .. } => {
                    Ok((pos, dimension, facing))
                }
                _ => Err(ErrorCode::NotFound
                    .because(format!("{player} is not online. list_players says who is."))),
            },
            _ => Err(Error::invalid("Give either player or pos.")),
        }
    }
}
