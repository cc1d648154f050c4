//! The trials of a self-test. They use the features themselves, so they send what those would.

use minecraft::Command;
use minecraft::reply::{self, Written};
use model::{
    BlockBox, BlockPos, BlockState, DimensionId, EditId, EditState, Error, ErrorCode, Finding,
    Health, Placements, Result, Source, UndoEdit, shortened,
};
use serde_json::json;
use tokio::time::Instant;
use world::{Extras, Sample};

use super::SelfTest;
use crate::core::call::Call;
use crate::core::error::OrInternal;
use crate::features::edits::{EditRequest, HeldChunks, Preparation};
use crate::features::world::{SampleRequest, Series};

/// The blocks keep one block away from the faces of the cube, so that they touch nothing.
pub const SIDE: i32 = 5;

const STONE: [i32; 3] = [2, 1, 1];
const BARREL: [i32; 3] = [1, 1, 3];
const OBSERVER: [i32; 3] = [3, 1, 3];

const ITEM: &str = "minecraft:polished_blackstone_button";

/// A placed observer would be on from the second tick to the fourth.
const PULSE_TICKS: u64 = 8;

pub(super) struct Trials<'a> {
    test: &'a SelfTest,
    call: &'a Call,
    area: BlockBox,
    dimension: DimensionId,
}

fn fault(what: impl AsRef<str>) -> Error {
    ErrorCode::UnexpectedReply.because(shortened(what.as_ref(), 400))
}

impl<'a> Trials<'a> {
    pub fn new(test: &'a SelfTest, call: &'a Call, area: BlockBox) -> Self {
        Self { test, call, area, dimension: DimensionId::overworld() }
    }

    /// Fails, with nothing changed, if the spot is not empty.
    pub async fn run(&self) -> Result<Vec<Finding>> {
        use Health::{Broken, Note};
        let finding = |part, otherwise, result| self.test.finding(part, otherwise, result);
        if let Some(pos) = self.first_block().await? {
            return Err(Error::invalid(format!(
                "Nothing was changed, because {pos} is not known to be air. The test needs {} empty. \
                 Choose a spot in the open air, where a player has been.",
                self.area
            )));
        }
        let mut findings = vec![finding("Clock", Broken, self.clock().await)];
        let (edit, placed, chunks) = match self.place().await {
            Ok(built) => built,
            Err(why) => return Ok([findings, vec![finding("Edits", Broken, Err(why))]].concat()),
        };
        findings.extend([
            finding("Edits", Broken, placed),
            finding("Observers", Note, self.observer().await),
            finding("Live reads", Broken, self.live_read().await),
            finding("Block data", Note, self.block_data().await),
            finding("Other", Note, self.other_commands().await),
            finding("Stepping", Note, self.stepping().await),
            finding("Saved reads", Broken, self.saved_read().await),
            finding("Undo", Broken, self.undo(edit).await),
        ]);
        chunks.release(&self.test.game).await;
        Ok(findings)
    }

    fn at(&self, offset: [i32; 3]) -> BlockPos {
        self.area.min.plus(offset)
    }

    /// All samples of the spot, and the note on them.
    async fn read(
        &self,
        source: Source,
        count: u32,
        block_data: bool,
    ) -> Result<(Vec<Sample>, String)> {
        let extras = Extras { block_data, entities: false };
        let request = SampleRequest {
            source,
            count,
            extras,
            ..SampleRequest::once(self.area, self.dimension.clone())
        };
        let (mut series, mut samples) =
            (Series::open(&self.test.world, self.call, request).await?, Vec::new());
        while let Some(sample) = series.next().await? {
            samples.push(sample);
        }
        Ok((samples, series.close().await.note()))
    }

    async fn read_once(&self, source: Source, block_data: bool) -> Result<Sample> {
        self.read(source, 1, block_data)
            .await?
            .0
            .pop()
            .ok_or("it gave no sample")
            .or_internal("read a spot")
    }

    /// The first position of the spot that is not air, or is unknown.
    async fn first_block(&self) -> Result<Option<BlockPos>> {
        let sample = self.read_once(Source::Auto, false).await?;
        Ok(self.area.positions().find(|&pos| !sample.block(pos).is_some_and(|it| it.is_air())))
    }

    async fn clock(&self) -> Result<String> {
        let game = &self.test.game;
        let (tick, state) = (game.tick().await?, game.tick_state().await?);
        let pace = match reply::tick_time(&game.query(Command::query_tick()).await?) {
            Some(milliseconds) => format!("A tick takes {milliseconds} ms."),
            None => "It does not say how long its ticks take.".to_owned(),
        };
        Ok(format!("The game is {state}, at tick {tick}. {pace}"))
    }

