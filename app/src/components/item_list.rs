use leptos::prelude::*;
use model::{Item, ItemPage, SearchItems};

use super::swatch;
use crate::urls::with_query;

/// One page of the catalog. The view borrows its text, so that the server can write it uncopied.
pub fn item_list(search: &SearchItems, page: &ItemPage, can_give: bool) -> impl IntoView {
    let (first, end) = (search.offset, search.offset.saturating_add(page.items.len()));
    let summary = match page.total {
        0 => "No item matches. Try fewer words.".to_owned(),
        1 => "1 item".to_owned(),
        total if total == page.items.len() => format!("{total} items"),
        total if page.items.is_empty() => format!("There are only {total} items."),
        total => format!("{} to {end} of {total} items", first + 1),
    };
    let link = |offset: usize, label: &'static str| {
        let href = with_query("/items", &SearchItems { offset, ..search.clone() });
        view! { <a class="button" href=href>{label}</a> " " }
    };
    let previous =
        (first > 0).then(|| link(first.saturating_sub(SearchItems::DEFAULT_LIMIT), "Previous"));
    let next = (end < page.total).then(|| link(end, "Next"));
    view! {
        <p class="muted" role="status">{summary}</p>
        <ul class="items">{page.items.iter().map(|item| tile(item, can_give)).collect_view()}</ul>
        <p class="row">{previous} {next}</p>
    }
}

fn tile(item: &Item, can_give: bool) -> impl IntoView {
    let id = item.id.as_str();
    let stacking = item.stack_size.map(|size| match size {
        1 => "Does not stack".to_owned(),
        _ => format!("Stacks to {size}"),
    });
    let button = can_give.then(|| {
        view! {
            <button type="submit" name="item" value=id aria-label=["Give ", id].concat()>
                "Give"
            </button>
        }
    });
    view! {
        <li>
            {swatch(id, &item.name, item.has_icon)}
            <span class="what">
                <b>{item.name.as_str()}</b>
                " "
                <code title=id>{id.trim_start_matches("minecraft:")}</code>
                " "
                <small>{stacking}</small>
            </span>
            " "
            {button}
        </li>
    }
}
