//! Live samples, from a command computer.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use model::action::{Action, Route};
use model::{
    BlockBox, BlockState, ComputerId, Error, ErrorCode, Permission, ProbeMessage, ProbeOrder,
    ProbeReport, Result, Source, shortened,
};
use parking_lot::Mutex;
use tokio::sync::{OwnedMutexGuard, mpsc};
use tokio::time::{Instant, timeout};
use world::{ChunkPos, Sample};

use super::WorldReader;
use super::series::SampleRequest;
use super::time::why_time_stands_still;
use crate::core::call::Call;
use crate::core::caller::Actor;
use crate::core::registry::Handlers;
use crate::game::TICK;

/// What `commands.getBlockInfos` takes.
const MAX_PIECE_BLOCKS: usize = 4096;

/// A sample is read in one go, and each piece and each chunk takes a place in the event queue.
pub const MAX_PROBED_BLOCKS: usize = 32_768;
const MAX_CHUNKS: usize = 64;

/// This is more block states than the game has.
const MAX_STATES: usize = 65_536;
const MAX_QUEUED_REPORTS: usize = 256;

/// Samples that a watch may take beyond its ticks, while its trigger is being placed.
const SPARE_SAMPLES: u32 = 200;

/// How late a sample may be.
const SAMPLE_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone)]
struct Probe {
    id: ComputerId,
    orders: mpsc::Sender<ProbeOrder>,
    /// Whoever holds the lock has the probe.
    reports: Arc<tokio::sync::Mutex<mpsc::Receiver<ProbeReport>>>,
}

/// The probes that take orders right now.
#[derive(Default)]
pub struct Probes(Mutex<Vec<Probe>>);

impl Probes {
    fn connected(&self) -> Vec<Probe> {
        let mut probes = self.0.lock();
        probes.retain(|probe| !probe.orders.is_closed());
        probes.clone()
    }

    pub fn is_connected(&self, id: Option<ComputerId>) -> bool {
        self.connected().iter().any(|probe| id.is_none_or(|id| probe.id == id))
    }

    pub(super) fn can_serve(&self, area: BlockBox) -> bool {
        self.check(area).is_ok()
    }

    pub(super) fn check(&self, area: BlockBox) -> Result<()> {
        if area.volume() > MAX_PROBED_BLOCKS || ChunkPos::under(area).count() > MAX_CHUNKS {
            return Err(ErrorCode::TooLarge
                .because("A probe reads at most 32,768 blocks, in 64 chunks. Use a smaller box."));
        }
        self.is_connected(None).then_some(()).ok_or_else(no_probe)
    }
}

fn no_probe() -> Error {
    ErrorCode::NotFound.because(
        "No probe is connected. An admin pairs a command computer as one on the Terminals page, and \
         force-loads its chunk.",
    )
}

/// A probe's end of its link with the panel. The orders end when the same probe connects again.
pub struct ProbeLink {
    /// What to tell it.
    pub orders: mpsc::Receiver<ProbeOrder>,
    /// Where its messages go. One that finds no room is dropped, which the panel notices.
    pub reports: mpsc::Sender<ProbeReport>,
}

/// Offers the calling computer as a probe.
pub struct ServeAsProbe;

impl Action for ServeAsProbe {
    type Output = ProbeLink;
    const NAME: &str = "probe.serve";
    const PERMISSION: Permission = Permission::ServeAsProbe;
    const ROUTE: Option<Route<Self>> = Some(Route::socket("/api/probe").for_computers());
}

pub(super) fn register(handlers: &mut Handlers<'_, WorldReader>) {
    handlers.add(WorldReader::serve_as_probe);
}

impl WorldReader {
    async fn serve_as_probe(&self, call: &Call, _: ServeAsProbe) -> Result<ProbeLink> {
        let ((order_sender, orders), (reports, report_receiver)) =
            (mpsc::channel(8), mpsc::channel(MAX_QUEUED_REPORTS));
        if let Actor::Computer { id, .. } = call.caller.actor {
            let mut probes = self.probes.0.lock();
            probes.retain(|probe| probe.id != id);
            probes.push(Probe {
                id,
                orders: order_sender,
                reports: Arc::new(report_receiver.into()),
            });
        }
        Ok(ProbeLink { orders, reports })
    }
}

type Probed = (Sample, RangeInclusive<u64>);

/// One order, under way. Dropping it stops the probe.
pub(super) struct ProbeSampler {
    order: u32,
    orders: mpsc::Sender<ProbeOrder>,
    reports: OwnedMutexGuard<mpsc::Receiver<ProbeReport>>,
    area: BlockBox,
    pieces: Vec<BlockBox>,
    interval: u32,
    palette: Vec<Arc<BlockState>>,
    first: Option<Box<Probed>>,
}

impl Drop for ProbeSampler {
    fn drop(&mut self) {
        _ = self.orders.try_send(ProbeOrder::Stop);
    }
}

