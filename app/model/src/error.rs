use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The outcome of anything that a user can ask for.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure as its caller reads it. Internal detail goes to the panel's log instead.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error, JsonSchema)]
#[error("{message}")]
pub struct Error {
    /// What kind of failure this is, for programs.
    pub code: ErrorCode,
    /// The cause and the fix, for people.
    pub message: String,
    /// The field of the request that is wrong, where it is one field.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
}

/// The stable name of a kind of failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// The request is malformed, or a value in it is out of range.
    Invalid,
    /// The credentials are missing or wrong.
    Unauthorized,
    /// The caller is known but may not do this.
    Forbidden,
    /// There is no such route or record.
    NotFound,
    /// The route exists, but not with this method.
    MethodNotAllowed,
    /// The request does not fit the state that things are in.
    Conflict,
    /// The body is not of the type that the route takes.
    UnsupportedMediaType,
    /// The request or its result is past a limit.
    TooLarge,
    /// Too much is going on; the same request can succeed later.
    Busy,
    /// The command is longer than RCON can carry.
    CommandTooLong,
    /// The panel has not been told where the Minecraft server is.
    NoServer,
    /// `server.properties` cannot be read or holds a bad value.
    BadServerProperties,
    /// `server.properties` has RCON switched off.
    RconDisabled,
    /// Nothing answers at the RCON address.
    RconUnreachable,
    /// The server refused the RCON password.
    RconPassword,
    /// Something other than RCON answers at the RCON address.
    NotRcon,
    /// The game is connected but does not answer, so the command was not sent.
    GameNotAnswering,
    /// The command was sent, but no reply came. It may have run.
    OutcomeUnknown,
    /// The game answered, but not with what was needed.
    UnexpectedReply,
    /// None of the blocks asked for has been saved.
    UnknownChunks,
    /// The terminals cannot run on this machine as it is set up.
    TerminalUnavailable,
    /// The panel cannot write to its data folder's disk.
    DiskFull,
    /// A fault in the panel; its log has the detail.
    Internal,
}

impl ErrorCode {
    /// Whether it says that the game cannot be reached, or gave no answer.
    pub fn is_about_link(self) -> bool {
        use ErrorCode::*;
        matches!(
            self,
            RconDisabled
                | RconUnreachable
                | RconPassword
                | NotRcon
                | GameNotAnswering
                | OutcomeUnknown
        )
    }

    /// Makes an error of this kind.
    pub fn because(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into(), field: None }
    }
}

impl Error {
    /// The caller's mistake.
    pub fn invalid(message: impl Into<String>) -> Self {
        ErrorCode::Invalid.because(message)
    }

    /// The same error, as one about the field `name`.
    pub fn in_field(self, name: &str) -> Self {
        Self { message: format!("{name}: {}", self.message), field: Some(name.to_owned()), ..self }
    }
}

/// The body of every JSON error response.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ErrorBody {
    /// What went wrong.
    pub error: Error,
}
