//! Keeping builds, and exchanging them as files.

use std::io::Write;

use fastnbt::nbt;
use reqwest::Method;
use serde_json::{Value, json};

use crate::building::{done, house, site};
use crate::support::agent::{Agent, text};
use crate::support::http::{Answer, Client};
use crate::support::panel::Panel;
use crate::support::{assert_contains, real_data, with};

async fn upload(client: &Client, name: &str, file: Vec<u8>) -> Answer {
    Answer::to(
        client.request(Method::POST, &format!("/api/blueprints/upload?name={name}")).body(file),
    )
    .await
}

/// A structure file of these blocks in a row along x, each with its data.
pub fn structure(blocks: &[(&str, fastnbt::Value)]) -> Vec<u8> {
    let palette: Vec<_> = blocks.iter().map(|(name, _)| nbt!({ "Name": name })).collect();
    let entries: Vec<_> = blocks
        .iter()
        .zip(0..)
        .map(|((_, data), x)| nbt!({ "pos": [x, 0, 0], "state": x, "nbt": data }))
        .collect();
    let root = nbt!({ "DataVersion": 3955, "size": [blocks.len() as i32, 1, 1], "palette": palette, "blocks": entries });
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&fastnbt::to_bytes(&root).unwrap()).unwrap();
    packer.finish().unwrap()
}

fn saving(name: &str) -> Value {
    json!({ "name": name, "pos1": [3, 100, 3], "pos2": [11, 110, 11] })
}

#[tokio::test]
#[cfg_attr(not(has_real_data), ignore = "needs BLOCKDECK_REAL_DATA")]
async fn real_files_are_read_with_the_sizes_and_counts_that_they_state() {
    let panel = Panel::alone().await;
    for (file, field, stated) in [
        ("4x4_sliding_door.litematic", "blocks", json!(287)),
        ("all_items.litematic", "blocks", json!(860)),
        ("litematic-rose-farm.litematic", "blocks", json!(979)),
        ("ss-sorter.litematic", "blocks", json!(1920)),
        ("cutecounter.schem", "size", json!([3, 18, 4])),
        ("new_chest_test.schem", "size", json!([7, 5, 12])),
        ("uss-texas.schem", "size", json!([175, 53, 31])),
    ] {
        let info = upload(
            &panel.admin(),
            file,
            std::fs::read(real_data("schematics").join(file)).unwrap(),
        )
        .await
        .json();
        assert_eq!(info[field], stated, "{info}");
    }
}

#[tokio::test]
async fn a_saved_house_is_exported_uploaded_and_placed_with_its_chest() {
    let (game, panel, builder) = site().await;
    let built = done(&builder, "build", house()).await;
    let id = builder.call("save_blueprint", saving("My \"house\"")).await["id"].clone();
    let file = panel
        .admin()
        .request(Method::GET, &format!("/api/blueprints/{id}/file?format=litematic"))
        .send()
        .await
        .unwrap();
    assert_eq!(
        file.headers()["content-disposition"],
        "attachment; filename=\"my__house_.litematic\""
    );
    assert_eq!(
        upload(&panel.admin(), "again", file.bytes().await.unwrap().into()).await.status,
        200
    );

    let placed =
        done(&builder, "copy_blocks", json!({ "blueprint": "Again", "to": [20, 100, 3] })).await;
    assert_eq!(placed["blocks"], built["blocks"]);
    assert_eq!(game.data([22, 101, 5], "Items"), game.data([5, 101, 5], "Items"));
}

#[tokio::test]
async fn an_upload_brings_no_command_into_the_world_whoever_places_it() {
    let (game, panel, builder) = site().await;
    let file =
        structure(&[("minecraft:command_block", nbt!({ "Command": "op Mallory", "auto": 1_i8 }))]);
    upload(&panel.admin(), "gift", file).await;
    let request = json!({ "blueprint": "gift", "to": [5, 100, 5] });
    assert_contains(
        builder.refusal("copy_blocks", request.clone()).await,
        "A builder cannot place command",
    );

    assert_contains(panel.admin().post("/api/blocks/copy", request).await.text, "is left out");
    assert_eq!(game.block([5, 100, 5]), "command_block");
    assert!(game.commands().iter().all(|it| !it.contains("Mallory")));
}

#[tokio::test]
async fn an_old_id_is_refused_by_name_until_it_is_swapped() {
    let (game, panel, builder) = site().await;
    upload(&panel.admin(), "path", structure(&[("minecraft:grass_path", nbt!({}))])).await;
    let request = json!({ "blueprint": "path", "to": [5, 100, 5] });
    assert_contains(builder.refusal("copy_blocks", request.clone()).await, "grass_path");
    done(&builder, "copy_blocks", with(request, json!({ "swap": { "grass_path": "dirt_path" } })))
        .await;
    assert_eq!(game.block([5, 100, 5]), "dirt_path");
}

#[tokio::test]
async fn materials_are_checked_against_the_chests_in_a_box() {
    let (game, _panel, builder) = site().await;
    done(&builder, "build", house()).await;
    builder.call("save_blueprint", saving("house")).await;
    game.set([20, 100, 5], "barrel");
    game.set_data([20, 100, 5], "Items", nbt!([{ "Slot": 0_i8, "id": "minecraft:glass_pane", "count": 1 }, { "Slot": 1_i8, "id": "minecraft:oak_door", "count": 3 }]));
    let request = json!({ "name": "house", "pos1": [18, 100, 4], "pos2": [22, 101, 6] });
    let list = text(&builder.content("list_blueprints", request).await.unwrap()[0]);
    for line in ["\n2 glass_pane (1 missing)\n", "\n1 oak_door\n", "\n1 red_bed (1 missing)\n"] {
        assert_contains(&list, line);
    }
}

#[tokio::test]
async fn a_name_is_only_taken_over_on_request_and_by_its_owner() {
    let (game, panel, builder) = site().await;
    game.set([5, 100, 5], "stone");
    builder.call("save_blueprint", saving("rock")).await;
    game.set([6, 100, 5], "stone");
    let replacing = with(saving("Rock"), json!({ "replace": true }));

    assert_contains(
        builder.refusal("save_blueprint", saving("Rock")).await,
        "choose to replace it",
    );
    assert_contains(
        Agent::builder(&panel).await.refusal("save_blueprint", replacing.clone()).await,
        "not yours",
    );
    assert_eq!(panel.admin().get("/api/blueprints").await.json()["blueprints"][0]["blocks"], 1);
    assert_eq!(builder.call("save_blueprint", replacing).await["blocks"], 2);
}

#[tokio::test]
async fn a_box_that_cannot_be_read_as_it_is_now_is_not_saved() {
    let (mut game, _panel, builder) = site().await;
    game.stop().await;
    assert_contains(builder.refusal("save_blueprint", saving("old")).await, "could be missing");
}
