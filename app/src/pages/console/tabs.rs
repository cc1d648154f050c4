use leptos::prelude::*;

pub const LIVE_PATH: &str = "/console";
pub const LOGS_PATH: &str = "/console/logs";
pub const CRASHES_PATH: &str = "/console/crashes";

/// The links between the Console page and the pages under it. `current` is one of their paths.
#[component]
pub fn ConsoleTabs(current: &'static str) -> AnyView {
    let tabs = [(LIVE_PATH, "Live"), (LOGS_PATH, "All logs"), (CRASHES_PATH, "Crash reports")];
    let links = tabs.map(|(path, title)| {
        view! { <a href=path aria-current=(path == current).then_some("true")>{title}</a> " " }
    });
    view! { <div class="switch">{links}</div> }.into_any()
}
