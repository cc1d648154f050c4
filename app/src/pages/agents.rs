use leptos::prelude::*;
use model::{AgentRole, TokenInfo};

use super::parts::{badge, card, problem, snippet, table};
use super::{Notice, Visit};
use crate::widgets::Tone;

/// The agents' tokens. `url` is the panel's address for MCP clients.
pub fn agents(visit: &Visit, tokens: &[TokenInfo], url: &str) -> String {
    visit.page("Agents", "AI agents read the world over MCP, each with a token of its own.", || {
        let issued = match &visit.notice {
            Some(Notice::Token(issued)) => Some(new_token(&issued.token, url)),
            _ => None,
        };
        let fields = view! {
            <input
                class="grow"
                name="name"
                aria-label="Name"
                placeholder="A name, such as: Claude on my laptop"
                maxlength="64"
                required
            />
            <input type="hidden" name="role" value=AgentRole::Observer.as_str() />
            " "
            <button type="submit" class="primary">
                "Make a token"
            </button>
        };
        let row = |token: &TokenInfo| {
            let question = format!("{} loses access at once.", token.name);
            vec![
                view! { <b>{token.name.clone()}</b> }.into_any(),
                badge(Tone::Plain, token.role.as_str()),
                token.created_at.ago(visit.now).into_any(),
                visit.confirmed(&format!("tokens/{}/revoke", token.id.0), "Revoke", question),
            ]
        };
        let list = table(
            &["Name", "Role", "Made", "Access"],
            tokens.iter().map(row).collect(),
            "There are none yet.",
        );
        view! {
            {visit.status.world.problem.as_ref().map(problem)}
            {issued}
            {card(
                "New token",
                view! {
                    <p class="muted">
                        "An observer's token can call " <code>"get_blocks"</code>
                        " and nothing else."
                    </p>
                    {visit.form("tokens", "row", fields.into_any())}
                },
            )}
            {card("Tokens", list)}
        }
        .into_any()
    })
}

fn new_token(token: &str, url: &str) -> AnyView {
    let over_stdio = serde_json::json!({ "mcpServers": { "blockdeck": {
        "command": "blockdeck",
        "args": ["mcp"],
        "env": { "BLOCKDECK_URL": url, "BLOCKDECK_TOKEN": token },
    }}});
    let content = view! {
        <p>"Copy it now: the panel keeps only its hash."</p>
        {snippet(token)}
        <h3>"Claude Code"</h3>
        {snippet(
            format!(
                "claude mcp add --transport http blockdeck {url}/mcp --header \"Authorization: Bearer {token}\"",
            ),
        )}
        <h3>"Clients that start a program"</h3>
        {snippet(format!("{over_stdio:#}"))}
    };
    card("Your new token", content)
}
