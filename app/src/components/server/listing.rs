//! Searches and pages of lists. Both are in the page's address.

use leptos::prelude::*;

use crate::context::page_context;

const PAGE_SIZE: usize = 20;

/// A shorter list is read faster than it is searched.
const LEAST_TO_SEARCH: usize = 6;

/// One page of a list that the page has whole.
pub struct Listing<T> {
    pub items: Vec<T>,
    /// The search box, which goes above them.
    pub search: Option<AnyView>,
    /// The links to other pages, which go below.
    pub pager: AnyView,
}

impl<T> Listing<T> {
    /// `name` starts the list's fields in the query, and `text_of` gives what a search looks at.
    pub fn new(name: &str, mut items: Vec<T>, text_of: fn(&T) -> String) -> Self {
        let (query, field, offset_field) =
            (page_context().query(), format!("{name}_q"), format!("{name}_offset"));
        let wanted = query.get(&field).map(|it| it.trim().to_lowercase());
        let label = format!("Search the {}", name.replace('_', " "));
        let search = (items.len() >= LEAST_TO_SEARCH || wanted.is_some())
            .then(|| view! { <SearchBox field label resets=offset_field.clone() /> }.into_any());
        items.retain(|item| {
            wanted.as_ref().is_none_or(|it| text_of(item).to_lowercase().contains(it))
        });
        let total = items.len();
        let offset = query
            .get(&offset_field)
            .and_then(|it| it.parse().ok())
            .filter(|&it| it < total)
            .unwrap_or(0);
        let items = items.into_iter().skip(offset).take(PAGE_SIZE).collect();
        Self {
            items,
            search,
            pager: view! { <Pager field=offset_field offset size=PAGE_SIZE total /> }.into_any(),
        }
    }
}

/// Searches as the user types. It keeps the other fields of the page's query.
#[component]
pub fn SearchBox(
    #[prop(into)] field: String,
    #[prop(into)] label: String,
    /// The field that holds the list's place, which a new search starts over.
    #[prop(into)]
    resets: String,
    #[prop(optional)] autofocus: bool,
    /// Further controls, and the names of their fields.
    #[prop(optional)]
    children: Option<Children>,
    #[prop(optional)] own_fields: &'static [&'static str],
) -> AnyView {
    let mut query = page_context().query();
    let typed = query.remove(&field);
    query.retain(|name, _| *name != resets && !own_fields.contains(&&**name));
    let kept = |(name, value)| view! { <input type="hidden" name=name value=value /> };
    view! {
        <form class="row search" role="search" data-instant data-key=field.clone()>
            <input
                class="grow wide"
                type="search"
                name=field.clone()
                value=typed
                aria-label=label.clone()
                placeholder=label.clone()
                maxlength="60"
                autocomplete="off"
                autofocus=autofocus
            />
            " "
            {children.map(|children| children())}
            {query.into_iter().map(kept).collect_view()}
            <button type="submit">"Search"</button>
        </form>
    }
    .into_any()
}

/// The links to the pages around the one that starts at `offset`, if there are any.
#[component]
pub fn Pager(
    #[prop(into)] field: String,
    offset: usize,
    size: usize,
    total: usize,
) -> Option<AnyView> {
    let link = |to: usize, label: &'static str| {
        let href = page_context()
            .link_with(&[(&field, &if to == 0 { String::new() } else { to.to_string() })]);
        view! { <a class="button" href=href>{label}</a> " " }
    };
    let end = offset.saturating_add(size);
    (offset > 0 || end < total).then(|| {
        let previous =
            (offset > 0).then(|| link(offset.min(total).saturating_sub(size), "Previous"));
        let next = (end < total).then(|| link(end, "Next"));
        let place =
            (offset < total).then(|| format!("{} to {} of {total}", offset + 1, end.min(total)));
        view! { <p class="row">{previous} {next} <span class="muted">{place}</span></p> }.into_any()
    })
}

/// Controls for these `fields` of the page's query. A change shows at once, and keeps the other fields.
#[component]
pub fn QueryForm(
    fields: &'static [&'static str],
    #[prop(optional)] class: &'static str,
    children: Children,
) -> AnyView {
    let mut query = page_context().query();
    query.retain(|name, _| !fields.contains(&&**name));
    let kept = |(name, value)| view! { <input type="hidden" name=name value=value /> };
    view! {
        <form class=format!("search {class}") data-instant data-key=fields.join(" ")>
            {children()}
            {query.into_iter().map(kept).collect_view()}
            <button type="submit">"Show"</button>
        </form>
    }
    .into_any()
}
