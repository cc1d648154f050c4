//! What each terminal runs.

use std::ffi::{OsStr, OsString};

use model::{TerminalKind, TerminalName};

use super::folder::Folder;
use super::user::SessionUser;

/// All that lynx can be denied, but for going to an address.
const LYNX_RESTRICTIONS: &str = "bookmark,bookmark_exec,change_exec_perms,chdir,compileopts_info,\
    dired_support,disk_save,dotfiles,download,editor,exec,exec_frozen,externals,file_url,\
    inside_ftp,inside_news,inside_rlogin,inside_telnet,jump,lynxcfg_info,lynxcfg_xinfo,lynxcgi,\
    mail,multibook,news_post,option_save,outside_ftp,outside_news,outside_rlogin,outside_telnet,\
    print,shell,suspend,telnet_port,useragent";

/// Runs its arguments as lynx's. Quitting starts it afresh, which also forgets every login.
const BROWSER_LOOP: &str = r#"
trap : INT
while :; do
    if command -v lynx >/dev/null; then
        lynx "$@" || sleep 1
    else
        clear
        echo 'lynx is not installed. Ask the admin to run: sudo apt install lynx'
        echo 'Then press Enter.'
        read -r _ || sleep 1
    fi
done"#;

/// Debian's `/etc/profile` resets `PATH`, so bash puts the launcher back before each prompt.
const KEEP_LAUNCHER_ON_PATH: &str =
    r#"case :$PATH: in *:"$BLOCKDECK_BIN":*) ;; *) PATH=$BLOCKDECK_BIN:$PATH ;; esac"#;

/// The end of a `new-session` or `respawn-pane` command: folder, environment and program.
pub(super) fn arguments(name: TerminalName, user: &SessionUser, folder: &Folder) -> Vec<OsString> {
    match name.kind() {
        TerminalKind::Shell => vec![
            "-c".into(),
            folder.home_of(user).into(),
            "-e".into(),
            prefixed("BLOCKDECK_BIN=", folder.bin()),
            "-e".into(),
            prefixed("PROMPT_COMMAND=", KEEP_LAUNCHER_ON_PATH),
            user.shell.clone().into(),
            "-l".into(),
        ],
        // A home of its own keeps the user's `.lynxrc`, `.mailcap` and `.netrc` out of reach.
        TerminalKind::Browser => vec![
            "-c".into(),
            folder.file("browser").into(),
            "-e".into(),
            prefixed("HOME=", folder.file("browser")),
            "/bin/sh".into(),
            "-c".into(),
            BROWSER_LOOP.into(),
            "browser".into(),
            prefixed("-cfg=", folder.file("lynx.cfg")),
            prefixed("-lss=", folder.file("lynx.lss")),
            prefixed("-restrictions=", LYNX_RESTRICTIONS),
            folder.file("start.html").into(),
        ],
    }
}

fn prefixed(prefix: &str, value: impl AsRef<OsStr>) -> OsString {
    let mut argument = OsString::from(prefix);
    argument.push(value);
    argument
}
