//! Headless Chromium, through ChromeDriver.

use std::process::Stdio;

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
use super::{DEADLINE, eventually};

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
        let mut driver = Command::new(std::env::var_os("BLOCKDECK_CHROMEDRIVER").unwrap());
        // A group of its own, so that the browser can be ended with it.
        driver.arg("--port=0").env("TMPDIR", profile.path()).process_group(0);
        let mut driver = driver.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines();
        let driver_url = loop {
            if let Some(port) =
                after(&lines.next_line().await.unwrap().unwrap(), "successfully on port ")
            {
                break format!("http://127.0.0.1:{}", port.trim_end_matches('.'));
            }
        };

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
        let path =
            format!("//*[self::a or self::button or self::summary][normalize-space()='{text}']");
        let target = self.page.wait().at_most(DEADLINE).for_element(Locator::XPath(&path)).await;
        target.expect(text).click().await.unwrap();
    }

    pub async fn fill(&self, css: &str, keys: &str) {
        self.find(css).await.send_keys(keys).await.unwrap();
    }

    /// Waits until the page with this heading has its islands running.
    pub async fn wait_until_live(&self, heading: &str) {
        self.sees("h1", heading).await;
        self.find("html[data-ready]").await;
    }

    /// Waits until the first element that matches shows `wanted`.
    pub async fn sees(&self, css: &str, wanted: &str) -> String {
        let text = async || self.page.find(Locator::Css(css)).await.ok()?.text().await.ok();
        eventually(text, |text| text.as_ref().is_some_and(|text| text.contains(wanted)))
            .await
            .unwrap()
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

impl Drop for Chromium {
    fn drop(&mut self) {
        if let Some(id) = self.driver.id() {
            _ = killpg(Pid::from_raw(id as i32), Signal::SIGKILL);
        }
    }
}
