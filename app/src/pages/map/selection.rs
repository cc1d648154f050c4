//! What can be done with the marked place or box.

use leptos::prelude::*;
use model::action::FormTarget;
use model::{
    BlockBox, BlockPos, Bounds, DiffBlocks, MapColumn, Permission, SetTokenLimits, TeleportSafely,
    TokenInfo, TokenLimits, title_case,
};

use super::MapView;
use super::toolbar::{moments, option_of};
use crate::components::{
    ActionForm, BoundsFields, Card, ConfirmedForm, Field, Foldout, Hidden, Problem, Select,
};
use crate::context::page_context;
use crate::urls::{MAP_PATH, inspector_path};

#[component]
pub fn SelectionCard<'a>(map: &'a MapView) -> AnyView {
    let query = &map.query;
    let clear = view! { <a class="button" href=page_context().link_with(&[("at", ""), ("pos1", ""), ("pos2", "")])>"Clear"</a> }.into_any();
    let (title, content) = match (query.bounds(), query.try_selection()) {
        (Some(bounds), _) => ("This box", box_actions(map, bounds, clear)),
        (None, Some(Ok(area))) => ("This place", place_actions(map, area.min, clear)),
        (None, failed) => {
            let form = view! { <Field name="at" label="Coordinates" placeholder="x z, or x y z" compact=true value=query.text("at") required=true /> };
            ("Go to a place", view! { <Problem error=failed.and_then(Result::err) /> {address_form(map, "Go", form.into_any())} }.into_any())
        }
    };
    view! { <Card title>{content}</Card> }.into_any()
}

/// Its action has an empty fragment, so that the view moves to what was typed.
fn address_form(map: &MapView, label: &'static str, fields: AnyView) -> AnyView {
    let kept = ["backup", "since", "search"]
        .map(|name| view! { <Hidden name value=map.query.text(name) /> });
    let dimension = map.query.dimension().to_string();
    view! {
        <form class="row" action=format!("{MAP_PATH}#")>
            {fields} {kept} <Hidden name="dimension" value=dimension /> <button type="submit">{label}</button>
        </form>
    }
    .into_any()
}

fn ground_y(map: &MapView) -> Option<i32> {
    map.ground.as_ref()?.as_ref().ok()?.y
}

fn place_actions(map: &MapView, at: BlockPos, clear: AnyView) -> AnyView {
    let (context, dimension) = (page_context(), map.query.dimension());
    let pos = if map.query.has_height() {
        Some(at)
    } else {
        ground_y(map).map(|y| BlockPos { y: y + 1, ..at })
    };
    let ground = match map.ground.clone() {
        Some(Ok(MapColumn { block, biome, water_depth, saved_at, .. })) => {
            let water = if water_depth > 0 { " under water" } else { "" };
            format!(
                "The surface is {}{water}, in {}. It was saved {}.",
                title_case(&block),
                title_case(&biome),
                saved_at.ago(context.now)
            )
        }
        other => other.and_then(Result::err).map(|it| it.message).unwrap_or_default(),
    };
    let options: Vec<_> =
        map.players().filter(|it| it.online).map(|it| (it.name.clone(), it.name.clone())).collect();
    let inspect = pos.map(|pos| view! { <a class="button" href=inspector_path(BlockBox::between(pos, pos), &dimension)>"Inspect"</a> " " });
    let teleport = pos.filter(|_| !options.is_empty() && context.allows(Permission::Administer)).map(|pos| {
        view! {
            <ActionForm target={FormTarget::of::<TeleportSafely>()} variant=pos.spaced() class="row">
                <Select name="player" label="Who is moved" compact=true options />
                <Hidden name="pos" value=pos.spaced() />
                <Hidden name="dimension" value=dimension.to_string() />
                <button type="submit">"Teleport here"</button>
            </ActionForm>
        }
    });
    let name = pos.map_or(format!("x {}, z {}", at.x, at.z), |pos| pos.to_string());
    view! { <p><b class="mono">{name}</b> " " {ground}</p> <p class="row">{inspect} {clear}</p> {teleport} }.into_any()
}

