//! What each terminal runs.

use std::ffi::{OsStr, OsString};

use model::{TerminalKind, TerminalName};

use super::Tmux;

/// Turns off flow control. Holding Ctrl+S shuts a computer down, but the key reaches the terminal
/// first and would freeze it.
const LOGIN_SHELL: &str = r#"stty -ixon; exec "$0" -l"#;

/// Runs its arguments in a loop. Quitting lynx therefore restarts it with every login forgotten,
/// and an error message stays on the screen.
const BROWSER_LOOP: &str = r#"
trap : INT QUIT
stty -ixon
while :; do
    clear
    "$@" || { echo 'Press Enter to try again.'; read -r _ || sleep 1; }
done"#;

/// Debian's `/etc/profile` resets `PATH`, so bash puts the launcher back before each prompt.
const KEEP_LAUNCHER_ON_PATH: &str =
    r#"case :$PATH: in *:"$BLOCKDECK_BIN":*) ;; *) PATH=$BLOCKDECK_BIN:$PATH ;; esac"#;

impl Tmux {
    /// The end of a `new-session` or `respawn-pane` command: folder, environment and program.
    pub(super) fn program_arguments(&self, name: TerminalName) -> Vec<OsString> {
        let Self { user, folder, .. } = self;
        match name.kind() {
            TerminalKind::Shell => vec![
                "-c".into(),
                folder.home_of(user).into(),
                "-e".into(),
                prefixed("BLOCKDECK_BIN=", folder.bin()),
                "-e".into(),
                prefixed("INPUTRC=", folder.file("inputrc")),
                "-e".into(),
                prefixed("PROMPT_COMMAND=", KEEP_LAUNCHER_ON_PATH),
                "/bin/sh".into(),
                "-c".into(),
                LOGIN_SHELL.into(),
                user.shell.clone().into(),
            ],
            TerminalKind::Browser => {
                let mut arguments =
                    ["/bin/sh", "-c", BROWSER_LOOP, "sh"].map(OsString::from).to_vec();
                arguments.extend([
                    folder.file("blockdeck").into(),
                    "browse".into(),
                    folder.file("").into(),
                    name.as_str().into(),
                ]);
                arguments.extend(self.unconfined_browser.then(|| "--unconfined".into()));
                arguments
            }
        }
    }
}

fn prefixed(prefix: &str, value: impl AsRef<OsStr>) -> OsString {
    let mut argument = OsString::from(prefix);
    argument.push(value);
    argument
}
