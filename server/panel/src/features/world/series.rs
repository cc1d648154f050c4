//! Takes the samples of one call, from the best source that can give them.

mod provenance;

use std::time::Duration;

use minecraft::{Command, reply};
use model::{BlockBox, Error, ErrorCode, ResourceId, Result, Source, TickState};
use tokio::time::{Instant, sleep};
use world::{ChunkPos, Extras, Sample};

pub use self::provenance::Provenance;
use self::provenance::SampleTime;
use super::WorldReader;
use super::probe::ProbeSampler;
use super::stepping::Freeze;
use crate::core::call::Call;
use crate::game::TICK;
use crate::game::saves::{Purpose, Save, SavesAvailable};

const MAX_TICKS: u64 = 1000;

/// Each sample from the saved regions costs the game a flush.
const MAX_SAVED_SAMPLES: u32 = 8;

/// A larger box is a landscape, not a circuit, and nobody expects all of it to tick.
const MAX_CHUNKS_CHECKED: usize = 16;

/// How often a waiting series checks that it is still wanted.
const CHECK_INTERVAL: Duration = Duration::from_millis(200);

/// What to sample.
#[derive(Clone)]
pub struct SampleRequest {
    pub area: BlockBox,
    pub dimension: ResourceId,
    pub extras: Extras,
    pub count: u32,
    pub interval: u32,
    pub source: Source,
    /// The samples are for seeing change. A source that cannot give them all may give fewer, and a
    /// game in which time stands still is an error.
    pub is_watch: bool,
}

impl SampleRequest {
    pub fn once(area: BlockBox, dimension: ResourceId) -> Self {
        let (extras, source) = Default::default();
        Self { area, dimension, extras, count: 1, interval: 0, source, is_watch: false }
    }

    /// Spreads over a watch as many saves as there is room for.
    fn thin_out(&mut self, saves: SavesAvailable) -> Result<()> {
        check_saves(2, saves)?;
        let ticks = self.count - 1;
        self.interval = ticks.div_ceil(saves.now.min(MAX_SAVED_SAMPLES) - 1);
        self.count = ticks.div_ceil(self.interval) + 1;
        Ok(())
    }

    pub fn check(&self) -> Result<()> {
        let gaps = u64::from(self.count.checked_sub(1).ok_or_else(too_many_saves)?);
        match gaps * u64::from(self.interval) {
            ..=MAX_TICKS if gaps <= MAX_TICKS => Ok(()),
            ..=MAX_TICKS => Err(too_many_saves()),
            ticks => Err(Error::invalid(format!(
                "These samples would span {ticks} ticks, and one call lasts at most 1,000. Use an \
                 interval of at most {}, or fewer samples.",
                MAX_TICKS / gaps
            ))),
        }
    }
}

/// Refuses a series whose flushes would run out of their share midway.
pub(super) fn check_saves(
    samples: u32,
    SavesAvailable { now, at_best }: SavesAvailable,
) -> Result<()> {
    let advice = if samples <= at_best {
        "Ask for fewer, or retry in 60 s"
    } else {
        "This server saves too slowly for so many. Ask for fewer, or use a probe"
    };
    let refusal = || {
        ErrorCode::Busy.because(format!("Each sample makes the game save, and {now} more fit into this minute's share. {advice}."))
    };
    (samples <= now).then_some(()).ok_or_else(refusal)
}

fn too_many_saves() -> Error {
    Error::invalid(format!(
        "count must be from 1 to {MAX_SAVED_SAMPLES}, since each sample makes the game save. \
         Stepping gives up to 101 samples, and a probe 1,001."
    ))
}

enum Sampler<'a> {
    /// It holds the time at which the next sample is due.
    Saved(Instant),
    Stepping(Freeze<'a>),
    /// It holds the saved entities, if they were asked for.
    Probe(ProbeSampler, Option<Box<Sample>>),
}

