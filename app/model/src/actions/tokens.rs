//! The tokens with which agents sign in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::Method::{Delete, Get, Post, Put};
use crate::action::{Action, Audit, Fields, Form, Route};
use crate::{
    AgentRole, Bounds, DimensionId, Error, Label, Notice, Permission, Result, TokenId, TokenInfo,
    TokenLimits,
};

/// Lists the agents' tokens, without their secrets.
#[derive(Deserialize, JsonSchema)]
pub struct ListTokens {}

impl Action for ListTokens {
    type Output = Vec<TokenInfo>;
    const NAME: &str = "token.list";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/tokens", "The agents' tokens").list("tokens"));
}

/// Asks for a new agent token.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateToken {
    /// Who the token is for; the audit log shows it.
    pub name: Label,
    /// What the token may do.
    pub role: AgentRole,
    /// Where a builder may edit. Without bounds, it may not.
    pub bounds: Option<Bounds>,
    /// Whether it may freeze the game for everyone, to sample exact ticks.
    #[serde(default)]
    pub may_step: bool,
    /// Whether it may send players messages.
    #[serde(default)]
    pub may_tell: bool,
    /// Whether it may change files and run programs on the computers that allow it.
    #[serde(default)]
    pub may_program: bool,
}

/// An agent's token at the one moment when its secret is known.
#[derive(Clone, Serialize, JsonSchema)]
pub struct NewToken {
    /// Names the token from now on.
    pub id: TokenId,
    /// The secret. Only its hash is stored.
    pub token: String,
    /// What it may do.
    pub role: AgentRole,
}

impl Action for CreateToken {
    type Output = NewToken;
    const NAME: &str = "token.create";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/tokens", "Make an agent's token").json());
    const FORM: Option<Form<Self>> =
        Some(Form::with_reader("/forms/tokens", Self::from_form, |token| Ok(Notice::Token(token))));

    fn audit(&self) -> Audit {
        Audit::Change(format!("{}, as {}{}", self.name, self.role, self.limits()))
    }
}

impl CreateToken {
    /// What the token may do beyond its role.
    pub fn limits(&self) -> TokenLimits {
        TokenLimits {
            bounds: self.bounds.clone(),
            may_step: self.may_step,
            may_tell: self.may_tell,
            may_program: self.may_program,
        }
    }

    fn from_form(mut fields: Fields) -> Result<Self> {
        let (name, role) = (fields.take_parsed("name")?, fields.take_parsed("role")?);
        let bounds = Bounds::from_form(&mut fields)?.filter(|_| role == AgentRole::Builder);
        if role == AgentRole::Builder && bounds.is_none() {
            return Err(Error::invalid(
                "A builder needs bounds. Fill in two corners of the box that it may edit.",
            ));
        }
        Ok(Self {
            name,
            role,
            bounds,
            may_step: fields.take_flag("may_step"),
            may_tell: fields.take_flag("may_tell"),
            may_program: fields.take_flag("may_program"),
        })
    }
}

/// Replaces a token's limits. Whatever it has under way ends.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetTokenLimits {
    /// The token.
    pub id: TokenId,
    /// Makes an observer a builder, or a builder an observer.
    pub role: Option<AgentRole>,
    /// Where a builder may edit. Without bounds, it may not.
    pub bounds: Option<Bounds>,
    /// Whether it may freeze the game for everyone, to sample exact ticks.
    #[serde(default)]
    pub may_step: bool,
    /// Whether it may send players messages.
    #[serde(default)]
    pub may_tell: bool,
    /// Whether it may change files and run programs on the computers that allow it.
    #[serde(default)]
    pub may_program: bool,
}

impl Action for SetTokenLimits {
    type Output = ();
    const NAME: &str = "token.leave";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(Route::new(
        Put,
        "/api/tokens/{id}/leave",
        "Replace a token's bounds, and what else it may do",
    ));
    const FORM: Option<Form<Self>> =
        Some(Form::with_reader("/forms/tokens/{id}/leave", Self::from_form, |()| {
            Notice::done("The token's new limits are in force.")
        }));

    fn audit(&self) -> Audit {
        let role = self.role.map(|role| format!(", as {role}")).unwrap_or_default();
        Audit::Change(format!("agent {}{role}{}", self.id, self.limits()))
    }
}

impl SetTokenLimits {
    /// The new limits.
    pub fn limits(&self) -> TokenLimits {
        TokenLimits {
            bounds: self.bounds.clone(),
            may_step: self.may_step,
            may_tell: self.may_tell,
            may_program: self.may_program,
        }
    }

    fn from_form(mut fields: Fields) -> Result<Self> {
        let role = fields.take_optional("role")?;
        let bounds = Bounds::from_form(&mut fields)?.filter(|_| role != Some(AgentRole::Observer));
        Ok(Self {
            id: fields.take_id()?,
            role,
            bounds,
            may_step: fields.take_flag("may_step"),
            may_tell: fields.take_flag("may_tell"),
            may_program: fields.take_flag("may_program"),
        })
    }
}

/// Ends an agent's token.
#[derive(Deserialize, JsonSchema)]
pub struct RevokeToken {
    /// The token.
    pub id: TokenId,
}

impl Action for RevokeToken {
    type Output = ();
    const NAME: &str = "token.revoke";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Delete, "/api/tokens/{id}", "Revoke a token"));
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/tokens/{id}/revoke", |()| Notice::done("The token is revoked.")));

    fn audit(&self) -> Audit {
        Audit::Change(format!("agent {}", self.id))
    }
}

impl Bounds {
    /// The box in the fields `pos1`, `pos2` and `dimension`, if its corners are filled in.
    pub(crate) fn from_form(fields: &mut Fields) -> Result<Option<Self>> {
        let dimension = fields.take_optional("dimension")?.unwrap_or_else(DimensionId::overworld);
        match [fields.take_optional("pos1")?, fields.take_optional("pos2")?] {
            [Some(pos1), Some(pos2)] => Ok(Some(Self { pos1, pos2, dimension })),
            [None, None] => Ok(None),
            _ => Err(Error::invalid("A box takes two corners. Fill in both.")),
        }
    }
}
