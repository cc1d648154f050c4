//! The small pictures beside players' names.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::Method::{Get, Put};
use crate::action::{Action, ApiResponse, Audit, Form, Route};
use crate::{Notice, Permission};

/// Asks for a player's face, as a PNG of 8 by 8 pixels.
#[derive(Deserialize, JsonSchema)]
pub struct GetFace {
    /// Their UUID, or else their name.
    pub player: String,
}

impl Action for GetFace {
    type Output = Vec<u8>;
    const NAME: &str = "player.face";
    const PERMISSION: Permission = Permission::View;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/faces/{player}", "A player's face, as a PNG").media(
            "image/png",
            |png| {
                Ok(ApiResponse::new(png)
                    .header(("cache-control", "private, max-age=300".to_owned())))
            },
        ));
}

/// Asks whether faces come from players' skins.
pub struct GetSkins;

impl Action for GetSkins {
    type Output = SetSkins;
    const NAME: &str = "skins.get";
    const PERMISSION: Permission = Permission::Administer;
}

/// Chooses between generated faces and those of players' skins, which are fetched from Mojang.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetSkins {
    /// Whether to fetch skins. That tells Mojang which players this machine asks about.
    pub enabled: bool,
}

impl Action for SetSkins {
    type Output = bool;
    const NAME: &str = "skins.set";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Put, "/api/skins", "Take faces from players' skins, or stop that"));
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/skins", |is_on| {
        let state = if is_on { "come from skins" } else { "are generated" };
        Notice::done(format!(
            "Faces {state} from now on. Your browser keeps the old ones for 5 minutes."
        ))
    }));

    fn audit(&self) -> Audit {
        Audit::Change(if self.enabled { "on" } else { "off" }.to_owned())
    }
}
