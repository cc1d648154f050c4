//! The backups: whether they are on, those that exist, and the restores from them.

use leptos::prelude::*;
use model::action::{Action, FormTarget};
use model::{
    BackupId, BackupInfo, BackupStatus, CreateBackup, DeleteBackup, EnableBackups, Job, JobState,
    PinBackup, RestoreInfo, Result, VerifyBackups, size_in_bytes,
};

use crate::components::{
    ActionForm, Badge, Card, Checkbox, ConfirmedForm, Field, Hidden, JobStatus, Layout, Listing,
    Message, Problem, RestoresCard, Table, Tone,
};
use crate::context::page_context;
use crate::urls::MAP_PATH;

#[component]
pub fn BackupsPage(
    status: BackupStatus,
    backups: Result<Vec<BackupInfo>>,
    own: Vec<BackupId>,
    restores: Vec<(RestoreInfo, Option<Job>)>,
) -> AnyView {
    let (error, backups) = (backups.clone().err(), backups.unwrap_or_default());
    let verify = (!backups.is_empty()).then(|| {
        view! { <ActionForm target={FormTarget::of::<VerifyBackups>()}><button type="submit">"Read all of them back"</button></ActionForm> }
    });
    let Listing { items, search, pager } = Listing::new("backups", backups, |it| {
        format!("{} {}", page_context().local_time(it.at), it.label)
    });
    let rows = items.into_iter().map(|backup| row(own.contains(&backup.id), backup)).collect();
    let job = status.job.as_ref().map(last_job);
    view! {
        <Layout title="Backups" subtitle="To restore a place, select a box on the map. To restore gear, open the player's profile.">
            <div class="columns top">
                <SettingsCard status />
                <Card title="Back up now">
                    <ActionForm target={FormTarget::of::<CreateBackup>()} class="row">
                        <Field name="label" label="Label" placeholder="A label, if you like" compact=true max_length=64 />
                        <Checkbox name="pinned" label="Keep for good" />
                        <button type="submit">"Back up now"</button>
                    </ActionForm>
                    <p class="muted">"The game saves once, and players can go on playing."</p>
                    {job}
                </Card>
            </div>
            <RestoresCard restores />
            <Card title="Kept backups">
                <Problem error />
                {search}
                <Table headings=&["Moment", "Label", "Size", "Actions"] rows empty="There are none to show." />
                {pager}
                {verify}
            </Card>
        </Layout>
    }
    .into_any()
}

fn last_job(job: &Job) -> AnyView {
    let is_check = job.kind == VerifyBackups::NAME;
    let passed = (is_check && job.state == JobState::Done).then(|| {
        view! { <Message tone=Tone::Good text=format!("The check that began {} found no damage.", job.started_at.ago(page_context().now)) /> }
    });
    view! { <JobStatus job subject=if is_check { "The check" } else { "The backup" } /> {passed} }
        .into_any()
}

#[component]
fn SettingsCard(status: BackupStatus) -> AnyView {
    let BackupStatus { enabled, folder, size, likely_size, disk, shares_disk, .. } = status;
    let facts = [
        ("Folder", folder),
        likely_size.map_or_else(
            || ("Size", size_in_bytes(size)),
            |likely| ("Likely size", format!("about {} at first", size_in_bytes(likely))),
        ),
        ("Free space", disk.map_or("unknown".to_owned(), |disk| size_in_bytes(disk.free))),
    ];
    let (tone, text, button, value) = if enabled {
        (Tone::Good, "on", "Turn off", "false")
    } else {
        (Tone::Warning, "off", "Turn on", "true")
    };
    let caveat = shares_disk.then(|| view! { <p class="muted">"That is the world's own disk. To survive its loss, copy the folder to another machine."</p> });
    view! {
        <Card title="Hourly backups">
            <p>
                <Badge tone text />
                " While they are on, the world is backed up each hour in which someone has played. The panel then also keeps each \
                 version of a player's gear, and where players have been."
            </p>
            <dl class="facts short">{facts.map(|(name, value)| view! { <dt class="muted">{name}</dt> <dd>{value}</dd> })}</dl>
            {caveat}
            <ActionForm target={FormTarget::of::<EnableBackups>()} variant=value>
                <Hidden name="enabled" value />
                <button type="submit" class:primary=!enabled>{button}</button>
            </ActionForm>
        </Card>
    }
    .into_any()
}

fn row(
    is_own: bool,
    BackupInfo { id, at, label, pinned, size, added_size, warnings, .. }: BackupInfo,
) -> Vec<AnyView> {
    let time = page_context().local_time(at);
    let name = format!("{id}. {time}");
    let moment = match is_own {
        true => view! { <a href=format!("{MAP_PATH}?backup={id}") data-key=id.to_string()>{name}</a> }.into_any(),
        false => view! { <span data-key=id.to_string()>{name}</span> " " <Badge tone=Tone::Plain text="an earlier world" /> }.into_any(),
    };
    let remarks = warnings
        .into_iter()
        .map(|text| view! { <Message tone=Tone::Warning text /> })
        .collect_view();
    let delete = (!pinned).then(|| {
        let warning = format!("Backup {id}, of {time}, is deleted for good.");
        view! { <ConfirmedForm target={FormTarget::with::<DeleteBackup>(id)} label="Delete" warning /> }
    });
    let actions = view! {
        <div class="row top">
            <ActionForm target={FormTarget::with::<PinBackup>(id)} variant=pinned.to_string()>
                <Hidden name="pinned" value=(!pinned).to_string() />
                <button type="submit">{if pinned { "Unpin" } else { "Pin" }}</button>
            </ActionForm>
            {delete}
        </div>
    };
    vec![
        moment,
        view! { {label} " " {pinned.then(|| view! { <Badge tone=Tone::Plain text="kept for good" /> })} {remarks} }.into_any(),
        format!("{}, of which {} new", size_in_bytes(size), size_in_bytes(added_size)).into_any(),
        actions.into_any(),
    ]
}
