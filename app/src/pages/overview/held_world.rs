use leptos::prelude::*;
use model::action::FormTarget;
use model::{AdoptWorld, ForgetWorld, HeldWorld};

use crate::components::{Card, ConfirmedForm, Message, Tone};

/// Says what the panel holds for another world, and offers to adopt or delete it.
#[component]
pub fn HeldWorldCard(world: HeldWorld) -> AnyView {
    view! {
        <Card title="Records of another world">
            <Message tone=Tone::Warning text=world.summary() />
            <p class="muted">"They apply again when the panel next serves that world."</p>
            <div class="row top">
                <ConfirmedForm
                    target={FormTarget::with::<AdoptWorld>(world.id)}
                    label="It is this world"
                    warning="These records will apply to the current world. Go ahead only if it \
                             is the same world and has moved."
                />
                <ConfirmedForm
                    target={FormTarget::with::<ForgetWorld>(world.id)}
                    label="Delete these records"
                    warning="These records are deleted permanently. That world's edits can no \
                             longer be undone, and the panel will not lift its timed bans."
                />
            </div>
        </Card>
    }
    .into_any()
}
