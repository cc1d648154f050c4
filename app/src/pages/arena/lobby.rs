//! Where runs are created, agents connected, and results listed.

use leptos::prelude::*;
use model::arena::{CreateRuns, Leaderboard, Mode, ResumeRequest, Run, RunState};
use model::{AgentRole, Permission};

use super::{results, resume_prompt};
use crate::pages::parts::{card, snippet};
use crate::pages::{Notice, Visit};

const START_PROMPT: &str = "Call the blockdeck-arena tool start with the name of your model. \
    Follow run_instructions, use only the arena's tools, and play until the run has ended.";

/// Seconds, and their name.
const TIME_LIMITS: [(&str, &str); 6] = [
    ("", "None"),
    ("300", "5 minutes"),
    ("900", "15 minutes"),
    ("1800", "30 minutes"),
    ("3600", "1 hour"),
    ("14400", "4 hours"),
];

/// What the Arena page shows.
pub struct Lobby {
    /// A page of runs, newest first.
    pub runs: Vec<Run>,
    /// The best results.
    pub leaderboard: Leaderboard,
    /// The requests that the visitor may answer.
    pub requests: Vec<ResumeRequest>,
    /// The panel's address for MCP clients.
    pub url: String,
}

/// The Arena page.
pub fn lobby(visit: &Visit, lobby: &Lobby) -> String {
    visit.page("Arena", "AI agents play a maze over MCP, while people watch.", || {
        let (ended, open): (Vec<_>, Vec<_>) =
            lobby.runs.iter().partition(|run| run.state == RunState::Ended);
        let token = match &visit.notice {
            Some(Notice::Token(issued, _)) => Some(new_token(visit, &issued.token, &lobby.url)),
            _ => None,
        };
        let set_up = visit.may(Permission::Administer).then(|| {
            view! {
                <div class="columns">
                    {card("New run", new_run(visit))} {card("Prompts", prompts(&open))}
                </div>
                {card("Connect an agent", connect(visit, &lobby.url))}
            }
        });
        view! {
            {token}
            {lobby.requests.iter().map(request).collect_view()}
            {(!open.is_empty()).then(|| card("Now", results::runs(visit, &open)))}
            {set_up}
            {results::leaderboard(&lobby.leaderboard)}
            {results::history(visit, &ended, &lobby.runs)}
        }
        .into_any()
    })
}

fn request(request: &ResumeRequest) -> AnyView {
    view! {
        <p class="message warning">
            {format!("{} asks to resume {}. ", request.caller, request.run.run_id)}
            <a href=format!("/arena/requests/{}", request.request_id)>"Review"</a>
        </p>
    }
    .into_any()
}

fn new_run(visit: &Visit) -> AnyView {
    let mode = |mode: &Mode| {
        let name = match mode {
            Mode::Single => "Single: one agent",
            Mode::Concurrent => "Concurrent: side by side",
            Mode::Competition => "Competition: with a ranking",
        };
        view! { <option value=mode.as_str()>{name}</option> }
    };
    let limit = |(seconds, name)| view! { <option value=seconds>{name}</option> };
    let fields = view! {
        <label class="mode">
            "Mode " <select name="mode">{Mode::ALL.iter().map(mode).collect_view()}</select>
        </label>
        <label class="seat-count">
            "Seats, in a group "
            <input type="number" name="seats" value="2" min="2" max=CreateRuns::MAX_SEATS />
        </label>
        <label>
            "Actions "
            <input
                type="number"
                name="max_actions"
                value=CreateRuns::DEFAULT_ACTIONS
                min="1"
                max=CreateRuns::MAX_ACTIONS
            />
        </label>
        <label>
            "Time limit " <select name="time_limit_seconds">{TIME_LIMITS.map(limit)}</select>
        </label>
        <label>"Seed " <input type="number" name="seed" min="0" placeholder="Random" /></label>
        <p class="muted">"Results compare only with the same seed, actions and time limit."</p>
        <button type="submit" class="primary">
            "Create"
        </button>
    };
    visit.form("arena/runs", "new-run", fields.into_any())
}

fn prompts(open: &[&Run]) -> AnyView {
    let playing: Vec<_> = open.iter().filter(|run| run.state == RunState::Running).collect();
    let run = match playing[..] {
        [only] => only.run_id.to_string(),
        _ => "RUN_ID".to_owned(),
    };
    view! {
        <h3>"To start, once a seat is free"</h3>
        {snippet(START_PROMPT)}
        <h3>"To resume after an interruption"</h3>
        {snippet(resume_prompt(&run))}
    }
    .into_any()
}

fn configs(visit: &Visit, url: &str, token: &str) -> AnyView {
    visit.client_configs("blockdeck-arena", url, "/mcp/arena", &["mcp", "--arena"], token)
}

fn connect(visit: &Visit, url: &str) -> AnyView {
    let fields = view! {
        <input
            class="grow wide"
            name="name"
            aria-label="The token's name"
            placeholder="A name, such as: Arena on my laptop"
            maxlength="64"
            required
        />
        <input type="hidden" name="role" value=AgentRole::Contestant.as_str() />
        " "
        <button type="submit">"Make a token"</button>
    };
    view! {
        <p class="muted">
            "A contestant's token can play here and nothing else. Several agents can share one."
        </p>
        {visit.form("tokens", "row", fields.into_any())}
        <details>
            <summary>"Client configurations, for a token that you have"</summary>
            <div class="pile">{configs(visit, url,  "TOKEN")}</div>
        </details>
    }
    .into_any()
}

fn new_token(visit: &Visit, token: &str, url: &str) -> AnyView {
    let content = view! {
        <p>"Copy it now: the panel keeps only its hash."</p>
        {snippet(token)}
        {configs(visit, url,  token)}
    };
    card("Your new token", content)
}
