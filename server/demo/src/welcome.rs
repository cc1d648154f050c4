//! What the demo prints when it starts.

use anyhow::Result;

use crate::folder::DemoFolder;
use crate::panel::USER;
use crate::players::cast::CIRCUIT_KEEPER;
use crate::world::village::{AGENT_PLOT, RADIUS};

pub fn print_login(url: &str, password: &str, folder: &DemoFolder) {
    println!(
        "
Blockdeck is running beside a simulated Minecraft server.

  Address    {url}
  User       {USER}
  Password   {password}
  Files      {}
",
        folder.path().display()
    );
}

/// `builder_token` is the outcome of adding the samples, without which the demo still works.
pub fn print_suggestions(url: &str, builder_token: Result<String>) {
    println!(
        "Things to try:

  Map        Watch the players move, and search for an item. Select a box to compare it with a backup.
  Inspector  Pick {CIRCUIT_KEEPER}, who stands by a running circuit, and then \"Watch this box\".
             For the whole village, read from -{RADIUS} 63 -{RADIUS} to {RADIUS} 75 {RADIUS}.
  Console    Follow the chat, and run `list` or `time set night`.
  Players    Look into an inventory, give an item, or ban someone for a minute.
  Terminals  Open dev1. It is a real shell on this machine."
    );
    match builder_token {
        Ok(token) => {
            let [from, to] = AGENT_PLOT.map(|[x, y, z]| format!("{x} {y} {z}"));
            println!(
                "  Agents     Undo the arch that the token \"Demo builder\" has built.

To let your own agent build from {from} to {to} with that token:

  claude mcp add --transport http blockdeck-demo {url}/mcp --header \"Authorization: Bearer {token}\""
            );
        }
        Err(cause) => eprintln!("Warning: cannot add the sample token and edit: {cause:#}"),
    }
    println!("\nCtrl+C stops the demo and deletes its files.");
}

pub fn open_browser(url: &str) {
    if let Err(cause) = open::that_detached(url) {
        eprintln!("Warning: cannot open a browser ({cause}). Go to {url} yourself.");
    }
}
