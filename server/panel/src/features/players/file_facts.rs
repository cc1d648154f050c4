//! What the list of players takes from each one's files, which are too many to read each time.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use model::{BlockPos, DimensionId, UnixTime};
use parking_lot::Mutex;
use world::PlayerFiles;

/// One listing reads for this long, which is some thousands of files. The next goes on from there.
const READING_TIME: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Facts {
    pub saved_at: UnixTime,
    pub name: Option<String>,
    pub play_seconds: Option<u64>,
    pub place: Option<(BlockPos, DimensionId)>,
}

#[derive(Default)]
pub struct FileFacts(Mutex<HashMap<String, Facts>>);

impl FileFacts {
    /// Where a player was last saved, as of the last listing.
    pub fn place_of(&self, uuid: &str) -> Option<(BlockPos, DimensionId)> {
        self.0.lock().get(uuid)?.place.clone()
    }

    /// The facts of each UUID that has a file, newest first, and how many are still to be read. This
    /// blocks.
    pub fn read(&self, files: &PlayerFiles) -> (Vec<(String, Facts)>, usize) {
        let (mut listed, mut cached) = (files.list(), self.0.lock());
        listed.sort_unstable_by(|(a, a_at), (b, b_at)| (b_at, a).cmp(&(a_at, b)));
        let (deadline, mut before, mut unread) =
            (Instant::now() + READING_TIME, std::mem::take(&mut *cached), 0);
        let mut facts_of = |(uuid, saved_at): (String, UnixTime)| {
            let facts = match before.remove(&uuid).filter(|it| it.saved_at == saved_at) {
                Some(facts) => facts,
                None if Instant::now() > deadline => {
                    unread += 1;
                    return (uuid, Facts { saved_at, name: None, play_seconds: None, place: None });
                }
                None => {
                    let (name, state) = files.name_and_state(&uuid);
                    let place = state.and_then(|it| {
                        Some((BlockPos::containing(it.position), it.dimension.parse().ok()?))
                    });
                    Facts { saved_at, name, play_seconds: files.play_seconds(&uuid), place }
                }
            };
            cached.insert(uuid.clone(), facts.clone());
            (uuid, facts)
        };
        let all = listed.into_iter().map(&mut facts_of).collect();
        (all, unread)
    }
}
