//! Gives the dashboard something to show from the start, through the panel's own API.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};
use simulator::Pos;

use crate::panel::USER;
use crate::world::village::{AGENT_PLOT, FLOOR};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);

/// Makes a builder's token for the agent's plot, builds an arch there with it, and gives the token.
/// Then it turns backups on, and adds a schedule.
pub async fn add(url: &str, password: &str) -> Result<String> {
    let client = http_client()?;
    let post = |path| client.post(format!("{url}{path}"));

    let [pos1, pos2] = AGENT_PLOT;
    let builder = json!({
        "name": "Demo builder",
        "role": "builder",
        "bounds": { "pos1": pos1, "pos2": pos2 },
        "may_step": true,
    });
    let made = send(post("/api/tokens").basic_auth(USER, Some(password)), builder).await?;
    let token = made["token"].as_str().context("The panel gave no token")?;

    let edit = json!({ "blocks": arch([pos1[0] + 4, FLOOR, pos2[2] - 1]) });
    send(post("/api/blocks/set").bearer_auth(token), edit).await?;
    let backups = client.put(format!("{url}/api/backup-settings")).basic_auth(USER, Some(password));
    backups.json(&json!({ "enabled": true })).send().await?.error_for_status()?;
    let tip = json!({
        "name": "Hourly tip",
        "cron": "0 * * * *",
        "zone": "UTC",
        "task": { "kind": "broadcast", "message": "The redstone clock is east of the village." },
    });
    send(post("/api/schedules").basic_auth(USER, Some(password)), tip).await?;
    Ok(token.to_owned())
}

/// Two pillars and a beam, from the foot of the western pillar.
fn arch([x, y, z]: Pos) -> Vec<Value> {
    let pillars = (y..y + 3).flat_map(|y| [[x, y, z], [x + 4, y, z]]);
    let beam = (x..=x + 4).map(|x| [x, y + 3, z]);
    pillars.chain(beam).map(|pos| json!(["minecraft:quartz_block", pos, {}])).collect()
}

async fn send(request: RequestBuilder, body: Value) -> Result<Value> {
    let response = request.json(&body).send().await?;
    let (status, answer) = (response.status(), response.json::<Value>().await?);
    ensure!(status.is_success(), "the panel answered {status}: {}", answer["error"]["message"]);
    Ok(answer)
}

fn http_client() -> reqwest::Result<Client> {
    #[allow(deprecated, reason = "it is the provider that the panel is built with")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // A proxy from the environment would be handed the password.
    Client::builder().no_proxy().tls_certs_only([]).timeout(REQUEST_TIMEOUT).build()
}
