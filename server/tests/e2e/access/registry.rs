//! Who may do each action in the registry, over its route, its form and its tool.

use std::collections::{BTreeMap, BTreeSet};

use model::action::{Returns, RouteInfo};
use serde_json::json;

use super::{every_kind_of_caller, form_token};
use crate::support::game::Game;
use crate::support::http::Client;
use crate::support::panel::Panel;

const PEOPLE: [&str; 4] = ["admin", "moderator", "viewer", "guest"];

/// Who is let in, and to which actions. It repeats the declarations on purpose: a change to who may
/// do what has to be made twice.
const ACCESS: [(&str, &str); 14] = [
    (
        "admin moderator viewer guest",
        "status events history account.list items.search items.icon player.online player.face \
         arena.runs arena.run arena.group arena.steps arena.leaderboard arena.spectate",
    ),
    ("admin moderator viewer guest metrics", "metrics"),
    ("admin moderator viewer", "player.list player.query player.profile gift.list gear.history"),
    (
        "admin moderator",
        "console.search console.follow console.stream ip.list ip.ban ip.pardon player/kick \
         player/ban player/ban-ip player/pardon player/whitelist player/unwhitelist player/message \
         server/broadcast",
    ),
    (
        "admin",
        "command console.complete gift.cancel player/op player/deop player/gamemode \
         player/teleport player/give player/clear server/save server/time server/weather \
         server/difficulty undo_edit.force token.list token.create token.leave token.revoke \
         agents.activity agents.stop request.approve request.deny computer.invite computer.list \
         computer.grant computer.revoke turtle datapack.make terminal.restart account.create \
         account.role account.password account.remove world.adopt world.forget audit.list \
         arena.create arena.cancel arena.cancel_group arena.delete arena.delete_group arena.mirror \
         arena.requests arena.approve arena.deny skins.set items.download_icons \
         map.teleport backup.status backup.enable backup.create backup.pin backup.delete \
         backup.verify restore.start restore.list restore.continue restore.undo gear.return \
         gear.cancel tell_player computer_ls computer_push computer_pull computer_run \
         computer_stop schedule.list schedule.create schedule.change schedule.pause \
         schedule.delete alert.list alert.add alert.change alert.test alert.remove",
    ),
    (
        "admin moderator viewer observer builder",
        "get_blocks get_blocks.stream watch_blocks find_blocks get_block_data render_blocks \
         list_players server_status search_items snapshot.take snapshot.draw job.list job.get \
         job.cancel dimension.list snapshot.scene map.tile map.column map.markers search_world \
         search.start list_backups diff_blocks survey list_blueprints blueprint.list \
         blueprint.get blueprint.check blueprint.draw blueprint.export",
    ),
    (
        "admin moderator observer builder",
        "read_console logs.search list_crash_reports read_crash_report",
    ),
    ("admin observer builder", "run_command"),
    (
        "admin builder",
        "set_blocks fill_blocks undo_edit edit.list list_edits build copy_blocks \
         save_blueprint blueprint.upload blueprint.delete",
    ),
    ("admin contestant", "arena.call arena.heartbeat"),
    ("admin computer", "terminal.list terminal.open terminal.open_session terminal.upload"),
    ("admin computer code", "computer.setup"),
    ("computer", "turtle.serve probe.serve programs.serve"),
    ("code", "computer.pair"),
];

/// Fields with which a request for this verb gets as far as the check of its own permission.
fn fields_for(verb: &str) -> Vec<(&'static str, &'static str)> {
    match verb {
        "gamemode" => vec![("mode", "creative")],
        "teleport" => vec![("target", "Bo")],
        "give" => vec![("item", "stone")],
        "time" => vec![("value", "noon")],
        "weather" => vec![("value", "rain")],
        "difficulty" => vec![("value", "hard")],
        _ => Vec::new(),
    }
}

/// `template` with values that name nothing that exists, but for the terminal.
pub fn example(template: &str, verb: &str) -> String {
    let id = [("/runs/", "run-99"), ("/groups/", "group-99")]
        .into_iter()
        .find_map(|(part, id)| template.contains(part).then_some(id));
    let value = |segment| match segment {
        "{action}" => verb,
        "{name}" => "dev1",
        _ if segment.starts_with('{') => id.unwrap_or("99"),
        _ => segment,
    };
    template.split('/').map(value).collect::<Vec<_>>().join("/")
}

