//! Fetches a newer rendering of the page, and shows it in place.

use std::cell::Cell;

use gloo_net::http::Request;
use leptos::prelude::{document, window};
use wasm_bindgen::JsValue;
use web_sys::{Document, DomParser, SupportedType, UrlSearchParams};

pub use super::morph::Notices;
use super::morph::morph;
use super::taps::Places;
use super::{absolute_url, dom};

/// Why a page cannot follow the panel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    Unreachable,
    SignedOut,
    /// The panel is of another release now, whose pages need its own style sheet and scripts.
    Upgraded,
}

thread_local! {
    /// The numbers of the last fetch that was begun, and of the last that was shown.
    static FETCHES: Cell<(u32, u32)> = const { Cell::new((0, 0)) };
}

/// Whether the page's content follows the panel. Otherwise only its frame does.
pub fn is_live() -> bool {
    dom::find("main[data-live]").is_some()
}

pub fn path() -> String {
    window().location().pathname().unwrap_or_default()
}

/// Puts `url` into the address bar, so that a reload or a bookmark shows the same. Unless `url` has
/// a fragment, the present one stays.
pub fn set_address(url: &str) {
    let fragment = window().location().hash().ok().filter(|_| !url.contains('#'));
    let url = &(url.to_owned() + &fragment.unwrap_or_default());
    _ = window().history().map(|it| it.replace_state_with_url(&JsValue::NULL, "", Some(url)));
}

pub async fn fetch(url: &str) -> Result<Document, Failure> {
    let response =
        Request::get(&absolute_url(url)).send().await.map_err(|_| Failure::Unreachable)?;
    if response.status() == 401 {
        return Err(Failure::SignedOut);
    }
    let html = response.text().await.map_err(|_| Failure::Unreachable)?;
    let page = DomParser::new().and_then(|it| it.parse_from_string(&html, SupportedType::TextHtml));
    // A proxy answers with a page of its own while the panel is down.
    let page = page
        .ok()
        .filter(|it| it.get_element_by_id("alerts").is_some())
        .ok_or(Failure::Unreachable)?;
    let style_sheet =
        |page: &Document| page.query_selector("[rel=stylesheet]").ok()??.get_attribute("href");
    if style_sheet(&page) == style_sheet(&document()) { Ok(page) } else { Err(Failure::Upgraded) }
}

/// Shows the page at `url` in place of this one, unless a later one has come first.
pub async fn show(url: &str, notices: Notices) -> Result<(), Failure> {
    let (begun, shown) = FETCHES.get();
    FETCHES.set((begun + 1, shown));
    let page = fetch(url).await?;
    let (latest, shown) = FETCHES.get();
    // The result of a form can be fetched only once, so it is shown however late.
    if shown > begun && notices == Notices::Keep {
        return Ok(());
    }
    FETCHES.set((latest, shown.max(begun + 1)));
    let places = Places::now();
    for new in dom::elements(page.query_selector_all("[data-region]")) {
        if let Some(old) = document().get_element_by_id(&new.id()) {
            morph(&old, &new, notices);
        }
    }
    places.guard_those_that_moved();
    Ok(())
}

/// Brings the page up to date.
pub async fn refresh() -> Result<(), Failure> {
    let query = window().location().search().unwrap_or_default();
    show(&if is_live() { path() + &query } else { "/frame".to_owned() }, Notices::Keep).await
}

/// Goes to another view of this page, without loading it anew.
pub fn visit(url: String) {
    set_address(&url);
    // The next refresh reports a failure.
    leptos::task::spawn_local(async move { _ = show(&url, Notices::Keep).await });
}

pub fn query() -> Option<UrlSearchParams> {
    UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()
}

/// Visits this page with some fields of its query replaced. An empty one is left out.
pub fn change_query(changes: &[(&str, &str)]) -> Option<()> {
    let fields = query()?;
    for &(name, value) in changes {
        if value.is_empty() { fields.delete(name) } else { fields.set(name, value) }
    }
    visit(format!("{}?{}", path(), String::from(fields.to_string())));
    Some(())
}
