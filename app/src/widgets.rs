//! Small views that both pages and islands use.

use leptos::prelude::*;
use model::formatting::{self, Style};
use model::{ConsoleLine, Outcome, Player, Reply, Result};

/// Text with Minecraft's `§` codes rendered.
pub fn formatted(text: &str) -> impl IntoView + use<> {
    let span =
        |(style, run): (Style, &str)| view! { <span class=classes(style)>{run.to_owned()}</span> };
    formatting::spans(text).into_iter().map(span).collect_view()
}

fn classes(style: Style) -> Option<String> {
    let effects = [
        (style.bold, "bold"),
        (style.italic, "italic"),
        (style.underlined, "underlined"),
        (style.struck, "struck"),
    ];
    let effects = effects.into_iter().filter(|&(on, _)| on).map(|(_, class)| class.to_owned());
    let classes: Vec<_> =
        style.colour.map(|n| format!("mc-{n:x}")).into_iter().chain(effects).collect();
    (!classes.is_empty()).then(|| classes.join(" "))
}

pub fn console_line(line: ConsoleLine) -> impl IntoView {
    view! {
        <div class=format!("line {}", line.kind)>
            <span class="time">{line.time}</span>
            " "
            <span class="source" title=line.source.clone()>
                {line.source.clone()}
            </span>
            " "
            <span class="text">{formatted(&line.text)}</span>
        </div>
    }
}

/// How a message is coloured.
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

pub fn badge(tone: Tone, text: impl Into<String>) -> AnyView {
    view! { <span class=format!("badge {}", tone.class())>{text.into()}</span> }.into_any()
}

pub fn player_badges(player: &Player) -> impl IntoView + use<> {
    let marks = [
        (player.online, Tone::Good, "online"),
        (player.op, Tone::Warning, "op"),
        (player.whitelisted, Tone::Plain, "whitelisted"),
        (player.banned, Tone::Bad, "banned"),
    ];
    let shown = marks.into_iter().filter(|&(applies, ..)| applies);
    shown.map(|(_, tone, text)| (" ", badge(tone, text))).collect_view()
}

/// In offline mode a name can hold any printable character.
pub fn player_path(name: &str) -> String {
    let encoded = serde_urlencoded::to_string([("", name)]).unwrap_or_default();
    format!("/players/{}", encoded.trim_start_matches('='))
}

pub fn message(tone: Tone, heading: &'static str, text: &str) -> impl IntoView + use<> {
    view! {
        <p class=format!("message {}", tone.class()) role="status">
            <strong>{heading}</strong>
            " "
            {formatted(text)}
        </p>
    }
}

/// The game's own words, or why there are none.
pub fn answer(answer: &Result<Reply>) -> impl IntoView + use<> {
    match answer {
        Ok(Reply { reply, outcome: Outcome::Done }) if reply.is_empty() => {
            message(Tone::Good, "Done.", "")
        }
        Ok(Reply { outcome: Outcome::Stored, .. }) => message(
            Tone::Plain,
            "Stored:",
            "No such player is online. They get it when they join, unless you cancel it under Players.",
        ),
        Ok(Reply { reply, outcome }) => {
            message(Tone::of(*outcome), "Server:", Reply::or_silence(reply))
        }
        Err(error) => message(Tone::Bad, "Error:", &error.message),
    }
}

/// What a form sends along so that the panel can trust it, and return to its page.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct FormPass {
    pub token: String,
    pub back: String,
}

impl FormPass {
    pub fn fields(&self) -> impl IntoView + use<> {
        view! {
            <input type="hidden" name="csrf" value=self.token.clone() />
            <input type="hidden" name="back" value=self.back.clone() />
        }
    }
}
