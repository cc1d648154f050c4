//! Builds that are kept under a name, and their files.

mod store;

use std::sync::Arc;

use model::{
    BlockBox, BlueprintDetail, BlueprintFormat, BlueprintId, BlueprintInfo, CheckMaterials,
    DeleteBlueprint, DescribeBlueprints, DimensionId, DrawBlueprint, Error, ErrorCode,
    ExportBlueprint, GetBlueprint, Label, ListBlueprints, Material, Png, Result, SaveBlueprint,
    UploadBlueprint, View,
};
use sqlx_sqlite::SqlitePool;
use world::blueprint::Blueprint;
use world::{Extras, render};

use self::store::NewBlueprint;
use crate::core::call::Call;
use crate::core::clock::now;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;
use crate::features::world::{SingleRead, WorldReader};
use crate::game::GameServer;

/// Of the materials, in the text of a tool.
const MAX_DESCRIBED: usize = 100;

pub struct Blueprints {
    pub db: SqlitePool,
    pub game: Arc<GameServer>,
    pub world: Arc<WorldReader>,
}

impl Blueprints {
    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::save);
        handlers.add(Self::describe);
        handlers.add(Self::upload);
        handlers.add(Self::list);
        handlers.add(Self::get);
        handlers.add(Self::check_materials);
        handlers.add(Self::draw);
        handlers.add(Self::export);
        handlers.add(Self::delete);
    }

    /// What is in a box now, with the doubt about it if it could not be read live.
    pub async fn read(
        &self,
        call: &Call,
        area: BlockBox,
        dimension: DimensionId,
    ) -> Result<(Blueprint, Option<String>)> {
        let read = self.world.read_once(call, area, dimension, Extras::BLOCK_DATA).await?;
        let data_version = self.game.data_version().await;
        self.world
            .compute(move || {
                Ok((Blueprint::of_sample(&read.sample, area, data_version)?, read.doubt))
            })
            .await?
    }

    pub async fn open_named(&self, name: &Label) -> Result<(BlueprintInfo, Blueprint)> {
        self.open(self.id_of(name).await?).await
    }

    async fn open(&self, id: BlueprintId) -> Result<(BlueprintInfo, Blueprint)> {
        let (info, file) = self.load(id).await?;
        Ok((info, self.world.compute(move || Blueprint::from_file(&file)).await??))
    }

    async fn save(&self, call: &Call, request: SaveBlueprint) -> Result<BlueprintInfo> {
        let SaveBlueprint { name, pos1, pos2, replace, dimension } = request;
        let (blueprint, doubt) = self.read(call, BlockBox::between(pos1, pos2), dimension).await?;
        if let Some(doubt) = doubt {
            return Err(ErrorCode::Conflict.because(format!(
                "Nothing was saved, because the newest work could be missing. {doubt} Try again in a \
                 minute, with the game running."
            )));
        }
        let new = move || {
            NewBlueprint::new(
                &blueprint,
                blueprint.to_file(BlueprintFormat::Schem, "", now())?,
                false,
            )
        };
        self.insert(&call.caller, &name, self.world.compute(new).await??, replace).await
    }

    async fn upload(
        &self,
        call: &Call,
        UploadBlueprint { name, replace, file }: UploadBlueprint,
    ) -> Result<BlueprintInfo> {
        let new = move || NewBlueprint::new(&Blueprint::from_file(&file)?, file, true);
        self.insert(&call.caller, &name, self.world.compute(new).await??, replace).await
    }

    async fn list(&self, _: &Call, _: ListBlueprints) -> Result<Vec<BlueprintInfo>> {
        self.all().await
    }

    async fn get(&self, _: &Call, GetBlueprint { id }: GetBlueprint) -> Result<BlueprintDetail> {
        self.detail(id, None).await
    }

    async fn check_materials(
        &self,
        call: &Call,
        request: CheckMaterials,
    ) -> Result<BlueprintDetail> {
        let area = BlockBox::between(request.pos1, request.pos2);
        self.detail(
            request.id,
            Some(self.world.read_once(call, area, request.dimension, Extras::BLOCK_DATA).await?),
        )
        .await
    }

    async fn detail(&self, id: BlueprintId, stock: Option<SingleRead>) -> Result<BlueprintDetail> {
        let ((info, blueprint), data_version) =
            (self.open(id).await?, self.game.data_version().await);
        let detail = move || BlueprintDetail {
            info,
            materials: blueprint.materials(stock.as_ref().map(|it| &it.sample)),
            warnings: blueprint.warnings(data_version),
            note: stock.map(|it| it.note),
        };
        self.world.compute(detail).await
    }

    async fn describe(&self, call: &Call, request: DescribeBlueprints) -> Result<String> {
        let Some(name) = request.name else {
            let all: Vec<_> = self.all().await?.iter().map(heading).collect();
            return Ok(if all.is_empty() {
                "There are no blueprints.".to_owned()
            } else {
                all.join("\n")
            });
        };
        let id = self.id_of(&name).await?;
        let detail = match (request.pos1, request.pos2) {
            (Some(pos1), Some(pos2)) => {
                let dimension = request.dimension.unwrap_or_else(DimensionId::overworld);
                self.check_materials(call, CheckMaterials { id, pos1, pos2, dimension }).await?
            }
            (None, None) => self.detail(id, None).await?,
            _ => return Err(Error::invalid("Give both pos1 and pos2, or neither.")),
        };
        let mut lines = vec![heading(&detail.info)];
        lines.extend(detail.materials.iter().take(MAX_DESCRIBED).map(material_line));
        let more = detail.materials.len().saturating_sub(MAX_DESCRIBED);
        lines.extend((more > 0).then(|| format!("And {more} more.")));
        lines.extend(detail.warnings);
        lines.extend(detail.note);
        Ok(lines.join("\n"))
    }

    async fn draw(&self, _: &Call, DrawBlueprint { id, from }: DrawBlueprint) -> Result<Png> {
        let (_, blueprint) = self.open(id).await?;
        let draw =
            move || render::png(&blueprint.to_sample(), blueprint.area(), View::Isometric, from);
        self.world.compute(draw).await?.map(Png).or_internal("draw a blueprint")
    }

    async fn export(
        &self,
        _: &Call,
        ExportBlueprint { id, format }: ExportBlueprint,
    ) -> Result<(String, Vec<u8>)> {
        let (info, blueprint) = self.open(id).await?;
        // A structure block takes no other letters in a name.
        let stem = info
            .name
            .to_ascii_lowercase()
            .replace(|it: char| !it.is_ascii_alphanumeric() && it != '-', "_");
        Ok((
            format!("{stem}.{format}"),
            self.world.compute(move || blueprint.to_file(format, &info.name, info.at)).await??,
        ))
    }

    async fn delete(&self, call: &Call, DeleteBlueprint { id }: DeleteBlueprint) -> Result<()> {
        self.remove(&call.caller, id).await
    }
}

fn heading(BlueprintInfo { name, size: [x, y, z], blocks, actor, .. }: &BlueprintInfo) -> String {
    format!("{name:?}: {x}x{y}x{z}, {blocks} blocks, by {actor}")
}

fn material_line(Material { item, needed, missing }: &Material) -> String {
    let lack =
        missing.filter(|&it| it > 0).map(|it| format!(" ({it} missing)")).unwrap_or_default();
    format!("{needed} {}{lack}", item.trim_start_matches("minecraft:"))
}
