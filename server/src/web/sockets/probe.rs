//! `/api/probe`: a command computer waits here for boxes to sample.

use axum::extract::WebSocketUpgrade;
use axum::response::Response;
use futures_util::FutureExt;
use panel::{OrInternal, ProbeLink, ServeAsProbe};

use super::{parse, relay_orders};
use crate::web::auth::Session;
use crate::web::error::ApiResult;

pub async fn open(session: Session, upgrade: WebSocketUpgrade) -> ApiResult<Response> {
    let link = session.run(ServeAsProbe).await?;
    Ok(session.take_socket_slot()?.serve(upgrade, link, |socket, ProbeLink { orders, reports }| {
        let encode = |order| serde_json::to_vec(&order).or_internal("encode an order");
        let pass_on =
            move |message: &[u8]| parse(message).map(|report| _ = reports.try_send(report));
        relay_orders(socket, orders, encode, pass_on).boxed()
    }))
}
