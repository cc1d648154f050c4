//! Keeps any page up to date, and says so when it cannot.
//!
//! The server renders the page again whenever something has changed, so a page needs no code of its
//! own to be live.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{CLOSE_RIGHTS_CHANGED, EVENTS_SOCKET, Event, SOCKET_HEARTBEAT, Topic};
use wasm_bindgen::JsCast;
use web_sys::js_sys::{Array, Date, Intl, Object, Reflect};

use crate::browser::page::{self, Failure};
use crate::browser::{Socket, SocketEvent, controls, dom, forms};
use crate::urls::{MAP_PATH, ZONE_COOKIE};

const CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// However much happens, the page is fetched no more often than this.
const MIN_PAUSE_MS: f64 = 700.0;

/// Some things change without an event, such as how long ago a call was.
const MAX_PAUSE_MS: f64 = 5000.0;

/// Some browsers close sockets as soon as a navigation starts. A loss is therefore checked only
/// after this long, by when the page is gone or the first retry has had its chance.
const LOSS_DELAY_MS: f64 = 2000.0;

/// A fetch that takes longer than this counts as a lost connection.
const FETCH_TIMEOUT_MS: f64 = 20_000.0;

#[derive(Default)]
struct Schedule {
    due_at: f64,
    not_before: f64,
    is_fetching: bool,
}

#[island]
pub fn LivePage() -> impl IntoView {
    let failure = RwSignal::new(None);
    Effect::new(move || {
        tell_time_zone();
        forms::take_over();
        controls::take_over();
        follow_panel(failure);
    });
    move || {
        failure.get().map(|failure| {
            let (badge, text) = match failure {
                Failure::Unreachable => (
                    "Panel not reachable",
                    "The panel cannot be reached, so this page may be out of date. It keeps trying.",
                ),
                Failure::SignedOut => (
                    "Signed out",
                    "Your account has been changed or removed. Reload the page to sign in again.",
                ),
                Failure::Upgraded => ("Out of date", "The panel has been upgraded. Reload the page."),
            };
            if let Some(shown) = dom::find("#brand .badge") {
                shown.set_class_name("badge bad");
                shown.set_text_content(Some(badge));
            }
            view! { <p class="message bad stale" role="alert">{text}</p> }
        })
    }
}

/// The server writes times in this zone from its next rendering on.
fn tell_time_zone() -> Option<()> {
    let options = Intl::DateTimeFormat::new(&Array::new(), &Object::new()).resolved_options();
    let zone = Reflect::get(&options, &"timeZone".into()).ok()?.as_string()?;
    let cookie = format!("{ZONE_COOKIE}={zone}; Path=/; Max-Age=31536000; SameSite=Lax");
    document().unchecked_into::<web_sys::HtmlDocument>().set_cookie(&cookie).ok()
}

fn follow_panel(failure: RwSignal<Option<Failure>>) {
    let schedule =
        StoredValue::new(Schedule { due_at: Date::now() + MAX_PAUSE_MS, ..Schedule::default() });
    let report = move |found| {
        // A fetch that was under way when the account was removed fails too.
        if ![found, Some(Failure::SignedOut)].contains(&failure.get_untracked()) {
            failure.set(found);
        }
    };
    let on_event = move |socket: Socket, event| {
        let due_at = match event {
            SocketEvent::Opened => return,
            SocketEvent::Message(Event::Changed(Topic::Arena))
                if !page::path().starts_with("/arena") =>
            {
                return;
            }
            SocketEvent::Message(Event::Changed(Topic::Positions)) if page::path() != MAP_PATH => {
                return;
            }
            SocketEvent::Message(_) => 0.0,
            // A further request would make the browser ask for a password, unbidden.
            SocketEvent::Closed { code: CLOSE_RIGHTS_CHANGED, .. } => {
                socket.stop();
                return report(Some(Failure::SignedOut));
            }
            SocketEvent::Closed { .. } => Date::now() + LOSS_DELAY_MS,
        };
        schedule.update_value(|it| it.due_at = it.due_at.min(due_at));
    };
    let socket = Socket::open(|| EVENTS_SOCKET.to_owned(), SOCKET_HEARTBEAT, on_event);

    let refresh_if_due = move || {
        let (now, mut plan) = (Date::now(), schedule.write_value());
        if matches!(failure.get_untracked(), Some(Failure::SignedOut | Failure::Upgraded)) {
            return socket.stop();
        }
        if now < plan.due_at.max(plan.not_before) || document().hidden() {
            return;
        }
        if plan.is_fetching {
            report(Some(Failure::Unreachable));
        }
        *plan = Schedule {
            due_at: now + MAX_PAUSE_MS,
            not_before: now + FETCH_TIMEOUT_MS,
            is_fetching: true,
        };
        spawn_local(async move {
            report(page::refresh().await.err());
            schedule.update_value(|it| {
                (it.not_before, it.is_fetching) = (Date::now() + MIN_PAUSE_MS, false)
            });
        });
    };
    set_interval(refresh_if_due, CHECK_INTERVAL);
}
