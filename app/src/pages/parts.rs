//! Views that several pages share.

use leptos::prelude::*;
use model::{Error, ErrorCode};

use super::Visit;
pub use crate::widgets::badge;
use crate::widgets::{self, Tone};

pub fn card(title: impl Into<String>, content: impl IntoView) -> AnyView {
    view! {
        <section class="card">
            <h2>{title.into()}</h2>
            {content}
        </section>
    }
    .into_any()
}

/// Something to copy. One click selects all of it.
pub fn snippet(text: impl Into<String>) -> AnyView {
    view! { <pre class="snippet">{text.into()}</pre> }.into_any()
}

pub fn problem(error: &Error) -> AnyView {
    widgets::message(Tone::Warning, "", &error.message).into_any()
}

/// The fields `pos1`, `pos2` and `dimension`, filled in so.
pub fn box_fields(pos1: &str, pos2: &str, dimension: &str) -> AnyView {
    let field = |label: &'static str, name: &'static str, value: &str, hint: &'static str| {
        view! {
            <label>
                {label} " "
                <input name=name value=value.to_owned() placeholder=hint autocomplete="off" />
            </label>
            " "
        }
    };
    [
        field("One corner", "pos1", pos1, "x y z"),
        field("Opposite corner", "pos2", pos2, "x y z"),
        field("Dimension", "dimension", dimension, "minecraft:overworld"),
    ]
    .into_any()
}

/// A table with these headings, or the line `empty` if there are no rows.
pub fn table(headings: &[&'static str], rows: Vec<Vec<AnyView>>, empty: &'static str) -> AnyView {
    if rows.is_empty() {
        return view! { <p class="muted">{empty}</p> }.into_any();
    }
    // On a phone a row becomes a stack, in which each cell shows its own heading.
    let cell = |(cell, &heading)| view! { <td data-heading=heading>{cell}</td> };
    let row = |cells: Vec<AnyView>| view! { <tr>{cells.into_iter().zip(headings).map(cell).collect_view()}</tr> };
    view! {
        <table>
            <thead>
                <tr>{headings.iter().map(|&it| view! { <th>{it}</th> }).collect_view()}</tr>
            </thead>
            <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

impl Visit {
    /// A button that asks before it posts to `/forms/{action}`, with or without scripts.
    pub(super) fn confirmed(&self, action: &str, verb: &'static str, question: String) -> AnyView {
        self.confirmed_with(action, verb, question, ().into_any())
    }

    /// The same, with `fields` to fill in first.
    pub(super) fn confirmed_with(
        &self,
        action: &str,
        verb: &'static str,
        question: String,
        fields: AnyView,
    ) -> AnyView {
        let yes = format!("Yes, {}", verb.to_lowercase());
        let fields = view! {
            <p>{question}</p>
            {fields}
            <button type="submit" class="danger">
                {yes}
            </button>
        };
        view! {
            <details class="confirm">
                <summary class="button">{verb}</summary>
                {self.form(action, "", fields.into_any())}
            </details>
        }
        .into_any()
    }

    /// Says why the game is not connected, and exactly how to connect it.
    pub(super) fn connection_help(&self) -> Option<AnyView> {
        let cause = self.status.minecraft.problem.as_ref()?;
        let steps = view! {
            <ol class="steps">
                <li>
                    "In the server's " <code>"server.properties"</code>
                    ", set these, with a password of your own:"
                    {snippet("enable-rcon=true\nrcon.port=25575\nrcon.password=a-long-secret")}
                </li>
                <li>"Restart the Minecraft server."</li>
                <li>
                    "Start Blockdeck with that folder, unless it already runs so. It connects by itself."
                    {snippet("blockdeck --server-dir /path/to/server")}
                </li>
            </ol>
        };
        let is_new = matches!(cause.code, ErrorCode::NoServer | ErrorCode::RconDisabled);
        let help = view! {
            {problem(cause)}
            <details open=is_new>
                <summary>"How to connect a server"</summary>
                {steps}
            </details>
        };
        Some(card("The game is not connected", help))
    }

    /// Says how to get live pages, in a build that has none.
    pub(super) fn islands_help(&self) -> Option<AnyView> {
        let help = "This build has no live pages. To get them, run `rustup target add \
                    wasm32-unknown-unknown` and build again, or use scripts/run.";
        (!self.has_islands).then(|| widgets::message(Tone::Plain, "", help).into_any())
    }
}
