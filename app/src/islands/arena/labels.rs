//! The texts around the canvas.

use model::UnixTime;
use model::arena::{EndReason, Run, RunState};

use super::playback::{Connection, Mode, Playback, SPEEDS};
use crate::components::Tone;

/// The timeline lists this many actions, from the one shown backwards.
const TIMELINE_LINES: u32 = 24;

#[derive(Clone, PartialEq)]
pub struct Labels {
    pub name: String,
    pub subtitle: String,
    pub badge: String,
    pub badge_class: String,
    pub picture: String,
    pub toggle: &'static str,
    pub latest: &'static str,
    pub speed: &'static str,
    pub position: String,
    pub length: String,
    pub gems: String,
    pub rooms: String,
    pub actions: String,
    pub room: String,
    pub summary: String,
    pub timeline: String,
}

impl Labels {
    pub fn of(playback: &Playback, now: UnixTime) -> Self {
        let Playback { run, position, mode, .. } = playback;
        let (tone, badge) = match playback.connection {
            Connection::Open => run_status(run),
            Connection::Lost => (Tone::Warning, "reconnecting".to_owned()),
            Connection::Deleted => (Tone::Bad, "deleted".to_owned()),
        };
        let (gems, rooms) = playback.score();
        let room = playback.scene().map(|scene| scene.board.room.to_string()).unwrap_or_default();
        let left = run.seconds_left(now).map(|it| format!("{}:{:02} left", it / 60, it % 60));
        let subtitle = [Some(run.run_id.to_string()), left, run.harness.clone()];
        let is_at_end = *position == run.actions;
        let is_catching_up = *mode == Mode::Following && !is_at_end;
        Self {
            name: run.model_name.clone().unwrap_or_else(|| "Free seat".to_owned()),
            subtitle: subtitle.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            badge,
            badge_class: format!("badge {}", tone.class()),
            picture: format!("Room {room} after {position} actions"),
            toggle: match mode {
                _ if is_at_end => "Replay",
                Mode::Paused => "Play",
                Mode::Following | Mode::Replaying => "Pause",
            },
            latest: if run.state == RunState::Ended { "End" } else { "Live" },
            speed: SPEEDS[playback.speed].1,
            position: position.to_string(),
            length: run.actions.to_string(),
            gems: format!("{gems} / {}", run.total_gems),
            rooms: format!("{rooms} / {}", run.total_gems),
            actions: format!("{position} / {}", run.max_actions),
            room,
            summary: summary(run).filter(|_| !is_catching_up).unwrap_or_default(),
            timeline: timeline(playback),
        }
    }
}

fn timeline(playback: &Playback) -> String {
    let numbers = (playback.position.saturating_sub(TIMELINE_LINES) + 1..=playback.position).rev();
    let lines = numbers.filter_map(|number| playback.step(number)).map(|step| {
        let (action, outcome) = (step.action.to_string(), step.outcome.as_str().replace('_', " "));
        format!(
            "{:>5}  {:<14} {outcome}\n",
            step.number,
            action.replace("rotate_camera_", "camera ")
        )
    });
    lines.collect()
}

/// How far a run has come, in a word or two.
pub fn run_status(run: &Run) -> (Tone, String) {
    let (tone, text) = match (run.state, run.end_reason, run.rank) {
        (_, Some(EndReason::Cancelled), Some(rank)) => {
            return (Tone::Plain, format!("rank {rank}, cancelled"));
        }
        (_, _, Some(rank)) => {
            return (if rank == 1 { Tone::Good } else { Tone::Plain }, format!("rank {rank}"));
        }
        (RunState::Waiting, ..) => (Tone::Warning, "waiting for an agent"),
        (_, None, _) => (Tone::Good, "playing"),
        (_, Some(reason @ EndReason::Solved), _) => (Tone::Good, reason.explanation()),
        (_, Some(reason @ EndReason::Error), _) => (Tone::Bad, reason.explanation()),
        (_, Some(reason), _) => (Tone::Plain, reason.explanation()),
    };
    (tone, text.to_owned())
}

/// The result of a run that has ended.
fn summary(run: &Run) -> Option<String> {
    let reason = run.end_reason?.explanation();
    let Some(seconds) = run.ended_at.zip(run.started_at).map(|(end, start)| end.0 - start.0) else {
        return Some(format!("Ended before an agent came: {reason}."));
    };
    let count = |number: u32, noun| model::counted(number as usize, noun);
    Some(format!(
        "Ended, {reason}: {} of {} gems, {}, {} and {} in {}\u{a0}min {}\u{a0}s.",
        run.gems,
        run.total_gems,
        count(run.rooms, "room"),
        count(run.deaths, "fall"),
        count(run.actions, "action"),
        seconds / 60,
        seconds % 60,
    ))
}
