//! Runs to watch: one by itself, or a group's side by side.

use leptos::prelude::*;
use model::arena::{Group, Mirror, Picture, Run, RunState};
use model::{Permission, Result};

use super::results::{gems, last_gem, unofficial};
use super::{player, resume_prompt, terms};
use crate::islands::arena::Stage;
use crate::pages::Visit;
use crate::pages::parts::{card, problem, snippet, table};

/// A run, and one moment of it for a page without scripts.
pub struct Seat {
    /// The run.
    pub run: Run,
    /// How many actions are done in that moment.
    pub at: u32,
    /// Its room.
    pub picture: Result<Picture>,
}

/// One run.
pub fn run(visit: &Visit, seat: &Seat, mirror: Option<Mirror>) -> String {
    let run = &seat.run;
    let title = format!("Run {}", run.run_id.0);
    visit.page(&title, &format!("Played on {}.", terms(run)), || {
        let group = run.group_id.map(|id| {
            view! { <a href=format!("/arena/groups/{id}")>"Watch all seats of its group"</a> }
        });
        let management = visit.may(Permission::Administer).then(|| {
            let is_open = run.state != RunState::Ended;
            let prompt = (run.state == RunState::Running).then(|| {
                view! {
                    <h3>"To resume after an interruption"</h3>
                    {snippet(resume_prompt(&run.run_id.to_string()))}
                }
            });
            let path = format!("arena/runs/{}", run.run_id);
            let controls = controls(visit, &path, run, is_open, run.group_id.is_none());
            view! {
                <div class="columns">
                    {card("Manage", (prompt, controls))}
                    {card("Mirror in Minecraft", mirroring(visit, run, mirror))}
                </div>
            }
        });
        (visit.islands_help(), group, stage(visit, seat), management).into_any()
    })
}

/// A group's runs, side by side.
pub fn group(visit: &Visit, group: &Group, seats: &[Seat]) -> String {
    let Some(first) = group.runs.first() else { return String::new() };
    let lead = format!("{} seats, {}, on {}.", seats.len(), group.mode, terms(first));
    visit.page(&format!("Group {}", group.group_id.0), &lead, || {
        let management = visit.may(Permission::Administer).then(|| {
            let path = format!("arena/groups/{}", group.group_id);
            card("Manage", controls(visit, &path, first, group.settled_at.is_none(), true))
        });
        let seat = |seat: &Seat| {
            let id = seat.run.run_id;
            view! {
                <div class="seat">
                    {stage(visit, seat)}
                    <a href=format!("/arena/runs/{id}")>{format!("Open {id}")}</a>
                </div>
            }
        };
        view! {
            {visit.islands_help()}
            {ranking(&group.runs)}
            <div class="seats">{seats.iter().map(seat).collect_view()}</div>
            {management}
        }
        .into_any()
    })
}

fn ranking(runs: &[Run]) -> Option<AnyView> {
    let mut ranked: Vec<_> = runs.iter().filter(|run| run.rank.is_some()).collect();
    ranked.sort_by_key(|run| run.rank);
    let row = |run: &&Run| vec![run.rank.into_any(), player(run), gems(run), last_gem(run)];
    let table = table(&["Rank", "Agent", "Gems", "Last gem"], ranked.iter().map(row).collect(), "");
    (!ranked.is_empty()).then(|| unofficial("Ranking", table))
}

/// The live view, and for those without scripts the same room as text.
fn stage(visit: &Visit, Seat { run, at, picture }: &Seat) -> AnyView {
    let picture = match picture {
        Ok(picture) => picture.rows().join("\n"),
        Err(error) => return problem(error),
    };
    let as_text = view! {
        <pre class="room-text">{picture}</pre>
        <p class="muted">"@ player, G gem, C crate, # wall, ~ ice, O hole, = filled hole"</p>
        <form class="row" action=format!("/arena/runs/{}", run.run_id)>
            <label>"After action " <input type="number" name="at" value=*at min="0" /></label>
            " "
            <button type="submit">"Show"</button>
        </form>
    };
    let as_text = match visit.has_islands {
        true => view! { <noscript>{as_text}</noscript> }.into_any(),
        false => as_text.into_any(),
    };
    view! {
        <section class="card theatre">
            <Stage run=run.clone() />
            {as_text}
        </section>
    }
    .into_any()
}

fn mirroring(visit: &Visit, run: &Run, mirror: Option<Mirror>) -> AnyView {
    if let Some(Mirror { edit_id, is_following }) = mirror {
        let state = match (is_following, run.state) {
            (true, _) => "The mirror follows this run.",
            (false, RunState::Ended) => "The mirror still stands in the world.",
            (false, _) => {
                "The mirror stopped when the panel restarted. Remove it, and mirror again."
            }
        };
        let question = "The blocks that were there before are put back.".to_owned();
        let remove = visit.confirmed(&format!("edits/{}/undo", edit_id.0), "Remove it", question);
        return (view! { <p>{state}</p> }, remove).into_any();
    }
    let fields = view! {
        <input class="grow" name="pos" aria-label="Corner" placeholder="x y z" required />
        " "
        <input class="grow" name="dimension" aria-label="Dimension" placeholder="overworld" />
        " "
        <button type="submit">"Mirror"</button>
    };
    view! {
        <p class="muted">
            "Players can stand around the room. It replaces 9 by 9 blocks, 3 high, to the east and "
            "south of this corner, until you remove it. Choose a block of the ground."
        </p>
        {visit.form(&format!("arena/runs/{}/mirror", run.run_id), "row", fields.into_any())}
    }
    .into_any()
}

/// Cancels or deletes what is at `path`, or makes a new run on the terms of `model`.
fn controls(visit: &Visit, path: &str, model: &Run, is_open: bool, may_delete: bool) -> AnyView {
    let cancel = is_open.then(|| {
        let question = "Play ends at once, for good. The history is kept.".to_owned();
        visit.confirmed(&format!("{path}/cancel"), "Cancel play", question)
    });
    let delete = may_delete.then(|| {
        let question = "Every action and result is removed, for good.".to_owned();
        visit.confirmed(&format!("{path}/delete"), "Delete", question)
    });
    let same_terms = view! {
        <input type="hidden" name="seed" value=model.seed />
        <input type="hidden" name="max_actions" value=model.max_actions />
        <input type="hidden" name="time_limit_seconds" value=model.time_limit_seconds />
        <button type="submit">"New run on the same terms"</button>
    };
    view! {
        <div class="row top">
            {visit.form("arena/runs", "", same_terms.into_any())} {cancel} {delete}
        </div>
    }
    .into_any()
}
