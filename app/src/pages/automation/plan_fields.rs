//! The fields of a schedule. The style sheet hides those that the chosen task and repeat do not use.

use leptos::prelude::*;
use model::{Repeat, SchedulePlan, ScheduledTask, length_of_time};

use crate::components::{Checkbox, Field, Select, TextArea};
use crate::context::page_context;

const COUNTDOWN_SECONDS: [u32; 5] = [0, 60, 300, 600, 900];

fn options<const N: usize>(pairs: [(&str, &str); N]) -> Vec<(String, String)> {
    pairs.map(|(value, label)| (value.to_owned(), label.to_owned())).into()
}

/// The fields, filled in with `plan` or else for a nightly backup.
#[component]
pub fn PlanFields(plan: Option<SchedulePlan>) -> AnyView {
    let own_zone = || page_context().zone.iana_name().unwrap_or("UTC").to_owned();
    let (name, cron, zone, task, condition, restarts_itself) = match plan {
        Some(it) => {
            (it.name.to_string(), it.cron, it.zone, it.task, it.condition, it.restarts_itself)
        }
        None => (
            String::new(),
            "0 4 * * *".to_owned(),
            own_zone(),
            ScheduledTask::Backup,
            Default::default(),
            false,
        ),
    };
    let (repeat, time) = Repeat::of_cron(&cron)
        .map_or((SchedulePlan::AS_CRON, Default::default()), |(repeat, time)| {
            (repeat.as_str(), time)
        });
    let mut repeats: Vec<_> =
        Repeat::ALL.iter().map(|it| (it.to_string(), format!("Every {it}"))).collect();
    repeats.extend(options([(SchedulePlan::AS_CRON, "As a cron expression says")]));
    let conditions = options([
        ("always", "Always"),
        ("empty", "Only if nobody is online"),
        ("played", "Only if someone has played"),
    ]);
    view! {
        <div class="filters"><Field name="name" label="Name" value=name placeholder="Nightly backup" max_length=64 required=true /></div>
        <TaskFields task restarts_itself />
        <div class="filters">
            <Select name="repeat" label="When" options=repeats chosen=repeat />
            <Field name="time" label="At" kind="time" value=time.to_string() />
            <Field name="cron" label="Minute, hour, day, month, weekday" value=cron placeholder="30 4 * * mon-fri" />
            <Field name="zone" label="Time zone" value=zone placeholder="Europe/Madrid" required=true />
            <Select name="condition" label="Condition" options=conditions chosen=condition.as_str() />
        </div>
    }
    .into_any()
}

#[component]
fn TaskFields(task: ScheduledTask, restarts_itself: bool) -> AnyView {
    let (mut commands, mut message, mut countdown) = (String::new(), String::new(), 300);
    let kind = match task {
        ScheduledTask::Backup => "backup",
        ScheduledTask::Restart { countdown_seconds } => {
            countdown = countdown_seconds;
            "restart"
        }
        ScheduledTask::Broadcast { message: text } => {
            message = text.to_string();
            "broadcast"
        }
        ScheduledTask::Commands { commands: lines } => {
            commands = lines.join("\n");
            "commands"
        }
    };
    let kinds = options([
        ("backup", "Back up the world"),
        ("restart", "Restart the server"),
        ("broadcast", "Say something to everyone"),
        ("commands", "Run commands"),
    ]);
    // The API can have set a length that is not among the choices.
    let lengths =
        std::collections::BTreeSet::from_iter(COUNTDOWN_SECONDS.into_iter().chain([countdown]));
    let countdowns =
        lengths.into_iter().map(|it| (it.to_string(), length_of_time(it.into()))).collect();
    view! {
        <div class="filters">
            <Select name="kind" label="What" options=kinds chosen=kind />
            <Select name="countdown_seconds" label="Countdown, from the set time" options=countdowns chosen=countdown.to_string() />
            <Field name="message" label="Message" value=message />
            <TextArea name="commands" label="Commands, one on each line" value=commands placeholder="weather clear" />
        </div>
        <Checkbox
            name="restarts_itself"
            checked=restarts_itself
            label="Something starts the server again after it stops, such as systemd or Docker. The panel only runs stop."
        />
    }
    .into_any()
}
