use crate::{EditReport, Login, NewToken, Reply, Result, TurtleReport, shortened};

/// What came of a form. The next page shows it once.
#[derive(Clone)]
pub enum Notice {
    /// The game's reply, or an error of any form.
    Answer(Result<Reply>),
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
    /// A turtle's report.
    Turtle(TurtleReport),
}

/// A page repeats this much of a reply. The console has more.
const MAX_REPLY_CHARS: usize = 1000;

impl Notice {
    pub(crate) fn done(what: impl Into<String>) -> Result<Self> {
        Ok(Self::Done(what.into()))
    }

    pub(crate) fn reply(reply: Reply) -> Result<Self> {
        Ok(Self::Answer(Ok(Reply { reply: shortened(&reply.reply, MAX_REPLY_CHARS), ..reply })))
    }
}
