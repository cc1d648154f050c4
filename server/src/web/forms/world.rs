//! The forms of the World and Agents pages.

use app::pages::Notice;
use axum::Router;
use axum::extract::Path;
use axum::response::Redirect;
use axum::routing::post;
use model::{
    AgentRole, BlockBox, Bounds, CreateToken, EditId, Error, ErrorCode, Label, Leave, RequestId,
    ResourceId, Result, Source, StopAgents, TokenId, UndoEdit,
};
use panel::{ApproveRequest, DenyRequest, LocatePlayers, RevokeToken, SetLeave, TakeSnapshot};
use serde::Deserialize;

use super::{Submission, reply_notice};
use crate::web::App;

/// The box around a player, who stands in its middle.
const SURROUNDINGS: [i32; 3] = [10, 3, 10];

pub fn routes() -> Router<App> {
    Router::new()
        .route("/forms/world", post(take_snapshot))
        .route("/forms/tokens", post(create_token))
        .route("/forms/tokens/{id}/leave", post(set_leave))
        .route("/forms/tokens/{id}/revoke", post(revoke_token))
        .route("/forms/agents", post(stop_agents))
        .route("/forms/requests/{id}/approve", post(approve))
        .route("/forms/requests/{id}/deny", post(deny))
        .route("/forms/edits/{id}/undo", post(undo))
}

impl Submission {
    /// The box in the fields `pos1`, `pos2` and `dimension`, if its corners are filled in.
    pub(super) fn bounds(&self) -> Result<Option<Bounds>> {
        let dimension =
            self.fields.get("dimension").map_or(Ok(ResourceId::overworld()), |it| it.parse())?;
        match [self.fields.get("pos1"), self.fields.get("pos2")] {
            [Some(pos1), Some(pos2)] => {
                Ok(Some(Bounds { pos1: pos1.parse()?, pos2: pos2.parse()?, dimension }))
            }
            [None, None] => Ok(None),
            _ => Err(Error::invalid("A box takes two corners. Fill in both.")),
        }
    }

    fn leave(&self) -> Result<Leave> {
        Ok(Leave { bounds: self.bounds()?, may_step: self.fields.contains_key("may_step") })
    }

    /// Has the page fill the form in again, should it be refused.
    fn keep(&mut self, names: &[&str]) {
        for &name in names {
            self.query.remove(name);
            self.query.extend(self.fields.get(name).map(|value| (name.to_owned(), value.clone())));
        }
    }
}

async fn take_snapshot(mut form: Submission) -> Redirect {
    #[derive(Deserialize)]
    struct Choice {
        player: Option<String>,
        ticks: Option<u32>,
        #[serde(default)]
        source: Source,
    }

    let snapshot = async {
        let Choice { player, ticks, source } = form.read()?;
        let (area, dimension) = match (player, form.bounds()?) {
            (Some(name), _) => {
                let players = form.person.session.run(LocatePlayers).await?.players;
                let place = players
                    .into_iter()
                    .find(|it| it.name == name)
                    .and_then(|it| it.pos.zip(it.dimension));
                let (pos, dimension) = place.ok_or_else(|| {
                    ErrorCode::NotFound.because(format!(
                        "The game does not say where {name} is. They may have left."
                    ))
                })?;
                (BlockBox::between(pos, pos).grown(SURROUNDINGS), dimension)
            }
            (None, Some(bounds)) => (bounds.area(), bounds.dimension),
            (None, None) => return Err(Error::invalid("Fill in two corners, or pick a player.")),
        };
        Ok(TakeSnapshot { area, dimension, watch: ticks.map(|ticks| (ticks, source)) })
    };
    let snapshot = snapshot.await;
    form.keep(&["pos1", "pos2", "dimension"]);
    form.run(snapshot, |id| Notice::Elsewhere(format!("/world?view={}", id.0))).await
}

async fn create_token(form: Submission) -> Redirect {
    #[derive(Deserialize)]
    struct Holder {
        name: Label,
        role: AgentRole,
    }

    let create = form.read().and_then(|Holder { name, role }| match form.leave()? {
        Leave { bounds: None, .. } if role == AgentRole::Builder => Err(Error::invalid(
            "A builder needs bounds. Fill in two corners of the box that it may edit.",
        )),
        Leave { bounds, may_step } => Ok(CreateToken {
            name,
            role,
            bounds: bounds.filter(|_| role == AgentRole::Builder),
            may_step,
        }),
    });
    let role = create.as_ref().map_or(AgentRole::Observer, |it| it.role);
    form.run(create, move |issued| Notice::Token(issued, role)).await
}

async fn set_leave(Path(id): Path<TokenId>, form: Submission) -> Redirect {
    let change = form.leave().map(|leave| SetLeave(id, leave));
    form.confirm(change, "The token's new limits are in force.").await
}

async fn revoke_token(Path(id): Path<TokenId>, form: Submission) -> Redirect {
    form.confirm(Ok(RevokeToken(id)), "The token is revoked.").await
}

async fn stop_agents(form: Submission) -> Redirect {
    let change = form.read::<StopAgents>();
    let is_stop = change.as_ref().is_ok_and(|it| it.stopped);
    form.confirm(change, if is_stop { "All agents are stopped." } else { "Agents can work again." })
        .await
}

async fn approve(Path(id): Path<RequestId>, form: Submission) -> Redirect {
    form.run(Ok(ApproveRequest(id)), reply_notice).await
}

async fn deny(Path(id): Path<RequestId>, form: Submission) -> Redirect {
    form.confirm(Ok(DenyRequest(id)), "The request is denied.").await
}

async fn undo(Path(edit_id): Path<EditId>, form: Submission) -> Redirect {
    form.run(Ok(UndoEdit { edit_id, dry_run: false }), Notice::Undone).await
}
