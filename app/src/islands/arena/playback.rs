//! What is known of a run, and which moment of it is shown.

use model::arena::{Discovery, GetSteps, Run, RunEvent, Scene, Step, World};

/// How long an action is shown.
const STEP_MS: f64 = 160.0;

/// The speeds of a replay, and their labels.
pub const SPEEDS: [(f64, &str); 5] =
    [(1.0, "1×"), (2.0, "2×"), (4.0, "4×"), (16.0, "16×"), (0.5, "½×")];

/// Further behind the agent than this, actions are shown faster, until the view has caught up.
const MAX_LAG: u32 = 25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Keeps up with the agent.
    Following,
    /// Plays at a steady speed, and follows the agent once it reaches the end.
    Replaying,
    Paused,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Connection {
    Open,
    Lost,
    Deleted,
}

pub struct Playback {
    pub run: Run,
    pub world: Option<World>,
    pub discoveries: Vec<Discovery>,
    /// How many actions are done in the moment shown.
    pub position: u32,
    pub mode: Mode,
    pub connection: Connection,
    /// The place in [`SPEEDS`].
    pub speed: usize,
    /// Consecutive actions near the position.
    steps: Vec<Step>,
    shown_since: f64,
}

impl Playback {
    pub fn new(run: Run) -> Self {
        Self {
            position: run.actions,
            run,
            world: None,
            discoveries: Vec::new(),
            mode: Mode::Following,
            connection: Connection::Open,
            speed: 0,
            steps: Vec::new(),
            shown_since: 0.0,
        }
    }

    pub fn receive(&mut self, RunEvent { run, world, discoveries, actions }: RunEvent) {
        if world.is_some() {
            (self.world, self.connection) = (world, Connection::Open);
            if self.mode == Mode::Following {
                self.position = run.actions;
                self.steps.clear();
            }
        }
        let follows_on =
            |last: &Step| actions.first().is_some_and(|it| it.number == last.number + 1);
        if self.steps.last().is_none_or(follows_on) {
            self.steps.extend(actions);
            self.steps.drain(..self.steps.len().saturating_sub(GetSteps::MAX_STEPS as usize));
        }
        if let Some(discoveries) = discoveries {
            self.discoveries = discoveries;
        }
        self.run = run;
    }

    /// Replaces the loaded actions with others that have been fetched.
    pub fn replace_steps(&mut self, steps: Vec<Step>) {
        self.steps = steps;
    }

    pub fn step(&self, number: u32) -> Option<&Step> {
        self.steps.get(number.checked_sub(self.steps.first()?.number)? as usize)
    }

    /// The moment shown, unless that has yet to be fetched.
    pub fn scene(&self) -> Option<Scene> {
        match self.position {
            0 => self.world.as_ref()?.opening().ok(),
            number => self.step(number).map(|step| step.scene),
        }
    }

    /// The gems and the rooms at the moment shown.
    pub fn score(&self) -> (u32, u32) {
        if self.position == self.run.actions {
            return (self.run.gems, self.run.rooms);
        }
        self.discoveries.iter().fold((0, 0), |(gems, rooms), discovery| {
            let (has_gem, is_visited) =
                (discovery.has_gem_by(self.position), discovery.entered_at <= self.position);
            (gems + u32::from(has_gem), rooms + u32::from(is_visited))
        })
    }

    pub fn advance(&mut self, now: f64) {
        let lag = self.run.actions.saturating_sub(self.position);
        let stride = match self.mode {
            Mode::Paused => return,
            _ if lag == 0 => return self.mode = Mode::Following,
            _ if self.scene().is_none() => return,
            Mode::Following if lag > GetSteps::MAX_STEPS => lag - GetSteps::MAX_STEPS,
            Mode::Following if lag > MAX_LAG => 1,
            Mode::Replaying => {
                // After a pause or a seek, the time that has passed does not count.
                let due = (now - self.shown_since) * SPEEDS[self.speed].0 / STEP_MS;
                match due as u32 {
                    0 => return,
                    _ if now - self.shown_since > STEP_MS => 1,
                    stride => stride.min(lag),
                }
            }
            _ if now < self.shown_since + STEP_MS => return,
            _ => 1,
        };
        (self.position, self.shown_since) = (self.position + stride, now);
    }

    pub fn seek(&mut self, position: u32) {
        (self.position, self.mode) = (position.min(self.run.actions), Mode::Paused);
        if self.position == self.run.actions {
            self.mode = Mode::Following;
        }
    }

    pub fn change_speed(&mut self) {
        self.speed = (self.speed + 1) % SPEEDS.len();
    }

    pub fn back(&mut self) {
        self.seek(self.position.saturating_sub(1));
    }

    pub fn forward(&mut self) {
        self.seek(self.position + 1);
    }

    pub fn follow(&mut self) {
        self.seek(self.run.actions);
    }

    /// Replays from the start, resumes or pauses, as the button says.
    pub fn toggle(&mut self) {
        match self.mode {
            _ if self.position == self.run.actions => {
                (self.position, self.mode) = (0, Mode::Replaying);
            }
            Mode::Paused => self.mode = Mode::Replaying,
            Mode::Following | Mode::Replaying => self.mode = Mode::Paused,
        }
    }
}
