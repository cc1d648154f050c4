//! The World page. Every step is a link or a form, so it needs no script.

mod block;
mod forms;
mod isometric;
mod layer;
mod timeline;

use leptos::prelude::*;
use model::{BlockPos, Corner, Result, SnapshotId, WorldView};
use serde::{Deserialize, Serialize};

use self::block::BlockCard;
use self::forms::{SnapshotForms, WatchForm};
use self::isometric::IsometricCard;
use self::layer::LayerCard;
use self::timeline::TimelineChart;
use crate::components::{Card, Layout, Problem};
use crate::context::page_context;
use crate::urls::with_query;

/// The query string of the World page.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WorldQuery {
    /// The snapshot to look at.
    pub view: Option<SnapshotId>,
    /// Its layer.
    pub y: Option<i32>,
    /// The corner that the isometric view looks from.
    pub from: Corner,
    /// The block to inspect.
    pub at: Option<String>,
    /// The first corner to fill the form in with.
    #[serde(skip_serializing)]
    pub pos1: Option<String>,
    /// The opposite corner to fill the form in with.
    #[serde(skip_serializing)]
    pub pos2: Option<String>,
    /// The dimension to fill the form in with.
    #[serde(skip_serializing)]
    pub dimension: Option<String>,
}

impl WorldQuery {
    fn link(&self) -> String {
        with_query("/world", self) + "#layers"
    }

    fn link_to_block(&self, pos: BlockPos) -> String {
        Self { y: Some(pos.y), at: Some(pos.spaced()), ..self.clone() }.link()
    }
}

#[component]
pub fn WorldPage(
    query: WorldQuery,
    view: Option<Result<WorldView>>,
    online: Vec<String>,
) -> AnyView {
    let shown = view.as_ref().and_then(|view| view.as_ref().ok());
    let forms = view! { <SnapshotForms query=&query shown online /> };
    let snapshot = view.map(|view| match view {
        Ok(view) => {
            let query = WorldQuery { y: Some(view.y), ..query };
            view! { <Snapshot query view /> }
        }
        Err(error) => view! { <Problem error /> },
    });
    view! {
        <Layout title="World" subtitle="Look into a box of blocks, and follow a circuit's signals." is_live=false>
            <Problem error=page_context().status.world.problem.clone() />
            <div class="card">{forms}</div>
            {snapshot}
        </Layout>
    }
    .into_any()
}

#[component]
fn Snapshot(query: WorldQuery, view: WorldView) -> AnyView {
    let (query, view) = (&query, &view);
    let watch_form = view! { <WatchForm area=view.area dimension=view.dimension.clone() /> };
    let chart = view.timeline.as_ref().map(|timeline| view! { <TimelineChart query timeline /> });
    let note = format!("Read {}. {}", view.taken_at.ago(page_context().now), view.note);
    view! {
        <div class="columns top" id="layers">
            <LayerCard query view />
            <div class="vertical">
                <BlockCard block=view.chosen.clone() />
                <IsometricCard query view />
            </div>
        </div>
        <Card title="Signals">{watch_form} {chart}</Card>
        <p class="muted note">{note}</p>
    }
    .into_any()
}
