//! The terminal in the page, on a phone and on a desktop.

use fantoccini::key::Key;
use nix::sys::signal::Signal;
use serde_json::json;

use crate::support::chromium::{Chromium, Scripts};
use crate::support::eventually;
use crate::support::panel::Panel;

/// Selects the last row that holds `arguments[0]`, and those that go on from it.
const SELECT_LINE: &str = "const rows = [...document.querySelectorAll('.cells')];
    const first = rows.findLast(it => it.textContent.startsWith(arguments[0]));
    let last = first;
    while (last.nextElementSibling.tagName != 'BR') last = last.nextElementSibling;
    getSelection().setBaseAndExtent(first, 0, last, last.childNodes.length);";

async fn shell(is_phone: bool) -> (Panel, Chromium) {
    let panel = Panel::alone().await;
    let browser = Chromium::log_in(&panel, Scripts::On).await;
    if is_phone {
        browser.become_phone().await;
    }
    browser.open(&panel, "/terminals/dev1").await;
    eventually(async || browser.sees(".screen", "").await, |text| !text.trim().is_empty()).await;
    (panel, browser)
}

async fn enter(browser: &Chromium, line: &str) {
    browser.fill("textarea", &format!("{line}{}", Key::Enter)).await;
}

async fn selected(browser: &Chromium) -> String {
    browser.run("return `${getSelection()}`").await.as_str().unwrap().trim_end().to_owned()
}

#[tokio::test]
#[cfg_attr(
    not(all(has_browser, has_programs)),
    ignore = "needs Chromium and vim; use scripts/test"
)]
async fn a_vim_edit_is_saved_with_the_keys_of_a_phone() {
    let (_panel, browser) = shell(true).await;
    enter(&browser, "vim -u NONE -N note; clear; tr a-z A-Z < note").await;
    browser.sees(".screen", "[New]").await;
    browser.fill("textarea", "iac").await;
    browser.press("←").await;
    browser.fill("textarea", "b").await;
    browser.press("Esc").await;
    enter(&browser, ":wq").await;
    browser.sees(".screen", "ABC").await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn the_ctrl_key_of_a_phone_interrupts_a_program() {
    let (_panel, browser) = shell(true).await;
    enter(&browser, "echo $((1 + 1))nd; sleep 999").await;
    browser.sees(".screen", "2nd").await;
    browser.press("Ctrl").await;
    enter(&browser, "c").await;
    enter(&browser, "echo $((2 + 1))rd").await;
    browser.sees(".screen", "3rd").await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_swipe_scrolls_back() {
    let (_panel, browser) = shell(true).await;
    enter(&browser, "seq -f 'line%g.' 100").await;
    let shown = browser.sees(".screen", "line100.").await;
    let swipe = json!({ "x": 200, "y": 400, "yDistance": 200, "gestureSourceType": "touch" });
    browser.devtools("Input.synthesizeScrollGesture", swipe).await;
    let first_line = |text: &str| text.split('.').next().map(str::to_owned);
    let look = async || browser.sees(".screen", "line").await;
    eventually(look, |now| first_line(now) != first_line(&shown) && !now.contains("line100."))
        .await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_selection_survives_moving_output_and_ctrl_c_only_interrupts_without_one() {
    let (panel, browser) = shell(false).await;
    enter(&browser, "echo keep$((6 * 7)); read; seq -f 'row%g.' 300; sleep 999").await;
    browser.sees(".screen", "keep42").await;
    browser.page.execute(SELECT_LINE, vec![json!("keep42")]).await.unwrap();
    panel.tmux(&["send-keys", "-t", "=dev1:", "Enter"]);
    let program =
        async || panel.tmux(&["display", "-p", "-t", "=dev1:", "#{pane_current_command}"]);
    eventually(program, |it| it == "sleep").await;
    browser.find(".terminal.held").await;
    assert_eq!(selected(&browser).await, "keep42");

    browser.run("getSelection().removeAllRanges()").await;
    browser.sees(".screen", "row300.").await;
    browser.fill("textarea", &format!("{}c", Key::Control)).await;
    eventually(program, |it| it != "sleep").await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_wrapped_address_is_copied_as_one_line_and_is_one_link() {
    let (_panel, browser) = shell(false).await;
    enter(&browser, "clear; printf 'https://example.com/%0200d\\n' 7").await;
    let address = format!("https://example.com/{:0200}", 7);
    browser.find(&format!(".cells + .cells a[href='{address}']")).await;
    browser.page.execute(SELECT_LINE, vec![json!("https")]).await.unwrap();
    assert_eq!(selected(&browser).await, address);
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn a_connection_that_has_gone_silent_is_noticed_and_retried() {
    let (panel, browser) = shell(false).await;
    nix::sys::signal::kill(panel.pid(), Signal::SIGSTOP).unwrap();
    browser.sees(".terminal-frame", "Reconnecting").await;
    nix::sys::signal::kill(panel.pid(), Signal::SIGCONT).unwrap();
    browser.lacks(".terminal-frame .message").await;
    enter(&browser, "echo $((6 * 7))th").await;
    browser.sees(".screen", "42th").await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn the_bell_marks_the_tab_until_the_next_key() {
    let (_panel, browser) = shell(false).await;
    let title = async || browser.page.title().await.unwrap();
    let plain = title().await;
    enter(&browser, r"printf '\a'").await;
    eventually(title, |title| *title == format!("🔔 {plain}")).await;
    browser.fill("textarea", "x").await;
    eventually(title, |title| *title == plain).await;
}

#[tokio::test]
#[cfg_attr(not(has_browser), ignore = "needs Chromium and the wasm target; use scripts/test")]
async fn shift_insert_pastes() {
    let (_panel, browser) = shell(false).await;
    enter(&browser, "clear; echo keep$((6 * 7))").await;
    browser.sees(".screen", "keep42").await;
    browser.page.execute(SELECT_LINE, vec![json!("keep42")]).await.unwrap();
    for (key, code, modifier) in [("c", 67, 2), ("Insert", 45, 8)] {
        let press = json!({ "type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": code, "modifiers": modifier });
        browser.devtools("Input.dispatchKeyEvent", press).await;
    }
    eventually(
        async || browser.sees(".screen", "").await,
        |text| text.matches("keep42").count() == 2,
    )
    .await;
}
