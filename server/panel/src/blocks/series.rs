//! Takes the samples of one call, from the best source that can give them.

mod provenance;

use std::time::Duration;

use minecraft::{Command, reply};
use model::{BlockBox, Error, ErrorCode, Pace, ResourceId, Result, Source};
use tokio::time::{Instant, sleep};
use world::{ChunkPos, Extras, Sample};

pub use self::provenance::Provenance;
pub(super) use self::provenance::Stamp;
use super::TICK;
use super::flush::Save;
use super::probe::ProbeFeed;
use super::stepping::Freeze;
use crate::action::Permit;

const MAX_TICKS: u64 = 1000;

/// Each sample from the saved regions costs the game a flush.
const MAX_SAVED_SAMPLES: u32 = 8;

/// A larger box is a landscape, not a circuit, and nobody expects all of it to tick.
const MAX_CHUNKS_CHECKED: usize = 16;

/// How often a waiting series checks that it is still wanted.
const CHECK_INTERVAL: Duration = Duration::from_millis(200);

/// What to sample.
#[derive(Clone)]
pub(super) struct Wanted {
    pub area: BlockBox,
    pub dimension: ResourceId,
    pub extras: Extras,
    pub count: u32,
    pub interval: u32,
    pub source: Source,
    /// The samples are for seeing change. Fewer will do where the source cannot give them all, and
    /// none will where time stands still.
    pub is_watch: bool,
}

impl Wanted {
    pub fn once(area: BlockBox, dimension: ResourceId) -> Self {
        let (extras, source) = Default::default();
        Self { area, dimension, extras, count: 1, interval: 0, source, is_watch: false }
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

fn too_many_saves() -> Error {
    Error::invalid(format!(
        "count must be from 1 to {MAX_SAVED_SAMPLES}, since each sample makes the game save. \
         Stepping gives up to 101 samples, and a probe 1,001."
    ))
}

enum Feed<'a> {
    /// With the time at which the next sample is due.
    Saved(Instant),
    Stepping(Freeze<'a>),
    /// With the saved entities, if they are wanted.
    Probe(ProbeFeed, Option<Box<Sample>>),
}

pub(super) struct Series<'a> {
    permit: Permit<'a>,
    wanted: Wanted,
    feed: Feed<'a>,
    taken: u32,
    pub provenance: Provenance,
}

impl<'a> Series<'a> {
    pub async fn open(permit: Permit<'a>, mut wanted: Wanted) -> Result<Self> {
        let mut remarks = Vec::new();
        let feed = match wanted.source {
            Source::Auto => choose(permit, &wanted, &mut remarks).await?,
            Source::Probe => probe(permit, &wanted).await?,
            Source::Stepping => Feed::Stepping(Freeze::begin(permit, wanted.count).await?),
            Source::Saved => Feed::Saved(Instant::now()),
        };
        let source = match feed {
            Feed::Saved(_) => Source::Saved,
            Feed::Stepping(_) => Source::Stepping,
            Feed::Probe(..) => Source::Probe,
        };
        if source == Source::Saved && wanted.count > MAX_SAVED_SAMPLES {
            if !wanted.is_watch {
                remarks.insert(0, too_many_saves().message);
                return Err(Error::invalid(remarks.join(" ")));
            }
            wanted.interval = (wanted.count - 1).div_ceil(MAX_SAVED_SAMPLES - 1);
            wanted.count = (wanted.count - 1).div_ceil(wanted.interval) + 1;
        }
        if wanted.count > 1 && source != Source::Probe {
            match standstill(permit, &wanted, source).await {
                Some(why) if wanted.is_watch => return Err(ErrorCode::Conflict.because(why)),
                why => remarks.extend(why),
            }
        }
        let provenance = Provenance::new(source, wanted.dimension.clone(), remarks);
        Ok(Self { permit, wanted, feed, taken: 0, provenance })
    }

    /// The next sample, or `None` once all are taken. A probe goes on until a watch is closed.
    pub async fn next(&mut self) -> Result<Option<Sample>> {
        let is_endless = self.wanted.is_watch && matches!(self.feed, Feed::Probe(..));
        if self.taken == self.wanted.count && !is_endless {
            return Ok(None);
        }
        self.permit.go_on_while_awaited().await?;
        match &mut self.feed {
            Feed::Stepping(freeze) if self.taken > 0 => {
                freeze.step(self.wanted.interval.max(1)).await?
            }
            Feed::Saved(due) => {
                while let Some(rest) = due.checked_duration_since(Instant::now()) {
                    sleep(rest.min(CHECK_INTERVAL)).await;
                    self.permit.go_on_while_awaited().await?;
                }
            }
            _ => {}
        }
        self.taken += 1;
        self.take().await.map(Some)
    }

    /// Another sample of the same tick, where the source can hold time still.
    pub async fn again(&mut self) -> Result<Option<Sample>> {
        match self.feed {
            Feed::Stepping(_) => self.take().await.map(Some),
            _ => Ok(None),
        }
    }

