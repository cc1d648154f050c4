//! One player: how they are, what they carry, and what can be done to them.

use leptos::prelude::*;
use model::action::FormTarget;
use model::{DimensionId, Permission, PlayerVisit, Profile, SavedPlayer, ServerAction, ServerVerb};

use super::actions::ManagePlayerCard;
use super::gifts::GiftsCard;
use super::inventory::Inventories;
use crate::components::{ActionForm, Card, Layout, Message, PlayerBadges, Problem, Table, Tone};
use crate::context::page_context;

#[component]
pub fn ProfilePage(profile: Profile) -> AnyView {
    let context = page_context();
    let Profile { player, saved, why_not_saved, ban_ends_at, visits, gifts, .. } = profile;
    let subtitle = player.uuid.as_deref().unwrap_or("The server does not know this player yet.");
    let subtitle = subtitle.to_owned();
    let ban_end = ban_ends_at.map(|end| {
        let text = format!("This ban ends at {}.", (context.local_time)(end));
        view! { <Message tone=Tone::Plain text /> }
    });
    // Someone known only by their UUID has no name to put into a command.
    let has_name = player.uuid.as_ref() != Some(&player.name);
    let manage = (has_name && context.status.minecraft.connected)
        .then(|| view! { <ManagePlayerCard player=player.name.clone() /> });
    let saved = match &saved {
        Some(saved) => view! {
            <SavedFacts saved play_seconds=player.play_seconds is_online=player.online />
            <Inventories saved />
        }
        .into_any(),
        None => view! { <p class="muted">{why_not_saved}</p> }.into_any(),
    };
    let visit_row = |visit: &PlayerVisit| {
        let seconds = (visit.last_seen.0 - visit.joined_at.0).unsigned_abs();
        vec![(context.local_time)(visit.joined_at).into_any(), duration(seconds).into_any()]
    };
    let rows = visits.iter().map(visit_row).collect();
    let empty = "The panel has not seen this player join.";
    view! {
        <Layout title=player.name.clone() subtitle>
            <div class="row"><PlayerBadges player=&player /></div>
            <Problem error=context.connection_problem() />
            {ban_end}
            <GiftsCard gifts />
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

fn duration(seconds: u64) -> String {
    match (seconds / 3600, seconds / 60 % 60) {
        (0, minutes) => format!("{minutes} min"),
        (hours, minutes) => format!("{hours} h {minutes} min"),
    }
}

#[component]
fn SavedFacts<'a>(saved: &'a SavedPlayer, play_seconds: Option<u64>, is_online: bool) -> AnyView {
    let context = page_context();
    let [x, y, z] = saved.position.map(f64::floor);
    let known = saved.dimension.parse::<DimensionId>().ok();
    let dimension = known.as_ref().map_or(&*saved.dimension, DimensionId::title);
    let unknown = || "unknown".to_owned();
    let facts = [
        ("Position", format!("{x}, {y}, {z} in {dimension}")),
        ("Health", format!("{:.1} of 20", saved.health)),
        ("Food", format!("{} of 20", saved.food)),
        ("Level", saved.level.to_string()),
        ("Game mode", saved.game_mode.map_or_else(unknown, |mode| mode.to_string())),
        ("Play time", play_seconds.map_or_else(unknown, duration)),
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
        <dl class="facts short">{facts.map(fact)}</dl>
    }
    .into_any()
}
