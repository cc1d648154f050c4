//! One run of the arena: its room in 3D, live or replayed.

mod labels;
mod loading;
mod paint;
mod playback;
mod renderer;

use std::cell::RefCell;
use std::time::Duration;

use leptos::html;
use leptos::prelude::*;
use model::UnixTime;
use model::arena::Run;
use web_sys::js_sys::Date;

use self::labels::Labels;
#[cfg(not(target_arch = "wasm32"))]
pub use self::labels::run_status;
use self::loading::{StepLoader, subscribe_to_run};
use self::paint::Animation;
use self::playback::Playback;

const FRAME_TIME: Duration = Duration::from_millis(30);

/// A run, followed live, with a scrubber. `now` is the panel's time, which the browser's may not be.
#[island]
pub fn RunViewer(run: Run, now: UnixTime) -> impl IntoView {
    let playback = Playback::new(run);
    let labels = RwSignal::new(Labels::of(&playback, now));
    let playback = StoredValue::new(playback);
    let canvas = NodeRef::<html::Canvas>::new();
    Effect::new(move || {
        subscribe_to_run(playback);
        let (loader, animation) = (StepLoader::default(), RefCell::new(Animation::default()));
        let began = Date::now();
        let frame = move || {
            loader.fetch_if_missing(playback);
            playback.write_value().advance(Date::now());
            let playback = playback.read_value();
            if let Some(canvas) = canvas.get_untracked() {
                animation.borrow_mut().paint(&canvas, &playback);
            }
            let current =
                Labels::of(&playback, UnixTime(now.0 + ((Date::now() - began) / 1000.0) as i64));
            if current != *labels.read_untracked() {
                labels.set(current);
            }
        };
        set_interval(frame, FRAME_TIME);
    });

    // All texts share one closure type, because each type adds its own update code to the wasm.
    let text = move |pick: fn(&Labels) -> &str| move || pick(&labels.read()).to_owned();
    let summary_class = text(|it| if it.summary.is_empty() { "summary" } else { "summary ended" });
    let handler = move |command: fn(&mut Playback)| move |_| command(&mut playback.write_value());
    let (back, forward) = (handler(Playback::back), handler(Playback::forward));
    let scrub = move |event| {
        playback.write_value().seek(event_target_value(&event).parse().unwrap_or_default());
    };
    view! {
        <div class="run-viewer">
            <div class="run-heading">
                <h2>{text(|it| &it.name)}</h2>
                <span class=text(|it| &it.badge_class)>{text(|it| &it.badge)}</span>
                <p class="muted">{text(|it| &it.subtitle)}</p>
            </div>
            <canvas node_ref=canvas role="img" aria-label=text(|it| &it.picture)></canvas>
            <div class="scrubber">
                <button type="button" class="play" on:click=handler(Playback::toggle)>
                    {text(|it| it.toggle)}
                </button>
                <button type="button" aria-label="One action back" on:click=back>"‹"</button>
                <input
                    type="range"
                    aria-label="Action"
                    max=text(|it| &it.length)
                    prop:value=text(|it| &it.position)
                    on:input=scrub
                />
                <button type="button" aria-label="One action on" on:click=forward>"›"</button>
                <button type="button" class="speed" title="Replay speed" on:click=handler(Playback::change_speed)>
                    {text(|it| it.speed)}
                </button>
                <button type="button" on:click=handler(Playback::follow)>
                    {text(|it| it.latest)}
                </button>
            </div>
            <dl class="score">
                <div><dt>"Gems"</dt> <dd class="gems">{text(|it| &it.gems)}</dd></div>
                <div><dt>"Rooms"</dt> <dd>{text(|it| &it.rooms)}</dd></div>
                <div><dt>"Actions"</dt> <dd class="actions">{text(|it| &it.actions)}</dd></div>
                <div><dt>"In"</dt> <dd>{text(|it| &it.room)}</dd></div>
            </dl>
            <p class=summary_class role="status">{text(|it| &it.summary)}</p>
            <pre class="moves">{text(|it| &it.timeline)}</pre>
        </div>
    }
}
