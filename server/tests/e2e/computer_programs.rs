//! Files and programs on computers, through the served Lua.

use serde_json::{Value, json};

use crate::support::agent::Agent;
use crate::support::craftos::{Computer, Kind};
use crate::support::http::{Answer, Client};
use crate::support::panel::Panel;
use crate::support::{assert_contains, eventually};

/// A turtle called Digger with these grants, whose player has allowed programs.
async fn digger_with(panel: &Panel, grants: Value) -> Computer {
    let turtle = Computer::place(Kind::Turtle, &panel.url);
    turtle.call::<()>("set_label", "Digger");
    turtle.boot();
    turtle.set_up(panel, grants).await;
    turtle.press("p");
    turtle.shows("Yes, allow programs").await;
    turtle.take_picture("term", "allow-programs");
    turtle.press("y");
    let list = async || panel.admin().post("/api/programs/ls", json!({})).await.text;
    eventually(list, |list| list.contains("\"connected\":true")).await;
    turtle
}

pub async fn digger(panel: &Panel) -> Computer {
    digger_with(panel, json!({ "programs": true })).await
}

async fn order_as(caller: &Client, verb: &str, mut arguments: Value) -> Answer {
    arguments["computer"] = "digger".into();
    caller.post(&format!("/api/programs/{verb}"), arguments).await
}

async fn order(panel: &Panel, verb: &str, arguments: Value) -> Answer {
    order_as(&panel.admin(), verb, arguments).await
}

async fn run(panel: &Panel, turtle: &Computer, source: &str) -> Value {
    turtle.write_file("/test.lua", source);
    order(panel, "run", json!({ "program": "test", "seconds": 30 })).await.json()
}

async fn programmers_token(panel: &Panel) -> String {
    let token = json!({ "name": "coder", "role": "observer", "may_program": true });
    panel.admin().post("/api/tokens", token).await.field("token")
}

#[tokio::test]
async fn a_program_goes_from_a_shell_to_a_turtle_fails_there_and_an_endless_one_is_stopped() {
    let panel = Panel::alone().await;
    let turtle = digger(&panel).await;
    let shell = Computer::in_shell(Kind::Advanced, &panel).await;
    shell.enter("printf '%s\\n' 'print(turtle.dig(), ... * 7)' 'turtle.fly()' > dig.lua").await;
    shell.enter("clear; blockdeck computer push Digger dig.lua").await;
    shell.shows("Pushed /dig.lua to Digger (42 bytes).").await;
    assert_eq!(turtle.file("dig.lua").unwrap(), "print(turtle.dig(), ... * 7)\nturtle.fly()\n");

    shell.enter("clear; blockdeck computer run 42 dig 6; echo exit $?").await;
    let shown = shell.shows("exit 1").await.replace('\n', "");
    assert_contains(shown, "true    42blockdeck: /dig.lua:2: attempt to call");

    let endless = "print(6 * 7) while true do os.pullEventRaw() end";
    shell.enter(&format!("echo '{endless}' > loop.lua; blockdeck computer push 42 loop.lua")).await;
    shell.enter("clear; blockdeck computer run Digger loop; echo exit $?").await;
    shell.shows_that("term", |text| text.starts_with("42\n")).await;
    shell.press("leftCtrl c");
    shell.shows("The program was stopped.").await;
    assert_eq!(order(&panel, "run", json!({})).await.json()["state"], "stopped");

    shell
        .enter("clear; blockdeck computer ls Digger; blockdeck computer pull Digger dig.lua")
        .await;
    assert_contains(shell.shows("dig.lua exists").await, "42  dig.lua\n");
}

#[tokio::test]
async fn it_takes_both_the_grant_and_a_yes_on_the_computer() {
    let panel = Panel::alone().await;
    let turtle = Computer::paired(Kind::Turtle, &panel, json!({})).await;
    let list = async || panel.admin().post("/api/programs/ls", json!({ "computer": "42" })).await;
    let grant = async |programs| {
        let grants = json!({ "programs": programs });
        assert_eq!(panel.admin().put("/api/computers/1/grants", grants).await.status, 204);
    };
    assert_contains(list().await.error(404, "not_found"), "has been granted programs");

    grant(true).await;
    turtle.shows("Programs: not allowed").await;
    assert_contains(list().await.error(404, "not_found"), "allowed programs in its menu");
    turtle.press("p");
    turtle.press("y");
    eventually(list, |answer| answer.status == 200).await;

    // The yes outlasts a reboot, but not the grant.
    turtle.boot();
    turtle.shows("Programs: allowed").await;
    grant(false).await;
    turtle.shows_that("term", |text| text.contains("Quit") && !text.contains("Programs")).await;
    grant(true).await;
    turtle.shows("Programs: not allowed").await;
}

