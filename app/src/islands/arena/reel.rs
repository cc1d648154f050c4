//! What is known of a run, and which moment of it is shown.

use model::arena::{Discovery, Run, RunEvent, Scene, Step, StepRange, World};

/// How long an action is shown.
const STEP_MS: f64 = 160.0;

/// Further behind the agent than this, actions are shown faster, until the view has caught up.
const COMFORTABLE_LAG: u32 = 25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// Keeps up with the agent.
    Following,
    /// Goes on steadily, and follows once it reaches the end.
    Replaying,
    Paused,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Fine,
    Lost,
    Deleted,
}

pub struct Reel {
    pub run: Run,
    pub world: Option<World>,
    pub discoveries: Vec<Discovery>,
    /// How many actions are done in the moment shown.
    pub position: u32,
    pub pace: Pace,
    pub link: Link,
    /// Actions without a gap, near the position.
    steps: Vec<Step>,
    shown_since: f64,
}

impl Reel {
    pub fn new(run: Run) -> Self {
        Self {
            position: run.actions,
            run,
            world: None,
            discoveries: Vec::new(),
            pace: Pace::Following,
            link: Link::Fine,
            steps: Vec::new(),
            shown_since: 0.0,
        }
    }

    pub fn receive(&mut self, RunEvent { run, world, discoveries, actions }: RunEvent) {
        if world.is_some() {
            (self.world, self.link) = (world, Link::Fine);
            if self.pace == Pace::Following {
                self.position = run.actions;
                self.steps.clear();
            }
        }
        let follows_on =
            |last: &Step| actions.first().is_some_and(|it| it.number == last.number + 1);
        if self.steps.last().is_none_or(follows_on) {
            self.steps.extend(actions);
            self.steps.drain(..self.steps.len().saturating_sub(StepRange::MAX_STEPS as usize));
        }
        if let Some(discoveries) = discoveries {
            self.discoveries = discoveries;
        }
        self.run = run;
    }

    /// Replaces the actions at hand with others that have been fetched.
    pub fn load(&mut self, steps: Vec<Step>) {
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
        self.discoveries.iter().fold((0, 0), |(gems, rooms), visit| {
            let (has_gem, is_visited) =
                (visit.has_gem_by(self.position), visit.entered_at <= self.position);
            (gems + u32::from(has_gem), rooms + u32::from(is_visited))
        })
    }

    pub fn advance(&mut self, now: f64) {
        let lag = self.run.actions.saturating_sub(self.position);
        let stride = match self.pace {
            Pace::Paused => return,
            _ if lag == 0 => return self.pace = Pace::Following,
            _ if self.scene().is_none() => return,
            Pace::Following if lag > StepRange::MAX_STEPS => lag - StepRange::MAX_STEPS,
            Pace::Following if lag > COMFORTABLE_LAG => 1,
            _ if now < self.shown_since + STEP_MS => return,
            _ => 1,
        };
        (self.position, self.shown_since) = (self.position + stride, now);
    }

    pub fn seek(&mut self, position: u32) {
        (self.position, self.pace) = (position.min(self.run.actions), Pace::Paused);
        if self.position == self.run.actions {
            self.pace = Pace::Following;
        }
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

    /// Replays from the start, plays on or pauses, as the button says.
    pub fn toggle(&mut self) {
        match self.pace {
            _ if self.position == self.run.actions => {
                (self.position, self.pace) = (0, Pace::Replaying);
            }
            Pace::Paused => self.pace = Pace::Replaying,
            Pace::Following | Pace::Replaying => self.pace = Pace::Paused,
        }
    }
}
