//! What an admin can do with a run or a group.

use leptos::prelude::*;
use model::UndoEdit;
use model::action::FormTarget;
use model::arena::{
    CancelGroup, CancelRun, CreateRuns, DeleteGroup, DeleteRun, GroupId, Mirror, MirrorRun, Run,
    RunId, RunState,
};

use super::resume_prompt;
use crate::components::{
    ActionForm, Card, ConfirmedForm, DimensionSelect, Field, Hidden, Message, Snippet, Tone,
};

#[component]
pub fn ManageRunCard(run: Run, has_mirror: bool) -> AnyView {
    let id = run.run_id;
    let prompt = (run.state == RunState::Running).then(|| {
        view! {
            {run.is_abandoned.then(|| view! { <Message tone=Tone::Warning text="Its agent is gone: the lease has lapsed." /> })}
            <h3>"To resume after an interruption"</h3>
            <Snippet text=resume_prompt(&id.to_string()) />
        }
    });
    let cancel = (run.state != RunState::Ended).then(|| FormTarget::with::<CancelRun>(id));
    // A run of a group is deleted only with its group.
    let delete = run.group_id.is_none().then(|| FormTarget::with::<DeleteRun>(id));
    view! { <Card title="Manage">{prompt} <ManageForms run has_mirror cancel delete /></Card> }
        .into_any()
}

#[component]
pub fn ManageGroupCard(
    id: GroupId,
    first_run: Run,
    seats: usize,
    is_open: bool,
    has_mirror: bool,
) -> AnyView {
    let cancel = is_open.then(|| FormTarget::with::<CancelGroup>(id));
    let delete = Some(FormTarget::with::<DeleteGroup>(id));
    view! { <Card title="Manage"><ManageForms run=first_run seats has_mirror cancel delete /></Card> }.into_any()
}

/// A form that makes a new run with the settings of `run`, and those that cancel and delete.
#[component]
fn ManageForms(
    run: Run,
    #[prop(optional)] seats: Option<usize>,
    has_mirror: bool,
    cancel: Option<FormTarget>,
    delete: Option<FormTarget>,
) -> AnyView {
    let cancel = cancel.map(|target| {
        let warning = "Play ends at once and cannot be resumed. The history is kept.";
        view! { <ConfirmedForm target label="Cancel play" warning /> }
    });
    let delete = delete.map(|target| {
        let warning = match has_mirror {
            true => "Its mirror still stands in the world, and stays there unless you remove it first. Every action and result is removed permanently.",
            false => "Every action and result is removed permanently.",
        };
        view! { <ConfirmedForm target label="Delete" warning /> }
    });
    let limit = run.time_limit_seconds.map(|it| it.to_string());
    let terms = match run.ranked {
        true => vec![("ranked", Some("true".to_owned()))],
        false => vec![
            ("mode", Some(run.mode.to_string())),
            ("seats", seats.map(|it| it.to_string())),
            ("max_actions", Some(run.max_actions.to_string())),
            ("time_limit_seconds", limit),
        ],
    };
    let terms = terms
        .into_iter()
        .filter_map(|(name, value)| value.map(|value| view! { <Hidden name value /> }))
        .collect_view();
    // The rematch of a group is on that group's page, which knows its seats.
    let rematch = (run.group_id.is_none() || seats.is_some()).then(|| {
        view! {
            <ActionForm target={FormTarget::of::<CreateRuns>()}>
                <Hidden name="seed" value=run.seed.to_string() />
                {terms}
                <button type="submit">"New run on the same terms"</button>
            </ActionForm>
        }
    });
    view! {
        <div class="row top">
            {rematch}
            {cancel}
            {delete}
        </div>
    }
    .into_any()
}

/// Builds the run's mirror in the game, or removes the one that stands there.
#[component]
pub fn MirrorCard(run_id: RunId, state: RunState, mirror: Option<Mirror>) -> AnyView {
    let title = "Mirror in Minecraft";
    if let Some(Mirror { edit_id, is_following, .. }) = mirror {
        let summary = match (is_following, state) {
            (true, _) => "The mirror follows this run.",
            (false, RunState::Ended) => "The mirror still stands in the world.",
            (false, _) => {
                "The mirror stopped when the panel restarted or its job was cancelled. Remove it, \
                 and mirror again."
            }
        };
        return view! {
            <Card title>
                <p>{summary}</p>
                <ConfirmedForm
                    target={FormTarget::with::<UndoEdit>(edit_id)}
                    label="Remove it"
                    warning="The blocks that were there before are put back."
                />
            </Card>
        }
        .into_any();
    }
    view! {
        <Card title>
            <p class="muted">
                "Players can stand around the room. It replaces 9 by 9 blocks, 3 high, to the east \
                 and south of this corner, until you remove it. Choose a block of the ground."
            </p>
            <ActionForm target={FormTarget::with::<MirrorRun>(run_id)} class="row">
                <Field name="pos" label="Corner: x y z" compact=true required=true />
                <DimensionSelect compact=true />
                <button type="submit">"Mirror"</button>
            </ActionForm>
        </Card>
    }
    .into_any()
}
