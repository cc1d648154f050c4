//! Headless Chromium, through ChromeDriver.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use fantoccini::actions::{InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction};
use fantoccini::elements::Element;
use fantoccini::{ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::{Pid, Uid};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::http::Client;
use super::panel::{PASSWORD, Panel, after};
use super::{DEADLINE, assert_contains, eventually};

pub struct Chromium {
    pub page: fantoccini::Client,
    driver: Child,
    driver_url: String,
    _profile: TempDir,
}

#[derive(PartialEq, Eq, Clone, Copy)]
pub enum Scripts {
    On,
    Off,
}

impl Chromium {
    /// Starts a browser, and logs in as the admin.
    pub async fn log_in(panel: &Panel, scripts: Scripts) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let (driver, driver_url) = start_driver(profile.path()).await;

        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
            --disable-background-networking --disable-component-update --window-size=1280,900";
        let flags =
            flags.split_whitespace().chain(Uid::effective().is_root().then_some("--no-sandbox"));
        let allow_or_block = if scripts == Scripts::On { 1 } else { 2 };
        let capabilities = rmcp::model::object(json!({
            "goog:chromeOptions": {
                "args": flags.collect::<Vec<_>>(),
                "prefs": { "profile.managed_default_content_settings.javascript": allow_or_block },
            },
            "goog:loggingPrefs": { "browser": "ALL" },
        }));
        let page = ClientBuilder::new(HttpConnector::new())
            .capabilities(capabilities)
            .connect(&driver_url)
            .await;
        let chromium = Self { page: page.unwrap(), driver, driver_url, _profile: profile };

        let mut url = url::Url::parse(&panel.url).unwrap();
        url.set_username("admin").and(url.set_password(Some(PASSWORD))).unwrap();
        chromium.page.goto(url.as_str()).await.unwrap();
        chromium
    }

    pub async fn find(&self, css: &str) -> Element {
        self.page.wait().at_most(DEADLINE).for_element(Locator::Css(css)).await.expect(css)
    }

    /// Clicks the link, button or summary with this text.
    pub async fn press(&self, text: &str) {
        self.click_at(Locator::XPath(&path_of_control(text))).await;
    }

    pub async fn click(&self, css: &str) {
        self.click_at(Locator::Css(css)).await;
    }

    /// Waits as a person would: until it is there, takes taps, and its form is not busy.
    async fn click_at(&self, locator: Locator<'_>) {
        let click = async || {
            let control = self.page.find(locator).await.map_err(|it| it.to_string())?;
            if control.find(Locator::XPath("ancestor::form[@aria-busy]")).await.is_ok() {
                return Err("its form is busy".to_owned());
            }
            control.click().await.map_err(|it| it.to_string())
        };
        eventually(click, Result::is_ok).await.unwrap();
    }

    /// Taps twice where this control first was, with `pause` between, whatever the page does meanwhile.
    pub async fn double_tap(&self, text: &str, pause: Duration) {
        self.wait_until_tappable(text).await;
        let control = self.page.find(Locator::XPath(&path_of_control(text))).await.unwrap();
        let tap = |mouse: MouseActions| {
            mouse
                .then(PointerAction::Down { button: MOUSE_BUTTON_LEFT })
                .then(PointerAction::Up { button: MOUSE_BUTTON_LEFT })
        };
        let to_control =
            PointerAction::MoveToElement { element: control, duration: None, x: 0.0, y: 0.0 };
        let first = tap(MouseActions::new("mouse".into()).then(to_control));
        self.page.perform_actions(tap(first.pause(pause))).await.unwrap();
    }

    /// Drags the mouse between two offsets from an element's middle. With the same two, that is a click.
    pub async fn drag(&self, css: &str, from: [f64; 2], to: [f64; 2]) {
        let element = self.find(css).await;
        let move_to = |[x, y]: [f64; 2]| PointerAction::MoveToElement {
            element: element.clone(),
            duration: None,
            x,
            y,
        };
        let down = MouseActions::new("mouse".into())
            .then(move_to(from))
            .then(PointerAction::Down { button: MOUSE_BUTTON_LEFT });
        self.page
            .perform_actions(
                down.then(move_to(to)).then(PointerAction::Up { button: MOUSE_BUTTON_LEFT }),
            )
            .await
            .unwrap();
    }

    async fn wait_until_tappable(&self, text: &str) {
        let script = "const it = document.evaluate(arguments[0], document).iterateNext();
            it?.scrollIntoView({ block: 'center' });
            return it && getComputedStyle(it).pointerEvents";
        let state =
            async || self.page.execute(script, vec![json!(path_of_control(text))]).await.ok();
        eventually(state, |state| *state == Some(json!("auto"))).await;
    }

    /// Goes to a page of the panel, and waits until it has its islands running.
    pub async fn open(&self, panel: &Panel, path: &str) {
        self.page.goto(&format!("{}{path}", panel.url)).await.unwrap();
        self.find("html[data-ready]").await;
    }

    pub async fn run(&self, script: &str) -> Value {
        self.page.execute(script, vec![]).await.unwrap()
    }

    /// Waits until no form is on its way, nor cooling down after its result.
    pub async fn wait_until_idle(&self) {
        self.lacks("[aria-busy]").await;
    }

    /// Waits until no element matches.
    pub async fn lacks(&self, css: &str) {
        let count = async || self.page.find_all(Locator::Css(css)).await.map(|it| it.len()).ok();
        eventually(count, |count| *count == Some(0)).await;
    }

    /// What a field holds now.
    pub async fn value_of(&self, css: &str) -> String {
        self.find(css).await.prop("value").await.unwrap().unwrap()
    }

    /// Sends a command of Chromium's DevTools protocol.
    pub async fn devtools(&self, command: &str, parameters: Value) {
        let session = self.page.session_id().await.unwrap().unwrap();
        let body = json!({ "cmd": command, "params": parameters });
        let driver = Client::anonymous(&self.driver_url);
        driver.post(&format!("/session/{session}/goog/cdp/execute"), body).await.json();
    }

    /// Delays each request, as a phone's connection does.
    pub async fn add_latency(&self) {
        self.devtools("Network.enable", json!({})).await;
        let conditions = json!({ "offline": false, "latency": 150, "downloadThroughput": -1, "uploadThroughput": -1 });
        self.devtools("Network.emulateNetworkConditions", conditions).await;
    }

    /// Becomes a phone of 390 by 844 pixels.
    pub async fn become_phone(&self) {
        let screen = json!({ "width": 390, "height": 844, "deviceScaleFactor": 1, "mobile": true });
        self.devtools("Emulation.setDeviceMetricsOverride", screen).await;
        self.devtools("Emulation.setTouchEmulationEnabled", json!({ "enabled": true })).await;
    }

    pub async fn fill(&self, css: &str, keys: &str) {
        self.find(css).await.send_keys(keys).await.unwrap();
    }

    /// Waits until the page with this heading has its islands running.
    pub async fn wait_until_live(&self, heading: &str) {
        self.sees("h1", heading).await;
        self.find("html[data-ready]").await;
    }

    /// Waits until an element that matches shows `wanted`, and gives its text.
    pub async fn sees(&self, css: &str, wanted: &str) -> String {
        let look = async || {
            let mut seen = Vec::new();
            for element in self.page.find_all(Locator::Css(css)).await.unwrap_or_default() {
                match element.text().await {
                    Ok(text) if text.contains(wanted) => return Ok(text),
                    other => seen.extend(other),
                }
            }
            Err(format!("no {css} shows {wanted:?}: {seen:?}"))
        };
        eventually(look, Result::is_ok).await.unwrap()
    }

    /// Opens `url` in a theme, with everything unfolded, and asserts that axe finds nothing serious.
    pub async fn check_accessibility(&self, url: &str, theme: &str) {
        let axe = std::fs::read_to_string(std::env::var_os("BLOCKDECK_AXE").unwrap()).unwrap();
        let check = format!(
            "{axe}; document.documentElement.dataset.theme = arguments[0];
            document.querySelectorAll('details').forEach(it => it.open = true);
            axe.run().then(found => arguments[1](found.violations
                .filter(it => ['serious', 'critical'].includes(it.impact))
                .map(it => `${{it.id}}: ${{it.nodes[0].html}}`)))"
        );
        self.page.goto(url).await.unwrap();
        self.find("html[data-ready]").await;
        let violations = self.page.execute_async(&check, vec![json!(theme)]).await.unwrap();
        assert_eq!(violations, json!([]), "{url}, {theme}");
    }

    /// Every error and warning in the browser's console, CSP violations included.
    pub async fn complaints(&self) -> Vec<String> {
        let path = format!("/session/{}/se/log", self.page.session_id().await.unwrap().unwrap());
        let log = Client::anonymous(&self.driver_url)
            .post(&path, json!({ "type": "browser" }))
            .await
            .json();
        let is_bad = |entry: &&Value| entry["level"] == "SEVERE" || entry["level"] == "WARNING";
        log["value"]
            .as_array()
            .unwrap()
            .iter()
            .filter(is_bad)
            .map(|it| it["message"].to_string())
            .collect()
    }
}

/// Starts ChromeDriver, and gives its address.
///
/// It picks a port that is free for IPv6, and exits if another test has that port for IPv4.
async fn start_driver(temp_dir: &Path) -> (Child, String) {
    loop {
        let mut command = Command::new(std::env::var_os("BLOCKDECK_CHROMEDRIVER").unwrap());
        // A group of its own, so that the browser can be ended with it.
        command.arg("--port=0").env("TMPDIR", temp_dir).process_group(0);
        let mut driver = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (mut output, mut printed) =
            (BufReader::new(driver.stdout.as_mut().unwrap()), String::new());
        while output.read_line(&mut printed).await.unwrap() > 0 {
            if let Some(port) = after(&printed, "successfully on port ") {
                return (driver, format!("http://127.0.0.1:{}", port.trim_end_matches('.')));
            }
        }
        assert_contains(printed, "IPv4 port not available");
    }
}

fn path_of_control(text: &str) -> String {
    format!("//*[self::a or self::button or self::summary][normalize-space()='{text}']")
}

impl Drop for Chromium {
    fn drop(&mut self) {
        if let Some(id) = self.driver.id() {
            _ = killpg(Pid::from_raw(id as i32), Signal::SIGKILL);
        }
    }
}
