use std::sync::Arc;
use std::time::Duration;

use model::screen::{Encoding, FRAME_HEARTBEAT, FromViewer, KeyPress, Size, TextFrame, View};
use model::{Access, ErrorCode, Result};
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::encoder::{Frame, FrameEncoder};
use super::window::Window;
use super::{Input, SharedScreen};
use crate::blit::{self, font};
use crate::input;
use crate::sizing::{Priority, SizeRequest, Terminal};

const MAX_BROWSER_SIZE: Size = Size { columns: 500, rows: 200 };

/// The game sends a changed screen to its players once a tick, so more frames would be wasted.
const GAME_FRAME_TIME: Duration = Duration::from_millis(50);
const BROWSER_FRAME_TIME: Duration = Duration::from_millis(16);

/// A redraw comes in several pieces, and tmux does not mark its end. Most arrive within this time.
const SETTLE_TIME: Duration = Duration::from_millis(3);

/// A frame that is not acknowledged within this time counts as lost. The time doubles with each
/// loss.
const FIRST_ACK_TIMEOUT: Duration = Duration::from_secs(1);

/// With the doubling, a viewer is dropped after a minute of silence.
const MAX_LOST_FRAMES: u32 = 5;

/// A program can ring the bell without end, and a speaker should not.
const BELL_INTERVAL: Duration = Duration::from_secs(1);

/// One client's view of a shared screen.
///
/// Only one frame is ever in flight, so a slow viewer skips frames instead of queueing them. That
/// matters in the game, where a computer drops all events past 256, keys included.
pub struct Viewer {
    screen: Arc<SharedScreen>,
    updates: watch::Receiver<Option<Result<()>>>,
    size_request: SizeRequest,
    access: Access,
    has_typed: bool,
    view: View,
    window: Window,
    /// How often the bell had rung when the viewer last looked.
    bells: u64,
    next_bell: Instant,
    encoder: FrameEncoder,
    /// When the next frame is due, if the screen has changed since the last.
    due: Option<Instant>,
    last_frame: u16,
    sent_at: Instant,
    awaits_ack: bool,
    lost_frames: u32,
}

impl Viewer {
    /// Requests a size for `terminal`, and then joins the screen that `shared_screen` returns. That
    /// function is passed the size with which a new terminal should start.
    pub(crate) async fn join(
        terminal: &Arc<Terminal>,
        access: Access,
        view: View,
        shared_screen: impl FnOnce(Size) -> Arc<SharedScreen>,
    ) -> Result<Self> {
        let view = within_limits(view)?;
        let size_request = terminal.request_size(priority_of(access, view.main), view.size);
        let screen = shared_screen(view.size);
        let bells = screen.emulator.lock().bells();
        let mut viewer = Self {
            updates: screen.updates.clone(),
            screen,
            size_request,
            access,
            has_typed: false,
            view,
            window: Window::default(),
            bells,
            next_bell: Instant::now(),
            encoder: FrameEncoder::default(),
            due: None,
            last_frame: 0,
            sent_at: Instant::now(),
            awaits_ack: false,
            lost_frames: 0,
        };
        viewer.schedule();
        terminal.update_size().await;
        Ok(viewer)
    }

    /// Acts on a message from the viewer.
    pub async fn handle(&mut self, message: FromViewer) -> Result<()> {
        let text = |text, paste| if paste { Input::Paste(text) } else { Input::Keys(text) };
        let typed = match message {
            FromViewer::View(view) => {
                (self.view, self.encoder) = (within_limits(view)?, FrameEncoder::default());
                self.schedule();
                self.update_size_request().await;
                return Ok(());
            }
            FromViewer::Ack { frame } => {
                if frame == self.last_frame {
                    (self.awaits_ack, self.lost_frames) = (false, 0);
                }
                return Ok(());
            }
            FromViewer::Key(press) if self.pan(&press) => return Ok(()),
            // A watcher's other keys only end a pan.
            _ if self.access == Access::Watch => {
                self.window.note_typing();
                self.schedule();
                return Ok(());
            }
            FromViewer::Key(press) => Input::Keys(input::key(&press).unwrap_or_default()),
            FromViewer::Text { text: typed, paste } => text(typed, paste),
            FromViewer::Codes { codes, paste } => {
                text(codes.into_iter().map(font::character_of).collect(), paste)
            }
            // A touch on a small monitor must not shrink the terminal, so it is not typing.
            FromViewer::Mouse(event) => {
                let origin = self.window.origin_for(event.action);
                self.send(Input::Keys(input::mouse(event, origin))).await;
                return Ok(());
            }
        };
        self.window.note_typing();
        if !std::mem::replace(&mut self.has_typed, true) {
            self.update_size_request().await;
        }
        self.send(typed).await;
        Ok(())
    }

