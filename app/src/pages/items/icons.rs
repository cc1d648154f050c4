use leptos::prelude::*;
use model::action::FormTarget;
use model::{DownloadIcons, Job, JobState};

use crate::components::{ActionForm, Hidden, Message, Tone};

/// Offers to download the game's own icons, or says how that is going.
#[component]
pub fn IconsOffer(download: Option<Job>) -> AnyView {
    if let Some(Job { state: JobState::Running, progress, .. }) = download {
        return view! { <label class="row">"Downloading the icons " <progress value=progress></progress></label> }.into_any();
    }
    let failure =
        download.and_then(|job| Some(job.result?["error"]["message"].as_str()?.to_owned()));
    view! {
        <ActionForm target={FormTarget::of::<DownloadIcons>()} class="row offer">
            <Hidden name="accept_eula" value="true" />
            <span class="grow wide muted">
                "These pictures are our own. For the game's, the panel can download its client from Mojang, \
                 about 30 MB. Do that only if you own the game and accept "
                <a href="https://www.minecraft.net/eula">"its licence"</a> "."
            </span>
            " "
            <button type="submit">"Accept and download"</button>
        </ActionForm>
        {failure.map(|text| view! { <Message tone=Tone::Bad heading="The download failed:" text /> })}
    }
    .into_any()
}
