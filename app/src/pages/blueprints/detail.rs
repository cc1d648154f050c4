//! One blueprint: its picture, its files, its materials, and the form that places it.

use leptos::prelude::*;
use model::action::{FormTarget, route_path};
use model::{
    BlueprintDetail, BlueprintFormat, BlueprintInfo, CheckMaterials, CopyBlocks, Corner,
    DeleteBlueprint, DrawBlueprint, ExportBlueprint, Material, Notice, Permission,
};

use super::report::BuildReportCard;
use super::{origin_of, size_of};
use crate::components::{
    ActionForm, BoxFields, Card, Checkbox, ConfirmedForm, DimensionSelect, Field, Hidden, Layout,
    Message, NoticeCard, Select, Tone, swatch,
};
use crate::context::page_context;

#[component]
pub fn BlueprintPage(detail: BlueprintDetail) -> AnyView {
    let context = page_context();
    let report = match context.notice.clone() {
        Some(Notice::Built(report)) => {
            Some(view! { <BuildReportCard report=*report /> }.into_any())
        }
        Some(Notice::Materials(checked)) => Some(missing_materials(*checked)),
        _ => None,
    };
    let BlueprintDetail { info, materials, warnings, .. } = detail;
    let placing =
        context.allows(Permission::EditWorld).then(|| view! { <PlaceCard info=info.clone() /> });
    view! {
        <Layout title=info.name.clone() subtitle=format!("{}. {}.", size_of(&info), origin_of(&info))>
            {report}
            {warnings.into_iter().map(|text| view! { <Message tone=Tone::Warning text /> }).collect_view()}
            <div class="columns top"><PreviewCard info=info.clone() /> {placing}</div>
            <MaterialsCard info materials />
        </Layout>
    }
    .into_any()
}

/// What was last entered in a field of the page's forms.
fn remembered(field: &str) -> String {
    page_context().query().get(field).cloned().unwrap_or_default()
}

#[component]
fn PreviewCard(info: BlueprintInfo) -> AnyView {
    let (context, from) =
        (page_context(), remembered("from").parse::<Corner>().unwrap_or_default());
    let picture = format!("{}?from={from}", route_path::<DrawBlueprint, 1>([&info.id]));
    let corner = |&corner: &Corner| {
        view! { <a aria-current=(corner == from).then_some("true") href=context.link_with(&[("from", corner.as_str())])>{corner.as_str()}</a> }
    };
    let download = |&format: &BlueprintFormat| {
        let label = match format {
            BlueprintFormat::Schem => ".schem",
            BlueprintFormat::SchemV2 => ".schem, version 2",
            BlueprintFormat::Litematic => ".litematic",
            BlueprintFormat::Structure => ".nbt",
        };
        view! { <a class="button" href=format!("{}?format={format}", route_path::<ExportBlueprint, 1>([&info.id]))>{label}</a> " " }
    };
    let (corners, downloads) = (
        Corner::ALL.iter().map(corner).collect_view(),
        BlueprintFormat::ALL.iter().map(download).collect_view(),
    );
    let warning = format!(
        "The blueprint {} is deleted for good. What has been placed from it stays.",
        info.name
    );
    let delete = context.allows(Permission::EditWorld).then(|| view! { <ConfirmedForm target={FormTarget::with::<DeleteBlueprint>(info.id)} label="Delete" warning /> });
    view! {
        <Card title="Preview">
            <img class="isometric" src=picture alt=format!("The blueprint, from the {from}") />
            <div class="switch" role="group" aria-label="The corner to look from">{corners}</div>
            <p class="row">"Download as " {downloads}</p>
            {delete}
        </Card>
    }
    .into_any()
}

#[component]
fn PlaceCard(info: BlueprintInfo) -> AnyView {
    let options = |all: &[(&str, &str)]| {
        all.iter().map(|&(value, label)| (value.to_owned(), label.to_owned())).collect::<Vec<_>>()
    };
    let turns = options(&[
        ("0", "Not at all"),
        ("90", "90° clockwise"),
        ("180", "180°"),
        ("270", "90° anticlockwise"),
    ]);
    let mirrors = options(&[("", "No"), ("x", "East to west"), ("z", "North to south")]);
    view! {
        <Card title="Place it">
            <ActionForm target={FormTarget::of::<CopyBlocks>()} class="long-form">
                <Hidden name="blueprint" value=info.name />
                <div class="filters">
                    <Field name="to" label="Lowest north-west corner" value=remembered("to") placeholder="x y z" required=true />
                    <DimensionSelect chosen=remembered("dimension").parse().ok() />
                </div>
                <div class="filters">
                    <Select name="rotation" label="Turned" options=turns chosen=remembered("rotation") />
                    <Select name="mirror" label="Mirrored" options=mirrors chosen=remembered("mirror") />
                </div>
                <div class="filters"><Field name="swap" label="Other blocks for some ids" value=remembered("swap") placeholder="grass=short_grass" /></div>
                <Checkbox name="skip_air" checked=!remembered("skip_air").is_empty() label="Keep what is there where the blueprint has air" />
                <div class="row">
                    <button type="submit" class="primary" name="dry_run" value="true">"See what would happen"</button>
                    <button type="submit">"Place it"</button>
                </div>
            </ActionForm>
        </Card>
    }
    .into_any()
}

#[component]
fn MaterialsCard(info: BlueprintInfo, materials: Vec<Material>) -> AnyView {
    let none = materials.is_empty().then(|| view! { <p class="muted">"It takes no items."</p> });
    view! {
        <Card title="Materials">
            <ActionForm target={FormTarget::with::<CheckMaterials>(info.id)} class="long-form">
                <div class="filters"><BoxFields pos1=remembered("pos1") pos2=remembered("pos2") dimension=remembered("dimension") /></div>
                <button type="submit">"Check the chests in this box"</button>
            </ActionForm>
            <ul class="materials">{materials.iter().map(|it| material(&it.item, it.needed)).collect_view()}</ul>
            {none}
        </Card>
    }
    .into_any()
}

fn missing_materials(BlueprintDetail { materials, note, .. }: BlueprintDetail) -> AnyView {
    let lacking = |it: &Material| it.missing.filter(|&n| n > 0).map(|n| material(&it.item, n));
    let missing: Vec<_> = materials.iter().filter_map(lacking).collect();
    let (tone, text) = match missing.is_empty() {
        true => (Tone::Good, "The containers in the box hold everything that it takes."),
        false => (Tone::Warning, "The containers in the box lack these items."),
    };
    view! {
        <NoticeCard title="What is missing">
            <Message tone text />
            <ul class="materials">{missing}</ul>
            {note.map(|note| view! { <p class="muted">{note}</p> })}
        </NoticeCard>
    }
    .into_any()
}

fn material(item: &str, count: usize) -> AnyView {
    let name = item.trim_start_matches("minecraft:").replace('_', " ");
    view! { <li>{swatch(item, false)} <span><b>{count}</b> " " {name}</span></li> }.into_any()
}
