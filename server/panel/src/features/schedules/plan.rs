//! Checks a schedule's plan before it is stored.

use jiff::tz::TimeZone;
use minecraft::Command;
use model::{Error, Result, SchedulePlan, ScheduledTask, quoted};

use super::cron::Cron;
use crate::core::error::blocking;

const MAX_COMMANDS: usize = 20;
const MAX_COUNTDOWN_SECONDS: u32 = 3600;

/// When `plan` runs. Its zone is read from the system's files.
pub async fn cron_of(plan: &SchedulePlan) -> Result<Cron> {
    let name = plan.zone.clone();
    let unknown = |_| {
        let advice =
            "Write it like Europe/Madrid or UTC. If it is right, install the package tzdata.";
        Error::invalid(format!("{} is not a time zone. {advice}", quoted(&plan.zone)))
            .in_field("zone")
    };
    let zone = blocking(move || TimeZone::get(&name)).await?.map_err(unknown)?;
    Cron::parse(&plan.cron, zone).map_err(|error| error.in_field("cron"))
}

/// `plan` without stray spaces and empty lines, provided that its task can run.
pub fn checked(mut plan: SchedulePlan) -> Result<SchedulePlan> {
    plan.cron = plan.cron.split_whitespace().collect::<Vec<_>>().join(" ");
    plan.zone = plan.zone.trim().replace(' ', "_");
    match &mut plan.task {
        ScheduledTask::Commands { commands } => {
            *commands = checked_commands(commands).map_err(|error| error.in_field("commands"))?;
        }
        ScheduledTask::Broadcast { message } if message.as_str().trim().is_empty() => {
            return Err(Error::invalid("The message is empty.").in_field("message"));
        }
        ScheduledTask::Restart { countdown_seconds }
            if *countdown_seconds > MAX_COUNTDOWN_SECONDS =>
        {
            return Err(
                Error::invalid("A countdown takes an hour at most.").in_field("countdown_seconds")
            );
        }
        _ => {}
    }
    if plan.task.stops_server() && !plan.restarts_itself {
        let warning = "This runs `stop`, and the panel cannot start the server. Confirm that something \
            else does, such as systemd with Restart=always, or Docker with restart: unless-stopped.";
        return Err(Error::invalid(warning).in_field("restarts_itself"));
    }
    Ok(plan)
}

fn checked_commands(lines: &[String]) -> Result<Vec<String>> {
    let lines = lines.iter().filter(|line| !line.trim().is_empty());
    let commands = lines
        .map(|line| Ok(Command::typed(line)?.as_str().to_owned()))
        .collect::<Result<Vec<_>>>()?;
    if !(1..=MAX_COMMANDS).contains(&commands.len()) {
        return Err(Error::invalid(format!(
            "Give 1 to {MAX_COMMANDS} commands, one on each line."
        )));
    }
    Ok(commands)
}
