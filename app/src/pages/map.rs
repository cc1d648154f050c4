//! The map, and what can be done with a place or a box on it.

mod comparison;
mod markers;
mod query;
mod search;
mod selection;
mod toolbar;

use leptos::prelude::*;
use model::action::route_path;
use model::{
    BackupInfo, BlockBox, DimensionId, EditInfo, GetMapTile, Job, MapColumn, MapMarkers, MapPlayer,
    Notice, RestoreInfo, Result, SearchResults, TokenInfo,
};

use self::comparison::ComparisonCard;
use self::markers::Markers;
pub use self::query::MapQuery;
use self::search::SearchCard;
use self::selection::SelectionCard;
use self::toolbar::Toolbar;
use crate::components::{Card, Layout, Problem, RestoresCard, face};
use crate::context::page_context;
use crate::islands::map::MapCanvas;

/// All that the map's page shows, but for the tiles.
pub struct MapView {
    /// What its address asks for.
    pub query: MapQuery,
    /// The players, the spawn and the forced chunks.
    pub markers: Result<MapMarkers>,
    /// The ground in the middle of the selection.
    pub ground: Option<Result<MapColumn>>,
    /// The world's backups, newest first.
    pub backups: Result<Vec<BackupInfo>>,
    /// The builders, if the user may see them.
    pub builders: Vec<TokenInfo>,
    /// The latest edits, if their layer is on.
    pub edits: Vec<EditInfo>,
    /// The search that the address names.
    pub search: Option<Result<Job>>,
    /// The restore that the address names, and any that is unfinished.
    pub restores: Vec<(RestoreInfo, Option<Job>)>,
}

impl MapView {
    fn players(&self) -> impl Iterator<Item = &MapPlayer> {
        self.markers.iter().flat_map(|it| &it.players)
    }

    /// What the search has found so far.
    fn results(&self) -> Option<SearchResults> {
        serde_json::from_value(self.search.clone()?.ok()?.result?).ok()
    }

    /// Where the view starts, as the address's fragment would say it.
    fn home(&self) -> ([i32; 2], Option<f64>) {
        if let Some(area) = self.query.selection() {
            let [width, _, depth] = area.size();
            return (
                self.query.middle().map_or([0; 2], |it| [it.x, it.z]),
                Some((300.0 / width.max(depth) as f64).min(4.0)),
            );
        }
        let markers = self.markers.clone().unwrap_or_default();
        let player = self
            .players()
            .find(|it| it.online && it.dimension == self.query.dimension())
            .map(|it| [it.pos.x, it.pos.z]);
        (
            player
                .or(markers.explored)
                .or(markers.spawn.map(|it| [it.x, it.z]))
                .unwrap_or_default(),
            None,
        )
    }
}

/// This page, with a place marked and in view.
fn link_to(area: BlockBox, dimension: &DimensionId) -> String {
    let changes = [
        ("at", &*area.min.spaced()),
        ("dimension", dimension.as_str()),
        ("pos1", ""),
        ("pos2", ""),
    ];
    format!("{}#{},{},4", page_context().link_with(&changes), area.min.x, area.min.z)
}

#[component]
pub fn MapPage(map: MapView) -> AnyView {
    let (query, ([x, z], scale)) = (map.query.clone(), map.home());
    let dimension = query.dimension().to_string();
    let still = format!(
        "{}?dimension={dimension}&x={}&z={}",
        route_path::<GetMapTile, 0>([]),
        x >> 9,
        z >> 9
    );
    let home = format!("{x},{z},{}", scale.unwrap_or(2.0));
    let comparison = match page_context().notice.clone() {
        Some(Notice::Compared(comparison)) => {
            Some(view! { <ComparisonCard comparison=*comparison /> })
        }
        _ => None,
    };
    let problem = map.markers.clone().err().or(map.backups.clone().err());
    view! {
        <Layout title="Map" subtitle="The world as the game last saved it. Click a place, or select a box.">
            <Problem error=problem />
            <Toolbar map=&map />
            <div class="map-page">
                <div id="map" class="map" data-key="map" data-dimension=dimension data-backup=query.backup.map(|it| it.0) data-since=query.since.map(|it| it.0) data-home=home>
                    <img class="without-scripts" src=still alt="The region around this place" loading="lazy" />
                    <MapCanvas />
                    <Markers map=&map />
                </div>
                <div class="vertical">
                    <RestoresCard restores=map.restores.clone() />
                    {comparison}
                    <SelectionCard map=&map />
                    <SearchCard map=&map />
                    <PlayersCard map=&map />
                </div>
            </div>
        </Layout>
    }
    .into_any()
}

#[component]
fn PlayersCard<'a>(map: &'a MapView) -> Option<AnyView> {
    let row = |player: &MapPlayer| {
        let place = format!("{} in {}", player.pos, player.dimension.title());
        view! {
            <li class="row" data-key=player.name.clone()>
                {face(&player.name, player.uuid.as_deref())} " "
                <a href=link_to(BlockBox::between(player.pos, player.pos), &player.dimension)>{player.name.clone()}</a> " "
                <span class="muted">{place}</span>
            </li>
        }
    };
    let rows: Vec<_> = map.players().filter(|it| it.online).map(row).collect();
    (!rows.is_empty())
        .then(|| view! { <Card title="Online"><ul class="activity">{rows}</ul></Card> }.into_any())
}
