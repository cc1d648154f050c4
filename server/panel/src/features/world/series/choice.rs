//! Chooses the source that costs the game least.

use model::{ErrorCode, Result, Source, TickState};

use super::live::LiveSampler;
use super::{SampleRequest, Sampler, check_saves};
use crate::core::call::Call;
use crate::features::world::WorldReader;
use crate::features::world::probe::ProbeSampler;
use crate::features::world::stepping::Freeze;
use crate::features::world::time::why_time_stands_still;
use crate::game::saves::{Purpose, Save};

pub(super) struct Choice<'a, 'r> {
    world: &'a WorldReader,
    call: &'a Call,
    request: &'r SampleRequest,
    /// What the caller should know about the choice, and about the game.
    pub remarks: Vec<String>,
    /// The save that a live read has had to ask for.
    save: Option<Save>,
}

impl<'a, 'r> Choice<'a, 'r> {
    pub fn new(world: &'a WorldReader, call: &'a Call, request: &'r SampleRequest) -> Self {
        Self { world, call, request, remarks: Vec::new(), save: None }
    }

    /// For `auto`, the first choice is a probe, and the second a live read. The third is stepping,
    /// for a series by a token that may step, and the last is the saved regions. An admin freezes
    /// the game only by asking for that.
    pub async fn sampler(&mut self) -> Result<Sampler<'a>> {
        let Self { world, call, request, .. } = *self;
        match request.source {
            _ if request.backup.is_some() => return Ok(Sampler::Saved(None)),
            Source::Probe => return self.probe().await,
            Source::Auto if world.probes.can_serve(request.area) && !request.extras.block_data => {
                match self.probe().await {
                    Ok(sampler) => return Ok(sampler),
                    Err(why) => self.remarks.push(format!("The probe was not used. {why}")),
                }
            }
            Source::Stepping => Freeze::check(call, request.count)?,
            _ => {}
        }
        let is_series = request.count > 1;
        let may_step = request.source == Source::Auto
            && is_series
            && call.caller.limits().is_some()
            && Freeze::check(call, request.count).is_ok();
        let state = if is_series { world.game.tick_state().await.ok() } else { None };
        let steps =
            request.source == Source::Stepping || may_step && state == Some(TickState::Frozen);
        let stillness = state.and_then(why_time_stands_still);
        if is_series {
            self.check_time_passes(stillness.filter(|_| !steps)).await?;
        }

        match self.live().await? {
            live if steps => self.stepping(live).await,
            Some(mut live) => {
                if request.is_watch {
                    live.begin_watch(request.trigger.clone()).await?;
                }
                Ok(Sampler::Live { live, is_time_still: stillness.is_some() })
            }
            None => {
                if may_step {
                    match self.stepping(None).await {
                        Ok(sampler) => return Ok(sampler),
                        Err(why) => self.remarks.push(format!("Stepping was not used. {why}")),
                    }
                }
                world.game.world_dir().await?;
                Ok(Sampler::Saved(self.save.take()))
            }
        }
    }

    async fn probe(&self) -> Result<Sampler<'a>> {
        let Self { world, call, request, .. } = *self;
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

    /// A live sampler, unless the saved regions serve better. Blocks that it cannot name are worth
    /// one save, which gives it a better guess.
    async fn live(&mut self) -> Result<Option<LiveSampler<'a>>> {
        let Self { world, call, request, .. } = *self;
        match request.source {
            Source::Live => {
                if request.extras.entities {
                    world.game.recent_save().await;
                }
                return LiveSampler::open(world, call, request).await.map(Some);
            }
            Source::Saved => return Ok(None),
            _ if request.extras.entities || world.game.require_link().is_err() => return Ok(None),
            _ => {}
        }
        let Some(live) = self.try_live().await? else { return Ok(None) };
        if live.is_whole {
            return Ok(Some(live));
        }
        match world.game.fresh_save(Purpose::Sample).await {
            Ok(save) if request.count == 1 => {
                self.remarks
                    .push("It was not read live, because not all of it could be proved.".into());
                self.save = Some(save);
                Ok(None)
            }
            Ok(_) => {
                drop(live);
                self.try_live().await
            }
            Err(why) => {
                self.remarks
                    .push(format!("A save would tell what is unknown, but there was none. {why}"));
                Ok(Some(live))
            }
        }
    }

    async fn try_live(&mut self) -> Result<Option<LiveSampler<'a>>> {
        match LiveSampler::open(self.world, self.call, self.request).await {
            Ok(live) => Ok(Some(live)),
            // A save would only add to the load.
            Err(why) if why.code == ErrorCode::Busy => Err(why),
            Err(why) => {
                self.call.check_still_wanted().await?;
                self.remarks.push(format!("It was not read live. {why}"));
                Ok(None)
            }
        }
    }

    async fn stepping(&self, mut live: Option<LiveSampler<'a>>) -> Result<Sampler<'a>> {
        match &mut live {
            Some(live) => live.discard_first(),
            None => {
                self.world.game.world_dir().await?;
                check_saves(self.request.count, self.world.game.saves_available().await)?;
            }
        }
        Ok(Sampler::Stepping(Freeze::begin(self.world, self.call).await?, live))
    }

    /// Says why the samples cannot show a circuit at work, if they cannot. A watch is refused then.
    async fn check_time_passes(&mut self, stillness: Option<&str>) -> Result<()> {
        let SampleRequest { dimension, area, is_watch, .. } = self.request;
        let why = match stillness {
            Some(why) => Some(why.to_owned()),
            None => self.world.first_idle_chunk(dimension, *area).await.map(|chunk| {
                format!(
                    "Nothing changes by itself in {chunk}, because it is not loaded. Have a player \
                     stand near, or have an admin force-load it."
                )
            }),
        };
        match why {
            Some(why) if *is_watch => return Err(ErrorCode::Conflict.because(why)),
            Some(why) => self.remarks.push(why),
            None => self.remarks.extend(self.world.why_block_entities_stand_still(dimension).await),
        }
        Ok(())
    }
}
