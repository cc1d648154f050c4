//! The game's icons and players' skins, from a stand-in for Mojang's servers.

use std::collections::HashMap;
use std::io::{Cursor, Write};
use std::sync::Arc;

use axum::http::{StatusCode, Uri};
use base64::prelude::{BASE64_STANDARD, Engine};
use minecraft::Picture;
use parking_lot::Mutex;
use reqwest::Method;
use serde_json::{Value, json};
use sha1::{Digest, Sha1};

use crate::support::game::ALEX_UUID;
use crate::support::panel::{Launch, Panel};
use crate::support::{assert_contains, eventually};

const CLIENT: &str = "/v1/objects/1/client.jar";
const RED: [u8; 4] = [200, 0, 0, 255];

#[derive(Default)]
struct Mojang {
    files: HashMap<String, Vec<u8>>,
    requests: usize,
}

fn red_png(side: u32) -> Vec<u8> {
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, side, side);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&RED.repeat((side * side) as usize)).unwrap();
    png
}

fn client_jar() -> Vec<u8> {
    let json = |value: Value| value.to_string().into_bytes();
    let cube = json!({ "from": [0, 0, 0], "to": [16, 16, 16], "faces": {
        "up": { "texture": "#all" }, "north": { "texture": "#all" }, "east": { "texture": "#all" },
        "south": { "texture": "#all" }, "west": { "texture": "#all" }, "down": { "texture": "#all" },
    } });
    let files = [
        ("models/item/stone.json", json(json!({ "parent": "block/stone" }))),
        (
            "models/block/stone.json",
            json(json!({ "parent": "block/cube_all", "textures": { "all": "block/stone" } })),
        ),
        ("models/block/cube_all.json", json(json!({ "elements": [cube] }))),
        ("textures/block/stone.png", red_png(16)),
    ];
    let mut jar = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        jar.start_file(
            format!("assets/minecraft/{name}"),
            zip::write::SimpleFileOptions::default(),
        )
        .unwrap();
        jar.write_all(&bytes).unwrap();
    }
    jar.finish().unwrap().into_inner()
}

async fn panel_with_mojang() -> (Panel, Arc<Mutex<Mojang>>) {
    let (client, hash) = (client_jar(), |bytes: &[u8]| hex::encode(Sha1::digest(bytes)));
    let url = format!("https://piston-data.mojang.com{CLIENT}");
    let download = json!({ "url": url, "sha1": hash(&client), "size": client.len() });
    let version = json!({ "downloads": { "client": download } }).to_string();
    let url = "https://piston-meta.mojang.com/v1/packages/1/1.21.1.json";
    let listed = json!({ "id": "1.21.1", "url": url, "sha1": hash(version.as_bytes()) });
    let textures =
        json!({ "textures": { "SKIN": { "url": "http://textures.minecraft.net/texture/1" } } });
    let property =
        json!({ "name": "textures", "value": BASE64_STANDARD.encode(textures.to_string()) });
    let profile = format!("/session/minecraft/profile/{}", ALEX_UUID.replace('-', ""));
    let files = [
        ("/mc/game/version_manifest_v2.json", json!({ "versions": [listed] }).to_string().into()),
        ("/v1/packages/1/1.21.1.json", version.into()),
        (CLIENT, client),
        (&profile, json!({ "properties": [property] }).to_string().into()),
        ("/texture/1", red_png(64)),
    ];
    let files = files.map(|(path, bytes)| (path.to_owned(), bytes)).into();
    let mojang = Arc::new(Mutex::new(Mojang { files, requests: 0 }));

    let served = mojang.clone();
    let answer = async move |uri: Uri| {
        let mut mojang = served.lock();
        mojang.requests += 1;
        mojang.files.get(uri.path()).cloned().ok_or(StatusCode::NOT_FOUND)
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
    (Launch::new().flag("--mojang-url", url).start().await, mojang)
}

/// Downloads the icons, and gives the job once it has ended.
async fn download(panel: &Panel) -> Value {
    let started = panel.admin().post("/api/icon-downloads", json!({ "accept_eula": true })).await;
    assert_eq!(started.status, 202, "{}", started.text);
    let id = serde_json::from_str::<Value>(&started.text).unwrap()["job_id"].take();
    let job = async || panel.admin().get(&format!("/api/jobs/{id}")).await.json();
    eventually(job, |job| job["state"] != "running").await
}

async fn picture(panel: &Panel, path: &str) -> Option<Picture> {
    let response = panel.admin().request(Method::GET, path).send().await.unwrap();
    Picture::decode(&response.bytes().await.unwrap())
}

#[tokio::test]
async fn nothing_is_fetched_without_consent() {
    let (panel, mojang) = panel_with_mojang().await;
    for path in ["/items", &format!("/api/faces/{ALEX_UUID}")] {
        assert_eq!(panel.admin().get(path).await.status, 200);
    }
    panel
        .admin()
        .post("/api/icon-downloads", json!({ "accept_eula": false }))
        .await
        .error(400, "invalid");
    assert_eq!(mojang.lock().requests, 0);
}

#[tokio::test]
async fn after_the_download_a_block_is_drawn_as_a_cube() {
    let (panel, _mojang) = panel_with_mojang().await;
    assert_eq!(download(&panel).await["state"], "done");
    let cube = picture(&panel, "/api/icons/minecraft:stone").await.unwrap();
    let (middle, low) = (cube.width / 2, cube.width * 5 / 8);
    let [corner, top, left, right] =
        [(0, 0), (middle, middle / 2), (middle / 2, low), (middle * 3 / 2, low)]
            .map(|(x, y)| cube.at(x, y));
    assert_eq!((corner[3], top), (0, RED));
    assert!(top[0] > left[0] && left[0] > right[0] && right[0] > 0, "{left:?} {right:?}");
}

#[tokio::test]
async fn a_client_that_does_not_match_its_hash_is_thrown_away() {
    let (panel, mojang) = panel_with_mojang().await;
    mojang.lock().files.get_mut(CLIENT).unwrap()[40] ^= 1;
    assert_contains(download(&panel).await["result"].to_string(), "does not match");
    assert_contains(panel.admin().get("/items").await.text, "The download failed");
    assert!(picture(&panel, "/api/icons/minecraft:stone").await.is_none());
}

#[tokio::test]
async fn a_face_comes_from_the_skin_once_skins_are_on() {
    let (panel, _mojang) = panel_with_mojang().await;
    let face = async || picture(&panel, &format!("/api/faces/{ALEX_UUID}")).await.unwrap().at(4, 4);
    assert_ne!(face().await, RED);
    panel.admin().put("/api/skins", json!({ "enabled": true })).await;
    assert_eq!(face().await, RED);
}
