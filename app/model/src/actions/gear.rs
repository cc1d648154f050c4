//! What players carried at earlier moments, and giving it back.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::action::Method::{Delete, Get, Post};
use crate::action::{Action, Audit, Form, Route};
use crate::{GearHistory, GearReturn, Moment, Notice, Outcome, Permission, ReturnId, counted};

/// Asks for a player's timeline, and what they had at one of its moments.
#[derive(Deserialize, JsonSchema)]
pub struct GetGearHistory {
    /// Their name or their UUID.
    pub name: String,
    /// The moment to look at.
    pub moment: Option<Moment>,
}

impl Action for GetGearHistory {
    type Output = GearHistory;
    const NAME: &str = "gear.history";
    const PERMISSION: Permission = Permission::ViewPlayers;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/gear/{name}", "What a player had at earlier moments").json());
}

/// Gives a player back what they had at one moment, and lack now.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReturnGear {
    /// Their name or their UUID.
    pub name: String,
    /// The moment.
    pub moment: Moment,
    /// Give back only the stack from this slot, such as container.3, armor.head or enderchest.0.
    pub slot: Option<String>,
}

impl Action for ReturnGear {
    type Output = Vec<GearReturn>;
    const NAME: &str = "gear.return";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(Post, "/api/gear/{name}", "Give a player back what they lack").list("returns"),
    );
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/gear", |returns: Vec<_>| {
        Notice::done(format!(
            "{} will be given back as soon as the player is online and has room.",
            counted(returns.len(), "stack")
        ))
    }));

    fn audit(&self) -> Audit {
        Audit::Change(format!(
            "{} of {}, from {}",
            self.slot.as_deref().unwrap_or("all that is missing"),
            self.name,
            self.moment
        ))
    }

    fn outcome(returns: &Vec<GearReturn>) -> (Outcome, String) {
        (Outcome::Stored, counted(returns.len(), "stack"))
    }
}

/// Cancels the return of a stack that has not been delivered.
#[derive(Deserialize, JsonSchema)]
pub struct CancelReturn {
    /// The return.
    pub id: ReturnId,
}

impl Action for CancelReturn {
    type Output = ();
    const NAME: &str = "gear.cancel";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Delete, "/api/gear-returns/{id}", "Cancel the return of a stack"));
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/gear-returns/{id}/cancel", |()| {
        Notice::done("That stack is not given back.")
    }));

    fn audit(&self) -> Audit {
        Audit::Change(format!("return {}", self.id))
    }
}