    async fn send(&self, input: Input) {
        // This only fails once the terminal has ended, which `next_frame` reports.
        _ = self.screen.input.send(input).await;
    }

    fn pan(&mut self, press: &KeyPress) -> bool {
        let whole = self.screen.emulator.lock().size();
        let has_panned = self.window.pan(press, self.view.size, whole);
        if has_panned {
            self.schedule();
        }
        has_panned
    }

    /// Whether the bell has rung since the last call, and the viewer should hear it.
    fn take_bell(&mut self) -> bool {
        let (bells, now) = (self.screen.emulator.lock().bells(), Instant::now());
        let rings = std::mem::replace(&mut self.bells, bells) != bells && now >= self.next_bell;
        if rings {
            self.next_bell = now + BELL_INTERVAL;
        }
        rings
    }

    /// Waits until a frame is due, or gives `None` once the terminal has ended. Safe to cancel.
    pub async fn next_frame(&mut self) -> Result<Option<Frame>> {
        loop {
            if let Some(ended) = self.updates.borrow().clone() {
                return ended.map(|()| None);
            }
            if self.awaits_ack {
                sleep_until(self.sent_at + FIRST_ACK_TIMEOUT * 2_u32.pow(self.lost_frames)).await;
                if self.lost_frames == MAX_LOST_FRAMES {
                    return Err(
                        ErrorCode::Invalid.because("No frame was acknowledged for a minute.")
                    );
                }
                self.lost_frames += 1;
                self.encoder = FrameEncoder::default();
                return Ok(self.make_frame(true));
            }
            let Some(due) = self.due else {
                // Old versions of the mod never report a dead socket, so a computer goes by silence.
                match timeout_at(self.sent_at + FRAME_HEARTBEAT, self.updates.changed()).await {
                    Ok(Ok(())) => self.schedule(),
                    Ok(Err(_)) => return Ok(None),
                    Err(_) => return Ok(self.make_frame(true)),
                }
                continue;
            };
            sleep_until(due).await;
            let bell = self.take_bell();
            if bell && self.view.encoding == Encoding::Blit {
                return Ok(Some(Frame::bell()));
            }
            match self.make_frame(bell) {
                Some(Frame::Text(frame)) => {
                    return Ok(Some(Frame::Text(TextFrame { bell, ..frame })));
                }
                Some(frame) => return Ok(Some(frame)),
                None => {}
            }
        }
    }

    fn schedule(&mut self) {
        let frame_time = match self.view.encoding {
            Encoding::Blit => GAME_FRAME_TIME,
            Encoding::Unicode | Encoding::Game => BROWSER_FRAME_TIME,
        };
        self.due = Some((self.sent_at + frame_time).max(Instant::now() + SETTLE_TIME));
    }

    /// The next frame, unless it would change nothing and is not `required`.
    fn make_frame(&mut self, required: bool) -> Option<Frame> {
        // This comes before the screen is copied, so that no later change is missed.
        self.updates.mark_unchanged();
        let picture = {
            let emulator = self.screen.emulator.lock();
            self.window.follow(&emulator, self.view.size);
            // A frame that replaces a lost one has not looked at the bell.
            self.due = (emulator.bells() != self.bells).then(Instant::now);
            emulator.picture(self.window.origin, self.view.size)
        };
        let number = self.last_frame.wrapping_add(1);
        let (frame, changed) = self.encoder.encode(&picture, self.view, number);
        (changed || required).then(|| {
            (self.last_frame, self.sent_at, self.awaits_ack) = (number, Instant::now(), true);
            frame
        })
    }

    async fn update_size_request(&self) {
        self.size_request
            .update(priority_of(self.access, self.has_typed || self.view.main), self.view.size)
            .await;
    }
}

fn within_limits(view: View) -> Result<View> {
    let limit = if view.encoding == Encoding::Unicode { MAX_BROWSER_SIZE } else { blit::MAX_SIZE };
    Ok(View { size: view.size.within(limit)?, ..view })
}

fn priority_of(access: Access, is_in_use: bool) -> Priority {
    match access {
        Access::Watch => Priority::Watcher,
        Access::Type if is_in_use => Priority::Active,
        Access::Type => Priority::Idle,
    }
}