impl ProbeSampler {
    /// Gives the order, and waits for the first sample, which shows that the probe can serve it.
    pub async fn open(world: &WorldReader, call: &Call, request: &SampleRequest) -> Result<Self> {
        let probes = world.probes.connected();
        let idle = probes.iter().find(|probe| probe.reports.try_lock().is_ok());
        let Probe { orders, reports, .. } = idle.or(probes.first()).ok_or_else(no_probe)?.clone();
        // A caller who has other sources does not wait long for this one.
        let limit =
            if request.source == Source::Auto { SAMPLE_TIMEOUT / 5 } else { SAMPLE_TIMEOUT * 2 };
        let busy = || ErrorCode::Busy.because("The probe is busy with another call.");
        let mut reports = timeout(limit, reports.lock_owned()).await.map_err(|_| busy())?;
        while reports.try_recv().is_ok() {}

        let SampleRequest { area, interval, .. } = *request;
        let (order, pieces) = (rand::random(), area.split(MAX_PIECE_BLOCKS));
        let sample = ProbeOrder::Sample {
            order,
            dimension: request.dimension.clone(),
            chunks: ChunkPos::under(area).map(|chunk| chunk.corner(0)).collect(),
            pieces: pieces.clone(),
            count: request.count + if request.is_watch { SPARE_SAMPLES } else { 0 },
            interval,
        };
        orders.try_send(sample).map_err(|_| busy())?;
        let mut sampler = Self {
            order,
            orders,
            reports,
            area,
            pieces,
            interval,
            palette: Vec::new(),
            first: None,
        };
        sampler.first = Some(Box::new(sampler.receive(world, call, SAMPLE_TIMEOUT).await?));
        Ok(sampler)
    }

    /// The next sample, and the ticks during which it was read.
    pub async fn next(&mut self, world: &WorldReader, call: &Call) -> Result<Probed> {
        match self.first.take() {
            Some(first) => Ok(*first),
            // A lagging game has ticks of several times the length.
            None => self.receive(world, call, SAMPLE_TIMEOUT + 4 * TICK * self.interval).await,
        }
    }

    async fn receive(
        &mut self,
        world: &WorldReader,
        call: &Call,
        limit: Duration,
    ) -> Result<Probed> {
        let garbled = || {
            ErrorCode::UnexpectedReply.because("Part of what the probe sent was lost. Try again.")
        };
        let deadline = Instant::now() + limit;
        let (mut indices, mut pieces) = (vec![0; self.area.volume()], self.pieces.iter());
        loop {
            let message = match timeout(4 * TICK, self.reports.recv()).await {
                Ok(Some(ProbeReport { order, message })) if order == self.order => message,
                Ok(None) | Err(_) if self.orders.is_closed() || Instant::now() > deadline => {
                    let stillness =
                        world.game.tick_state().await.ok().and_then(why_time_stands_still);
                    let why = stillness
                        .unwrap_or("The probe has stopped answering. Its chunk must stay loaded.");
                    return Err(ErrorCode::Conflict.because(why));
                }
                _ => {
                    call.check_still_wanted().await?;
                    continue;
                }
            };
            match message {
                ProbeMessage::States { first, states }
                    if first == self.palette.len() && first < MAX_STATES =>
                {
                    self.palette.extend(states.into_iter().map(Arc::new));
                }
                ProbeMessage::Piece { runs } => {
                    let piece = *pieces.next().ok_or_else(garbled)?;
                    let cells =
                        expand(&runs, piece.volume(), self.palette.len()).ok_or_else(garbled)?;
                    piece
                        .positions()
                        .zip(cells)
                        .for_each(|(pos, it)| indices[self.area.index_of(pos)] = it);
                }
                ProbeMessage::Sampled { tick, last_tick }
                    if pieces.len() == 0 && tick <= last_tick && last_tick < 1 << 53 =>
                {
                    let index_at = |pos| indices[self.area.index_of(pos)];
                    return Ok((
                        Sample::from_fn(self.area, self.palette.clone(), index_at),
                        tick..=last_tick,
                    ));
                }
                ProbeMessage::Problem { message } => {
                    return Err(ErrorCode::UnknownChunks
                        .because(format!("The probe says: {}.", shortened(&message, 200))));
                }
                _ => return Err(garbled()),
            }
        }
    }
}

/// The place in the palette of each block, if `runs` are exactly `volume` blocks.
fn expand(runs: &str, volume: usize, palette_size: usize) -> Option<Vec<u32>> {
    let (mut numbers, mut cells) =
        (runs.split_whitespace().map(str::parse::<usize>), Vec::with_capacity(volume));
    while let Some(index) = numbers.next() {
        let index = index.ok().filter(|&index| index < palette_size)?;
        let length = numbers.next()?.ok().filter(|&length| length <= volume - cells.len())?;
        cells.resize(cells.len() + length, index as u32);
    }
    (cells.len() == volume).then_some(cells)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_must_fill_their_piece_exactly_from_the_palette() {
        assert_eq!(expand("1 2 0 1", 3, 2), Some(vec![1, 1, 0]));
        for bad in ["1 2", "1 4", "2 3", "1 3 0", "1 -3", "0 18446744073709551615"] {
            assert_eq!(expand(bad, 3, 2), None, "{bad}");
        }
    }
}
