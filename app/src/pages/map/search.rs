use leptos::prelude::*;
use model::action::FormTarget;
use model::{BlockBox, Hit, JobState, SearchResults, StartSearch, counted};

use super::toolbar::option_of;
use super::{MapView, link_to};
use crate::components::{
    ActionForm, Badge, BlockList, BoundsFields, Card, Field, Hidden, JobStatus, Problem, Select,
    Tone, formatted,
};
use crate::urls::player_path;

const KINDS: [(&str, &str); 5] = [
    ("item", "Items"),
    ("block", "Blocks"),
    ("entity", "Entities"),
    ("sign", "Signs"),
    ("crowded", "Crowded chunks"),
];

/// Searches the whole world, or the selected box.
#[component]
pub fn SearchCard<'a>(map: &'a MapView) -> AnyView {
    let (bounds, backup) = (map.query.bounds(), option_of(map.query.backup));
    let title = format!(
        "Search {}{}",
        if bounds.is_some() { "this box" } else { "the world" },
        if backup.is_empty() { "" } else { " as it was" }
    );
    let (options, kind, words) = (
        KINDS.map(|(value, label)| (value.to_owned(), label.to_owned())).into(),
        map.query.text("kind"),
        map.query.text("q"),
    );
    let job = map.search.clone().map(|job| match job {
        Ok(job) => {
            let results = map.results().map(|it| results(it, job.state == JobState::Done));
            view! { <JobStatus job=&job subject="The search" /> {results} }.into_any()
        }
        Err(error) => view! { <Problem error /> }.into_any(),
    });
    view! {
        <Card title>
            <ActionForm target={FormTarget::of::<StartSearch>()} class="row">
                <Select name="kind" label="What to look for" compact=true options chosen=kind />
                <Field name="q" label="Its id, name or words" placeholder="elytra" compact=true value=words max_length=100 />
                {bounds.map(|bounds| view! { <BoundsFields bounds /> })}
                <Hidden name="backup" value=backup />
                <button type="submit" class="primary">"Search"</button>
            </ActionForm>
            {job}
        </Card>
    }
    .into_any()
}

fn results(
    SearchResults { term, total, places, hits, unknown_chunks, note, .. }: SearchResults,
    is_done: bool,
) -> AnyView {
    let summary = match (places, is_done) {
        (0, true) => format!("The search for {term} found nothing."),
        (_, true) => {
            format!("The search for {term} found {total} in {}.", counted(places, "place"))
        }
        (_, false) => format!("The search for {term} has found {total} so far."),
    };
    let rows = (!hits.is_empty()).then(|| view! { <ol class="activity hits" tabindex="0">{hits.into_iter().map(row).collect_view()}</ol> });
    view! {
        <p role="status">{summary}</p>
        {rows}
        <BlockList heading="Chunks that were not searched" blocks=unknown_chunks />
        <p class="muted note">{note}</p>
    }
    .into_any()
}

fn row(Hit { dimension, pos, what, count, holder, player, is_loaded }: Hit) -> AnyView {
    let what = if is_loaded.is_some() || count == 1 { what } else { format!("{count} × {what}") };
    let loaded = is_loaded.map(|is_loaded| view! { " " <Badge tone=if is_loaded { Tone::Warning } else { Tone::Plain } text=if is_loaded { "loaded" } else { "not loaded" } /> });
    let profile = player.map(|name| view! { " · " <a href=player_path(&name)>"Profile"</a> });
    view! {
        <li>
            <p><b>{formatted(&what)}</b> {(!holder.is_empty()).then_some(" · ")} {formatted(&holder)} {loaded}</p>
            <p><a href=link_to(BlockBox::between(pos, pos), &dimension)>{format!("{pos} in {}", dimension.title())}</a> {profile}</p>
        </li>
    }
    .into_any()
}
