//! The places to which alerts are sent.

use std::collections::BTreeSet;

use model::{
    AddDestination, Alert, AlertKind, AlertOverview, AlertService, AlertState, ChangeDestination,
    Destination, DestinationId, Error, ErrorCode, GetAlerts, RemoveDestination, Result,
    TestDestination, length_of_time,
};
use sqlx::FromRow;
use sqlx::types::Json;

use super::outbox::Outbox;
use super::{Alerts, services};
use crate::core::call::Call;
use crate::core::clock::now;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;

const MAX_DESTINATIONS: i64 = 10;

#[derive(FromRow)]
pub struct DestinationRow {
    #[sqlx(try_from = "i64")]
    pub id: DestinationId,
    pub name: String,
    #[sqlx(try_from = "String")]
    pub service: AlertService,
    pub url: String,
    #[sqlx(json)]
    pub kinds: BTreeSet<AlertKind>,
}

impl DestinationRow {
    fn describe(self, outbox: Option<&Outbox>) -> Destination {
        Destination {
            id: self.id,
            name: self.name,
            service: self.service,
            kinds: self.kinds,
            waiting: outbox.map_or(0, |it| it.waiting.len()),
            delivered_at: outbox.and_then(|it| it.delivered_at),
            problem: outbox.and_then(|it| it.problem.clone()),
        }
    }
}

pub(super) fn register(handlers: &mut Handlers<'_, Alerts>) {
    handlers.add(Alerts::overview);
    handlers.add(Alerts::add);
    handlers.add(Alerts::change);
    handlers.add(Alerts::test);
    handlers.add(Alerts::remove);
}

impl Alerts {
    pub(super) async fn destinations(&self) -> Result<Vec<DestinationRow>> {
        let rows =
            sqlx::query_as("SELECT * FROM alert_destinations ORDER BY id").fetch_all(&self.db);
        rows.await.or_internal("list where alerts go")
    }

    async fn destination(&self, id: DestinationId) -> Result<DestinationRow> {
        let missing = || {
            ErrorCode::NotFound
                .because(format!("There is no destination {id}. Someone may have removed it."))
        };
        self.destinations().await?.into_iter().find(|it| it.id == id).ok_or_else(missing)
    }

    async fn overview(&self, _: &Call, _: GetAlerts) -> Result<AlertOverview> {
        let (rows, state) = (self.destinations().await?, self.state.lock().await);
        let describe = |row: DestinationRow| {
            let outbox = state.outboxes.get(&row.id);
            row.describe(outbox)
        };
        Ok(AlertOverview {
            destinations: rows.into_iter().map(describe).collect(),
            incidents: state.incidents.open.values().map(|it| it.alert.clone()).collect(),
        })
    }

    async fn add(
        &self,
        _: &Call,
        AddDestination { name, service, url, kinds }: AddDestination,
    ) -> Result<Destination> {
        let url = services::address(service, &url)?;
        require_some(&kinds)?;
        let insert = sqlx::query(
            "INSERT INTO alert_destinations (name, service, url, kinds) SELECT ?1, ?2, ?3, ?4
             WHERE (SELECT count(*) < ?5 AND NOT total(url = ?3) FROM alert_destinations)",
        );
        let insert =
            insert.bind(name.as_str()).bind(service.as_str()).bind(url.as_str()).bind(Json(kinds));
        let inserted = insert
            .bind(MAX_DESTINATIONS)
            .execute(&self.db)
            .await
            .or_internal("store a destination")?;
        if inserted.rows_affected() > 0 {
            return Ok(self
                .destination(DestinationId(inserted.last_insert_rowid()))
                .await?
                .describe(None));
        }
        Err(match self.destinations().await?.into_iter().find(|it| it.url == url.as_str()) {
            Some(same) => ErrorCode::Conflict
                .because(format!("{} has this address already.", same.name))
                .in_field("url"),
            None => ErrorCode::TooLarge.because(format!(
                "There are {MAX_DESTINATIONS} destinations already. Remove one first."
            )),
        })
    }

    async fn change(
        &self,
        _: &Call,
        ChangeDestination { id, url, kinds }: ChangeDestination,
    ) -> Result<()> {
        let service = self.destination(id).await?.service;
        let url = url.map(|url| services::address(service, &url)).transpose()?;
        require_some(&kinds)?;
        // The answer to a request that is on its way says nothing of the new address.
        let _idle = self.wait_until_idle().await;
        let update = sqlx::query(
            "UPDATE alert_destinations SET url = coalesce(?, url), kinds = ? WHERE id = ?",
        );
        let update = update.bind(url.as_ref().map(|url| url.as_str())).bind(Json(kinds)).bind(id.0);
        update.execute(&self.db).await.or_internal("change a destination")?;
        let mut state = self.state.lock().await;
        if url.is_some() {
            state.outboxes.entry(id).or_default().start_over();
        }
        self.store(&state).await
    }

    async fn test(&self, call: &Call, TestDestination { id }: TestDestination) -> Result<()> {
        let _idle = self.wait_until_idle().await;
        let destination = self.destination(id).await?;
        let wait = self.state.lock().await.outboxes.get(&id).map_or(0, |it| it.asked_wait(now()));
        if wait > 0 {
            return Err(ErrorCode::Busy.because(format!(
                "The service has asked for a pause. Try again in {}.",
                length_of_time(wait)
            )));
        }
        let text = format!("{} has sent this to try the address. Nothing is wrong.", call.caller);
        let test = self.drafts.alert(AlertKind::Game, "A test from Blockdeck", text, "/automation");
        let verdict = self.send(&destination, &[Alert { state: AlertState::Info, ..test }]).await;
        verdict.problem.map_or(Ok(()), |problem| Err(ErrorCode::Conflict.because(problem)))
    }

    async fn remove(&self, _: &Call, RemoveDestination { id }: RemoveDestination) -> Result<()> {
        self.destination(id).await?;
        let delete = sqlx::query("DELETE FROM alert_destinations WHERE id = ?").bind(id.0);
        delete.execute(&self.db).await.or_internal("remove a destination").map(drop)
    }
}

fn require_some(kinds: &BTreeSet<AlertKind>) -> Result<()> {
    match kinds.is_empty() {
        true => Err(Error::invalid("Choose at least one kind of alert.")),
        false => Ok(()),
    }
}
