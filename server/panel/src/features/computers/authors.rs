//! Who may put code on a computer. That code can use the computer's other grants, and can copy its
//! token, so its author must already have what those grants give.

use model::{Computer, ErrorCode, Grants, Label, Permission, Result};

use super::Computers;
use crate::core::call::Call;
use crate::core::caller::Actor;
use crate::core::error::OrInternal;

/// From the most trusted to the least. The numbers are stored.
#[derive(Clone, Copy)]
pub(super) enum Author {
    Admin = 0,
    DevShell = 1,
    Agent = 2,
}

impl Author {
    /// The least trusted author who gains nothing from these grants.
    pub fn least_trusted_with(grants: &Grants) -> Self {
        match grants.iter().next() {
            _ if grants.probe => Self::Admin,
            Some(_) => Self::DevShell,
            None => Self::Agent,
        }
    }
}

impl Computers {
    fn author_of(&self, call: &Call) -> Author {
        match &call.caller.actor {
            _ if call.caller.may(Permission::Administer) => Author::Admin,
            Actor::Agent { id, .. } if self.tokens.of_shells.get() == Some(id) => Author::DevShell,
            _ => Author::Agent,
        }
    }

    /// The computer with this label or number, for a caller who is about to put code on it.
    pub(super) async fn named_for_code(&self, call: &Call, name: &Label) -> Result<Computer> {
        let (computer, author) = (self.named(name).await?, self.author_of(call) as i64);
        let allowed = Author::least_trusted_with(&computer.grants);
        if author > allowed as i64 {
            let reason = match allowed {
                Author::Admin => "is a probe, so only an admin",
                _ => "can open terminals, so only an admin or a dev shell",
            };
            return Err(ErrorCode::Forbidden
                .because(format!("{} {reason} may put programs on it.", computer.label)));
        }
        let update = sqlx::query("UPDATE computers SET author = max(author, ?) WHERE id = ?");
        let update = update.bind(author).bind(computer.id.0).execute(&self.db);
        update.await.or_internal("note who programs a computer").map(|_| computer)
    }
}
