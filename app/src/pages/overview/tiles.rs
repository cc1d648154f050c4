//! The four figures at the top of the Overview page.

use leptos::prelude::*;
use model::{DiskSpace, HistoryPoint, Permission, Player, PlayerList, Vitals, size_in_bytes};

use super::TICK_BUDGET_MS;
use crate::components::{Tone, face};
use crate::context::page_context;
use crate::urls::player_path;

const UNKNOWN: &str = "Unknown";

/// The Players page has the rest.
const MAX_FACES: usize = 12;

/// With less than this left, a save can fail soon.
const LOW_DISK_BYTES: u64 = 2_000_000_000;

fn tile(
    title: &'static str,
    tone: Tone,
    figure: String,
    detail: impl IntoView + 'static,
) -> AnyView {
    view! {
        <section class="card tile" data-key=title>
            <h2>{title}</h2>
            <p class=format!("figure {}", tone.class())>{figure}</p>
            <div class="muted">{detail}</div>
        </section>
    }
    .into_any()
}

#[component]
pub fn Tiles(players: PlayerList, vitals: Vitals, today: Vec<HistoryPoint>) -> AnyView {
    let longest = today.iter().filter_map(|it| it.tick_ms_max).max_by(f64::total_cmp);
    let most = today.iter().map(|it| it.players as usize).max().unwrap_or_default();
    let tiles =
        [game(), tick_time(vitals.tick_ms, longest), online(players, most), disk(vitals.disk)];
    view! { <div class="tiles">{tiles}</div> }.into_any()
}

fn game() -> AnyView {
    let status = &page_context().status;
    let (tone, state) = match (status.minecraft.unanswered_seconds, &status.minecraft.address) {
        (Some(_), _) => (Tone::Warning, "Not answering"),
        (None, Some(_)) => (Tone::Good, "Up"),
        (None, None) => (Tone::Bad, "Not connected"),
    };
    let version = status.game_version.as_ref().map(|it| format!("Version {}", it.name));
    tile("Minecraft", tone, state.to_owned(), version)
}

fn tick_time(now: Option<f64>, longest: Option<f64>) -> AnyView {
    let tone = if now > Some(TICK_BUDGET_MS) { Tone::Warning } else { Tone::Plain };
    let detail = match longest {
        Some(longest) => format!("At most {longest:.0} ms in 24 hours"),
        None => "The game tells it from 1.20.3 on.".to_owned(),
    };
    tile("Tick time", tone, now.map_or(UNKNOWN.to_owned(), |ms| format!("{ms:.1} ms")), detail)
}

fn online(list: PlayerList, most: usize) -> AnyView {
    const TITLE: &str = "Players online";
    if list.problem.is_some() {
        return tile(
            TITLE,
            Tone::Plain,
            UNKNOWN.to_owned(),
            "The game has not said who is online.",
        );
    }
    let may_open = page_context().allows(Permission::ViewPlayers);
    let chip = |Player { name, uuid, .. }: &Player| {
        view! { <a href=may_open.then(|| player_path(name))>{face(name, uuid.as_deref())} {name.clone()}</a> " " }
    };
    let more = list.online.checked_sub(list.players.len().min(MAX_FACES)).filter(|&more| more > 0);
    let detail = view! {
        <p>{format!("At most {} in 24 hours", most.max(list.online))}</p>
        <p class="chips">
            {list.players.iter().take(MAX_FACES).map(chip).collect_view()}
            {more.map(|more| format!("and {more} more"))}
        </p>
    };
    tile(TITLE, Tone::Plain, format!("{} of {}", list.online, list.max), detail)
}

fn disk(space: Option<DiskSpace>) -> AnyView {
    const TITLE: &str = "Free disk space";
    let Some(DiskSpace { free, total }) = space else {
        return tile(TITLE, Tone::Plain, UNKNOWN.to_owned(), "The world's folder is not known.");
    };
    let detail = view! {
        <p>{format!("Of {}, where the world is", size_in_bytes(total))}</p>
        <progress value=total.saturating_sub(free) max=total aria-label="Used"></progress>
    };
    tile(
        TITLE,
        if free < LOW_DISK_BYTES { Tone::Bad } else { Tone::Plain },
        size_in_bytes(free),
        detail,
    )
}