pub struct Series<'a> {
    world: &'a WorldReader,
    call: &'a Call,
    request: SampleRequest,
    sampler: Sampler<'a>,
    taken: u32,
    pub provenance: Provenance,
}

impl<'a> Series<'a> {
    pub async fn open(
        world: &'a WorldReader,
        call: &'a Call,
        mut request: SampleRequest,
    ) -> Result<Self> {
        let mut remarks = Vec::new();
        let sampler = match request.source {
            Source::Auto => choose(world, call, &request, &mut remarks).await?,
            Source::Probe => probe(world, call, &request).await?,
            Source::Stepping => Sampler::Stepping(Freeze::begin(world, call, request.count).await?),
            Source::Saved => Sampler::Saved(Instant::now()),
        };
        let source = match sampler {
            Sampler::Saved(_) => Source::Saved,
            Sampler::Stepping(_) => Source::Stepping,
            Sampler::Probe(..) => Source::Probe,
        };
        if source == Source::Saved {
            world.game.world_dir().await?;
            if request.is_watch {
                request.thin_out(world.game.saves_available().await)?;
            } else if request.count > MAX_SAVED_SAMPLES {
                remarks.insert(0, too_many_saves().message);
                return Err(Error::invalid(remarks.join(" ")));
            }
        }
        if request.count > 1 && source != Source::Probe {
            match why_nothing_changes(world, &request, source).await {
                Some(why) if request.is_watch => return Err(ErrorCode::Conflict.because(why)),
                why => remarks.extend(why),
            }
        }
        let provenance = Provenance::new(source, request.dimension.clone(), remarks);
        Ok(Self { world, call, request, sampler, taken: 0, provenance })
    }

    /// The next sample, or `None` once all are taken. A probe goes on until a watch is closed.
    pub async fn next(&mut self) -> Result<Option<Sample>> {
        let is_endless = self.request.is_watch && matches!(self.sampler, Sampler::Probe(..));
        if self.taken == self.request.count && !is_endless {
            return Ok(None);
        }
        self.call.check_still_wanted().await?;
        match &mut self.sampler {
            Sampler::Stepping(freeze) if self.taken > 0 => {
                freeze.step(self.request.interval.max(1)).await?
            }
            Sampler::Saved(due) => {
                while let Some(rest) = due.checked_duration_since(Instant::now()) {
                    sleep(rest.min(CHECK_INTERVAL)).await;
                    self.call.check_still_wanted().await?;
                }
            }
            _ => {}
        }
        self.taken += 1;
        self.take().await.map(Some)
    }

    /// Another sample of the same tick, where the source can hold time still.
    pub async fn again(&mut self) -> Result<Option<Sample>> {
        match self.sampler {
            Sampler::Stepping(_) => self.take().await.map(Some),
            _ => Ok(None),
        }
    }

    async fn take(&mut self) -> Result<Sample> {
        let (world, call, request) = (self.world, self.call, self.request.clone());
        let game = &world.game;
        let save = match (&mut self.sampler, self.provenance.last_save()) {
            (Sampler::Probe(probe, entities), _) => {
                let (mut sample, ticks) = probe.next(world, call).await?;
                entities.iter().for_each(|saved| sample.copy_entities(saved));
                self.provenance.add(SampleTime::Probed(ticks), &sample)?;
                return Ok(sample);
            }
            (Sampler::Stepping(_), _) => game.fresh_save(Purpose::Sample).await?,
            _ if request.count == 1 => game.recent_save().await,
            (_, Some(offline @ Save::Stale { .. })) => offline.clone(),
            (_, None) if !request.is_watch => game.fresh_save(Purpose::FirstSample).await?,
            _ => game.fresh_save(Purpose::Sample).await?,
        };
        if let (Sampler::Saved(due), Some(began)) = (&mut self.sampler, save.began()) {
            *due = began + TICK * request.interval;
        }
        let sample = world.read_saved(&request.dimension, request.area, request.extras).await?;
        self.provenance.add(SampleTime::Saved(save), &sample)?;
        Ok(sample)
    }

