//! Backups of the world.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::Method::{Delete, Get, Post, Put};
use crate::action::{Action, Audit, Form, Route, Tool};
use crate::{BackupId, BackupInfo, BackupStatus, JobId, Label, Notice, Permission};

/// The arguments of `list_backups`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListBackups {
    /// Also list those of the server's earlier worlds. Only for admins.
    #[serde(default)]
    pub all_worlds: bool,
}

impl Action for ListBackups {
    type Output = Vec<BackupInfo>;
    const NAME: &str = "list_backups";
    const PERMISSION: Permission = Permission::ReadWorld;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/backups", "The world's backups, newest first").list("backups"));
    const TOOL: Option<Tool<Self>> = Some(Tool::new(
        "Lists the world's backups, newest first, each with its time in seconds since 1970. Give an id \
         as \"backup\" to diff_blocks, search_world or a tool that reads blocks.",
    ));

    fn permission(&self) -> Permission {
        if self.all_worlds { Permission::Administer } else { Self::PERMISSION }
    }
}

/// Asks how the backups are doing.
#[derive(Deserialize, JsonSchema)]
pub struct GetBackupStatus {}

impl Action for GetBackupStatus {
    type Output = BackupStatus;
    const NAME: &str = "backup.status";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(
            Get,
            "/api/backup-settings",
            "Whether backups are on, their size, and the free space",
        )
        .json(),
    );
}

/// Turns on or off the hourly backups, and with them the history of players' files and places.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EnableBackups {
    /// Whether they are on.
    pub enabled: bool,
}

impl Action for EnableBackups {
    type Output = bool;
    const NAME: &str = "backup.enable";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Put, "/api/backup-settings", "Turn hourly backups on or off"));
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/backup-settings", |is_on| {
        Notice::done(if is_on {
            "Backups are on."
        } else {
            "Backups are off. Those that exist are kept."
        })
    }));

    fn audit(&self) -> Audit {
        Audit::Change(if self.enabled { "on" } else { "off" }.to_owned())
    }
}

/// Makes a backup now.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateBackup {
    /// What to call it.
    pub label: Option<Label>,
    /// Whether to keep it for good.
    #[serde(default)]
    pub pinned: bool,
}

impl Action for CreateBackup {
    type Output = JobId;
    const NAME: &str = "backup.create";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/backups", "Make a backup now").job());
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/backups", |job| Ok(Notice::Started("job", job))));

    fn audit(&self) -> Audit {
        Audit::Change(self.label.iter().map(Label::as_str).collect())
    }
}

/// Keeps a backup for good, or lets it be pruned again.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PinBackup {
    /// The backup.
    pub backup: BackupId,
    /// Whether it is kept for good.
    pub pinned: bool,
}

impl Action for PinBackup {
    type Output = bool;
    const NAME: &str = "backup.pin";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Put, "/api/backups/{backup}/pin", "Keep a backup for good, or end that"));
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/backups/{backup}/pin", |is_pinned| {
        Notice::done(if is_pinned {
            "That backup is kept for good."
        } else {
            "That backup is pruned when its time comes."
        })
    }));

    fn audit(&self) -> Audit {
        Audit::Change(format!(
            "backup {}, to {}",
            self.backup,
            if self.pinned { "pinned" } else { "unpinned" }
        ))
    }
}

/// Deletes a backup.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteBackup {
    /// The backup.
    pub backup: BackupId,
}

impl Action for DeleteBackup {
    type Output = ();
    const NAME: &str = "backup.delete";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Delete, "/api/backups/{backup}", "Delete a backup"));
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/backups/{backup}/delete", |()| {
        Notice::done("That backup is deleted.")
    }));

    fn audit(&self) -> Audit {
        Audit::Change(format!("backup {}", self.backup))
    }
}

/// Reads every backup back. Its job fails if any is damaged.
#[derive(Deserialize, JsonSchema)]
pub struct VerifyBackups {}

impl Action for VerifyBackups {
    type Output = JobId;
    const NAME: &str = "backup.verify";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/backup-checks", "Read every backup back").job());
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/backup-checks", |job| Ok(Notice::Started("job", job))));

    fn audit(&self) -> Audit {
        Audit::Read(String::new())
    }
}
