//! `blockdeck doctor`.

use std::fs;

use crate::support::assert_contains;
use crate::support::game::Game;
use crate::support::panel::{Launch, after};
use crate::support::world::save_cube;

const PRIVATE: &str = "[[http.rules]]\nhost = \"$private\"\naction = \"deny\"\n";
const OURS: &str = "[[http.rules]]\nhost = \"127.0.0.1\"\nport = 3000\naction = \"allow\"\n";

fn write_rules(game: &Game, folder: &str, rules: &[&str]) {
    fs::create_dir_all(game.dir().join(folder)).unwrap();
    fs::write(game.dir().join(folder).join("computercraft-server.toml"), rules.concat()).unwrap();
}

/// What the doctor says needs a fix in `part`.
async fn fix(launch: &Launch, part: &str) -> String {
    let printed = launch.run(&["doctor"]).await;
    assert!(!printed.succeeded);
    after(&printed.stdout, &format!("FIX   {part} ")).expect(&printed.stdout).to_owned()
}

#[tokio::test]
#[cfg_attr(not(has_programs), ignore = "needs vim, htop and lynx; use scripts/test")]
async fn a_sound_set_up_passes_with_a_word_on_shells_and_nothing_changed() {
    let game = Game::start().await;
    save_cube(&game.dir().join("world"), "stone", 0);
    write_rules(&game, "config", &[OURS, PRIVATE]);
    let printed = Launch::new().flag("--server-dir", game.dir()).run(&["doctor"]).await;
    assert!(printed.succeeded, "{printed:?}");
    assert_eq!(printed.stdout.lines().filter(|line| line.starts_with("ok ")).count(), 7);
    assert_contains(printed.stdout, "reaches all ten");
    assert_eq!(game.commands(), [""; 0]);
}

#[tokio::test]
async fn each_fault_gets_its_own_fix() {
    let mut game = Game::start().await;
    fs::remove_dir_all(game.dir().join("world")).unwrap();
    let launch = Launch::new().flag("--server-dir", game.dir());
    assert_contains(fix(&launch, "World").await, "Check level-name");

    write_rules(&game, "config", &[PRIVATE]);
    assert_contains(fix(&launch, "CC:Tweaked").await, "No rule allows the panel");
    write_rules(&game, "config", &[PRIVATE, OURS]);
    assert_contains(fix(&launch, "CC:Tweaked").await, "Move it above the $private rule");
    write_rules(&game, "config", &[OURS, PRIVATE]);
    write_rules(&game, "world/serverconfig", &[PRIVATE]);
    assert_contains(fix(&launch, "CC:Tweaked").await, "but the mod reads");

    for (line, words) in
        [("enable-rcon=false", "switched off"), ("rcon.password=no", "refused the RCON password")]
    {
        game.set_properties(line);
        assert_contains(fix(&launch, "RCON").await, words);
    }
    game.stop().await;
    assert_contains(fix(&launch, "RCON").await, "this is its rcon.port");

    let bare = launch.env("PATH", "/nowhere");
    assert_contains(fix(&bare, "tmux").await, "apt install tmux");
    assert_contains(fix(&bare, "lynx").await, "apt install lynx");
}

#[tokio::test]
async fn commands_that_would_flood_the_operators_chat_get_a_note() {
    let game = Game::start().await;
    let launch = Launch::new().flag("--server-dir", game.dir());
    for (line, is_noted) in [
        ("", true),
        ("broadcast-rcon-to-ops = TRUE\r", true),
        ("broadcast-rcon-to-ops=false\r", false),
        ("broadcast-rcon-to-ops=", false),
    ] {
        game.set_properties(line);
        let printed = launch.run(&["doctor"]).await.stdout;
        assert_eq!(printed.contains("set broadcast-rcon-to-ops=false"), is_noted, "{line}");
    }
}
