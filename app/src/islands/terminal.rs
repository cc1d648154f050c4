//! A terminal in the page. The panel emulates it; this draws rows and reports input.

mod input;
mod rows;

use leptos::prelude::*;
use leptos::{ev, html};
use model::action::fill_path;
use model::screen::{
    CLOSE_ENDED, Encoding, FromViewer, MouseAction, MouseEvent, Size, TextFrame, View,
};
use model::{SCREEN_SOCKET, TerminalName};

use self::rows::Rows;
use crate::browser::{Socket, SocketEvent};

/// An in-game computer's screen, without the client's status bar.
const GAME_SIZE: Size = Size { columns: 51, rows: 18 };

/// The length of the hidden text from which the size of a cell is measured.
const RULER_CELLS: usize = 40;

#[derive(Clone, Copy)]
struct Terminal {
    name: TerminalName,
    encoding: Encoding,
    socket: StoredValue<Option<Socket>, LocalStorage>,
    screen: NodeRef<html::Div>,
    ruler: NodeRef<html::Span>,
    rows: Rows,
    problem: RwSignal<Option<String>>,
}

/// The terminal `name`, in full or as the game shows it.
#[island]
pub fn LiveTerminal(name: TerminalName, encoding: Encoding) -> impl IntoView {
    let terminal = Terminal {
        name,
        encoding,
        socket: StoredValue::new_local(None),
        screen: NodeRef::new(),
        ruler: NodeRef::new(),
        rows: Rows::new(),
        problem: RwSignal::new(None),
    };
    let keys = NodeRef::<html::Textarea>::new();
    let focus = move || _ = keys.get_untracked().map(|keys| keys.focus());
    Effect::new(move || {
        terminal.connect();
        window_event_listener(ev::resize, move |_| terminal.send_view());
        focus();
    });

    let send =
        move |message: Option<FromViewer>| _ = message.map(|message| terminal.send(&message));
    let click = move |event: ev::MouseEvent| {
        // A drag selects text, and the selection would be lost with the focus.
        if !input::has_selection() {
            focus();
            send(terminal.mouse(MouseAction::Press, &event));
            send(terminal.mouse(MouseAction::Release, &event));
        }
    };
    let wheel = move |event: ev::WheelEvent| {
        event.prevent_default();
        let action =
            if event.delta_y() < 0.0 { MouseAction::WheelUp } else { MouseAction::WheelDown };
        send(terminal.mouse(action, &event));
    };
    let warning = |text: String| view! { <p class="message warning" role="status">{text}</p> };
    view! {
        <div
            class="terminal"
            class:game=encoding == Encoding::Game
            tabindex="-1"
            on:keydown=move |event| send(input::key(&event))
            on:paste=move |event| send(input::paste(&event))
            on:click=click
            on:wheel=wheel
        >
            <div class="screen" node_ref=terminal.screen>{terminal.rows.view()}</div>
            <span class="ruler" aria-hidden="true" node_ref=terminal.ruler>
                {"x".repeat(RULER_CELLS)}
            </span>
            <textarea
                node_ref=keys
                aria-label=format!("Type into {name}")
                autocapitalize="none"
                spellcheck="false"
                on:input=move |event| send(input::composed(&event))
                on:compositionend=move |event| send(input::composed(&event))
            ></textarea>
        </div>
        {move || terminal.problem.get().map(warning)}
    }
}

impl Terminal {
    fn connect(self) {
        let path = move || fill_path(SCREEN_SOCKET, &[&self.name]);
        let socket = Socket::open(path, move |socket, event| match event {
            SocketEvent::Opened => self.send_view(),
            SocketEvent::<TextFrame>::Message(frame) => {
                self.send(&FromViewer::Ack { frame: frame.frame });
                self.problem.set(None);
                self.rows.apply(frame);
            }
            SocketEvent::Closed { code: CLOSE_ENDED, .. } => {
                socket.stop();
                let text = "The terminal has ended. Reload the page to start it again.";
                self.problem.set(Some(text.to_owned()));
            }
            SocketEvent::Closed { reason, .. } => {
                self.problem.set(Some(format!("Reconnecting to the panel… {reason}")));
            }
        });
        self.socket.set_value(Some(socket));
    }

    fn send(self, message: &FromViewer) {
        if let Some(socket) = self.socket.get_value() {
            socket.send(message);
        }
    }

    fn send_view(self) {
        let size = match self.encoding {
            Encoding::Unicode => self.screen.get_untracked().and_then(|screen| {
                let (columns, rows) =
                    self.cells(screen.client_width().into(), screen.client_height().into())?;
                Some(Size { columns: columns.max(1), rows: rows.max(1) })
            }),
            Encoding::Game | Encoding::Blit => None,
        };
        let size = size.unwrap_or(GAME_SIZE);
        self.send(&FromViewer::View(View {
            encoding: self.encoding,
            size,
            grey: false,
            main: false,
        }));
    }

    fn mouse(self, action: MouseAction, event: &ev::MouseEvent) -> Option<FromViewer> {
        let corner = self.screen.get_untracked()?.get_bounding_client_rect();
        let (across, down) = (f64::from(event.client_x()), f64::from(event.client_y()));
        let (x, y) = self.cells(across - corner.left(), down - corner.top())?;
        Some(FromViewer::Mouse(MouseEvent { action, button: Default::default(), x, y }))
    }

    /// How many whole cells fit into a width and a height in pixels.
    fn cells(self, across: f64, down: f64) -> Option<(u16, u16)> {
        let ruler = self.ruler.get_untracked()?.get_bounding_client_rect();
        Some(((across * RULER_CELLS as f64 / ruler.width()) as u16, (down / ruler.height()) as u16))
    }
}
