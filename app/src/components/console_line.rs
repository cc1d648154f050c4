use leptos::prelude::*;
use model::ConsoleLine;

use super::formatted;

/// One line of the console, with its time and its source.
pub fn console_line(line: ConsoleLine) -> impl IntoView {
    view! {
        <div class=format!("line {}", line.kind)>
            <span class="time">{line.time}</span>
            " "
            <span class="source" title=line.source.clone()>{line.source.clone()}</span>
            " "
            <span class="text">{formatted(&line.text)}</span>
        </div>
    }
}
