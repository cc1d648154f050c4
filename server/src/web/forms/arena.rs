//! The forms of the arena's pages.

use app::pages::Notice;
use axum::Router;
use axum::extract::Path;
use axum::response::Redirect;
use axum::routing::post;
use model::ResourceId;
use model::arena::{CreateRuns, CreatedRuns, MirrorSpot, Mode, ResumeId, RunId};
use panel::arena::{Approve, Cancel, Delete, Deny, MirrorRun, Target};

use super::Submission;
use crate::web::App;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/forms/arena/runs", post(create))
        .route("/forms/arena/runs/{id}/cancel", post(|Path(id), it| cancel(Target::Run(id), it)))
        .route("/forms/arena/runs/{id}/delete", post(|Path(id), it| delete(Target::Run(id), it)))
        .route(
            "/forms/arena/groups/{id}/cancel",
            post(|Path(id), it| cancel(Target::Group(id), it)),
        )
        .route(
            "/forms/arena/groups/{id}/delete",
            post(|Path(id), it| delete(Target::Group(id), it)),
        )
        .route("/forms/arena/runs/{id}/mirror", post(mirror))
        .route("/forms/arena/requests/{id}/approve", post(approve))
        .route("/forms/arena/requests/{id}/deny", post(deny))
}

impl Submission {
    /// For a form whose own page will be gone.
    fn back_to_the_arena(mut self) -> Self {
        self.query.clear();
        Self { path: "/arena".to_owned(), ..self }
    }
}

async fn create(form: Submission) -> Redirect {
    // Without scripts, the field for seats cannot be hidden when the run is single.
    let create = form.read::<CreateRuns>().map(|create| CreateRuns {
        seats: create.seats.filter(|_| create.mode != Some(Mode::Single)),
        ..create
    });
    let describe = |CreatedRuns { run_ids, .. }| {
        Notice::Done(match &run_ids[..] {
            [run] => format!("{run} has a free seat. Give an agent the prompt to start."),
            all => format!("{} seats are free. Give each agent the prompt to start.", all.len()),
        })
    };
    form.back_to_the_arena().run(create, describe).await
}

async fn cancel(target: Target, form: Submission) -> Redirect {
    form.confirm(Ok(Cancel(target)), "It is cancelled. Its history is kept.").await
}

async fn delete(target: Target, form: Submission) -> Redirect {
    form.back_to_the_arena().confirm(Ok(Delete(target)), "It is deleted, with its history.").await
}

async fn mirror(Path(run): Path<RunId>, form: Submission) -> Redirect {
    let field = |name| form.fields.get(name).map(String::as_str);
    let mirror = field("pos").unwrap_or_default().parse().and_then(|pos| {
        let dimension = field("dimension").map_or(Ok(ResourceId::overworld()), str::parse)?;
        Ok(MirrorRun(run, MirrorSpot { pos, dimension }))
    });
    form.run(mirror, |_| Notice::Done("The room is mirrored in the game.".to_owned())).await
}

async fn approve(Path(request): Path<ResumeId>, form: Submission) -> Redirect {
    let approve = Approve { request, take_over: form.fields.contains_key("take_over") };
    form.back_to_the_arena().run(Ok(approve), Notice::Done).await
}

async fn deny(Path(request): Path<ResumeId>, form: Submission) -> Redirect {
    form.back_to_the_arena().run(Ok(Deny(request)), Notice::Done).await
}
