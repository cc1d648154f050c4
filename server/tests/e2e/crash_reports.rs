//! The game's crash reports.

use std::fs;

use serde_json::json;

use crate::support::agent::{Agent, text};
use crate::support::game::Game;
use crate::support::panel::Panel;
use crate::support::{assert_contains, real_data};

const NAME: &str = "crash-2024-06-17_06.40.03-server.txt";

/// It is too long for one result of a tool.
fn report() -> String {
    let trace =
        "\tat net.minecraft.server.MinecraftServer.tick(MinecraftServer.java:1)\n".repeat(700);
    format!(
        "---- Minecraft Crash Report ----\n\nDescription: Ticking <b>player\n\n\
         java.io.IOException: /203.0.113.7:5123 left\n{trace}\n\
         -- Entity being ticked --\n\tEntity Type: lamps:moth (a.Moth)\n\
         \tEntity's Block location: World: (78,50,-5), Section: (at 14,2,11)\n"
    )
}

async fn crashed_server() -> (Game, Panel) {
    let game = Game::start().await;
    fs::create_dir(game.dir().join("crash-reports")).unwrap();
    fs::write(game.dir().join("crash-reports").join(NAME), report()).unwrap();
    let panel = Panel::beside(&game).await;
    (game, panel)
}

#[tokio::test]
async fn an_admin_gets_a_report_as_it_is_and_no_other_file() {
    let (_game, panel) = crashed_server().await;
    let read = async |name: &str| panel.admin().get(&format!("/api/crash-reports/{name}")).await;
    assert_eq!(read(NAME).await.field("text"), report());
    read("..%2Fserver.properties").await.error(404, "not_found");
}

#[tokio::test]
async fn a_moderator_reaches_a_masked_report_from_the_console() {
    let (_game, panel) = crashed_server().await;
    let moderator = panel.account("moderator").await;
    let whole = format!("/console/crashes/report?name={NAME}");
    assert_contains(moderator.get("/console").await.text, "href=\"/console/crashes\"");
    assert_contains(moderator.get("/console/crashes").await.text, &format!("href=\"{whole}\""));
    for path in ["/console/crashes", &whole] {
        let page = moderator.get(path).await.text;
        for wanted in ["Ticking &lt;b&gt;player", "/(address) left", "Likely mod", "78 50 -5"] {
            assert_contains(&page, wanted);
        }
        assert!(!page.contains("203.0.113") && !page.contains("<b>player"), "{path}");
    }
}

#[tokio::test]
async fn an_agent_reads_a_long_report_in_parts() {
    let (_game, panel) = crashed_server().await;
    let agent = Agent::with_token(&panel, json!({ "role": "observer" })).await;
    let listed = &agent.call("list_crash_reports", json!({})).await["reports"][0];
    assert_eq!([&listed["time"], &listed["likely_mod"]], ["2024-06-17 06:40:03", "lamps"]);

    let read = async |skip: usize| {
        let arguments = json!({ "name": listed["name"], "skip": skip });
        agent
            .content("read_crash_report", arguments)
            .await
            .unwrap()
            .iter()
            .map(text)
            .collect::<Vec<_>>()
    };
    let [start, note] = &read(0).await[..] else { panic!("there is no note") };
    let skip = start.lines().count();
    assert_contains(note, &format!("\"skip\": {skip}."));
    assert_eq!(
        start.clone() + &read(skip).await.concat(),
        report().replace("203.0.113.7:5123", "(address)")
    );
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn real_reports_name_their_mod() {
    let game = Game::start().await;
    std::os::unix::fs::symlink(real_data("crash-reports"), game.dir().join("crash-reports"))
        .unwrap();
    let panel = Panel::beside(&game).await;
    for (name, likely_mod, pos) in [
        ("fabric-crash-report-server", "omega-config", json!(null)),
        ("forge-ticking-block-entity-crash-report", "pipez", json!([-298, 68, 14])),
        ("neoforge-1-21-1-server-mod-loading-crash-report", "yungsmenutweaks", json!(null)),
    ] {
        let report = panel.admin().get(&format!("/api/crash-reports/{name}.txt")).await.json();
        let summary = &report["summary"];
        assert_eq!([&summary["likely_mod"], &summary["pos"]], [&json!(likely_mod), &pos]);
    }
}