    async fn take(&mut self) -> Result<Sample> {
        let Self { permit: permit @ Permit { panel, .. }, wanted, .. } = &*self;
        let (permit, panel, wanted) = (*permit, *panel, wanted.clone());
        let (game, flusher) = (&panel.game, &panel.blocks.flusher);
        let save = match (&mut self.feed, self.provenance.last_save()) {
            (Feed::Probe(probe, entities), _) => {
                let (mut sample, ticks) = probe.next(permit).await?;
                entities.iter().for_each(|saved| sample.copy_entities(saved));
                self.provenance.add(Stamp::Probed(ticks), &sample)?;
                return Ok(sample);
            }
            (Feed::Stepping(_), _) => flusher.fresh(game, false).await?,
            _ if wanted.count == 1 => game.world_dir().map(|_| flusher.recent(game))?.await,
            (_, Some(offline @ Save::Stale { .. })) => offline.clone(),
            (_, last) => {
                game.world_dir()
                    .map(|_| flusher.fresh(game, last.is_none() && !wanted.is_watch))?
                    .await?
            }
        };
        if let (Feed::Saved(due), Some(began)) = (&mut self.feed, save.began()) {
            *due = began + TICK * wanted.interval;
        }
        let sample = panel.read_saved(&wanted.dimension, wanted.area, wanted.extras).await?;
        self.provenance.add(Stamp::Saved(save), &sample)?;
        Ok(sample)
    }

    /// Lets the game go on before the caller hears. If the series is only dropped, that follows soon.
    pub async fn close(mut self) -> Provenance {
        if let Feed::Stepping(freeze) = self.feed
            && let Err(why) = freeze.end().await
        {
            self.provenance
                .remarks
                .push(format!("The game is unfrozen as soon as it answers. {why}"));
        }
        self.provenance
    }
}

/// A probe where one can serve; else stepping for a series, if an admin has given this token leave;
/// else the saved regions. An admin freezes the game only by asking for that.
async fn choose<'a>(
    permit: Permit<'a>,
    wanted: &Wanted,
    remarks: &mut Vec<String>,
) -> Result<Feed<'a>> {
    if permit.panel.blocks.probes.can_serve(wanted.area) && !wanted.extras.block_data {
        match probe(permit, wanted).await {
            Ok(feed) => return Ok(feed),
            Err(why) => remarks.push(format!("The probe was not used. {why}")),
        }
    }
    if wanted.count > 1 && permit.caller.leave().is_some_and(|leave| leave.may_step) {
        match Freeze::begin(permit, wanted.count).await {
            Ok(freeze) => return Ok(Feed::Stepping(freeze)),
            Err(why) => remarks.push(format!("Stepping was not used. {why}")),
        }
    }
    Ok(Feed::Saved(Instant::now()))
}

async fn probe<'a>(permit @ Permit { panel, .. }: Permit<'a>, wanted: &Wanted) -> Result<Feed<'a>> {
    panel.blocks.probes.check(wanted.area)?;
    // A computer does not run in a frozen or paused game. Without RCON, its silence will tell.
    if let Ok(Some(why)) = panel.game.pace().await.map(stillness) {
        return Err(ErrorCode::Conflict.because(why));
    }
    let mut entities = None;
    if wanted.extras.entities {
        panel.blocks.flusher.recent(&panel.game).await;
        entities =
            Some(Box::new(panel.read_saved(&wanted.dimension, wanted.area, wanted.extras).await?));
    }
    Ok(Feed::Probe(ProbeFeed::open(permit, wanted).await?, entities))
}

/// Says that time stands still, if it does.
pub(super) fn stillness(pace: Pace) -> Option<&'static str> {
    match pace {
        Pace::Running | Pace::Sprinting => None,
        Pace::Frozen => Some(
            "The game is frozen, so nothing changes by itself. An admin can run `tick unfreeze`, \
             and the source \"stepping\" advances a frozen game.",
        ),
        Pace::Paused => Some(
            "The game is paused, as a server is while nobody is online, so nothing changes by \
             itself. Have a player join, or set pause-when-empty-seconds=0 in server.properties.",
        ),
    }
}

/// Why the samples cannot show a circuit at work, if they cannot.
async fn standstill(
    Permit { panel, .. }: Permit<'_>,
    wanted: &Wanted,
    source: Source,
) -> Option<String> {
    if source == Source::Saved
        && let Some(why) = stillness(panel.game.pace().await.ok()?)
    {
        return Some(why.to_owned());
    }
    let chunk = panel.game.first_idle_chunk(&wanted.dimension, wanted.area).await?;
    Some(format!(
        "Nothing changes by itself in {chunk}, because it is not loaded. Have a player stand near, \
         or have an admin force-load it."
    ))
}

impl crate::game::Game {
    /// A chunk of a circuit's box in which time does not pass, if the game says that there is one.
    pub(super) async fn first_idle_chunk(
        &self,
        dimension: &ResourceId,
        area: BlockBox,
    ) -> Option<ChunkPos> {
        for chunk in ChunkPos::under(area).take(MAX_CHUNKS_CHECKED) {
            let answer = self.rcon.execute(Command::test_loaded(dimension, chunk.corner(0))).await;
            if reply::failed(&answer.ok()?) {
                return Some(chunk);
            }
        }
        None
    }
}
