//! Takes the samples of one call, from the best source that can give them.

mod choice;
mod live;
mod provenance;
mod request;

use std::time::Duration;

use model::{ErrorCode, Result, Source};
use tokio::time::Instant;
use world::Sample;

use self::choice::Choice;
use self::live::{LiveSample, LiveSampler};
pub use self::provenance::Provenance;
use self::provenance::SampleTime;
pub use self::request::SampleRequest;
use self::request::check_saves;
use super::WorldReader;
use super::probe::ProbeSampler;
use super::stepping::Freeze;
use super::time::wait_until;
use crate::core::call::Call;
use crate::game::TICK;
use crate::game::saves::{Purpose, Save};

/// Clients give up on a call at about a minute, and the ticks of a lagging game take longer.
const MAX_LIVE_DURATION: Duration = Duration::from_secs(55);

/// How long before a tick is due the game is first asked whether it has run.
const HEAD_START: Duration = Duration::from_millis(20);

enum Sampler<'a> {
    /// It holds a save that has just been made, for the first sample.
    Saved(Option<Save>),
    Live {
        live: LiveSampler<'a>,
        is_time_still: bool,
    },
    /// Without a live sampler, each sample takes a save.
    Stepping(Freeze<'a>, Option<LiveSampler<'a>>),
    /// It holds the saved entities, if they were asked for.
    Probe(ProbeSampler, Option<Box<Sample>>),
}

pub struct Series<'a> {
    world: &'a WorldReader,
    call: &'a Call,
    request: SampleRequest,
    sampler: Sampler<'a>,
    opened: Instant,
    /// When the last sample was begun.
    last_began: Instant,
    taken: u32,
    has_failed: bool,
    pub provenance: Provenance,
}

impl<'a> Series<'a> {
    pub async fn open(
        world: &'a WorldReader,
        call: &'a Call,
        mut request: SampleRequest,
    ) -> Result<Self> {
        let opened = Instant::now();
        let mut choice = Choice::new(world, call, &request);
        let (sampler, remarks) = (choice.sampler().await?, choice.remarks);
        let source = match sampler {
            Sampler::Saved(_) => Source::Saved,
            Sampler::Live { .. } => Source::Live,
            Sampler::Stepping(..) => Source::Stepping,
            Sampler::Probe(..) => Source::Probe,
        };
        match source {
            Source::Saved if request.is_watch => {
                request.thin_out(world.game.saves_available().await)?
            }
            Source::Saved => request.check_saved_count(&remarks)?,
            _ => {}
        }
        let provenance = Provenance::new(
            source,
            request.dimension.clone(),
            world.game.data_version().await,
            remarks,
        );
        let last_began = Instant::now();
        Ok(Self {
            world,
            call,
            request,
            sampler,
            opened,
            last_began,
            taken: 0,
            has_failed: false,
            provenance,
        })
    }

    /// The next sample, or `None` once all are taken. A series that has begun and cannot go on ends
    /// early, with a remark. A watch of the running game goes on until it is closed.
    pub async fn next(&mut self) -> Result<Option<Sample>> {
        let is_endless = self.request.is_watch
            && matches!(self.sampler, Sampler::Probe(..) | Sampler::Live { .. });
        if self.has_failed || self.taken == self.request.count && !is_endless {
            return Ok(None);
        }
        self.call.check_still_wanted().await?;
        let sample = async {
            if self.taken > 0 {
                self.wait_for_next().await?;
            }
            self.take().await
        };
        match sample.await {
            Ok(sample) => {
                self.taken += 1;
                Ok(Some(sample))
            }
            Err(why) if self.taken == 0 => Err(why),
            Err(why) => {
                self.call.check_still_wanted().await?;
                self.has_failed = true;
                self.provenance
                    .remarks
                    .push(format!("The call ended early, after sample {}. {why}", self.taken));
                Ok(None)
            }
        }
    }

    /// Another sample at once, where the source can give one before the next tick.
    pub async fn again(&mut self) -> Result<Option<Sample>> {
        match self.sampler {
            Sampler::Stepping(..) | Sampler::Live { .. } => self.take().await.map(Some),
            _ => Ok(None),
        }
    }