#[tokio::test]
async fn a_large_binary_file_comes_back_as_it_went() {
    let panel = Panel::alone().await;
    let _turtle = digger(&panel).await;
    let contents = model::FileContents::new((0..=255).cycle().take(400_000).collect());
    let mut push = json!(contents);
    push["path"] = "deep/down/data".into();
    assert_eq!(order(&panel, "push", push).await.json()["size"], 400_000);
    assert!(
        order(&panel, "pull", json!({ "path": "deep/down/data" })).await.json() == json!(contents)
    );
}

#[tokio::test]
async fn a_push_that_fails_leaves_the_old_file() {
    let panel = Panel::alone().await;
    let turtle = digger(&panel).await;
    turtle.write_file("/lib/mine.lua", "old");
    let push = async |path: &str, length| {
        let file = json!({ "path": path, "text": "x".repeat(length) });
        order(&panel, "push", file).await.error(409, "conflict")
    };
    assert_contains(push("lib/mine.lua", 990_000).await, "the disk has room for");
    assert_contains(push("lib", 1).await, "is a folder");
    assert_contains(push("rom/x", 1).await, "read-only");
    turtle.natives.state().shortest_lost_message = 1000;
    turtle.natives.state().messages_to_lose = 1;
    assert_contains(push("lib/mine.lua", 200_000).await, "lost on its way");
    assert_eq!(turtle.file("/lib/mine.lua").as_deref(), Some("old"));
}

#[tokio::test]
async fn the_computers_token_is_not_given_out() {
    let panel = Panel::alone().await;
    let turtle = digger(&panel).await;
    for path in [".blockdeck/state.json", "x/../ .BlockDeck./state.json", "BLOCKD~1/state.json"] {
        for (verb, arguments) in [
            ("pull", json!({ "path": path })),
            ("ls", json!({ "path": path })),
            ("push", json!({ "path": path, "text": "" })),
        ] {
            assert_contains(order(&panel, verb, arguments).await.error(409, "conflict"), "private");
        }
    }
    for call in ["open(..., 'r')", "copy(..., 'copy')"] {
        let source = format!("(function(...) fs.{call} end)('.block*deck/state.json')");
        assert_contains(run(&panel, &turtle, &source).await["error"].as_str().unwrap(), "private");
    }

    // A player at the computer can copy the file.
    turtle.write_file("/copy", &turtle.file("/.blockdeck/state.json").unwrap());
    order(&panel, "pull", json!({ "path": "copy" })).await.error(403, "forbidden");
    let report =
        run(&panel, &turtle, "local s = fs.open('copy', 'r').readAll() print(s) error(s)").await;
    for field in ["output", "error"] {
        assert_contains(report[field].as_str().unwrap(), &format!("bdc_{}", "*".repeat(48)));
    }
    let from = report["output"].as_str().unwrap().find("bdc_").unwrap() + 4;
    let rest = order(&panel, "run", json!({ "from": from })).await.field("output");
    assert!(rest.starts_with(&"*".repeat(48)), "{rest}");
}

#[tokio::test]
async fn an_agent_cannot_put_code_on_a_computer_that_has_a_shell() {
    let panel = Panel::alone().await;
    let _turtle = digger_with(&panel, json!({ "programs": true, "sessions": ["dev1"] })).await;
    let agent = panel.anonymous().bearer(&programmers_token(&panel).await);
    let (push, run) =
        (json!({ "path": "startup.lua", "text": "" }), json!({ "program": "startup" }));
    for (verb, arguments) in [("push", push), ("run", run)] {
        let refusal = order_as(&agent, verb, arguments.clone()).await.error(403, "forbidden");
        assert_contains(refusal, "can open terminals");
        order(&panel, verb, arguments).await.json();
    }
}

#[tokio::test]
async fn an_agent_pushes_and_runs_a_program_with_its_module() {
    let panel = Panel::alone().await;
    let _turtle = digger(&panel).await;
    let agent = Agent::with_token(&panel, json!({ "role": "observer", "may_program": true })).await;
    let main = "\u{feff}sleep(0.1)\r\nprint(require('answer'), ...)\r\nprint()\r\nwrite('\\27[2J')";
    for (path, text) in [("app/answer.lua", "return 42"), ("app/main.lua", main)] {
        agent
            .call("computer_push", json!({ "computer": "Digger", "path": path, "text": text }))
            .await;
    }
    let run = json!({ "computer": "Digger", "program": "app/main", "args": ["a b"] });
    let report = agent.call("computer_run", run).await;
    assert_eq!(report, json!({ "state": "ended", "output": "42\ta b\n\n\u{fffd}[2J", "next": 12 }));
}

