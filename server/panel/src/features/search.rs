//! Searches of the whole saved world. Each is a job.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use minecraft::{Command, reply};
use model::action::Action;
use model::{
    BlockState, DimensionId, Error, ErrorBody, ErrorCode, JobId, JobState, Result, SearchAnswer,
    SearchResults, SearchTerm, SearchWorld, StartSearch, UnixTime, counted,
};
use serde_json::json;
use tokio::sync::Semaphore;
use world::PlayerFile;
use world::search::Search;

use crate::core::background::Worker;
use crate::core::call::Call;
use crate::core::clock::now;
use crate::core::error::OrInternal;
use crate::core::jobs::{JobContext, Jobs};
use crate::core::registry::Handlers;
use crate::features::players::Players;
use crate::game::GameServer;

/// They share one core, a region at a time.
const MAX_RUNNING: usize = 4;

/// Clients give up on a call at about a minute.
const TOOL_PATIENCE: Duration = Duration::from_secs(45);
const TOOL_HITS: usize = 50;

#[derive(Clone)]
pub struct Searches {
    game: Arc<GameServer>,
    jobs: Jobs,
    players: Arc<Players>,
    worker: Arc<Worker>,
    running: Arc<Semaphore>,
}

impl Searches {
    pub fn new(game: Arc<GameServer>, jobs: Jobs, players: Arc<Players>) -> Self {
        Self {
            game,
            jobs,
            players,
            worker: Arc::default(),
            running: Arc::new(Semaphore::new(MAX_RUNNING)),
        }
    }

    pub fn register(handlers: &mut Handlers<'_, Self>) {
        handlers.add(Self::search_and_wait);
        handlers.add(Self::start);
    }

    async fn start(&self, call: &Call, StartSearch(mut request): StartSearch) -> Result<JobId> {
        let search = Search::new(&request.term()?, request.area()?)?;
        request.dimension = request.dimension.or(request.pos1.map(|_| DimensionId::overworld()));
        match &request.dimension {
            Some(id) => self.game.dimension(id, request.backup).await.map(drop)?,
            None => self.game.all_dimensions(request.backup).await.map(drop)?,
        }
        let busy = |_| {
            ErrorCode::Busy.because(format!(
                "{MAX_RUNNING} searches are under way. Wait for one, or cancel it."
            ))
        };
        let (turn, searches) =
            (self.running.clone().try_acquire_owned().map_err(busy)?, self.clone());
        let work = async move |job| {
            let _turn = turn;
            searches.run(&job, search, request).await.map(|results| json!(results))
        };
        self.jobs.start(call, SearchWorld::NAME, work).await
    }

    async fn search_and_wait(&self, call: &Call, request: SearchWorld) -> Result<SearchAnswer> {
        let job_id = match request.job_id {
            Some(id) => id,
            None => self.start(call, StartSearch(request)).await?,
        };
        let job = self.jobs.wait_for(call, job_id, TOOL_PATIENCE).await?;
        let result = job.result.unwrap_or(json!(SearchResults::default()));
        match job.state {
            _ if job.kind != SearchWorld::NAME => {
                Err(Error::invalid(format!("Job {job_id} is not a search.")))
            }
            JobState::Cancelled => Err(ErrorCode::Conflict.because("The search was cancelled.")),
            JobState::Failed => Err(serde_json::from_value::<ErrorBody>(result)
                .or_internal("read a search's error")?
                .error),
            state => {
                let mut results: SearchResults =
                    serde_json::from_value(result).or_internal("read a search's results")?;
                results.hits.truncate(TOOL_HITS);
                Ok(SearchAnswer { job_id, is_complete: state == JobState::Done, results })
            }
        }
    }

    async fn run(
        &self,
        job: &JobContext,
        mut search: Search,
        request: SearchWorld,
    ) -> Result<SearchResults> {
        let mut unread_players = 0;
        if matches!(request.term()?, SearchTerm::Item(_)) {
            (search, unread_players) = self.add_players(search, &request).await?;
        }
        let mut dimensions = self.game.all_dimensions(request.backup).await?;
        dimensions.retain(|(id, _)| request.dimension.as_ref().is_none_or(|only| only == id));
        let list = move || {
            let regions_of = |(id, dimension): &(DimensionId, world::Dimension)| {
                let regions = search
                    .regions(dimension)
                    .map_err(|why| ErrorCode::UnknownChunks.because(format!("{id} {why}.")))?;
                Ok(regions
                    .into_iter()
                    .map(|region| (id.clone(), dimension.clone(), region))
                    .collect())
            };
            (dimensions.iter().map(regions_of).collect::<Result<Vec<Vec<_>>>>(), search)
        };
        let (regions, mut search) = self.worker.run(list).await?;
        let regions = regions?.concat();
        let total = regions.len();
        for (done, (id, dimension, region)) in regions.into_iter().enumerate() {
            job.set_partial_result(json!(search.results()));
            job.set_progress(done as f64 / total as f64);
            job.call.check_cancelled().await?;
            let add = move || {
                search.add_region(&id, &dimension, region);
                search
            };
            search = self.worker.run(add).await?;
        }

        let mut results = search.results();
        let mut notes = vec![self.age_of(&request, results.saved_at).await?];
        notes.extend(
            (unread_players > 0)
                .then(|| format!("{} could not be read.", counted(unread_players, "player file"))),
        );
        if request.crowded {
            notes.push(
                "The counts are a hint of where lag may come from, and not a measured cost."
                    .to_owned(),
            );
            if let Err(why) = self.mark_loaded(&mut results).await {
                notes.push(format!("Which chunks are loaded is unknown. {why}"));
            }
        }
        Ok(SearchResults { note: notes.join(" "), ..results })
    }

    /// Also gives how many files could not be read.
    async fn add_players(
        &self,
        mut search: Search,
        request: &SearchWorld,
    ) -> Result<(Search, usize)> {
        let (files, only) =
            (self.game.player_files(request.backup).await?, request.dimension.clone());
        let names: HashMap<_, _> = self
            .players
            .everyone()
            .await?
            .into_iter()
            .filter_map(|it| Some((it.uuid?, it.name)))
            .collect();
        let add = move || {
            let mut unread = 0;
            for (uuid, bytes) in files {
                match PlayerFile::decode(&bytes).and_then(|file| file.state(now())) {
                    Ok(state) if only.as_ref().is_some_and(|id| id.as_str() != state.dimension) => {
                    }
                    Ok(state) => search.add_player(names.get(&uuid).unwrap_or(&uuid), &state),
                    Err(_) => unread += 1,
                }
            }
            (search, unread)
        };
        self.worker.run(add).await
    }

    async fn age_of(&self, request: &SearchWorld, saved_at: Option<UnixTime>) -> Result<String> {
        Ok(match (request.backup, saved_at) {
            (Some(id), _) => format!(
                "This is backup {id}, made {}.",
                self.game.backup(id).await?.info.at.ago(now())
            ),
            (None, Some(at)) => format!(
                "This is the saved world, whose newest chunk was written {} when the search ended. The game saves every 5 minutes.",
                at.ago(now())
            ),
            (None, None) => "No saved chunk is there to search.".to_owned(),
        })
    }

    async fn mark_loaded(&self, results: &mut SearchResults) -> Result<()> {
        self.game.require_link()?;
        for hit in &mut results.hits {
            let answer = self
                .game
                .query(Command::test_block(&hit.dimension, hit.pos, &BlockState::air()))
                .await?;
            hit.is_loaded = Some(!reply::is_unloaded(&answer));
        }
        Ok(())
    }
}
