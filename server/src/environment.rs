//! Secrets, which are never flags: a flag shows in every user's process list.

use std::env::{self, VarError};
use std::ffi::OsString;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use model::ResetAdminPassword;
use panel::RconOverrides;

pub const HELP: &str = "\
Secrets come from the environment, or from .env.local in the current folder:
  RCON_HOST, RCON_PORT, RCON_PASSWORD   win over server.properties
  BLOCKDECK_USER, BLOCKDECK_PASSWORD    set the first admin's login

RUST_LOG sets how much is logged: error, warn, info (the default) or debug.";

const MAX_FILE_BYTES: u64 = 1024 * 1024;

/// The real environment, without what `.env.local` adds. The first call must come before that is read.
pub fn original() -> &'static [(String, String)] {
    static ORIGINAL: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
        let as_text = |(name, value): (OsString, OsString)| {
            name.into_string().ok().zip(value.into_string().ok())
        };
        env::vars_os().filter_map(as_text).collect()
    });
    &ORIGINAL
}

pub fn is_setting(name: &str) -> bool {
    name.starts_with("BLOCKDECK_") || name.starts_with("RCON_") || name == "RUST_LOG"
}

pub fn is_secret(name: &str) -> bool {
    name.ends_with("_PASSWORD") || name.ends_with("_TOKEN")
}

/// Adds the variables in `.env.local` that the real environment does not have.
pub fn load_env_file() -> Result<()> {
    original();
    let mut bytes = Vec::new();
    match File::open(".env.local")
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
    {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        read => ensure!(
            read.context("Cannot read .env.local")? as u64 <= MAX_FILE_BYTES,
            ".env.local is larger than 1 MiB."
        ),
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    for (number, line) in (1..).zip(text.lines()) {
        ensure!(
            !loses_a_dollar(line),
            "Line {number} of .env.local has a $ in a password, where it would stand for a \
             variable. Put the value in single quotes."
        );
    }
    dotenvy::from_read(text.as_bytes()).map_err(|error| match error {
        // The library's message would print the line, secret and all.
        dotenvy::Error::LineParse(part, _) => {
            let start = part.lines().next().unwrap_or_default();
            let number = text.lines().position(|line| line.contains(start)).unwrap_or_default() + 1;
            anyhow!(
                "Cannot read line {number} of .env.local. Write it as NAME=value, and put a value \
                 with spaces or signs in single quotes."
            )
        }
        other => anyhow!("Cannot read .env.local: {other}"),
    })
}

fn loses_a_dollar(line: &str) -> bool {
    line.split_once('=').is_some_and(|(name, value)| {
        let name = name.trim().trim_start_matches("export ");
        let is_password = matches!(name, "RCON_PASSWORD" | "BLOCKDECK_PASSWORD");
        let value = value.trim_start();
        is_password
            && !value.starts_with('\'')
            && value.replace("\\$", "").replace("${", "").contains('$')
    })
}

/// The variable's value. An empty one counts as unset.
pub fn variable(name: &str) -> Result<Option<String>> {
    match env::var(name) {
        Ok(value) => Ok(Some(value).filter(|value| !value.is_empty())),
        Err(VarError::NotPresent) => Ok(None),
        Err(VarError::NotUnicode(_)) => bail!("{name} is not UTF-8 text."),
    }
}

pub fn rcon_overrides() -> Result<RconOverrides> {
    let port = |text: String| {
        text.trim()
            .parse()
            .map_err(|_| anyhow!("RCON_PORT is {text:?}, which is not a port such as 25575."))
    };
    Ok(RconOverrides {
        host: variable("RCON_HOST")?.map(|host| host.trim().to_owned()),
        port: variable("RCON_PORT")?.map(port).transpose()?,
        password: variable("RCON_PASSWORD")?,
    })
}

pub fn admin_login() -> Result<ResetAdminPassword> {
    Ok(ResetAdminPassword {
        name: variable("BLOCKDECK_USER")?.map(|name| name.parse()).transpose()?,
        password: variable("BLOCKDECK_PASSWORD")?,
    })
}
