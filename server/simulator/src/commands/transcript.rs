//! A record of commands and replies, which `scripts/check-commands` checks against outside sources.

use std::fs::File;
use std::io::Write;
use std::sync::LazyLock;

use serde_json::json;

use crate::mode::Mode;

static FILE: LazyLock<Option<File>> = LazyLock::new(|| {
    let path = std::env::var_os("BLOCKDECK_TRANSCRIPT")?;
    Some(
        File::options()
            .create(true)
            .append(true)
            .open(path)
            .expect("BLOCKDECK_TRANSCRIPT is writable"),
    )
});

pub fn record(mode: Mode, command: &str, is_parsed: bool, messages: &[String]) {
    let Some(mut file) = FILE.as_ref() else { return };
    let entry = json!({
        "mode": format!("{mode:?}"),
        "version": mode.version().name(),
        "command": command,
        "parsed": is_parsed,
        "messages": messages,
    });
    // One write for each line, since several servers append to the file at once.
    file.write_all(format!("{entry}\n").as_bytes()).expect("BLOCKDECK_TRANSCRIPT is writable");
}
