use model::Outcome;

/// The colour of a message or a badge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Good,
    Plain,
    Warning,
    Bad,
}

impl Tone {
    pub fn of(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Done => Self::Good,
            Outcome::Answered | Outcome::Stored => Self::Plain,
            Outcome::Refused | Outcome::Unknown => Self::Warning,
            Outcome::Denied | Outcome::Failed => Self::Bad,
        }
    }

    pub fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Plain => "plain",
            Self::Warning => "warning",
            Self::Bad => "bad",
        }
    }
}
