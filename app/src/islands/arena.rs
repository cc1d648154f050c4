//! One seat of the arena: its room in 3D, live or replayed.

mod caption;
mod feed;
mod lens;
mod paint;
mod reel;

use std::time::Duration;

use leptos::html;
use leptos::prelude::*;
use model::arena::Run;
use web_sys::js_sys::Date;

use self::caption::Caption;
#[cfg(not(target_arch = "wasm32"))]
pub use self::caption::status;
use self::feed::Feed;
use self::paint::Shot;
use self::reel::Reel;

const FRAME_TIME: Duration = Duration::from_millis(30);

/// A run, followed live, with a scrubber.
#[island]
pub fn Stage(run: Run) -> impl IntoView {
    let reel = Reel::new(run);
    let caption = RwSignal::new(Caption::of(&reel));
    let reel = StoredValue::new(reel);
    let canvas = NodeRef::<html::Canvas>::new();
    Effect::new(move || {
        let (feed, shot) = (Feed::new(reel), std::cell::RefCell::new(Shot::default()));
        let frame = move || {
            feed.tend();
            reel.write_value().advance(Date::now());
            let reel = reel.read_value();
            if let Some(canvas) = canvas.get_untracked() {
                shot.borrow_mut().paint(&canvas, &reel);
            }
            let now = Caption::of(&reel);
            if now != *caption.read_untracked() {
                caption.set(now);
            }
        };
        set_interval(frame, FRAME_TIME);
    });

    // One closure type for all texts, since each further one is a copy of the code that updates it.
    let text = move |pick: fn(&Caption) -> &str| move || pick(&caption.read()).to_owned();
    let summary_class = text(|it| if it.summary.is_empty() { "summary" } else { "summary ended" });
    let steer = move |order: fn(&mut Reel)| move |_| order(&mut reel.write_value());
    let scrub = move |event| {
        reel.write_value().seek(event_target_value(&event).parse().unwrap_or_default());
    };
    view! {
        <div class="stage">
            <div class="stage-head">
                <h2>{text(|it| &it.name)}</h2>
                <span class=text(|it| &it.badge_class)>{text(|it| &it.badge)}</span>
                <p class="muted">{text(|it| &it.subtitle)}</p>
            </div>
            <canvas node_ref=canvas role="img" aria-label=text(|it| &it.picture)></canvas>
            <div class="scrubber">
                <button type="button" class="play" on:click=steer(Reel::toggle)>
                    {text(|it| it.toggle)}
                </button>
                <button type="button" aria-label="One action back" on:click=steer(Reel::back)>
                    "‹"
                </button>
                <input
                    type="range"
                    aria-label="Action"
                    max=text(|it| &it.length)
                    prop:value=text(|it| &it.position)
                    on:input=scrub
                />
                <button type="button" aria-label="One action on" on:click=steer(Reel::forward)>
                    "›"
                </button>
                <button type="button" on:click=steer(Reel::follow)>
                    {text(|it| it.latest)}
                </button>
            </div>
            <dl class="score">
                <div><dt>"Gems"</dt> <dd class="gems">{text(|it| &it.gems)}</dd></div>
                <div><dt>"Rooms"</dt> <dd>{text(|it| &it.rooms)}</dd></div>
                <div><dt>"Actions"</dt> <dd class="actions">{text(|it| &it.actions)}</dd></div>
                <div><dt>"In"</dt> <dd>{text(|it| &it.room)}</dd></div>
            </dl>
            <p class=summary_class role="status">
                {text(|it| &it.summary)}
            </p>
            <pre class="moves">{text(|it| &it.timeline)}</pre>
        </div>
    }
}