fn box_actions(map: &MapView, bounds: Bounds, clear: AnyView) -> AnyView {
    let area @ BlockBox { min, max } = bounds.area();
    let [width, _, depth] = area.size();
    // Of a box as high as the world, the part around the ground is the one to look at.
    let around_ground = ground_y(map).filter(|_| !map.query.has_height()).map(|y| BlockBox {
        min: BlockPos { y: y - 8, ..min },
        max: BlockPos { y: y + 15, ..max },
    });
    let inspect = inspector_path(around_ground.unwrap_or(area), &bounds.dimension);
    let corners = view! {
        <Field name="pos1" label="One corner" compact=true value=min.spaced() required=true />
        <Field name="pos2" label="Opposite corner" compact=true value=max.spaced() required=true />
    };
    let corners = address_form(map, "Change", corners.into_any());
    let builders: Vec<_> = map.builders.iter().map(|builder| give_to(builder, &bounds)).collect();
    let builders = (!builders.is_empty()).then(|| view! { <Foldout label="Give it to a builder"><div class="vertical">{builders}</div></Foldout> });
    view! {
        <p><b class="mono">{area.to_string()}</b> {format!(" is {width} by {depth} blocks.")}</p>
        <p class="row"><a class="button" href=inspect>"Inspect"</a> " " {clear}</p>
        <Foldout label="Change its corners">{corners}</Foldout>
        {builders}
        {compare_form(map, bounds)}
    }
    .into_any()
}

fn give_to(builder: &TokenInfo, bounds: &Bounds) -> AnyView {
    let before = builder
        .limits
        .bounds
        .as_ref()
        .map(|old| format!(", in place of {old}"))
        .unwrap_or_default();
    let warning =
        format!("{} may then edit {bounds}{before}. Whatever it has under way ends.", builder.name);
    let TokenLimits { may_step, may_tell, may_program, .. } = builder.limits;
    let [may_step, may_tell, may_program] =
        [may_step, may_tell, may_program].map(|may| if may { "true" } else { "" });
    let bounds = bounds.clone();
    view! {
        <div class="row apart top">
            <b>{builder.name.to_string()}</b> " "
            <ConfirmedForm target={FormTarget::with::<SetTokenLimits>(builder.id)} variant=bounds.to_string() label="Set its bounds" warning>
                <BoundsFields bounds /> <Hidden name="may_step" value=may_step /> <Hidden name="may_tell" value=may_tell />
                <Hidden name="may_program" value=may_program />
            </ConfirmedForm>
        </div>
    }
    .into_any()
}

fn compare_form(map: &MapView, bounds: Bounds) -> AnyView {
    let (query, backups) = (&map.query, map.backups.as_deref().unwrap_or_default());
    let Some(newest) = backups.first() else {
        let link = page_context()
            .allows(Permission::Administer)
            .then(|| view! { <a href="/backups">"Turn them on."</a> });
        return view! { <p class="muted">"With backups, a box can be put back as it was. " {link}</p> }.into_any();
    };
    // With changes marked, the two moments on the map are the ones to compare.
    let (good, bad) = (
        option_of(query.since.or(query.backup).or(Some(newest.id))),
        option_of(query.since.and(query.backup)),
    );
    let (earlier, later) =
        (moments(backups), [moments(backups), vec![(String::new(), "Now".to_owned())]].concat());
    let label = if page_context().allows(Permission::Administer) {
        "Compare, and preview a restore"
    } else {
        "Compare"
    };
    view! {
        <h3>"Turn back time"</h3>
        <ActionForm target={FormTarget::of::<DiffBlocks>()} variant=format!("{good} {bad}") class="filters single">
            <BoundsFields bounds />
            <Select name="backup" label="A good moment" options=earlier chosen=good />
            <Select name="to" label="A bad moment" options=later chosen=bad />
            <button type="submit" class="primary">{label}</button>
        </ActionForm>
    }
    .into_any()
}
