//! The page's one connection to the events socket, which all islands share.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use leptos::prelude::set_timeout;
use model::{EVENTS_SOCKET, Event, ServerHealth, Topic};

use super::{Socket, SocketEvent};

/// Some browsers close sockets as soon as a navigation starts. A loss is therefore reported only
/// after this long, by when the page is gone or the first retry has had its chance.
const LOSS_DELAY: Duration = Duration::from_millis(2500);

/// What a subscriber is told.
pub enum PanelEvent {
    /// The socket has connected or reconnected. Changes from before that may have been missed.
    Connected,
    Health(ServerHealth),
    Changed(Topic),
    /// The socket was connected, and has not come back.
    Lost,
}

type Subscriber = Box<dyn Fn(&PanelEvent)>;

thread_local! {
    static SUBSCRIBERS: RefCell<Vec<Subscriber>> = const { RefCell::new(Vec::new()) };
    static IS_CONNECTED: Cell<bool> = const { Cell::new(false) };
}

/// Calls `subscriber` with every event from now on. The first subscription opens the socket.
pub fn subscribe(subscriber: impl Fn(&PanelEvent) + 'static) {
    add_subscriber(Box::new(subscriber));
}

fn add_subscriber(subscriber: Subscriber) {
    if SUBSCRIBERS.with_borrow(Vec::is_empty) {
        Socket::open(|| EVENTS_SOCKET.to_owned(), on_socket_event);
    }
    SUBSCRIBERS.with_borrow_mut(|subscribers| subscribers.push(subscriber));
}

fn on_socket_event(_: Socket, event: SocketEvent<Event>) {
    match event {
        SocketEvent::Opened => {}
        SocketEvent::Message(event) => {
            // Only the first message shows that the panel is following changes for this page.
            if !IS_CONNECTED.replace(true) {
                publish(PanelEvent::Connected);
            }
            publish(match event {
                Event::Health(health) => PanelEvent::Health(health),
                Event::Changed(topic) => PanelEvent::Changed(topic),
            });
        }
        SocketEvent::Closed { .. } => {
            if IS_CONNECTED.replace(false) {
                set_timeout(publish_if_still_lost, LOSS_DELAY);
            }
        }
    }
}

fn publish_if_still_lost() {
    if !IS_CONNECTED.get() {
        publish(PanelEvent::Lost);
    }
}

fn publish(event: PanelEvent) {
    SUBSCRIBERS.with_borrow(|subscribers| subscribers.iter().for_each(|notify| notify(&event)));
}
