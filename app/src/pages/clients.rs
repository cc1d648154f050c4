//! What to paste into each MCP client.

use leptos::prelude::*;
use serde_json::json;

use super::Visit;
use super::parts::snippet;

impl Visit {
    /// The configuration of each client for the server `name`, which the panel at `url` serves at
    /// `path`, and the binary on stdio with `stdio_args`.
    pub(super) fn client_configs(
        &self,
        name: &str,
        url: &str,
        path: &str,
        stdio_args: &[&str],
        token: &str,
    ) -> AnyView {
        let (program, args, bearer) =
            (json!(self.program), json!(stdio_args), format!("Bearer {token}"));
        let desktop = json!({ "mcpServers": { name: {
            "command": program, "args": args, "env": { "BLOCKDECK_URL": url, "BLOCKDECK_TOKEN": token },
        }}});
        let gemini = json!({ "mcpServers": { name: { "httpUrl": format!("{url}{path}"), "headers": { "Authorization": bearer } }}});
        let codex = format!(
            "[mcp_servers.{name}]\ncommand = {program}\nargs = {args}\n\
             env = {{ BLOCKDECK_URL = \"{url}\", BLOCKDECK_TOKEN = \"{token}\" }}\ntool_timeout_sec = 120"
        );
        let claude_code = format!(
            "claude mcp add --transport http {name} {url}{path} --header \"Authorization: {bearer}\""
        );
        let client = |(client, place, text): (&'static str, &'static str, String)| {
            view! {
                <details name=format!("clients-{name}") open=client == "Claude Code">
                    <summary>{client}</summary>
                    <p class="muted">{place}</p>
                    {snippet(text)}
                </details>
            }
        };
        let clients = [
            ("Claude Code", "Run this in a terminal.", claude_code),
            (
                "Claude Desktop",
                "Add this to claude_desktop_config.json. On another machine, give the path of blockdeck there.",
                format!("{desktop:#}"),
            ),
            (
                "Codex",
                "Add this to ~/.codex/config.toml. On another machine, give the path of blockdeck there.",
                codex,
            ),
            ("Gemini CLI", "Add this to ~/.gemini/settings.json.", format!("{gemini:#}")),
        ];
        view! { <div class="clients">{clients.map(client)}</div> }.into_any()
    }
}
