use crate::text::word_enum;

/// Something that a caller may or may not do. Every action needs exactly one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    /// See the status, who is online, the catalog and the arena.
    View,
    /// See everyone whom the server knows, with their positions and inventories.
    ViewPlayers,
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
        }
    }
}
