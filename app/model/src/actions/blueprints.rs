//! Keeping builds under a name, and exchanging them as files.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::Method::{Delete, Get, Post};
use crate::action::{Action, ApiResponse, Audit, Fields, Form, Returns, Route, Tool};
use crate::{
    BlockPos, BlueprintDetail, BlueprintFormat, BlueprintId, BlueprintInfo, Corner, DimensionId,
    Label, Notice, Permission, Png, Result,
};

fn page_of(blueprint: BlueprintInfo) -> Result<Notice> {
    Ok(Notice::Redirect(format!("/blueprints/{}", blueprint.id)))
}

/// The arguments of `save_blueprint`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SaveBlueprint {
    /// What to call it.
    pub name: Label,
    /// One corner of the box.
    pub pos1: BlockPos,
    /// The opposite corner.
    pub pos2: BlockPos,
    /// Overwrite your own blueprint of that name.
    #[serde(default)]
    pub replace: bool,
    /// Such as minecraft:the_nether.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
}

impl Action for SaveBlueprint {
    type Output = BlueprintInfo;
    const NAME: &str = "save_blueprint";
    const PERMISSION: Permission = Permission::EditWorld;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/blueprints", "Save a box as a blueprint").json());
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/blueprints", page_of));
    const TOOL: Option<Tool<Self>> = Some(
        Tool::new("Saves a box with its contents, for copy_blocks to place later.").destructive(),
    );

    fn audit(&self) -> Audit {
        Audit::Change(format!(
            "{}, from {} to {} in {}",
            self.name, self.pos1, self.pos2, self.dimension
        ))
    }
}

/// Keeps a `.schem`, `.litematic` or structure `.nbt` file as a blueprint.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UploadBlueprint {
    /// What to call it.
    pub name: Label,
    /// Overwrite the blueprint of that name.
    #[serde(default)]
    pub replace: bool,
    /// The file, which is the request's body.
    #[serde(skip)]
    pub file: Vec<u8>,
}

impl Action for UploadBlueprint {
    type Output = BlueprintInfo;
    const NAME: &str = "blueprint.upload";
    const PERMISSION: Permission = Permission::EditWorld;
    const ROUTE: Option<Route<Self>> = Some(Route::custom(
        Post,
        "/api/blueprints/upload",
        "Keep the file in the body as a blueprint. The query has its name, and optionally replace=true",
        Returns::Json(schemars::SchemaGenerator::subschema_for::<BlueprintInfo>),
    ));
    const FORM: Option<Form<Self>> =
        Some(Form::with_reader("/forms/blueprints/upload", Self::from_form, page_of));

    fn audit(&self) -> Audit {
        Audit::Change(self.name.to_string())
    }
}

impl UploadBlueprint {
    fn from_form(mut fields: Fields) -> Result<Self> {
        let (file_name, file) = fields.take_file()?;
        let stem = file_name.rsplit_once('.').map_or(&*file_name, |(stem, _)| stem);
        fields.0.entry("name".to_owned()).or_insert_with(|| stem.to_owned());
        Ok(Self { name: fields.take_parsed("name")?, replace: fields.take_flag("replace"), file })
    }
}

/// Lists the blueprints, by name.
#[derive(Deserialize, JsonSchema)]
pub struct ListBlueprints {}

impl Action for ListBlueprints {
    type Output = Vec<BlueprintInfo>;
    const NAME: &str = "blueprint.list";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/blueprints", "The blueprints").list("blueprints"));
}

/// The arguments of `list_blueprints`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DescribeBlueprints {
    /// Gives this one's materials.
    pub name: Option<Label>,
    /// One corner of a box with chests, to say what they lack.
    pub pos1: Option<BlockPos>,
    /// The opposite corner.
    pub pos2: Option<BlockPos>,
    /// That of the box.
    pub dimension: Option<DimensionId>,
}

impl Action for DescribeBlueprints {
    type Output = String;
    const NAME: &str = "list_blueprints";
    const PERMISSION: Permission = Permission::ReadWorld;
    const TOOL: Option<Tool<Self>> =
        Some(Tool::text("Lists the blueprints, or the materials of one."));

    fn audit(&self) -> Audit {
        Audit::Read(self.name.as_ref().map(Label::to_string).unwrap_or_default())
    }
}

/// Gives one blueprint with its materials.
#[derive(Deserialize, JsonSchema)]
pub struct GetBlueprint {
    /// The blueprint.
    pub id: BlueprintId,
}

impl Action for GetBlueprint {
    type Output = BlueprintDetail;
    const NAME: &str = "blueprint.get";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/blueprints/{id}", "One blueprint, with its materials").json());
}

/// Compares a blueprint's materials with what the containers in a box hold.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckMaterials {
    /// The blueprint.
    pub id: BlueprintId,
    /// One corner of the box.
    pub pos1: BlockPos,
    /// The opposite corner.
    pub pos2: BlockPos,
    /// The dimension of the box.
    #[serde(default = "DimensionId::overworld")]
    pub dimension: DimensionId,
}

impl Action for CheckMaterials {
    type Output = BlueprintDetail;
    const NAME: &str = "blueprint.check";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(
            Post,
            "/api/blueprints/{id}/check",
            "What the containers in a box lack for a blueprint",
        )
        .json(),
    );
    const FORM: Option<Form<Self>> = Some(
        Form::new("/forms/blueprints/{id}/check", |detail| Ok(Notice::Materials(Box::new(detail))))
            .remembering(&["pos1", "pos2", "dimension"]),
    );

    fn audit(&self) -> Audit {
        Audit::Read(format!("blueprint {}, in {} to {}", self.id, self.pos1, self.pos2))
    }
}

/// Draws a blueprint.
#[derive(Deserialize, JsonSchema)]
pub struct DrawBlueprint {
    /// The blueprint.
    pub id: BlueprintId,
    /// The corner to look from.
    #[serde(default)]
    pub from: Corner,
}

impl Action for DrawBlueprint {
    type Output = Png;
    const NAME: &str = "blueprint.draw";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Get, "/api/blueprints/{id}/picture", "A blueprint, as a PNG")
            .media("image/png", |Png(bytes)| Ok(ApiResponse::new(bytes))),
    );
}

/// Writes a blueprint as a file.
#[derive(Deserialize, JsonSchema)]
pub struct ExportBlueprint {
    /// The blueprint.
    pub id: BlueprintId,
    /// The kind of file.
    #[serde(default)]
    pub format: BlueprintFormat,
}

impl Action for ExportBlueprint {
    /// A name for the file, which is safe in a header, and its bytes.
    type Output = (String, Vec<u8>);
    const NAME: &str = "blueprint.export";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/blueprints/{id}/file", "A blueprint, as a file").media(
            "application/octet-stream",
            |(name, bytes)| {
                Ok(ApiResponse::new(bytes)
                    .header(("content-disposition", format!("attachment; filename=\"{name}\""))))
            },
        ));
}

/// Deletes one of the caller's blueprints, or for an admin any.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteBlueprint {
    /// The blueprint.
    pub id: BlueprintId,
}

impl Action for DeleteBlueprint {
    type Output = ();
    const NAME: &str = "blueprint.delete";
    const PERMISSION: Permission = Permission::EditWorld;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Delete, "/api/blueprints/{id}", "Delete a blueprint"));
    const FORM: Option<Form<Self>> = Some(
        Form::new("/forms/blueprints/{id}/delete", |()| Notice::done("The blueprint is deleted."))
            .then_go_to("/blueprints"),
    );

    fn audit(&self) -> Audit {
        Audit::Change(format!("blueprint {}", self.id))
    }
}
