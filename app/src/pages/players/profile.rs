//! One player: how they are, what they carry, and what can be done to them.

use leptos::prelude::*;
use model::action::FormTarget;
use model::{
    Ban, BlockBox, BlockPos, DimensionId, Error, GearHistory, Permission, Player, PlayerVisit,
    Profile, SavedPlayer, ServerAction, ServerVerb, UnixTime, length_of_time,
};

use super::actions::{BanEndForm, ManagePlayerCard};
use super::gear::GearCard;
use super::gifts::GiftsCard;
use super::inventory::Inventories;
use crate::components::{ActionForm, Card, Layout, PlayerBadges, Table, face, formatted, map_link};
use crate::context::page_context;
use crate::urls::inspector_path;

#[component]
pub fn ProfilePage(profile: Profile, gear: GearHistory, problem: Option<Error>) -> AnyView {
    let context = page_context();
    let Profile { player, saved, why_not_saved, ban, ban_ends_at, visits, gifts } = profile;
    let subtitle = player.uuid.as_deref().unwrap_or("The server does not know this player yet.");
    let subtitle = subtitle.to_owned();
    let ban = (ban.is_some() || ban_ends_at.is_some()).then(
        || view! { <BanCard player=player.clone() ban=ban.unwrap_or_default() end=ban_ends_at /> },
    );
    // Someone known only by their UUID has no name to put into a command.
    let manage = player.has_name().then(|| view! { <ManagePlayerCard player=player.clone() /> });
    let picture = face(&player.name, player.uuid.as_deref()).into_any();
    let key = player.uuid.clone().unwrap_or(player.name.clone());
    let gear = view! { <GearCard player=player.name.clone() key gear error=problem present=saved.clone() /> };
    let saved = match &saved {
        Some(saved) => view! {
            <SavedFacts saved player=&player />
            <Inventories saved />
        }
        .into_any(),
        None => view! { <p class="muted">{why_not_saved}</p> }.into_any(),
    };
    let visit_row = |visit: &PlayerVisit| {
        let seconds = (visit.last_seen.0 - visit.joined_at.0).unsigned_abs();
        vec![context.local_time(visit.joined_at).into_any(), length_of_time(seconds).into_any()]
    };
    let rows = visits.iter().map(visit_row).collect();
    let empty = "The panel has not seen this player join.";
    view! {
        <Layout title=player.name.clone() subtitle picture>
            <div class="row"><PlayerBadges player=&player /></div>
            {ban}
            <GiftsCard gifts />
            {gear}
            <div class="columns top">
                {manage}
                <div class="vertical">
                    <Card title="As last saved">{saved}</Card>
                    <Card title="Visits"><Table headings=&["Joined", "Stayed"] rows empty /></Card>
                </div>
            </div>
        </Layout>
    }
    .into_any()
}

#[component]
fn BanCard(player: Player, ban: Ban, end: Option<UnixTime>) -> AnyView {
    let context = page_context();
    let end = end.map_or("Never".to_owned(), |end| {
        let left = length_of_time((end.0 - context.now.0 + 59).max(0).unsigned_abs() / 60 * 60);
        format!("{}, in {left}", context.local_time(end))
    });
    let facts = [
        ("Reason", ban.reason),
        ("By", ban.source),
        ("Since", ban.created_at.map(|at| context.local_time(at)).unwrap_or_default()),
        ("Ends", end),
    ];
    let facts = facts.into_iter().filter(|(_, value)| !value.is_empty());
    let facts = facts
        .map(|(name, value)| view! { <dt class="muted">{name}</dt> <dd>{formatted(&value)}</dd> });
    let change = (player.has_name() && context.allows(Permission::Moderate))
        .then(|| view! { <BanEndForm player=player.name /> });
    view! { <Card title="Banned"><dl class="facts short">{facts.collect_view()}</dl> {change}</Card> }.into_any()
}

#[component]
fn SavedFacts<'a>(saved: &'a SavedPlayer, player: &'a Player) -> AnyView {
    let (context, play_seconds, is_online) = (page_context(), player.play_seconds, player.online);
    let pos @ BlockPos { x: _, y: _, z: _ } = BlockPos::containing(saved.position);
    let area = BlockBox::between(pos, pos);
    let known = saved.dimension.parse::<DimensionId>().ok();
    let dimension = known.as_ref().map_or(&*saved.dimension, DimensionId::title);
    let position = known
        .as_ref()
        .map_or_else(|| area.min.to_string().into_any(), |known| map_link(area, known));
    let inspect = known.as_ref().map(|known| match is_online {
        true => crate::urls::with_query("/world", &[("player", &player.name)]),
        false => inspector_path(area, known),
    });
    let inspect = inspect.map(|href| view! { " · " <a href=href>"Inspect"</a> });
    let unknown = || "unknown".to_owned();
    let facts = [
        ("Health", format!("{:.1} of 20", saved.health)),
        ("Food", format!("{} of 20", saved.food)),
        ("Level", saved.level.to_string()),
        ("Game mode", saved.game_mode.map_or_else(unknown, |mode| mode.to_string())),
        ("Play time", play_seconds.map_or_else(unknown, length_of_time)),
    ];
    let fact = |(name, value)| view! { <dt class="muted">{name}</dt> <dd>{value}</dd> };
    let save = (is_online && context.allows(Permission::Administer)).then(|| {
        view! {
            <ActionForm target={FormTarget::with::<ServerAction>(ServerVerb::Save)}>
                <button type="submit">"Save now"</button>
            </ActionForm>
        }
    });
    let caveat = if is_online { " They are online, so it may have changed." } else { "" };
    let age = format!("Saved {}.{caveat}", saved.saved_at.ago(context.now));
    view! {
        <div class="row apart">
            <p class="muted grow">{age}</p>
            {save}
        </div>
        <dl class="facts short">
            <dt class="muted">"Position"</dt> <dd>{position} {format!(" in {dimension}")} {inspect}</dd>
            {facts.map(fact)}
        </dl>
    }
    .into_any()
}
