use std::fmt;

use model::{
    Access, AccountId, AgentRole, ComputerId, ErrorCode, Grants, Permission, Result, Role,
    TerminalName, TokenId, TokenLimits, Transport,
};

use super::secret;

/// Someone whose credentials the panel has checked, and the transport that they came over.
#[derive(Clone)]
pub struct Caller {
    pub(crate) actor: Actor,
    pub(crate) transport: Transport,
}

/// Compares equal for exactly as long as the rights that it stands for are unchanged.
#[derive(Clone, PartialEq, Eq)]
pub enum Actor {
    Account {
        id: AccountId,
        name: String,
        role: Role,
        password_hash: String,
    },
    Agent {
        id: TokenId,
        name: String,
        role: AgentRole,
        limits: TokenLimits,
        /// An admin has stopped all agents.
        is_stopped: bool,
    },
    Computer {
        id: ComputerId,
        label: String,
        grants: Grants,
    },
    PairingCode {
        code: String,
    },
    /// Whoever runs the `blockdeck` command, and so can open the database anyway.
    Operator,
    /// The panel itself, doing what someone asked for earlier.
    Panel,
}

impl Caller {
    /// The user of the command line.
    pub fn operator() -> Self {
        Self { actor: Actor::Operator, transport: Transport::Cli }
    }

    pub(crate) fn panel() -> Self {
        Self { actor: Actor::Panel, transport: Transport::Timer }
    }

    /// `actor`, doing at a set time what they have asked for.
    pub(crate) fn scheduled(actor: Actor) -> Self {
        Self { actor, transport: Transport::Timer }
    }

    /// The same caller, over another transport.
    pub fn over(self, transport: Transport) -> Self {
        Self { transport, ..self }
    }

    /// The name and role of the caller's account, if they are a person.
    pub fn account(&self) -> Option<(&str, Role)> {
        match &self.actor {
            Actor::Account { name, role, .. } => Some((name, *role)),
            _ => None,
        }
    }

    /// A value that only the panel can work out, and that lasts as long as the account's password.
    pub fn account_secret(&self) -> Option<String> {
        let Actor::Account { password_hash, .. } = &self.actor else { return None };
        Some(hex::encode(&secret::hash(password_hash)[..16]))
    }

    /// Whether the caller has `permission`.
    pub fn may(&self, permission: Permission) -> bool {
        self.require(permission).is_ok()
    }

    /// Whether the caller has `permission` while agents are not stopped. Clients keep a list of tools.
    pub fn is_granted(&self, permission: Permission) -> bool {
        let mut caller = self.clone();
        if let Actor::Agent { is_stopped, .. } = &mut caller.actor {
            *is_stopped = false;
        }
        caller.may(permission)
    }

    /// Refuses a caller who lacks `permission`.
    pub fn require(&self, permission: Permission) -> Result<()> {
        use Permission::*;
        let (allowed, who) = match &self.actor {
            Actor::Account { role, .. } => (role.allows(permission), role.as_str()),
            // Prometheus is no agent, so it is not stopped with them.
            Actor::Agent { role: role @ AgentRole::Metrics, .. } => {
                (role.allows(permission), role.as_str())
            }
            Actor::Agent { is_stopped: true, .. } => {
                return Err(ErrorCode::Forbidden.because(
                    "An admin has stopped all agents. Tell your user; only an admin can lift that.",
                ));
            }
            Actor::Agent { role, limits, .. } if permission == TellPlayer => {
                (limits.may_tell, role.as_str())
            }
            Actor::Agent { role, limits, .. } if permission == ProgramComputers => {
                (limits.may_program && role.has_limits(), role.as_str())
            }
            Actor::Agent { role, .. } => (role.allows(permission), role.as_str()),
            Actor::Computer { grants, .. } => {
                let is_granted = match permission {
                    ServeAsProbe => grants.probe,
                    ServePrograms => grants.programs,
                    _ => matches!(permission, FetchSetup | UseTerminals | ServeAsTurtle),
                };
                (is_granted, "computer")
            }
            Actor::PairingCode { .. } => (matches!(permission, FetchSetup | Pair), "pairing code"),
            Actor::Operator | Actor::Panel => (Role::Admin.allows(permission), "command line"),
        };
        let needed = permission.holders();
        let refusal = || {
            ErrorCode::Forbidden
                .because(format!("This takes {needed}; you are signed in as: {who}."))
        };
        allowed.then_some(()).ok_or_else(refusal)
    }

    /// Refuses a caller who is neither that account nor an admin.
    pub(crate) fn require_owner(&self, account: AccountId) -> Result<()> {
        match self.actor {
            Actor::Account { id, .. } if id == account => Ok(()),
            _ => self.require(Permission::Administer),
        }
    }

    /// Names the caller's token or account by its id, as the owner of what they have made.
    pub(crate) fn owner(&self) -> String {
        match &self.actor {
            Actor::Account { id, .. } => format!("account {}", id.0),
            Actor::Agent { id, .. } => format!("token {}", id.0),
            _ => self.to_string(),
        }
    }

    /// What an admin has allowed the caller, if that is an agent.
    pub(crate) fn limits(&self) -> Option<&TokenLimits> {
        match &self.actor {
            Actor::Agent { limits, .. } => Some(limits),
            _ => None,
        }
    }

    pub(crate) fn may_step(&self) -> bool {
        self.limits().map_or(self.may(Permission::Administer), |limits| limits.may_step)
    }

    /// What the caller may do in `terminal`.
    pub(crate) fn access_to(&self, terminal: TerminalName) -> Option<Access> {
        match &self.actor {
            Actor::Computer { grants, .. } => grants.access(terminal),
            _ => self.may(Permission::Administer).then_some(Access::Type),
        }
    }
}

/// The caller's name in the audit log and the console. An account's name has no spaces, so a
/// token or a computer cannot be named to pass for a person.
impl fmt::Display for Caller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.actor {
            Actor::Account { name, .. } => f.write_str(name),
            Actor::Agent { id, name, .. } => write!(f, "agent {} ({name})", id.0),
            Actor::Computer { id, label, .. } => write!(f, "computer {} ({label})", id.0),
            Actor::PairingCode { .. } => f.write_str("pairing code"),
            Actor::Operator => f.write_str("command line"),
            Actor::Panel => f.write_str("the panel"),
        }
    }
}
