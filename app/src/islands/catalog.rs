//! The search on the Items page.

mod give;

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{Category, ItemPage, SearchItems};

pub use self::give::GiveOptions;
use self::give::give_form;
use crate::browser;
use crate::components::{ReplyMessage, item_list};

/// The search box and its results. The first results come as `children`, because a property would
/// be sent twice: as HTML and as JSON.
#[island]
pub fn Catalog(
    search: SearchItems,
    mods: Vec<String>,
    give: Option<GiveOptions>,
    children: Children,
) -> impl IntoView {
    let typed = search.q.clone();
    let input = NodeRef::<html::Input>::new();
    let [category, namespace] = std::array::from_fn(|_| NodeRef::<html::Select>::new());
    let categories =
        options("Any kind", Category::ALL.iter().map(|it| it.as_str()), &search.category);
    let mods = options("Any mod", mods.iter().map(String::as_str), &search.namespace);
    let latest_search = StoredValue::new(SearchItems { offset: 0, ..search });
    let first_results = NodeRef::<html::Div>::new();
    let found = RwSignal::new(None::<(SearchItems, ItemPage)>);
    let reply = RwSignal::new(None);

    let look_up = move || {
        let (Some(q), Some(category), Some(namespace)) =
            (input.get(), category.get(), namespace.get())
        else {
            return;
        };
        let (q, category, namespace) = (q.value(), category.value(), namespace.value());
        let search = SearchItems { q, category, namespace, ..SearchItems::default() };
        if std::mem::replace(&mut *latest_search.write_value(), search.clone()) == search {
            return;
        }
        spawn_local(async move {
            match browser::call(&search).await {
                // A slow response must not overwrite that of a later search.
                _ if *latest_search.read_value() != search => {}
                Ok(page) => {
                    first_results.get_untracked().inspect(|it| it.remove());
                    found.set(Some((search, page)));
                }
                Err(error) => reply.set(Some(Err(error))),
            }
        });
    };
    // This searches for whatever was typed while the page was still loading.
    Effect::new(look_up);

    let can_give = give.is_some();
    let results = view! {
        <div node_ref=first_results>{children()}</div>
        {move || {
            found.read().as_ref().map(|(search, page)| item_list(search, page, can_give).into_any())
        }}
    };
    view! {
        <form class="row" role="search" action="/items" on:submit=|event| event.prevent_default()>
            <input
                node_ref=input
                on:input=move |_| look_up()
                class="grow wide"
                type="search"
                name="q"
                value=typed
                aria-label="Search items"
                placeholder="Search by name or id, such as: diamond sword"
                maxlength="60"
                autocomplete="off"
                autofocus
            />
            " "
            <select
                node_ref=category
                on:change=move |_| look_up()
                name="category"
                aria-label="Kind of item"
            >
                {categories}
            </select>
            " "
            <select node_ref=namespace on:change=move |_| look_up() name="mod" aria-label="Mod">
                {mods}
            </select>
            " "
            <button type="submit">"Search"</button>
        </form>
        {match give {
            Some(options) => give_form(options, reply, results).into_any(),
            None => results.into_any(),
        }}
        <div class="toast" aria-live="polite">
            {move || reply.get().map(|reply| view! { <ReplyMessage reply /> })}
        </div>
    }
}

fn options<'a>(any: &'a str, values: impl Iterator<Item = &'a str>, chosen: &str) -> AnyView {
    let option = |(value, label): (&str, &str)| {
        view! {
            <option value=value.to_owned() selected=value == chosen>
                {label.replace('_', " ")}
            </option>
        }
        .into_any()
    };
    [("", any)]
        .into_iter()
        .chain(values.map(|value| (value, value)))
        .map(option)
        .collect_view()
        .into_any()
}
