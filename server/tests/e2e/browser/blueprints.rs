//! Blueprints, from the dashboard.

use fastnbt::nbt;

use crate::blueprints::structure;
use crate::building::site;
use crate::support::chromium::{Chromium, Scripts};

async fn upload_preview_place_and_undo(scripts: Scripts) {
    let (game, panel, _) = site().await;
    let (wrong, right) = (game.dir().join("notes.schem"), game.dir().join("Gold <b>.nbt"));
    std::fs::write(&wrong, "notes").unwrap();
    std::fs::write(
        &right,
        structure(&[("minecraft:gold_block", nbt!({})), ("minecraft:glass", nbt!({}))]),
    )
    .unwrap();
    let browser = Chromium::log_in(&panel, scripts).await;
    browser.press("Blueprints").await;
    for (file, css, words) in [(wrong, "form", "is not a .schem"), (right, "h1", "Gold <b>")] {
        browser.find("[type=file]").await.send_keys(file.to_str().unwrap()).await.unwrap();
        browser.press("Upload").await;
        browser.sees(&format!("main {css}"), words).await;
    }
    browser.sees(".materials", "1 gold block").await;

    browser.fill("[name=pos1]", "0 99 0").await;
    browser.fill("[name=pos2]", "9 101 9").await;
    browser.press("Check the chests in this box").await;
    browser.sees(".result .materials", "1 gold block").await;

    browser.fill("[name=to]", "5 100 5").await;
    browser.find("[name=rotation]").await.select_by_value("90").await.unwrap();
    browser.press("See what would happen").await;
    browser.sees(".result", "2 blocks would change").await;
    assert_eq!(game.block([5, 100, 5]), "air");
    browser.press("Place it").await;
    browser.sees(".result", "Placed").await;
    assert_eq!(game.block([5, 100, 6]), "glass");

    browser.press("Undo").await;
    browser.press("Yes, undo").await;
    browser.sees(".result", "2 blocks restored").await;
    assert_eq!(browser.complaints().await, [""; 0]);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_file_is_uploaded_previewed_placed_and_undone() {
    upload_preview_place_and_undo(Scripts::On).await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_file_is_uploaded_and_placed_without_scripts() {
    upload_preview_place_and_undo(Scripts::Off).await;
}
