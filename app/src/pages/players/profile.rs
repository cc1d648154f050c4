use leptos::prelude::*;
use model::{Permission, PlayerVisit, Profile, SavedPlayer};

use super::actions::actions;
use super::slots::slots;
use crate::pages::Visit;
use crate::pages::parts::{card, problem, table};
use crate::widgets::{self, Tone};

/// One player: how they are, what they carry, and what can be done to them.
pub fn profile(visit: &Visit, profile: &Profile) -> String {
    let player = &profile.player;
    visit.page(
        &player.name,
        player.uuid.as_deref().unwrap_or("The server does not know this player yet."),
        || {
            let ban = profile.ban_ends_at.map(|end| {
                widgets::message(
                    Tone::Plain,
                    "",
                    &format!("The panel lifts this ban at {}.", (visit.local_time)(end)),
                )
            });
            let state = match &profile.saved {
                Some(saved) => (facts(visit, profile, saved), slots(saved)).into_any(),
                None => view! { <p class="muted">{profile.why_not_saved.clone()}</p> }.into_any(),
            };
            // Someone known only by their UUID has no name to put into a command.
            let can_act =
                visit.status.minecraft.connected && player.uuid.as_ref() != Some(&player.name);
            let stay = |stay: &PlayerVisit| {
                vec![
                    (visit.local_time)(stay.joined_at).into_any(),
                    length((stay.last_seen.0 - stay.joined_at.0).unsigned_abs()).into_any(),
                ]
            };
            let visits = table(
                &["Joined", "Stayed"],
                profile.visits.iter().map(stay).collect(),
                "The panel has seen none.",
            );
            view! {
                <div class="row">{widgets::player_badges(player)}</div>
                {visit.status.minecraft.problem.as_ref().map(problem)}
                {ban}
                {super::waiting_gifts(visit, &profile.gifts)}
                <div class="columns top">
                    {can_act.then(|| actions(visit, player))}
                    <div class="pile">{card("As last saved", state)} {card("Visits", visits)}</div>
                </div>
            }
            .into_any()
        },
    )
}

fn length(seconds: u64) -> String {
    match (seconds / 3600, seconds / 60 % 60) {
        (0, minutes) => format!("{minutes} min"),
        (hours, minutes) => format!("{hours} h {minutes} min"),
    }
}

fn facts(visit: &Visit, profile: &Profile, saved: &SavedPlayer) -> AnyView {
    let [x, y, z] = saved.position.map(f64::floor);
    let unknown = || "unknown".to_owned();
    let facts = [
        (
            "Position",
            format!("{x}, {y}, {z} in {}", saved.dimension.trim_start_matches("minecraft:")),
        ),
        ("Health", format!("{:.1} of 20", saved.health)),
        ("Food", format!("{} of 20", saved.food)),
        ("Level", saved.level.to_string()),
        ("Game mode", saved.game_mode.map_or_else(unknown, |mode| mode.to_string())),
        ("Play time", profile.play_seconds.map_or_else(unknown, length)),
    ];
    let is_stale = profile.player.online;
    let refresh = (is_stale && visit.may(Permission::Administer)).then(|| {
        visit.form(
            "server/save",
            "",
            view! { <button type="submit">"Save now"</button> }.into_any(),
        )
    });
    let caveat = if is_stale { " They are online, so it may have changed." } else { "" };
    view! {
        <div class="row apart">
            <p class="muted grow">{format!("Saved {}.{caveat}", saved.saved_at.ago(visit.now))}</p>
            {refresh}
        </div>
        <dl class="facts short">
            {facts
                .map(|(name, value)| {
                    view! {
                        <dt class="muted">{name}</dt>
                        <dd>{value}</dd>
                    }
                })}
        </dl>
    }
    .into_any()
}
