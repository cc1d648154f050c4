//! The controls above the map: the dimension, the moment and the layers.

use leptos::prelude::*;
use model::{BackupId, BackupInfo, Permission};

use super::MapView;
use super::query::LAYERS;
use crate::components::{Checkbox, DimensionSelect, Hidden, QueryForm, Select};
use crate::context::page_context;

const FIELDS: &[&str] =
    &["dimension", "backup", "since", "layers", "spawn", "offline", "forced", "bounds", "edits"];

/// The options of a list of backups, oldest first.
pub fn moments(backups: &[BackupInfo]) -> Vec<(String, String)> {
    let option = |it: &BackupInfo| {
        let time = page_context().format_time(it.at, "%a %-d %b, %H:%M");
        (it.id.to_string(), format!("{}. {time} {}", it.id, it.label).trim_end().to_owned())
    };
    backups.iter().rev().map(option).collect()
}

pub fn option_of(backup: Option<BackupId>) -> String {
    backup.map(|id| id.to_string()).unwrap_or_default()
}

#[component]
pub fn Toolbar<'a>(map: &'a MapView) -> AnyView {
    let query = &map.query;
    let allowed = LAYERS.into_iter().filter(|layer| {
        !["bounds", "edits"].contains(&layer.0) || page_context().allows(Permission::Administer)
    });
    let layers = allowed
        .map(|(name, label, _)| view! { <Checkbox name label checked=query.shows(name) /> })
        .collect_view();
    let mut past = moments(map.backups.as_deref().unwrap_or_default());
    // A page can be left open until its backup has been pruned.
    for id in [query.backup, query.since].into_iter().flatten().map(|id| id.to_string()) {
        if past.iter().all(|it| it.0 != id) {
            past.insert(0, (id.clone(), format!("{id}. No longer kept")));
        }
    }
    let time = (!past.is_empty()).then(|| {
        let (shown, last) = (option_of(query.backup), past.len());
        let step = past.iter().position(|it| it.0 == shown).unwrap_or(last);
        let with = |nothing: &str| [past.clone(), vec![(String::new(), nothing.to_owned())]].concat();
        view! {
            <div class="stepped">
                <Select name="backup" label="Moment" options=with("Now") chosen=shown />
                <input type="range" aria-label="Step through time" min="0" max=last value=step />
            </div>
            <Select name="since" label="Mark changes since" options=with("Mark none") chosen=option_of(query.since) />
        }
    });
    let legend = query.since.map(|_| {
        let entry = |(class, text): (&'static str, &'static str)| view! { <span class=class>{text}</span> " " };
        let kinds = [("removed", "Removed"), ("placed", "Placed"), ("swapped", "Swapped"), ("filled", "Other contents"), ("natural", "By itself")];
        view! { <p class="row marks">{kinds.map(entry)}</p> }
    });
    let chosen = Some(query.dimension());
    view! {
        <QueryForm fields=FIELDS class="map-tools">
            <DimensionSelect chosen />
            {time}
            <div class="row layers"><Hidden name="layers" value="chosen" /> {layers}</div>
            {legend}
        </QueryForm>
    }
    .into_any()
}
