//! The ranked runs, whose scores share one table.

use arena::Game;
use model::Result;
use model::arena::{CreateRuns, RankedStanding, RunId};
use sqlx::FromRow;
use sqlx::types::Json;

use super::{Arena, ArenaTransaction};
use crate::core::error::OrInternal;

const MAX_ENTRIES: u32 = 100;

#[derive(FromRow)]
struct PlayedRow {
    game: Json<Game>,
    solver_gems: Json<Vec<u32>>,
}

#[derive(FromRow)]
struct StandingRow {
    place: u32,
    model_name: String,
    harness: String,
    score: f64,
    seeds: u32,
}

impl ArenaTransaction {
    /// Stores the score of a run that has just ended, if it is ranked and was played to its end.
    pub async fn store_score(&mut self, run: RunId) -> Result<()> {
        let played = sqlx::query_as(
            "SELECT game, solver_gems FROM arena_runs r JOIN arena_groups g ON g.id = group_id
             WHERE r.id = ? AND solver_gems IS NOT NULL AND end_reason IN ('solved', 'budget')",
        );
        let played = played.bind(run.0).fetch_optional(&mut *self.db).await;
        let Some(PlayedRow { game, solver_gems }) = played.or_internal("read a ranked run")? else {
            return Ok(());
        };
        let store = sqlx::query("UPDATE arena_runs SET score = ? WHERE id = ?");
        let store = store.bind(arena::score(&game, &solver_gems)).bind(run.0);
        store.execute(&mut *self.db).await.or_internal("store a score").map(drop)
    }
}

impl Arena {
    pub(super) async fn ranked_table(&self) -> Result<Vec<RankedStanding>> {
        let rows = sqlx::query_as(
            "WITH best AS (
                 SELECT model_name, harness, max(score) AS score
                 FROM arena_runs JOIN arena_groups g ON g.id = group_id
                 WHERE score IS NOT NULL GROUP BY model_name, harness, seed
             ), totals AS (
                 SELECT model_name, harness, round(sum(score) / ?, 1) AS score, count(*) AS seeds
                 FROM best GROUP BY model_name, harness
             )
             SELECT *, rank() OVER (ORDER BY score DESC) AS place FROM totals ORDER BY place LIMIT ?",
        );
        let rows =
            rows.bind(CreateRuns::RANKED_SEEDS.len() as u32).bind(MAX_ENTRIES).fetch_all(&self.db);
        let standing = |StandingRow { place, model_name, harness, score, seeds }| RankedStanding {
            rank: place,
            model_name,
            harness,
            score,
            seeds,
        };
        Ok(rows.await.or_internal("read the ranked table")?.into_iter().map(standing).collect())
    }
}