    /// Unfreezes the game before the caller is answered. Dropping the series does that a moment later.
    pub async fn close(mut self) -> Provenance {
        if let Sampler::Stepping(freeze) = self.sampler
            && let Err(why) = freeze.end().await
        {
            self.provenance
                .remarks
                .push(format!("The game is unfrozen as soon as it answers. {why}"));
        }
        self.provenance
    }
}

/// The first choice is a probe. The second is stepping, for a series by a token that may step. The
/// last is the saved regions. An admin freezes the game only by asking for that.
async fn choose<'a>(
    world: &'a WorldReader,
    call: &'a Call,
    request: &SampleRequest,
    remarks: &mut Vec<String>,
) -> Result<Sampler<'a>> {
    if world.probes.can_serve(request.area) && !request.extras.block_data {
        match probe(world, call, request).await {
            Ok(sampler) => return Ok(sampler),
            Err(why) => remarks.push(format!("The probe was not used. {why}")),
        }
    }
    if request.count > 1 && call.caller.limits().is_some_and(|limits| limits.may_step) {
        match Freeze::begin(world, call, request.count).await {
            Ok(freeze) => return Ok(Sampler::Stepping(freeze)),
            Err(why) => remarks.push(format!("Stepping was not used. {why}")),
        }
    }
    Ok(Sampler::Saved(Instant::now()))
}

async fn probe<'a>(
    world: &'a WorldReader,
    call: &'a Call,
    request: &SampleRequest,
) -> Result<Sampler<'a>> {
    world.probes.check(request.area)?;
    // A computer does not run in a frozen or paused game. Without RCON, its silence will tell.
    if let Ok(Some(why)) = world.game.tick_state().await.map(why_time_stands_still) {
        return Err(ErrorCode::Conflict.because(why));
    }
    let mut entities = None;
    if request.extras.entities {
        world.game.recent_save().await;
        entities = Some(Box::new(
            world.read_saved(&request.dimension, request.area, request.extras).await?,
        ));
    }
    Ok(Sampler::Probe(ProbeSampler::open(world, call, request).await?, entities))
}

/// Says that time stands still, if it does.
pub(super) fn why_time_stands_still(state: TickState) -> Option<&'static str> {
    match state {
        TickState::Running | TickState::Sprinting => None,
        TickState::Frozen => Some(
            "The game is frozen, so nothing changes by itself. An admin can run `tick unfreeze`, \
             and the source \"stepping\" advances a frozen game.",
        ),
        TickState::Paused => Some(
            "The game is paused, as a server is while nobody is online, so nothing changes by \
             itself. Have a player join, or set pause-when-empty-seconds=0 in server.properties.",
        ),
    }
}

/// Why the samples cannot show a circuit at work, if they cannot.
async fn why_nothing_changes(
    world: &WorldReader,
    request: &SampleRequest,
    source: Source,
) -> Option<String> {
    if source == Source::Saved
        && let Some(why) = why_time_stands_still(world.game.tick_state().await.ok()?)
    {
        return Some(why.to_owned());
    }
    let chunk = world.first_idle_chunk(&request.dimension, request.area).await?;
    Some(format!(
        "Nothing changes by itself in {chunk}, because it is not loaded. Have a player stand near, \
         or have an admin force-load it."
    ))
}

impl WorldReader {
    /// A chunk of a circuit's box in which time does not pass, if the game says that there is one.
    pub async fn first_idle_chunk(
        &self,
        dimension: &ResourceId,
        area: BlockBox,
    ) -> Option<ChunkPos> {
        for chunk in ChunkPos::under(area).take(MAX_CHUNKS_CHECKED) {
            let answer = self.game.query(Command::test_loaded(dimension, chunk.corner(0))).await;
            if reply::failed(&answer.ok()?) {
                return Some(chunk);
            }
        }
        None
    }
}
