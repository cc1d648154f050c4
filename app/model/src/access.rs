use crate::text::word_enum;

/// Something that a caller may or may not do. Every action needs exactly one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    /// See the status, who is online, the catalog and the arena.
    View,
    /// See everyone whom the server knows, with their positions and inventories.
    ViewPlayers,
    /// Read the figures for Prometheus.
    ReadMetrics,
    /// Read the console.
    ReadConsole,
    /// Kick, ban, pardon and whitelist.
    Moderate,
    /// Read blocks and entities.
    ReadWorld,
    /// Place blocks, and undo that.
    EditWorld,
    /// Read the game's log, without addresses or anyone's commands.
    ReadLog,
    /// Ask an admin to run a command.
    RequestCommand,
    /// Send one player a message that is marked as an agent's.
    TellPlayer,
    /// Sample blocks for the panel, as a command computer.
    ServeAsProbe,
    /// Play in the arena.
    PlayArena,
    /// List and open terminals, within the caller's grants.
    UseTerminals,
    /// Download the program that in-game computers run.
    FetchSetup,
    /// Trade a pairing code for a computer's token.
    Pair,
    /// Take remote-control orders, as a turtle.
    ServeAsTurtle,
    /// Change files and run programs on the computers that allow it.
    ProgramComputers,
    /// Take orders for files and programs, as a computer.
    ServePrograms,
    /// Everything else, from raw commands to tokens.
    Administer,
}

impl Permission {
    /// Who has it, in words that complete "This takes …".
    pub fn holders(self) -> &'static str {
        use Permission::*;
        match self {
            View => "an account",
            ReadMetrics => "an account, or a token with the role metrics",
            ViewPlayers => "a viewer's, a moderator's or an admin's account",
            ReadConsole | Moderate => "a moderator's or an admin's account",
            ReadWorld => "an account other than a guest's, or an observer's or a builder's token",
            EditWorld => "a builder's token or an admin's account",
            ReadLog => "an observer's or a builder's token, or a moderator's or an admin's account",
            RequestCommand => "an observer's or a builder's token, or an admin's account",
            TellPlayer => "a token that an admin has allowed to message players",
            ServeAsProbe => "a computer that an admin has paired as a probe",
            PlayArena => "a contestant's token or an admin's account",
            UseTerminals => "a paired computer's token or an admin's account",
            FetchSetup | Pair => "a pairing code from the Terminals page",
            ServeAsTurtle => "a paired computer's token",
            ProgramComputers => {
                "an admin's account, or a token that an admin has allowed to run programs on the Agents page"
            }
            ServePrograms => "a computer that an admin has granted programs",
            Administer => "an admin's account",
        }
    }
}

word_enum!(
    /// What a person with an account may do.
    Role, "a role" {
        /// Everything.
        Admin = "admin",
        /// See, and keep order among players.
        Moderator = "moderator",
        /// See the players with all that they carry, and read the world.
        Viewer = "viewer",
        /// See the status, who is online, the catalog and the arena.
        Guest = "guest",
    }
);

impl Role {
    /// Whether this role carries `permission`.
    pub fn allows(self, permission: Permission) -> bool {
        use Permission::*;
        match self {
            _ if permission == ReadMetrics => true,
            Self::Admin => {
                !matches!(permission, Pair | ServeAsProbe | ServeAsTurtle | ServePrograms)
            }
            Self::Moderator => {
                matches!(
                    permission,
                    View | ViewPlayers | ReadWorld | ReadConsole | ReadLog | Moderate
                )
            }
            Self::Viewer => matches!(permission, View | ViewPlayers | ReadWorld),
            Self::Guest => permission == View,
        }
    }
}

word_enum!(
    /// What an agent's token may do.
    AgentRole, "an agent role" {
        /// Reads the world.
        Observer = "observer",
        /// Also edits it, inside its bounds.
        Builder = "builder",
        /// Plays in the arena, and nothing else.
        Contestant = "contestant",
        /// Reads `/metrics`, and nothing else.
        Metrics = "metrics",
    }
);

impl AgentRole {
    /// Whether this role carries `permission`.
    pub fn allows(self, permission: Permission) -> bool {
        use Permission::*;
        match self {
            Self::Observer => matches!(permission, ReadWorld | ReadLog | RequestCommand),
            Self::Builder => permission == EditWorld || Self::Observer.allows(permission),
            Self::Contestant => permission == PlayArena,
            Self::Metrics => permission == ReadMetrics,
        }
    }

    /// Whether a token's limits apply to this role. A token can only change between such roles.
    pub fn has_limits(self) -> bool {
        matches!(self, Self::Observer | Self::Builder)
    }
}