    /// Ends a live watch with a check of all that does not move. Gives a sample if that has changed.
    pub async fn last_look(&mut self) -> Option<Sample> {
        let Sampler::Live { live, .. } = &mut self.sampler else { return None };
        let sample = match live.check_all_resting_blocks().await {
            Ok(false) => return None,
            Ok(true) => self.take().await,
            Err(why) => Err(why),
        };
        let unchecked =
            |why: &_| format!("The blocks that do not move were not checked at the end. {why}");
        sample.inspect_err(|why| self.provenance.remarks.push(unchecked(why))).ok()
    }

    async fn wait_for_next(&mut self) -> Result<()> {
        let interval = self.request.interval;
        let due = self.last_began + TICK * interval;
        match &mut self.sampler {
            Sampler::Probe(..) => Ok(()),
            Sampler::Stepping(freeze, _) => freeze.step(interval.max(1)).await,
            Sampler::Live { .. } if self.opened.elapsed() > MAX_LIVE_DURATION => {
                Err(ErrorCode::Busy.because("It had lasted 55 s, which is the limit."))
            }
            Sampler::Saved(_) | Sampler::Live { is_time_still: true, .. } => {
                wait_until(self.call, due).await
            }
            Sampler::Live { live, .. } => {
                let Some(last) = self.provenance.last_ticks() else { return Ok(()) };
                live.check_resting_blocks().await?;
                wait_until(self.call, due.min(self.last_began + TICK) - HEAD_START).await?;
                // The ticks that a sample has taken count towards the interval, but a watch does
                // not see one tick twice.
                let from = if self.request.is_watch { last.end() } else { last.start() };
                self.world.wait_for_tick(self.call, from + u64::from(interval)).await.map(drop)
            }
        }
    }

    async fn take(&mut self) -> Result<Sample> {
        let (world, request) = (self.world, &self.request);
        let game = &world.game;
        self.last_began = Instant::now();
        if let Some(id) = request.backup {
            let (backup, SampleRequest { area, extras, .. }) =
                (game.backup(id).await?, request.clone());
            let dimension = backup.dimension(&request.dimension)?;
            let sample = world.compute(move || Sample::read(&dimension, area, extras)).await?;
            self.provenance.add(SampleTime::BackedUp(id, backup.info.at), &sample)?;
            return Ok(sample);
        }
        let save = match (&mut self.sampler, self.provenance.last_save()) {
            (Sampler::Probe(probe, entities), _) => {
                let (mut sample, ticks) = probe.next(world, self.call).await?;
                entities.iter().for_each(|saved| sample.copy_entities(saved));
                self.provenance.add(SampleTime::Probed(ticks), &sample)?;
                return Ok(sample);
            }
            (Sampler::Live { live, .. } | Sampler::Stepping(_, Some(live)), _) => {
                let LiveSample { sample, ticks, unloaded } = live.take().await?;
                self.provenance.add(SampleTime::Proved { ticks, unloaded }, &sample)?;
                return Ok(sample);
            }
            (Sampler::Stepping(..), _) => game.fresh_save(Purpose::Sample).await?,
            (Sampler::Saved(Some(save)), None) => save.clone(),
            _ if request.count == 1 => game.recent_save().await,
            (_, Some(offline @ Save::Stale { .. })) => offline.clone(),
            (_, None) if !request.is_watch => game.fresh_save(Purpose::FirstSample).await?,
            _ => game.fresh_save(Purpose::Sample).await?,
        };
        // The samples of a game that is down are all the same, and not worth waiting for.
        self.last_began = save.began().unwrap_or(self.opened - TICK * request.interval);
        let sample = world.read_saved(&request.dimension, request.area, request.extras).await?;
        self.provenance.add(SampleTime::Saved(save), &sample)?;
        Ok(sample)
    }

    /// Unfreezes the game before the caller is answered. Dropping the series does that a moment later.
    pub async fn close(mut self) -> Provenance {
        if let Sampler::Stepping(freeze, _) = self.sampler
            && let Err(why) = freeze.end().await
        {
            self.provenance
                .remarks
                .push(format!("The game is unfrozen as soon as it answers. {why}"));
        }
        self.provenance
    }
}
