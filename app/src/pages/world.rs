//! The inspector. Every step but turning the view freely is a link or a form, so it needs no script.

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
use self::isometric::IsometricPicture;
use self::layer::LayerCard;
use self::timeline::{ChangeList, TimelineChart};
use crate::components::{Card, Layout, Message, Problem, Tone, map_link};
use crate::context::page_context;
use crate::islands::inspector::SceneView;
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
    /// The tick of a watch to show.
    pub tick: Option<i64>,
    /// The online player to read around, if there is no snapshot.
    pub player: Option<String>,
    /// One corner of the box. It is read if there is no snapshot.
    pub pos1: Option<String>,
    /// The opposite corner.
    pub pos2: Option<String>,
    /// The dimension that the box is in.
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
        <Layout title="Inspector" subtitle="Look into a box of blocks, and follow what changes in it." is_live=false>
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
    let chart = view
        .timeline
        .as_ref()
        .map(|timeline| view! { <TimelineChart query timeline /> <ChangeList query timeline /> });
    let age = format!(", as read {}. ", view.taken_at.ago(page_context().now));
    let doubt = view.doubt.clone().map(|text| view! { <Message tone=Tone::Warning text /> });
    let last_tick =
        view.timeline.as_ref().and_then(|it| it.ticks.last()).map_or(0, |&it| it as i32);
    let (id, layers, note) =
        (view.id.0, [view.area.min.y, view.y, view.area.max.y], view.note.clone());
    view! {
        <div class="vertical" id="layers">
            <div class="map-page">
                <section class="card" data-key="scene">
                    <p>{map_link(view.area, &view.dimension)} {age}</p>
                    {doubt}
                    <SceneView id layers last_tick />
                    <IsometricPicture query view />
                </section>
                <div class="vertical"><BlockCard view /> <LayerCard query view /></div>
            </div>
            <Card title="Changes over time">{watch_form} {chart}</Card>
        </div>
        <p class="muted note">{note}</p>
    }
    .into_any()
}
