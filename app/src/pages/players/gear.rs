//! What a player had at an earlier moment, beside what they have now.

use leptos::prelude::*;
use model::action::FormTarget;
use model::{
    CancelReturn, Error, GearHistory, GearReturn, Moment, MomentInfo, Outcome, PastGear,
    Permission, ReturnGear, SavedPlayer, counted,
};

use super::inventory::Inventories;
use crate::components::{
    ActionForm, Badge, Card, ConfirmedForm, Hidden, Problem, QueryForm, Select, SlotList, Tone,
};
use crate::context::page_context;

/// This many of the latest deaths get a link of their own.
const DEATHS_SHOWN: usize = 5;

/// `player` is their name, and `key` what finds their file.
#[component]
pub fn GearCard(
    player: String,
    key: String,
    gear: GearHistory,
    error: Option<Error>,
    present: Option<SavedPlayer>,
) -> Option<AnyView> {
    let context = page_context();
    let GearHistory { moments, shown, returns } = gear;
    if moments.is_empty() && returns.is_empty() && error.is_none() {
        return None;
    }
    let time = |it: &MomentInfo| context.format_time(it.at, "%a %-d %b, %H:%M:%S");
    let option = |it: &MomentInfo| {
        let kind = match it.moment {
            Moment::Backup(id) => format!(", backup {id}"),
            Moment::Version(_) if it.died_after => ", the last before a death".to_owned(),
            Moment::Version(_) => String::new(),
        };
        (it.moment.to_string(), time(it) + &kind)
    };
    let options: Vec<_> =
        moments.iter().rev().map(option).chain([(String::new(), "Now".to_owned())]).collect();
    let chosen = shown.as_ref().map(|it| it.moment.to_string()).unwrap_or_default();
    let (last, step) = (moments.len(), options.iter().position(|it| it.0 == chosen));
    let deaths = moments.iter().filter(|it| it.died_after).take(DEATHS_SHOWN).map(|it| {
        view! { <a class="button" href=context.link_with(&[("moment", &it.moment.to_string())]) + "#gear">{format!("Before the death after {}", time(it))}</a> " " }
    });
    let deaths = deaths.collect_view();
    let returns = (!returns.is_empty()).then(|| view! { <h3>"Given back"</h3> <ul class="activity returns" tabindex="0">{returns.into_iter().map(return_row).collect_view()}</ul> });
    let past = shown.map(|past| {
        let today = present.map(|saved| view! { <div class="vertical"><h2>"As last saved"</h2> <Inventories saved=&saved /></div> });
        view! { {missing(&player, &key, &past)} <div class="columns top"><div class="vertical"><h2>"Then"</h2> <Inventories saved=&past.saved /></div> {today}</div> }
    });
    let card = view! {
        <Card title="Earlier gear">
            <span id="gear"></span>
            <Problem error />
            <QueryForm fields=&["moment"] class="map-tools">
                <div class="stepped">
                    <Select name="moment" label="Moment" options chosen />
                    <input type="range" aria-label="Step through time" min="0" max=last value=step />
                </div>
            </QueryForm>
            <p class="row deaths">{deaths}</p>
            {returns}
            {past}
        </Card>
    };
    Some(card.into_any())
}

fn missing(player: &str, key: &str, PastGear { moment, missing, .. }: &PastGear) -> AnyView {
    if missing.is_empty() {
        return view! { <p>"Nothing of this moment is missing."</p> }.into_any();
    }
    let may_give = page_context().allows(Permission::Administer);
    let fields = || view! { <Hidden name="name" value=key /> <Hidden name="moment" value=moment.to_string() /> };
    let row = |(slot, item): &(String, _)| {
        let (fields, slot) = (fields(), slot.clone());
        let give = may_give.then(|| {
            view! {
                <ActionForm target={FormTarget::of::<ReturnGear>()} variant=format!("{moment} {slot}")>
                    {fields} <Hidden name="slot" value=slot /> <button type="submit">"Give back"</button>
                </ActionForm>
            }
        });
        view! { <li class="row apart"><div class="grow"><SlotList items=std::slice::from_ref(item) /></div> {give}</li> }
    };
    let (fields, warning) = (
        fields(),
        format!(
            "{player} gets {} back. If the originals still exist somewhere, they are then duplicated.",
            counted(missing.len(), "stack")
        ),
    );
    let all = may_give.then(|| view! { <ConfirmedForm target={FormTarget::of::<ReturnGear>()} variant=moment.to_string() label="Give all back" warning>{fields}</ConfirmedForm> });
    view! { <h3>"Missing now"</h3> <ul class="activity missing" tabindex="0">{missing.iter().map(row).collect_view()}</ul> {all} }.into_any()
}

fn return_row(GearReturn { id, what, state, detail, at }: GearReturn) -> AnyView {
    let context = page_context();
    let cancel = (state != Outcome::Done && context.allows(Permission::Administer)).then(|| {
        let label = if state == Outcome::Stored { "Cancel" } else { "Dismiss" };
        view! { <ActionForm target={FormTarget::with::<CancelReturn>(id)}><button type="submit">{label}</button></ActionForm> }
    });
    view! {
        <li class="row" data-key=id.to_string()>
            <span class="grow wide"><Badge tone=Tone::of(state) text=state.as_str() /> " " <b>{what}</b> " " {detail} " " <span class="muted">{at.ago(context.now)}</span></span>
            {cancel}
        </li>
    }
    .into_any()
}