async fn route_admits(caller: &Client, route: RouteInfo, verb: &str) -> bool {
    let query = if route.path.ends_with("/upload") { "?name=Hut" } else { "" };
    let path = example(route.path, verb) + query;
    let status = if matches!(route.output, Returns::Socket) {
        caller.socket(&path).await.err().unwrap_or(101)
    } else {
        let request = caller.request(route.method.as_str().parse().unwrap(), &path);
        let request = request.json(&BTreeMap::from_iter(fields_for(verb)));
        request.send().await.unwrap().status().as_u16()
    };
    // One backup, check or deletion runs at a time.
    let is_busy = status == 429 && path.starts_with("/api/backup");
    assert!(is_busy || ![401, 405, 429, 500].contains(&status), "{path}: {status}");
    status != 403
}

async fn form_admits(caller: &Client, csrf: &str, template: &str, verb: &str) -> bool {
    let mut fields = fields_for(verb);
    fields.extend([("csrf", csrf), ("back", "/settings")]);
    fields.extend((!verb.is_empty() && template.contains("players")).then_some(("player", "Bo")));
    let answer = caller.post_form(&example(template, verb), &fields).await;
    assert!([303, 403].contains(&answer.status), "{template}: {}", answer.text);
    answer.status == 303 && !is_refusal(&caller.get(answer.header("location")).await.text)
}

async fn tool_admits(caller: &Client, name: &str) -> bool {
    let call =
        json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": name } });
    let caller = caller.clone().header("accept", "application/json, text/event-stream");
    let answer = caller.post("/mcp", call).await;
    assert!(answer.status == 403 || answer.text.contains("\"content\""), "{name}: {}", answer.text);
    answer.status != 403 && !is_refusal(&answer.text)
}

fn is_refusal(text: &str) -> bool {
    text.contains("you are signed in as:")
}

/// Each action or verb in [`ACCESS`], with its verb, and who is let in.
fn cases() -> impl Iterator<Item = (&'static panel::Entry, &'static str, Vec<&'static str>)> {
    ACCESS.into_iter().flat_map(|(allowed, names)| {
        names.split(' ').map(move |case| {
            let (name, verb) = case.split_once('/').unwrap_or((case, ""));
            let action = panel::actions().iter().find(|it| it.name == name).expect(name);
            (action, verb, allowed.split(' ').collect())
        })
    })
}

#[test]
fn every_action_that_a_request_can_reach_is_in_the_table() {
    let reachable = panel::actions()
        .iter()
        .filter(|it| it.route.is_some() || it.form.is_some() || it.tool.is_some());
    let listed: BTreeSet<_> = cases().map(|(action, ..)| action.name).collect();
    assert_eq!(reachable.map(|it| it.name).collect::<BTreeSet<_>>(), listed);
}

#[tokio::test]
async fn every_route_admits_exactly_its_callers() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let callers = every_kind_of_caller(&panel).await;
    for (action, verb, allowed) in cases() {
        let Some(route) = &action.route else { continue };
        for (name, caller) in &callers {
            let is_admitted = route_admits(caller, route.info, verb).await;
            assert_eq!(is_admitted, allowed.contains(name), "{name}: {} {verb}", action.name);
        }
    }
}

#[tokio::test]
async fn every_form_admits_exactly_the_people_among_its_callers() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    for (name, caller) in &every_kind_of_caller(&panel).await {
        let is_person = PEOPLE.contains(name);
        // A token has no page to take this from, so it borrows the admin's.
        let csrf = form_token(&if is_person { caller.clone() } else { panel.admin() }).await;
        for (action, verb, allowed) in cases() {
            let Some(form) = &action.form else { continue };
            let is_admitted = form_admits(caller, &csrf, form.info.path, verb).await;
            assert_eq!(
                is_admitted,
                is_person && allowed.contains(name),
                "{name}: {} {verb}",
                action.name
            );
        }
    }
}

#[tokio::test]
async fn every_tool_admits_exactly_its_callers() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    for (name, caller) in &every_kind_of_caller(&panel).await {
        for (action, _, allowed) in cases().filter(|(action, ..)| action.tool.is_some()) {
            let is_admitted = tool_admits(caller, action.name).await;
            assert_eq!(is_admitted, allowed.contains(name), "{name}: {}", action.name);
        }
    }
}
