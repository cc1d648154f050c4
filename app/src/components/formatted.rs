use leptos::prelude::*;
use model::formatting::{self, Style};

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