    /// Gives the edit, whether it has gone as asked, and its chunks, which the other trials need.
    async fn place(&self) -> Result<(EditId, Result<String>, HeldChunks)> {
        // This many stacks take a command each.
        let stacks: Vec<_> = (0..27).map(|slot| json!({ "Slot": slot, "id": ITEM })).collect();
        let items = json!({ "Items": stacks });
        let blocks = json!([
            ["stone", self.at([1, 1, 1])],
            ["stone", self.at(STONE)],
            ["stone", self.at([3, 1, 1])],
            ["oak_door[half=lower,facing=east]", self.at([1, 2, 1])],
            ["oak_door[half=upper,facing=east]", self.at([1, 3, 1])],
            ["rail[shape=east_west]", self.at([3, 2, 1])],
            ["barrel", self.at(BARREL), {}, items],
            ["observer[facing=up]", self.at(OBSERVER)],
        ]);
        let request =
            EditRequest::listing(Placements::try_from(blocks)?, self.dimension.clone(), None)?;
        let request =
            EditRequest { summary: "Self-test".into(), also_load: Some(self.area), ..request };
        let Preparation::Ready(mut edit) = request.prepare(&self.test.edits, self.call).await?
        else {
            return Err("an edit without an operation id counts as a retry")
                .or_internal("run a self-test");
        };
        let sent = edit.send_timed().await;
        let (report, chunks) = edit.finish().await;
        let Some(id) = report.edit_id else {
            return Err(sent.err().unwrap_or_else(|| fault("It was not stored.")));
        };
        let placed =
            sent.and_then(|_| match report.failed.is_empty() && report.warnings.is_empty() {
                true => Ok("Blocks are placed as asked, and checked afterwards.".to_owned()),
                false => Err(fault(format!("{}. {}", report.summary(), report.warnings.join(" ")))),
            });
        Ok((id, placed, chunks))
    }

    async fn observer(&self) -> Result<String> {
        let (is_off, game) = ("observer[powered=false]".parse()?, &self.test.game);
        let first = game.tick().await?;
        for tick in first..first + PULSE_TICKS {
            let passed = self.test.world.wait_for_tick(self.call, tick).await;
            passed.map_err(|why| fault(format!("This was not tried. {why}")))?;
            let test = Command::test_block(&self.dimension, self.at(OBSERVER), &is_off);
            if !reply::passed(&game.query(test).await?) {
                return Err(fault(
                    "A placed observer pulses here, so a machine can fire when it is copied or restored.",
                ));
            }
        }
        Ok("An observer is placed without a pulse.".to_owned())
    }

    /// The commands that only some edits and watches send.
    async fn other_commands(&self) -> Result<String> {
        let (game, dimension) = (&self.test.game, &self.dimension);
        for planned in [
            "data modify storage blockdeck:scratch self_test set value []",
            "data modify storage blockdeck:scratch self_test append value {}",
            "data remove storage blockdeck:scratch self_test",
        ] {
            let answer = game.change(Command::write_data(dimension, planned)).await?;
            if reply::written(&answer) == Written::No {
                return Err(fault(format!(
                    "Books and shulker boxes cannot be restored. The game said: {answer}"
                )));
            }
        }
        for query in [
            Command::test_nothing_hangs(dimension, self.area),
            Command::test_players_in(dimension),
            Command::test_loaded(dimension, self.area.min),
        ] {
            if let Some(complaint) = reply::syntax_error(&game.query(query).await?) {
                return Err(fault(format!(
                    "Some warnings will be missing. The game said: {complaint}"
                )));
            }
        }
        Ok("Large items can be written, and item frames and idle chunks found.".to_owned())
    }

    /// Swaps a block without telling the reader, which then has to try nearly all the game's blocks.
    async fn live_read(&self) -> Result<String> {
        let (stone, wool): (BlockState, BlockState) = ("stone".parse()?, "yellow_wool".parse()?);
        let block = BlockBox::between(self.at(STONE), self.at(STONE));
        let swap = |new, old| {
            self.test.game.change(Command::replace(&self.dimension, block, new, old, false))
        };
        swap(&wool, &stone).await?;
        let began = Instant::now();
        let (sample, took) = (self.read_once(Source::Live, false).await, began.elapsed());
        swap(&stone, &wool).await?;
        match sample?.block(block.min) {
            Some(found) if **found == wool => Ok(format!(
                "A changed block was found and named in {} ms, with no save.",
                took.as_millis()
            )),
            _ => Err(fault(
                "A changed block was not found. Reads of changed places will make the game save.",
            )),
        }
    }

    async fn block_data(&self) -> Result<String> {
        let data = self.read_once(Source::Live, true).await?.data(self.at(BARREL)).ok().flatten();
        match data.is_some_and(|data| data.to_json()["Items"][26]["id"] == ITEM) {
            true => Ok("The contents of containers are read with no save.".to_owned()),
            false => Err(fault(
                "The server does not print a container's data whole, as Paper does not. Reading or \
                 replacing a container makes the game save once.",
            )),
        }
    }

    async fn stepping(&self) -> Result<String> {
        match self.read(Source::Stepping, 3, false).await? {
            (samples, _) if samples.len() == 3 => {
                Ok("The game was frozen, stepped twice and let go.".to_owned())
            }
            (_, note) => Err(fault(note)),
        }
    }

    async fn saved_read(&self) -> Result<String> {
        let began = Instant::now();
        let ((samples, note), took) = (self.read(Source::Saved, 1, false).await?, began.elapsed());
        match samples
            .iter()
            .any(|it| it.block(self.at(BARREL)).is_some_and(|it| it.name() == "barrel"))
        {
            true => Ok(format!("A save and a read of its files took {} ms.", took.as_millis())),
            false => {
                Err(fault(format!("The saved world lacks the blocks. Check --server-dir. {note}")))
            }
        }
    }

    async fn undo(&self, edit_id: EditId) -> Result<String> {
        let request = UndoEdit::of(edit_id);
        let report = self.test.edits.undo(self.call, request).await?;
        match self.first_block().await? {
            None if report.state == EditState::Undone => Ok("The spot is empty again.".to_owned()),
            _ => Err(fault(format!(
                "{}. Look at {}, and remove what is left.",
                report.summary(),
                self.area
            ))),
        }
    }
}
