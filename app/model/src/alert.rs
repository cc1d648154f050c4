//! Messages that tell an admin of trouble while they are away.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::word_enum;
use crate::{DestinationId, UnixTime};

word_enum!(
    /// What an alert is about.
    AlertKind, "a kind of alert" {
        /// The game has crashed, is down or hangs.
        Game = "game",
        /// The game has been lagging for minutes.
        Lag = "lag",
        /// A disk is nearly full.
        Disk = "disk",
        /// A backup has failed.
        Backup = "backup",
        /// A schedule has failed or was missed.
        Schedule = "schedule",
        /// An agent waits for an admin's approval.
        Approval = "approval",
        /// Players have joined.
        Join = "join",
    }
);

impl AlertKind {
    /// The kinds that a destination gets unless others are chosen.
    pub fn usual() -> BTreeSet<Self> {
        Self::ALL.iter().copied().filter(|&kind| kind != Self::Join).collect()
    }
}

word_enum!(
    /// What is at a destination's address.
    AlertService, "a service" {
        /// A Discord channel's webhook.
        Discord = "discord",
        /// A topic on an ntfy server.
        Ntfy = "ntfy",
        /// Anything that takes JSON.
        Webhook = "webhook",
    }
);

word_enum!(
    /// Which part of an incident a message tells of.
    AlertState, "a state of an alert" {
        /// It has begun.
        Firing = "firing",
        /// It has ended.
        Resolved = "resolved",
        /// There is no incident, only news.
        Info = "info",
    }
);

/// One message.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Alert {
    /// It is the same each time that the message is sent, so a receiver can tell a repeat.
    pub id: String,
    /// What it is about.
    pub kind: AlertKind,
    /// Whether that has begun or ended.
    pub state: AlertState,
    /// When the panel noticed.
    pub at: UnixTime,
    /// What has happened, in one line.
    pub title: String,
    /// The details. Players, mods and agents write some of this.
    pub text: String,
    /// The page of the dashboard that has more.
    pub link: String,
}

/// A place to which alerts are sent. Its address is a secret, and is never given out.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Destination {
    /// What the routes under `/api/alerts` take.
    pub id: DestinationId,
    /// What it is called.
    pub name: String,
    /// What is there.
    pub service: AlertService,
    /// What it is told of.
    pub kinds: BTreeSet<AlertKind>,
    /// How many messages wait to be delivered.
    pub waiting: usize,
    /// When it last took a message.
    pub delivered_at: Option<UnixTime>,
    /// Why the last attempt failed, if it did.
    pub problem: Option<String>,
}

/// Where alerts go, and what is wrong right now.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct AlertOverview {
    /// Where alerts go.
    pub destinations: Vec<Destination>,
    /// The first message of each incident that has not ended.
    pub incidents: Vec<Alert>,
}
