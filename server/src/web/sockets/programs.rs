//! `/api/programs/socket`: a computer waits here for orders for its files and programs.

use axum::extract::WebSocketUpgrade;
use axum::response::Response;
use futures_util::FutureExt;
use panel::{ProgramLink, ServePrograms};

use super::relay_orders;
use crate::web::auth::Session;
use crate::web::error::ApiResult;

pub async fn open(session: Session, upgrade: WebSocketUpgrade) -> ApiResult<Response> {
    let link = session.run(ServePrograms).await?;
    Ok(session.take_socket_slot()?.serve(
        upgrade,
        link,
        |socket, ProgramLink { orders, answers }| {
            let pass_on = move |message: &[u8]| {
                _ = answers.try_send(message.to_vec());
                Ok(())
            };
            relay_orders(socket, orders, Ok, pass_on).boxed()
        },
    ))
}
