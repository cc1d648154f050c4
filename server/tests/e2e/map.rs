//! The map's tiles, and its teleport.

use std::collections::BTreeMap;

use fastanvil::{Chunk, CurrentJavaChunk};
use reqwest::Method;
use serde_json::json;

use crate::support::assert_contains;
use crate::support::game::Game;
use crate::support::panel::{Launch, Panel};
use crate::support::survival::{chunks_of, files_under, last_moment};

async fn tile(panel: &Panel, query: &str) -> Vec<[u8; 4]> {
    let answer =
        panel.admin().request(Method::GET, &format!("/api/map/tile?{query}")).send().await.unwrap();
    assert_eq!(answer.status(), 200);
    let mut decoder = png::Decoder::new(std::io::Cursor::new(answer.bytes().await.unwrap()));
    decoder.set_transformations(png::Transformations::ALPHA);
    let (mut reader, mut pixels) = (decoder.read_info().unwrap(), vec![[0; 4]; 512 * 512]);
    reader.next_frame(pixels.as_flattened_mut()).unwrap();
    pixels
}

/// Whether a pixel looks like this block, for the blocks whose look is beyond doubt.
fn looks_like(block: &str, pixel: [u8; 4]) -> Option<bool> {
    let [red, green, blue, _] = pixel.map(i32::from);
    Some(match block.strip_prefix("minecraft:")? {
        "water" => blue > red,
        "grass_block" | "oak_leaves" | "birch_leaves" | "spruce_leaves" => {
            green > blue && green + 15 > red
        }
        "sand" => red >= green && green > blue + 15,
        "stone" => (red - blue).abs() < 6 && (red - green).abs() < 6,
        _ => return None,
    })
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn each_pixel_of_the_real_world_shows_the_block_that_fastanvil_finds_on_top() {
    let (server, mut checked) = (last_moment(), BTreeMap::<String, usize>::new());
    let (panel, folder) = (
        Launch::new().flag("--server-dir", server.path()).start().await,
        server.path().join("world/region"),
    );
    for name in files_under(&folder) {
        let [_, x, z, _] = name.to_str().unwrap().split('.').collect::<Vec<_>>()[..] else {
            panic!()
        };
        let (pixels, chunks) =
            (tile(&panel, &format!("x={x}&z={z}")).await, chunks_of(&folder.join(&name)));
        for (x, z) in (0..1024).map(|slot| (slot % 32, slot / 32)) {
            let chunk = chunks
                .get(&(x, z))
                .map(|nbt| fastnbt::from_bytes::<CurrentJavaChunk>(nbt).unwrap());
            let chunk = chunk.filter(|it| it.status() == "minecraft:full");
            // These meet every row and every column once.
            for step in 0..16 {
                let (across, down) = (step, (step * 5 + 3) % 16);
                let pixel = pixels[(z * 16 + down) * 512 + x * 16 + across];
                assert_eq!(pixel[3] > 0, chunk.is_some(), "chunk {x} {z} of {name:?}");
                let column = (-64..320)
                    .rev()
                    .filter_map(|y| Some(chunk.as_ref()?.block(across, y, down)?.name()));
                let Some(top) = column.into_iter().find(|name| !name.ends_with("air")) else {
                    continue;
                };
                if let Some(is_right) = looks_like(top, pixel) {
                    assert!(is_right, "{top} is {pixel:?} in chunk {x} {z} of {name:?}");
                    *checked.entry(top.to_owned()).or_default() += 1;
                }
            }
        }
    }
    assert!(checked.len() >= 4 && checked.values().sum::<usize>() > 5000, "{checked:?}");
}

#[tokio::test]
async fn a_tile_follows_the_saved_world_and_never_makes_the_game_save() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    let before = tile(&panel, "x=0&z=0").await;
    game.set([20, 0, 5], "redstone_block");
    game.state().flush().unwrap();
    let after = tile(&panel, "x=0&z=0").await;
    assert_eq!(
        (0..before.len()).filter(|&at| before[at] != after[at]).collect::<Vec<_>>(),
        [5 * 512 + 20]
    );
    assert_eq!(game.flushes(), 0);
}

#[tokio::test]
async fn the_layer_of_changes_marks_only_the_columns_that_differ() {
    let game = Game::on_flat_world().await;
    let panel = Panel::beside(&game).await;
    panel.back_up().await;
    game.set([20, 0, 5], "air");
    game.state().flush().unwrap();
    let marks =
        tile(&panel, "x=0&z=0&since=1").await.into_iter().enumerate().filter(|(_, it)| it[3] > 0);
    assert_eq!(marks.collect::<Vec<_>>(), [(5 * 512 + 20, [255, 40, 30, 255])]);
}

#[tokio::test]
async fn drawing_again_reads_only_the_chunk_that_has_changed() {
    let game = Game::on_flat_world().await;
    let launch = Launch::new().flag("--server-dir", game.dir());
    assert_contains(launch.run(&["world", "render"]).await.stderr, "3 chunks had to be read");
    game.set([20, 1, 5], "gold_block");
    game.state().flush().unwrap();
    assert_contains(launch.run(&["world", "render"]).await.stderr, "1 chunk had to be read");
}

#[tokio::test]
async fn a_teleport_ends_beside_lava_and_not_in_it() {
    let game = Game::on_flat_world().await;
    game.set([5, 0, 5], "lava");
    let panel = Panel::beside(&game).await;
    panel
        .admin()
        .post("/api/map/teleport", json!({ "player": "Alex", "pos": [5, 1, 5] }))
        .await
        .json();
    let [x, y, z] = game.state().players()[0].pos.map(|it| it.floor() as i32);
    assert_eq!(game.block([x, y - 1, z]), "stone");
    assert!(x.abs_diff(5) <= 2 && z.abs_diff(5) <= 2, "{x} {z}");
}
