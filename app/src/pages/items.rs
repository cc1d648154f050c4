//! The item catalog.

mod icons;
mod list;

use leptos::prelude::*;
use model::action::FormTarget;
use model::{
    Category, ItemPage, Job, MAX_GIVE_COUNT, Permission, PlayerAction, PlayerVerb, SearchItems,
};

use self::icons::IconsOffer;
use self::list::item_list;
use crate::components::{
    ActionForm, Confirmation, Field, FormError, Layout, Message, Pager, SearchBox, Select, Tone,
};
use crate::context::page_context;

#[component]
pub fn ItemsPage(
    search: SearchItems,
    found: ItemPage,
    online: Vec<String>,
    download: Option<Job>,
) -> AnyView {
    let context = page_context();
    let version = context.status.game_version.as_ref().map_or("1.21.1", |version| &version.name);
    let subtitle = format!("The items of Minecraft {version}, CC:Tweaked and the server's mods.");
    let ItemPage { total, items, mods, has_game_icons, warnings } = found;
    let is_admin = context.allows(Permission::Administer);
    let summary = match total {
        0 => "No item matches. Try fewer words.".to_owned(),
        total => model::counted(total, "item"),
    };
    let results = view! {
        <p class="muted count" role="status">{summary}</p>
        <ul class="items" inner_html=item_list(&items, is_admin)></ul>
    };
    let results = match is_admin {
        true => view! { <GiveForm online>{results}</GiveForm> }.into_any(),
        false => results.into_any(),
    };
    let choices = |any: &str, values: Vec<String>| -> Vec<_> {
        let named = values.into_iter().map(|value| (value.clone(), value.replace('_', " ")));
        [(String::new(), any.to_owned())].into_iter().chain(named).collect()
    };
    let kinds = choices("Any kind", Category::ALL.iter().map(Category::to_string).collect());
    let mods = choices("Any mod", mods);
    let warning = |text: String| view! { <Message tone=Tone::Warning text /> };
    let SearchItems { category, namespace, offset, .. } = search;
    view! {
        <Layout title="Items" subtitle>
            {warnings.into_iter().filter(|_| is_admin).map(warning).collect_view()}
            <SearchBox
                field="q"
                label="Search by name or id, such as: diamond sword"
                resets="offset"
                own_fields=&["category", "mod"]
                autofocus=true
            >
                <Select name="category" label="Kind of item" compact=true options=kinds chosen=category />
                <Select name="mod" label="Mod" compact=true options=mods chosen=namespace />
            </SearchBox>
            {results}
            <Pager field="offset" offset size=SearchItems::DEFAULT_LIMIT total />
            {(is_admin && !has_game_icons).then(|| view! { <IconsOffer download /> })}
            <p class="muted">
                "Item data from "
                <a href="https://github.com/PrismarineJS/minecraft-data">"minecraft-data"</a>
                " and " <a href="https://tweaked.cc/">"CC:Tweaked"</a> "."
            </p>
        </Layout>
    }
    .into_any()
}

/// The form around the results, in which each item's button gives that item. All its fields stay in
/// sight, so that none applies unseen.
#[component]
fn GiveForm(online: Vec<String>, children: Children) -> AnyView {
    let only_player = online.first().filter(|_| online.len() == 1).cloned();
    let player = page_context().query().remove("player").or(only_player).unwrap_or_default();
    let suggestion = |name: String| view! { <option value=name></option> };
    view! {
        <ActionForm target={FormTarget::with::<PlayerAction>(PlayerVerb::Give)}>
            // Enter in a field presses a form's first button, which would give the first item.
            <input type="submit" value="Pick an item below." disabled hidden />
            <div class="give-bar">
                <Field name="player" label="Give to" value=player list="online" placeholder="Player" required=true />
                <Confirmation name="sure_of_name" about="player" label="Keep it for this name anyway" />
                <Field name="count" label="Count" kind="number" value="1" range=[1, MAX_GIVE_COUNT] required=true />
                <Field name="enchantments" label="Enchantments" placeholder="sharpness 5, mending" />
                <Field name="name" label="Its name" max_length=64 />
                <FormError />
            </div>
            <datalist id="online">{online.into_iter().map(suggestion).collect_view()}</datalist>
            {children()}
        </ActionForm>
    }
    .into_any()
}
