//! Today's binary, checked against what a release stored, served and documented.

mod client;
mod command_line;
mod database;
mod routes;
mod schema;
mod tools;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::game::Game;
use crate::support::http::Client;
use crate::support::panel::{Launch, Panel};

fn released_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases/dccfcf1").join(name)
}

fn released_text(name: &str) -> String {
    fs::read_to_string(released_path(name)).unwrap()
}

fn released_json(name: &str) -> Value {
    serde_json::from_str(&released_text(name)).unwrap()
}

/// Starts today's binary on a copy of the released database.
async fn upgraded_panel(game: &Game) -> Panel {
    let launch = Launch::new().env("BLOCKDECK_PASSWORD", "").flag("--server-dir", game.dir());
    let data_dir = launch.dir.path().join("data");
    fs::create_dir(&data_dir).unwrap();
    for (name, folder) in [("blockdeck.db", &*data_dir), ("banned-players.json", game.dir())] {
        fs::write(folder.join(name), fs::read(released_path(name)).unwrap()).unwrap();
    }
    launch.start().await
}

/// A client that is signed in to an account of the released database.
fn account(panel: &Panel, name: &str) -> Client {
    let logins = released_json("logins.json");
    panel.anonymous().basic(name, logins["passwords"][name].as_str().unwrap())
}

/// The secret of a token in the released database.
fn token(role: &str) -> String {
    released_json("logins.json")["tokens"][role].as_str().unwrap().to_owned()
}

/// Whether `today` has all that `released` has. Objects may gain fields, and lists of objects may
/// gain entries. Everything else must be equal.
fn contains(today: &Value, released: &Value) -> bool {
    match (today, released) {
        (Value::Object(today), Value::Object(released)) => released
            .iter()
            .all(|(key, field)| today.get(key).is_some_and(|today| contains(today, field))),
        (Value::Array(today), Value::Array(released))
            if released.first().is_some_and(Value::is_object) =>
        {
            // One iterator serves every entry, so their order must be the same.
            let mut today = today.iter();
            released.iter().all(|entry| today.any(|today| contains(today, entry)))
        }
        _ => today == released,
    }
}

#[test]
fn an_answer_may_grow_but_not_lose_or_change_anything() {
    use serde_json::json;

    let released = json!({ "rows": [{ "id": 1, "pos": [1, 2] }, { "id": 2, "end": null }] });
    let accepts = |rows| contains(&json!({ "rows": rows, "new": true }), &released);
    let (first, second) = (json!({ "id": 1, "pos": [1, 2] }), json!({ "id": 2, "end": null }));
    assert!(accepts(json!([{ "id": 1, "pos": [1, 2], "new": 0 }, { "id": 3 }, second])));
    assert!(!accepts(json!([first])));
    assert!(!accepts(json!([second, first])));
    assert!(!accepts(json!([first, { "id": 2 }])));
    assert!(!accepts(json!([{ "id": 1, "pos": [1, 2, 3] }, second])));
}
