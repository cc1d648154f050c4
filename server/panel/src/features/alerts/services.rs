//! What each service takes, and what its answers mean.

use model::{Alert, AlertService, AlertState, Error, Result, counted, shortened};
use serde_json::{Value, json};
use url::Url;

use crate::core::webhooks::{WebhookRequest, WebhookResponse};

const MAX_URL_BYTES: usize = 2000;

/// Discord takes 2,000 characters, which it may count in UTF-16. ntfy takes 4,096 bytes.
const MAX_TEXT_BYTES: usize = 1500;

/// A service that asks for a longer wait is tried after this one.
const MAX_WAIT_SECONDS: f64 = 6.0 * 3600.0;

/// Discord's flag that keeps a link from getting a preview.
const SUPPRESS_EMBEDS: u32 = 1 << 2;

/// Reads a destination's address. An error never quotes it, since it is a secret.
pub fn address(service: AlertService, text: &str) -> Result<Url> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let (fits, example): (fn(&Url) -> bool, _) = match service {
        AlertService::Discord => (
            |url| url.path().contains("/webhooks/"),
            "https://discord.com/api/webhooks/ID/TOKEN, from the channel's Integrations",
        ),
        AlertService::Ntfy => (|url| url.path() != "/", "https://ntfy.sh/TOPIC"),
        AlertService::Webhook => (|_| true, "https://example.org/hook"),
    };
    url.filter(|url| fits(url) && text.len() <= MAX_URL_BYTES).ok_or_else(|| {
        Error::invalid(format!("Give a whole address, such as {example}.")).in_field("url")
    })
}

/// The request that tells `service` of `alerts`, of which there is at least one.
pub fn request(service: AlertService, mut url: Url, alerts: &[Alert]) -> WebhookRequest {
    let (title, text) = match alerts {
        [only] => (only.title.clone(), only.text.clone()),
        // The newest come first, since the end may be cut off.
        _ => (
            counted(alerts.len(), "alert"),
            alerts
                .iter()
                .rev()
                .map(|it| format!("{}. {}\n", it.title, shortened(&it.text, 150)))
                .collect(),
        ),
    };
    let link = alerts.last().map_or("", |alert| &alert.link);
    let (content_type, body) = match service {
        AlertService::Discord => {
            // Without this, Discord answers before it knows whether it has kept the message.
            url.query_pairs_mut().append_pair("wait", "true");
            let content = format!(
                "**{}**\n{}\n<{link}>",
                without_markdown(&title),
                clipped(&without_markdown(&text))
            );
            let message = json!({ "content": content, "allowed_mentions": { "parse": [] }, "flags": SUPPRESS_EMBEDS });
            ("application/json", message.to_string())
        }
        AlertService::Ntfy => {
            let is_urgent = alerts.iter().any(|alert| alert.state == AlertState::Firing);
            let priority = if is_urgent { "high" } else { "default" };
            url.query_pairs_mut().extend_pairs([
                ("title", &*title),
                ("priority", priority),
                ("click", link),
            ]);
            ("text/plain; charset=utf-8", clipped(&text))
        }
        AlertService::Webhook => {
            // Slack and its likes show `text`, and would take these characters for mentions.
            let text = format!("{title}\n{}", clipped(&text)).replace('@', "＠").replace('<', "‹");
            (
                "application/json",
                json!({ "text": format!("{text}\n{link}"), "alerts": alerts }).to_string(),
            )
        }
    };
    WebhookRequest { url, content_type, body }
}

fn clipped(text: &str) -> String {
    let end = text.floor_char_boundary(MAX_TEXT_BYTES);
    format!("{}{}", text[..end].trim_end(), if end < text.len() { "…" } else { "" })
}

/// Keeps `text` from becoming formatting, a link, an emoji or a mention.
fn without_markdown(text: &str) -> String {
    let escape = |character: char| {
        r"\*_~`|>#-[]<@:".contains(character).then_some('\\').into_iter().chain([character])
    };
    text.chars().flat_map(escape).collect()
}

