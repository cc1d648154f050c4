//! The list of blueprints, and the two ways to add one.

mod detail;
mod report;

use leptos::prelude::*;
use model::action::{Fields, FormTarget};
use model::{BlueprintInfo, Permission, SaveBlueprint, UploadBlueprint, counted};

pub use self::detail::BlueprintPage;
use crate::components::{ActionForm, BoxFields, Card, Checkbox, Field, Layout, Listing, Table};
use crate::context::page_context;

#[component]
pub fn BlueprintsPage(blueprints: Vec<BlueprintInfo>) -> AnyView {
    let Listing { items, search, pager } =
        Listing::new("blueprints", blueprints, |it| format!("{} {}", it.name, it.actor));
    let rows = items.into_iter().map(row).collect();
    let adding = page_context()
        .allows(Permission::EditWorld)
        .then(|| view! { <div class="columns top"><UploadCard /><SaveCard /></div> });
    view! {
        <Layout title="Blueprints" subtitle="Builds that are kept under a name, to place, to download, or to build by hand.">
            {adding}
            <Card title="Kept blueprints">
                {search}
                <Table headings=&["Name", "Size", "Added"] rows empty="There are none to show." />
                {pager}
            </Card>
        </Layout>
    }
    .into_any()
}

fn row(info: BlueprintInfo) -> Vec<AnyView> {
    let (size, origin) = (size_of(&info), origin_of(&info));
    vec![
        view! { <a href=format!("/blueprints/{}", info.id)>{info.name}</a> }.into_any(),
        size.into_any(),
        origin.into_any(),
    ]
}

fn size_of(BlueprintInfo { size: [x, y, z], blocks, .. }: &BlueprintInfo) -> String {
    format!("{x} × {y} × {z}, {}", counted(*blocks, "block"))
}

fn origin_of(info: &BlueprintInfo) -> String {
    format!(
        "{} by {}, {}",
        if info.is_upload { "Uploaded" } else { "Saved" },
        info.actor,
        info.at.ago(page_context().now)
    )
}

#[component]
fn UploadCard() -> AnyView {
    view! {
        <Card title="Upload a file">
            <ActionForm target={FormTarget::of::<UploadBlueprint>()} class="long-form" has_file=true>
                <div class="filters"><Field name={Fields::FILE} kind="file" label="A .schem, .litematic or structure .nbt file, of at most 4 MB" required=true /></div>
                <div class="filters"><Field name="name" label="Name" placeholder="That of the file" max_length=64 /></div>
                <Checkbox name="replace" label="Replace a blueprint of that name" />
                <button type="submit" class="primary">"Upload"</button>
            </ActionForm>
        </Card>
    }
    .into_any()
}

#[component]
fn SaveCard() -> AnyView {
    view! {
        <Card title="Save a box of this world">
            <ActionForm target={FormTarget::of::<SaveBlueprint>()} class="long-form">
                <div class="filters"><BoxFields pos1=String::new() pos2=String::new() dimension=String::new() /></div>
                <div class="filters"><Field name="name" label="Name" max_length=64 required=true /></div>
                <Checkbox name="replace" label="Replace a blueprint of that name" />
                <button type="submit" class="primary">"Save"</button>
            </ActionForm>
        </Card>
    }
    .into_any()
}
