use crate::action::Fields;
use crate::{
    BlueprintDetail, BuildReport, Comparison, EditReport, Error, ErrorCode, JobId, Login, NewToken,
    Outcome, Reply, Result, TurtleReport, shortened,
};

/// What came of a form. The next page shows it once.
#[derive(Clone)]
pub enum Notice {
    /// The game's reply.
    Answer(Reply),
    /// The form was refused, and is shown again.
    Refused(RefusedForm),
    /// The panel has done as asked.
    Done(String),
    /// A new pairing code.
    PairingCode(String),
    /// A login that has just been set.
    Login(Login),
    /// A new token.
    Token(NewToken),
    /// What an undo has done.
    Undone(EditReport),
    /// The result is a page of its own, at this path.
    Redirect(String),
    /// A job has begun. The page gets its id as this field of its query.
    Started(&'static str, JobId),
    /// What differs between two moments of a box.
    Compared(Box<Comparison>),
    /// What placing a blueprint has done, or would do.
    Built(Box<BuildReport>),
    /// What some containers lack for a blueprint.
    Materials(Box<BlueprintDetail>),
    /// A turtle's report.
    Turtle(TurtleReport),
}

/// A form as it was sent, and why it was refused.
#[derive(Clone)]
pub struct RefusedForm {
    /// Tells it from the page's other forms.
    pub key: String,
    /// What was filled in, but for passwords.
    pub fields: Fields,
    /// The reason.
    pub error: Error,
}

/// A page repeats this much of a reply. The console has more.
const MAX_REPLY_CHARS: usize = 1000;

impl Notice {
    pub(crate) fn done(what: impl Into<String>) -> Result<Self> {
        Ok(Self::Done(what.into()))
    }

    pub(crate) fn reply(reply: Reply) -> Result<Self> {
        let text = shortened(&reply.reply, MAX_REPLY_CHARS);
        match reply.outcome {
            Outcome::Refused => Err(ErrorCode::Conflict.because(format!("The game said: {text}"))),
            _ => Ok(Self::Answer(Reply { reply: text, ..reply })),
        }
    }
}