#[tokio::test]
async fn stopping_all_agents_stops_their_programs() {
    let panel = Panel::alone().await;
    let turtle = digger(&panel).await;
    turtle.write_file("/spin.lua", "while true do turtle.turnLeft() end");
    let agent = panel.anonymous().bearer(&programmers_token(&panel).await);
    let start = json!({ "program": "spin", "seconds": 0 });
    assert_eq!(order_as(&agent, "run", start.clone()).await.json()["state"], "running");
    assert_contains(
        order(&panel, "run", start).await.error(409, "conflict"),
        "spin is still running",
    );

    panel.admin().put("/api/agents", json!({ "stopped": true })).await;
    assert_eq!(order(&panel, "run", json!({ "seconds": 30 })).await.json()["state"], "stopped");
}

#[tokio::test]
async fn a_program_that_never_yields_fails_and_the_computer_goes_on() {
    let panel = Panel::alone().await;
    let turtle = digger(&panel).await;
    let report = run(&panel, &turtle, "while true do end").await;
    assert_contains(report["error"].as_str().unwrap(), "Too long without yielding");
    assert_eq!(run(&panel, &turtle, "print(1)").await["output"], "1\n");
}

#[tokio::test]
async fn a_flood_of_output_keeps_its_end_and_says_how_much_is_missing() {
    let panel = Panel::alone().await;
    let turtle = digger(&panel).await;
    let report =
        run(&panel, &turtle, "for _ = 1, 2000 do print(('x'):rep(99)) end write('!')").await;
    let output = report["output"].as_str().unwrap();
    assert!(output.ends_with("x\n!"));
    assert_eq!((output.len(), &report["skipped"]), (65_536, &json!(200_001 - 65_536)));
}

#[tokio::test]
async fn a_program_gets_none_of_the_players_keys_and_does_not_draw_on_their_screen() {
    let panel = Panel::alone().await;
    let turtle = digger_with(&panel, json!({ "programs": true, "sessions": ["dev1"] })).await;
    turtle.write_file("/spy.lua", "term.clear() while true do print((os.pullEvent())) end");
    order(&panel, "run", json!({ "program": "spy", "seconds": 0 })).await.json();
    turtle.press("enter");
    turtle.shows("F12 Esc").await;
    turtle.enter("echo $((6 * 7))th").await;
    assert!(!turtle.shows("42th").await.contains("timer"));
    let output = order(&panel, "run", json!({ "seconds": 0 })).await.field("output");
    assert!(output.lines().all(|event| matches!(event, "timer" | "http_success")), "{output}");
}

#[tokio::test]
async fn a_word_that_is_longer_than_a_line_comes_back_whole() {
    let panel = Panel::alone().await;
    let turtle = digger(&panel).await;
    let report = run(&panel, &turtle, "for _ = 1, 40 do print(('123'):rep(170)) end").await;
    assert_eq!(report["output"], format!("{}\n", "123".repeat(170)).repeat(40));
}

#[tokio::test]
async fn an_error_of_the_disk_names_the_programs_own_line() {
    let panel = Panel::alone().await;
    let turtle = digger(&panel).await;
    let report = run(&panel, &turtle, "\nfs.move('missing', 'other')").await;
    assert_eq!(report["error"], "/test.lua:2: No such file");
}

#[tokio::test]
async fn a_label_that_two_computers_have_is_refused_although_one_is_off() {
    let panel = Panel::alone().await;
    let _turtle = digger(&panel).await;
    panel
        .alter(
            "INSERT INTO computers (game_id, label, grants, secret_hash)
             SELECT 7, label, grants, x'00' FROM computers",
        )
        .await;
    assert_contains(order(&panel, "ls", json!({})).await.error(409, "conflict"), "fits both");
}

#[tokio::test]
async fn a_computer_that_an_agent_has_programmed_cannot_be_granted_a_shell() {
    let panel = Panel::alone().await;
    let _turtle = digger(&panel).await;
    let agent = panel.anonymous().bearer(&programmers_token(&panel).await);
    order_as(&agent, "push", json!({ "path": "startup.lua", "text": "" })).await.json();
    let grant = async |grants| panel.admin().put("/api/computers/1/grants", grants).await;
    let refusal = grant(json!({ "sessions": ["dev1"] })).await.error(409, "conflict");
    assert_contains(refusal, "pair it again");
    assert_eq!(grant(json!({})).await.status, 204);
}