/// What came of a request.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// Why the message was not taken, if it was not.
    pub problem: Option<String>,
    /// How long the service asks to be left alone.
    pub wait_seconds: Option<i64>,
    /// The address must not be tried again until an admin says so.
    pub is_final: bool,
}

impl Verdict {
    pub fn unanswered(why: String) -> Self {
        Self { problem: Some(format!("The service cannot be reached: {why}.")), ..Self::default() }
    }

    pub fn of(service: AlertService, response: &WebhookResponse) -> Self {
        let header = |name: &str| {
            let (_, value) = response.headers.iter().find(|(it, _)| it == name)?;
            value.trim().parse::<f64>().ok()
        };
        let in_body =
            || serde_json::from_slice::<Value>(&response.body).ok()?["retry_after"].as_f64();
        let status = response.status;
        let wait = match status {
            429 => header("retry-after").or_else(in_body),
            503 => header("retry-after"),
            _ if header("x-ratelimit-remaining") == Some(0.0) => header("x-ratelimit-reset-after"),
            _ => None,
        };
        // Discord blocks a machine that keeps using a dead webhook.
        let is_final = service == AlertService::Discord && matches!(status, 401 | 403 | 404);
        let advice = match status {
            200..300 => None,
            _ if is_final => Some(
                "The webhook is gone, so nothing more is sent until you give a new address or a test succeeds.",
            ),
            300..400 => Some("It redirects. Give the address that it leads to."),
            401 | 403 => Some("Check the login in the address."),
            429 => Some("It is getting too many messages."),
            400..500 => Some("Check the address, and that the right service is chosen."),
            _ => Some("It is having trouble."),
        };
        Self {
            problem: advice.map(|advice| format!("The service answered {status}. {advice}")),
            wait_seconds: wait.map(|seconds| seconds.clamp(0.0, MAX_WAIT_SECONDS).ceil() as i64),
            is_final,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::alerts::example_alert;

    fn body(service: AlertService, text: &str, count: usize) -> String {
        let alert = Alert { text: text.to_owned(), ..example_alert("Title") };
        request(service, "https://example.org/hook".parse().unwrap(), &vec![alert; count]).body
    }

    fn field(body: &str, name: &str) -> String {
        serde_json::from_str::<Value>(body).unwrap()[name].as_str().unwrap().to_owned()
    }

    #[test]
    fn players_text_is_neither_markup_nor_a_mention() {
        let text = "@everyone <!here> [a](https://b) **c**";
        let discord = field(&body(AlertService::Discord, text, 1), "content");
        assert_eq!(
            discord.lines().nth(1),
            Some(r"\@everyone \<!here\> \[a\](https\://b) \*\*c\*\*")
        );
        assert!(!field(&body(AlertService::Webhook, text, 1), "text").contains(['@', '<']));
    }

    #[test]
    fn the_longest_messages_fit_each_service() {
        for (text, count) in [("*".repeat(9000), 1), ("😀".repeat(9000), 100)] {
            assert!(
                field(&body(AlertService::Discord, &text, count), "content").encode_utf16().count()
                    <= 2000
            );
            assert!(body(AlertService::Ntfy, &text, count).len() <= 4096);
        }
    }

    #[test]
    fn the_wait_that_a_service_asks_for_is_found() {
        for (status, headers, body, wait) in [
            (429, &[("retry-after", "65")][..], r#"{"retry_after":64.57}"#, Some(65)),
            (429, &[], r#"{"retry_after":0.3}"#, Some(1)),
            (
                200,
                &[("x-ratelimit-remaining", "0"), ("x-ratelimit-reset-after", "1.5")],
                "",
                Some(2),
            ),
            (200, &[("x-ratelimit-remaining", "4"), ("x-ratelimit-reset-after", "1.5")], "", None),
            (503, &[("retry-after", "1e99")], "", Some(21_600)),
        ] {
            let headers =
                headers.iter().map(|&(name, value)| (name.into(), value.into())).collect();
            let response = WebhookResponse { status, headers, body: body.into() };
            assert_eq!(Verdict::of(AlertService::Discord, &response).wait_seconds, wait);
        }
    }
}
