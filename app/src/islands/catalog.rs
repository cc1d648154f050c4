use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::{ev, html};
use model::{Category, ItemPage, MAX_GIVE_COUNT, PlayerName, Reply, Result, SearchItems};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use web_sys::HtmlButtonElement;

use crate::browser;
use crate::item_list::{item_list, query_string};
use crate::widgets::{self, FormPass};

/// What the catalog needs in order to give items away.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Giving {
    pub pass: FormPass,
    /// The name to start with.
    pub player: String,
    /// The names to suggest.
    pub online: Vec<String>,
}

/// The search box and its results. The first of those are its `children`, since as a property
/// they would be sent twice.
#[island]
pub fn Catalog(
    search: SearchItems,
    mods: Vec<String>,
    giving: Option<Giving>,
    children: Children,
) -> impl IntoView {
    let typed = search.q.clone();
    let input = NodeRef::<html::Input>::new();
    let [category, namespace] = std::array::from_fn(|_| NodeRef::<html::Select>::new());
    let categories =
        options("Any kind", Category::ALL.iter().map(|it| it.as_str()), &search.category);
    let mods = options("Any mod", mods.iter().map(String::as_str), &search.namespace);
    let wanted = StoredValue::new(SearchItems { offset: 0, ..search });
    let first = NodeRef::<html::Div>::new();
    let found = RwSignal::new(None::<(SearchItems, ItemPage)>);
    let answer = RwSignal::new(None);

    let look_up = move || {
        let (Some(q), Some(category), Some(namespace)) =
            (input.get(), category.get(), namespace.get())
        else {
            return;
        };
        let (q, category, namespace) = (q.value(), category.value(), namespace.value());
        let search = SearchItems { q, category, namespace, ..SearchItems::default() };
        if std::mem::replace(&mut *wanted.write_value(), search.clone()) == search {
            return;
        }
        spawn_local(async move {
            match browser::get(&format!("/api/items?{}", query_string(&search))).await {
                // Answers can overtake each other.
                _ if *wanted.read_value() != search => {}
                Ok(page) => {
                    first.get_untracked().inspect(|it| it.remove());
                    found.set(Some((search, page)));
                }
                Err(error) => answer.set(Some(Err(error))),
            }
        });
    };
    // For whatever was typed while the page was still loading.
    Effect::new(look_up);

    let can_give = giving.is_some();
    let results = view! {
        <div node_ref=first>{children()}</div>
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
        {match giving {
            Some(giving) => give_form(giving, answer, results).into_any(),
            None => results.into_any(),
        }}
        <div class="toast" aria-live="polite">
            {move || answer.read().as_ref().map(widgets::answer)}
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

#[derive(Serialize)]
struct Give {
    item: String,
    count: u32,
    enchantments: String,
    name: Option<String>,
}

fn give_form(
    giving: Giving,
    answer: RwSignal<Option<Result<Reply>>>,
    results: impl IntoView,
) -> impl IntoView {
    let [player, count, enchantments, name] =
        std::array::from_fn(|_| NodeRef::<html::Input>::new());
    let give = move |event: ev::SubmitEvent| {
        let button = event.submitter().and_then(|it| it.dyn_into::<HtmlButtonElement>().ok());
        let (Some(button), Some(player), Some(count)) = (button, player.get(), count.get()) else {
            return;
        };
        event.prevent_default();
        let typed = |field: NodeRef<html::Input>| {
            field.get().map(|it| it.value()).filter(|it| !it.trim().is_empty())
        };
        let (enchantments, name) = (typed(enchantments).unwrap_or_default(), typed(name));
        let give = Give {
            item: button.value(),
            count: count.value_as_number() as u32,
            enchantments,
            name,
        };
        answer.set(None);
        spawn_local(async move {
            let send = async {
                let player: PlayerName = player.value().parse()?;
                browser::post(&format!("/api/players/{player}/give"), &give).await
            };
            answer.set(Some(send.await));
        });
    };
    // The second click of a double click must not give again.
    let once = |event: ev::MouseEvent| {
        if event.detail() > 1 && event.target().is_some_and(|it| it.has_type::<HtmlButtonElement>())
        {
            event.prevent_default();
        }
    };
    view! {
        <form method="post" action="/forms/players/give" on:submit=give on:click=once>
            {giving.pass.fields()}
            // Enter in a field presses a form's first button, which would give the first item.
            <input type="submit" value="Pick an item below." disabled hidden />
            <div class="row give-bar">
                <label>
                    "Give to "
                    <input
                        node_ref=player
                        name="player"
                        value=giving.player
                        list="online"
                        placeholder="Player"
                        size="16"
                        autocomplete="off"
                        required
                    />
                </label>
                " "
                <label>
                    "Count "
                    <input
                        node_ref=count
                        name="count"
                        type="number"
                        value="1"
                        min="1"
                        max=MAX_GIVE_COUNT
                        size="4"
                        required
                    />
                </label>
                <datalist id="online">
                    {giving
                        .online
                        .into_iter()
                        .map(|name| view! { <option value=name></option> })
                        .collect_view()}
                </datalist>
                <details class="extras">
                    <summary>"Enchant or name it"</summary>
                    <input
                        node_ref=enchantments
                        name="enchantments"
                        aria-label="Enchantments"
                        placeholder="sharpness 5, mending"
                    />
                    " "
                    <input
                        node_ref=name
                        name="name"
                        aria-label="Its name"
                        placeholder="Its name"
                        maxlength="64"
                    />
                </details>
            </div>
            {results}
        </form>
    }
}
