//! The Lua program that in-game computers run.

use std::fmt::Write;

use model::{FetchSetup, Result};

use super::Computers;
use crate::core::call::Call;
use crate::core::caller::Actor;
use crate::core::registry::Handlers;

macro_rules! modules {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../../../../assets/lua/client/", $name, ".lua")))),+]
    };
}

const MODULES: [(&str, &str); 21] = modules![
    "bar",
    "clock",
    "driving",
    "files",
    "install",
    "keyboard",
    "link",
    "main",
    "menu",
    "monitors",
    "panel",
    "picker",
    "probe",
    "process",
    "programs",
    "remote",
    "screen",
    "session",
    "state",
    "transcript",
    "wall"
];

/// `wget` fetches one file, so the modules are joined, with a `require` of their own.
const LOADER: &str = "\
-- Blockdeck's terminal client. It updates itself, so changes to this file do not last.
local loaders, loaded = {}, {}
local function require(name)
    if loaded[name] == nil then loaded[name] = loaders[name]() end
    return loaded[name]
end
";

/// Installed clients keep their old program unless a download ends with this line.
const LAST_LINE: &str = "-- End of Blockdeck.\n";

pub(super) fn register(handlers: &mut Handlers<'_, Computers>) {
    handlers.add(Computers::program);
}

impl Computers {
    async fn program(&self, call: &Call, FetchSetup { url }: FetchSetup) -> Result<String> {
        let code = match &call.caller.actor {
            Actor::PairingCode { code } => lua_string(code),
            _ => "nil".to_owned(),
        };
        let mut program = LOADER.to_owned();
        for (name, source) in MODULES {
            _ = write!(program, "\nloaders.{name} = function()\n{source}end\n");
        }
        let url = lua_string(&url);
        _ = write!(program, "\nrequire(\"main\").run({url}, {code}, ...)\n{LAST_LINE}");
        Ok(program)
    }
}

/// A Lua literal for `text`, whatever is in it.
pub fn lua_string(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'"' | b'\\' | ..b' ' | 0x7F.. => format!("\\{byte:03}"),
        _ => char::from(byte).to_string(),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_lua_string() {
        assert_eq!(lua_string("a\"1\\\né"), r#""a\0341\092\010\195\169""#);
    }
}
