//! A terminal in the page. The panel emulates it; this draws rows and reports input.

mod input;
mod links;
mod rows;
mod touch;

use leptos::prelude::*;
use leptos::{ev, html};
use model::action::fill_path;
use model::screen::{
    CLOSE_ENDED, Encoding, FRAME_HEARTBEAT, FromViewer, KeyPress, MouseAction, MouseEvent, Size,
    TextFrame, View,
};
use model::{SCREEN_SOCKET, TerminalName};

use self::rows::Rows;
use self::touch::{KeyBar, Swipe};
use crate::browser::{Socket, SocketEvent, dom};

/// An in-game computer's screen, without the client's status bar.
const GAME_SIZE: Size = Size { columns: 51, rows: 18 };

/// The length of the hidden text from which the size of a cell is measured.
const RULER_CELLS: usize = 40;

const BELL_MARK: &str = "🔔 ";

const SELECTION_CHECK: std::time::Duration = std::time::Duration::from_millis(100);

#[derive(Clone, Copy)]
struct Terminal {
    name: TerminalName,
    encoding: Encoding,
    socket: StoredValue<Option<Socket>, LocalStorage>,
    screen: NodeRef<html::Div>,
    ruler: NodeRef<html::Span>,
    rows: Rows,
    problem: RwSignal<Option<String>>,
    /// The on-screen Ctrl key is down, for the next character.
    holds_ctrl: RwSignal<bool>,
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
        holds_ctrl: RwSignal::new(false),
    };
    let keys = NodeRef::<html::Textarea>::new();
    let focus = move || _ = keys.get_untracked().map(|keys| keys.focus());
    Effect::new(move || {
        terminal.connect();
        window_event_listener(ev::resize, move |_| terminal.send_view());
        window_event_listener(ev::focus, |_| mark_tab(false));
        window_event_listener(ev::mouseup, move |_| terminal.rows.set_dragging(false));
        // A long press selects text with no mouse event.
        set_interval(
            move || terminal.rows.follow_selection(input::has_selection()),
            SELECTION_CHECK,
        );
        touch::follow_keyboard();
        // On a phone, the focus would bring up the keyboard unasked.
        if !dom::is_media("(pointer: coarse)") {
            focus();
        }
    });

    let send =
        move |message: Option<FromViewer>| _ = message.map(|message| terminal.send_input(message));
    let click = move |event: ev::MouseEvent| {
        // A drag selects text, and the selection would be lost with the focus.
        if !input::has_selection() && dom::around_target(&event, "a").is_none() {
            focus();
            send(terminal.mouse(MouseAction::Press, &event));
            send(terminal.mouse(MouseAction::Release, &event));
        }
    };
    let swipe = StoredValue::new(Swipe::default());
    let scroll_by_touch = move |event: ev::PointerEvent| {
        if let Some((action, x, y)) = swipe.write_value().step(&event) {
            send(terminal.mouse_at(action, x, y));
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
        <div class="terminal-frame">
            <div
                class="terminal"
                class:game=encoding == Encoding::Game
                class:held=move || terminal.rows.is_held()
                tabindex="-1"
                on:keydown=move |event| send(input::key(&event))
                on:paste=move |event| send(input::paste(&event))
                on:copy=move |_| request_animation_frame(focus)
                on:mousedown=move |event| terminal.rows.set_dragging(event.button() == 0)
                on:click=click
                on:wheel=wheel
                on:pointerdown=scroll_by_touch
                on:pointermove=scroll_by_touch
            >
                <div class="screen" node_ref=terminal.screen>{terminal.rows.view()}</div>
                <span class="ruler" aria-hidden="true" node_ref=terminal.ruler>
                    {"x".repeat(RULER_CELLS)}
                </span>
                <textarea
                    node_ref=keys
                    aria-label=format!("Type into {name}")
                    autocapitalize="none"
                    autocomplete="off"
                    // Phones neither correct nor hold back the words of an address.
                    inputmode="url"
                    spellcheck="false"
                    on:beforeinput=move |event| send(input::editing_key(&event))
                    on:input=move |event| send(input::composed(&event))
                    on:compositionend=move |event| send(input::composed(&event))
                    on:focus=move |_| request_animation_frame(move || terminal.send_view())
                    on:blur=move |_| request_animation_frame(move || terminal.send_view())
                ></textarea>
            </div>
            {move || terminal.problem.get().map(warning)}
            <KeyBar terminal />
        </div>
    }
}

/// Shows in the tab's title that the bell has rung, until the user is back.
fn mark_tab(has_rung: bool) {
    let title = document().title();
    match title.strip_prefix(BELL_MARK) {
        Some(plain) if !has_rung => document().set_title(plain),
        None if has_rung => document().set_title(&format!("{BELL_MARK}{title}")),
        _ => {}
    }
}

impl Terminal {
    fn connect(self) {
        let path = move || fill_path(SCREEN_SOCKET, &[&self.name]);
        let socket = Socket::open(path, FRAME_HEARTBEAT, move |socket, event| match event {
            SocketEvent::Opened => self.send_view(),
            SocketEvent::<TextFrame>::Message(frame) => {
                self.send(&FromViewer::Ack { frame: frame.frame });
                self.problem.set(None);
                if frame.bell {
                    mark_tab(true);
                }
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

    fn send_input(self, message: FromViewer) {
        mark_tab(false);
        let message = match message {
            FromViewer::Mouse(_) => return self.send(&message),
            FromViewer::Text { text, paste: false } if self.holds_ctrl.get_untracked() => {
                FromViewer::Key(KeyPress { key: text, ctrl: true, ..KeyPress::default() })
            }
            FromViewer::Key(key) => FromViewer::Key(KeyPress {
                ctrl: key.ctrl || self.holds_ctrl.get_untracked(),
                ..key
            }),
            other => other,
        };
        self.holds_ctrl.set(false);
        input::clear_selection();
        self.send(&message);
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
        self.mouse_at(action, event.client_x().into(), event.client_y().into())
    }

    fn mouse_at(self, action: MouseAction, across: f64, down: f64) -> Option<FromViewer> {
        let corner = self.screen.get_untracked()?.get_bounding_client_rect();
        let (x, y) = self.cells(across - corner.left(), down - corner.top())?;
        Some(FromViewer::Mouse(MouseEvent { action, button: Default::default(), x, y }))
    }

    /// How many whole cells fit into a width and a height in pixels.
    fn cells(self, across: f64, down: f64) -> Option<(u16, u16)> {
        let ruler = self.ruler.get_untracked()?.get_bounding_client_rect();
        Some(((across * RULER_CELLS as f64 / ruler.width()) as u16, (down / ruler.height()) as u16))
    }
}
