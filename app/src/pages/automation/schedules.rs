//! The schedules, with their next runs and their history.

use jiff::tz::TimeZone;
use leptos::prelude::*;
use model::action::FormTarget;
use model::{
    ChangeSchedule, CreateSchedule, DeleteSchedule, PauseSchedule, Repeat, Schedule,
    ScheduleCondition, ScheduleRun, ScheduleRunState, UnixTime, shortened,
};

use super::plan_fields::PlanFields;
use crate::components::{ActionForm, Badge, Card, ConfirmedForm, Foldout, Hidden, Listing, Tone};
use crate::context::{format_in, page_context};

/// The API has the rest.
const RUNS_SHOWN: usize = 20;

#[component]
pub fn SchedulesCard(schedules: Vec<Schedule>) -> AnyView {
    let Listing { items, search, pager } =
        Listing::new("schedules", schedules, |it| it.plan.name.to_string());
    let empty =
        items.is_empty().then(|| view! { <p class="muted">"There is no schedule to show."</p> });
    view! {
        <Card title="Schedules">
            {search}
            {empty}
            <ul class="schedules">{items.into_iter().map(entry).collect_view()}</ul>
            {pager}
            <Foldout label="Add a schedule">
                <ActionForm target={FormTarget::of::<CreateSchedule>()} class="long-form plan">
                    <PlanFields plan=None />
                    <button type="submit" class="primary">"Save the schedule"</button>
                </ActionForm>
            </Foldout>
        </Card>
    }
    .into_any()
}

fn entry(Schedule { id, plan, owner, paused, next_runs, history }: Schedule) -> AnyView {
    // Times are in the schedule's own zone, so that they can be checked against its plan.
    let zone = TimeZone::get(&plan.zone).unwrap_or_else(|_| page_context().zone.clone());
    let time = |at: UnixTime| format_in(&zone, at, "%a %-d %b %H:%M %Z");
    let when = Repeat::of_cron(&plan.cron)
        .map_or_else(|| format!("At {}", plan.cron), |(repeat, at)| repeat.describe(at));
    let condition = match plan.condition {
        ScheduleCondition::Always => "",
        ScheduleCondition::Empty => ", if nobody is online",
        ScheduleCondition::Played => ", if someone has played",
    };
    let next = match paused {
        true => view! { <Badge tone=Tone::Warning text="paused" /> }.into_any(),
        false => next_runs
            .into_iter()
            .map(|at| view! { <div>{time(at)}</div> })
            .collect_view()
            .into_any(),
    };
    let run = |ScheduleRun { due_at, state, detail }: &ScheduleRun| {
        view! { <Badge tone=tone_of(*state) text=state.as_str() /> " " {time(*due_at)} " " <span class="muted">{detail.clone()}</span> }.into_any()
    };
    let earlier = (history.len() > 1).then(|| {
        let runs = history
            .iter()
            .take(RUNS_SHOWN)
            .skip(1)
            .map(|it| view! { <li>{run(it)}</li> })
            .collect_view();
        view! { <details><summary>"Earlier runs"</summary><ul>{runs}</ul></details> }
    });
    let facts = [
        ("Does", shortened(&plan.task.summary(), 200).into_any()),
        ("When", format!("{when} ({}){condition}", plan.zone).into_any()),
        ("Next", next),
        ("Last", view! { {history.first().map_or_else(|| "It has not run yet.".into_any(), run)} {earlier} }.into_any()),
        ("Runs as", owner.unwrap_or_else(|| "Nobody, since its account is gone. Save it again to give it your rights.".to_owned()).into_any()),
    ];
    let (name, warning) =
        (plan.name.to_string(), format!("{} is deleted, with its history.", plan.name));
    view! {
        <li>
            <div class="row apart top">
                <h3 data-key=id.to_string()>{name}</h3>
                <div class="row top">
                    <ActionForm target={FormTarget::with::<PauseSchedule>(id)} variant=paused.to_string()>
                        <Hidden name="paused" value=(!paused).to_string() />
                        <button type="submit">{if paused { "Resume" } else { "Pause" }}</button>
                    </ActionForm>
                    <ConfirmedForm target={FormTarget::with::<DeleteSchedule>(id)} label="Delete" warning />
                </div>
            </div>
            <dl class="facts short">{facts.map(|(name, value)| view! { <dt class="muted">{name}</dt> <dd>{value}</dd> })}</dl>
            <Foldout label="Change">
                <ActionForm target={FormTarget::with::<ChangeSchedule>(id)} class="long-form plan">
                    <PlanFields plan=Some(plan) />
                    <button type="submit" class="primary">"Save"</button>
                </ActionForm>
            </Foldout>
        </li>
    }
    .into_any()
}

fn tone_of(state: ScheduleRunState) -> Tone {
    match state {
        ScheduleRunState::Done => Tone::Good,
        ScheduleRunState::Running | ScheduleRunState::Skipped => Tone::Plain,
        ScheduleRunState::Missed => Tone::Warning,
        ScheduleRunState::Failed => Tone::Bad,
    }
}
