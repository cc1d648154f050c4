//! Builds from shapes, copies and blueprints. Each is one edit, and a dry run of it has a picture.

mod survey;

use std::sync::Arc;

use model::{
    BlockBox, Build, BuildReport, CopyBlocks, Corner, Error, ErrorCode, Png, Result, counted,
};
use world::blueprint::{Blueprint, Contents, MAX_PLACED_VOLUME, Placing};
use world::edit::{Block, Changes, GivenData};
use world::{Extras, Orientation, render};

use crate::core::call::Call;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;
use crate::features::blueprints::Blueprints;
use crate::features::edits::{EditRequest, Edits, Layout};
use crate::features::world::WorldReader;
use crate::game::GameServer;

/// How much of the surroundings a dry run's picture shows.
const PICTURE_MARGIN: [i32; 3] = [3, 1, 3];

pub struct Building {
    pub game: Arc<GameServer>,
    pub world: Arc<WorldReader>,
    pub edits: Arc<Edits>,
    pub blueprints: Arc<Blueprints>,
}

/// What is copied.
struct Source {
    blueprint: Blueprint,
    /// Where it is, unless it has been saved under a name.
    area: Option<BlockBox>,
    contents: Contents,
    summary: String,
    doubt: Option<String>,
}

impl Building {
    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::survey);
        handlers.add(Self::build);
        handlers.add(Self::copy);
    }

    async fn build(&self, call: &Call, build: Build) -> Result<BuildReport> {
        let data_version = self.game.data_version().await;
        let (blocks, build) =
            self.world.compute(move || (world::build::blocks(&build, data_version), build)).await?;
        let layout = Layout { blocks: blocks?, given_data: GivenData::IsAdded, moved: None };
        let edit = EditRequest {
            summary: format!("Build of {}", counted(build.operations.len(), "operation")),
            label: build.label.clone(),
            ..EditRequest::laying_out(
                layout,
                &build,
                build.dimension.clone(),
                build.operation_id.clone(),
            )?
        };
        self.run(call, edit.area, edit, build.dry_run.then_some(build.view)).await
    }

    async fn copy(&self, call: &Call, copy: CopyBlocks) -> Result<BuildReport> {
        let Source { blueprint, area: source, contents, summary, doubt } =
            self.source(call, &copy).await?;
        let orientation = Orientation { mirror: copy.mirror, rotation: copy.rotation };
        let placing = Placing {
            to: copy.to,
            orientation,
            skip_air: copy.skip_air,
            swap: copy.swap.clone(),
            contents,
        };
        let (area, data_version) =
            (placing.area_for(blueprint.area()), self.game.data_version().await);
        let (placed, blueprint) = self
            .world
            .compute(move || (blueprint.place(&placing, data_version), blueprint))
            .await?;
        let (placed, moved) = (placed?, source.filter(|_| copy.is_move));

        let air = Block::from(Arc::new(model::BlockState::air()));
        let cleared = moved.into_iter().flat_map(BlockBox::positions).map(|pos| (pos, air.clone()));
        let layout = Layout {
            blocks: cleared.chain(placed.blocks).collect(),
            given_data: GivenData::Replaces,
            moved: moved.map(|it| (it, blueprint)),
        };
        let edit = EditRequest {
            summary,
            label: copy.label.clone(),
            ..EditRequest::laying_out(
                layout,
                &copy,
                copy.dimension.clone(),
                copy.operation_id.clone(),
            )?
        };
        let mut report = self.run(call, area, edit, copy.dry_run.then_some(copy.view)).await?;
        report.edit.warnings.extend(placed.warnings.into_iter().chain(doubt));
        Ok(report)
    }

    async fn source(&self, call: &Call, copy: &CopyBlocks) -> Result<Source> {
        // A move makes nothing new, and must lose nothing.
        let is_trusted = call.caller.limits().is_none() || copy.is_move;
        let contents = |is_upload: bool| {
            if is_trusted && !is_upload { Contents::Exact } else { Contents::Allowed }
        };
        match (&copy.blueprint, copy.pos1, copy.pos2) {
            (Some(_), None, None) if copy.is_move => {
                Err(Error::invalid("A blueprint cannot be moved. Leave move out."))
            }
            _ if copy.is_move && !copy.swap.is_empty() => Err(Error::invalid(
                "A move cannot swap blocks, since their contents would be lost. Move them first, and \
                 then use fill_blocks with replace.",
            )),
            (Some(name), None, None) => {
                let (info, blueprint) = self.blueprints.open_named(name).await?;
                check_volume(blueprint.area())?;
                Ok(Source {
                    blueprint,
                    area: None,
                    contents: contents(info.is_upload),
                    summary: format!("Blueprint {}", info.name),
                    doubt: None,
                })
            }
            (None, Some(pos1), Some(pos2)) => {
                let area = BlockBox::between(pos1, pos2);
                check_volume(area)?;
                let (blueprint, doubt) =
                    self.blueprints.read(call, area, copy.dimension.clone()).await?;
                let summary = format!("{} of {area}", if copy.is_move { "Move" } else { "Copy" });
                Ok(Source {
                    blueprint,
                    area: Some(area),
                    contents: contents(false),
                    summary,
                    doubt,
                })
            }
            _ => Err(Error::invalid("Give either pos1 and pos2, or blueprint.")),
        }
    }

    /// With a corner to look from, this is a dry run.
    async fn run(
        &self,
        call: &Call,
        area: BlockBox,
        edit: EditRequest,
        view: Option<Corner>,
    ) -> Result<BuildReport> {
        let Some(view) = view else {
            return Ok(BuildReport {
                edit: edit.run(&self.edits, call, false).await?,
                area,
                picture: None,
            });
        };
        let (mut report, changes) = edit.dry_run(&self.edits, call).await?;
        let picture = self.draw(call, area, &edit, changes, view).await;
        let picture = picture
            .inspect_err(|why| report.warnings.push(format!("There is no picture. {why}")))
            .ok();
        Ok(BuildReport { edit: report, area, picture })
    }

    async fn draw(
        &self,
        call: &Call,
        area: BlockBox,
        edit: &EditRequest,
        changes: Changes,
        from: Corner,
    ) -> Result<Png> {
        let read = self
            .world
            .read_once(call, area.grown(PICTURE_MARGIN), edit.dimension.clone(), Extras::default())
            .await?;
        self.world
            .compute(move || render::preview({ read }.sample, &changes, from))
            .await?
            .map(Png)
            .or_internal("draw a dry run")
    }
}

fn check_volume(source: BlockBox) -> Result<()> {
    if source.volume() <= MAX_PLACED_VOLUME {
        return Ok(());
    }
    Err(ErrorCode::TooLarge.because(format!(
        "Nothing was changed. The source has {} blocks, air included, and one call places at most 524,288. Copy a box in parts, or split a blueprint in the program that made it.",
        source.volume()
    )))
}
