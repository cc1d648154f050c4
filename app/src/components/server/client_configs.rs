//! What to paste into each MCP client.

use leptos::prelude::*;
use model::{AgentRole, NewToken};
use serde_json::json;

use crate::components::{NoticeCard, Snippet};
use crate::context::page_context;

/// Shows a token that has just been made, and how to use it with the panel at `url`.
#[component]
pub fn NewTokenCard(token: NewToken, url: String) -> AnyView {
    let NewToken { token, role, .. } = token;
    view! {
        <NoticeCard title="Your new token">
            <p>"Copy it now: the panel keeps only its hash."</p>
            <Snippet text=token.clone() />
            <ClientConfigs role url token />
        </NoticeCard>
    }
    .into_any()
}

/// The configuration of each client, for a token of this role and the panel at `url`.
#[component]
pub fn ClientConfigs(role: AgentRole, url: String, #[prop(into)] token: String) -> AnyView {
    let (name, path, args) = match role {
        AgentRole::Metrics => return prometheus_config(&url, &token),
        AgentRole::Contestant => ("blockdeck-arena", "/mcp/arena", json!(["mcp", "--arena"])),
        AgentRole::Observer | AgentRole::Builder => ("blockdeck", "/mcp", json!(["mcp"])),
    };
    let (program, bearer) = (json!(page_context().program), format!("Bearer {token}"));
    let claude_code = format!(
        "claude mcp add --transport http {name} {url}{path} --header \"Authorization: {bearer}\""
    );
    let claude_desktop = json!({ "mcpServers": { name: {
        "command": program,
        "args": args,
        "env": { "BLOCKDECK_URL": url, "BLOCKDECK_TOKEN": token },
    }}});
    let codex = format!(
        "[mcp_servers.{name}]\ncommand = {program}\nargs = {args}\n\
         env = {{ BLOCKDECK_URL = \"{url}\", BLOCKDECK_TOKEN = \"{token}\" }}\n\
         tool_timeout_sec = 120"
    );
    let gemini = json!({ "mcpServers": { name: {
        "httpUrl": format!("{url}{path}"),
        "headers": { "Authorization": bearer },
    }}});
    let clients = [
        ("Claude Code", "Run this in a terminal.", claude_code),
        (
            "Claude Desktop",
            "Add this to claude_desktop_config.json. On another machine, give the path of \
             blockdeck there.",
            format!("{claude_desktop:#}"),
        ),
        (
            "Codex",
            "Add this to ~/.codex/config.toml. On another machine, give the path of blockdeck \
             there.",
            codex,
        ),
        ("Gemini CLI", "Add this to ~/.gemini/settings.json.", format!("{gemini:#}")),
    ];
    // Only one of a group is open, and a page can show an example beside a new token.
    let group = format!("clients-{}", token.len());
    let details = |(client, instruction, text): (&'static str, &'static str, String)| {
        view! {
            <details name=group.clone() open=client == "Claude Code">
                <summary>{client}</summary>
                <p class="muted">{instruction}</p>
                <Snippet text />
            </details>
        }
    };
    view! { <div class="clients">{clients.map(details)}</div> }.into_any()
}

fn prometheus_config(url: &str, token: &str) -> AnyView {
    let (scheme, host) = url.split_once("://").unwrap_or_default();
    let text = format!(
        "- job_name: blockdeck\n  scheme: {scheme}\n  authorization: {{ credentials: {token} }}\n  static_configs: [{{ targets: [\"{host}\"] }}]"
    );
    view! { <p class="muted">"Add this under scrape_configs in prometheus.yml."</p> <Snippet text /> }.into_any()
}
