//! Starts lynx so that it can browse and do nothing else.
//!
//! Its own `-restrictions` are not enough: a page with `<input type="file">` makes it upload any
//! file that its user can read. So the kernel is told to hide all but the files that lynx needs.

use std::convert::Infallible;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, thread};

use model::{Result, TerminalName};

use crate::tmux::unavailable;

/// Every restriction that lynx has, except those on going to a URL.
const RESTRICTIONS: &str = "bookmark,bookmark_exec,change_exec_perms,chdir,compileopts_info,\
    dired_support,disk_save,dotfiles,download,editor,exec,exec_frozen,externals,file_url,\
    inside_ftp,inside_news,inside_rlogin,inside_telnet,jump,lynxcfg_info,lynxcfg_xinfo,lynxcgi,\
    mail,multibook,news_post,option_save,outside_ftp,outside_news,outside_rlogin,outside_telnet,\
    print,shell,suspend,telnet_port,useragent";

const CANNOT_CONFINE: &str = "This system cannot keep lynx away from local files: that takes Linux \
    5.13 or later with Landlock. The admin can accept the risk with --unconfined-browser.";

fn find() -> Result<PathBuf> {
    which::which("lynx").ok().and_then(|lynx| lynx.canonicalize().ok()).ok_or_else(|| {
        unavailable("lynx is not installed. The admin can install it with: sudo apt install lynx")
    })
}

/// The path of lynx, provided that [`exec`] would run it. This blocks while it searches `PATH` and
/// tries out the sandbox.
pub fn check(unconfined: bool) -> Result<PathBuf> {
    let lynx = find()?;
    // Landlock restricts only the calling thread, so the trial runs on a thread of its own.
    let try_it = || confine(&lynx, &[], Path::new("/dev/null"));
    let can_confine = thread::scope(|scope| scope.spawn(try_it).join().unwrap_or(false));
    if can_confine || unconfined { Ok(lynx) } else { Err(unavailable(CANNOT_CONFINE)) }
}

/// Replaces this process with lynx. `folder` is the terminals' folder.
pub fn exec(folder: &Path, terminal: TerminalName, unconfined: bool) -> Result<Infallible> {
    let lynx = find()?;
    // A home of its own hides the user's `.lynxrc` and `.mailcap`, and other browsers' pages.
    let home = folder.join("browser").join(terminal.as_str());
    fs::create_dir_all(&home).map_err(unavailable)?;
    let own_files @ [config, style, start_page] =
        &["lynx.cfg", "lynx.lss", "start.html"].map(|name| folder.join(name));

    if !confine(&lynx, own_files, &home) && !unconfined {
        return Err(unavailable(CANNOT_CONFINE));
    }
    let cause = Command::new(&lynx)
        .args(["-cfg".as_ref(), config.as_os_str(), "-lss".as_ref(), style.as_os_str()])
        .arg(format!("-restrictions={RESTRICTIONS}"))
        .arg(start_page)
        .envs([("HOME", &home), ("TMPDIR", &home)])
        .current_dir(&home)
        .exec();
    Err(unavailable(format!("Cannot start {}: {cause}.", lynx.display())))
}

/// Restricts this thread and its child processes to the files that lynx needs, and returns whether
/// that worked.
#[cfg(target_os = "linux")]
fn confine(lynx: &Path, own_files: &[PathBuf], home: &Path) -> bool {
    use landlock::{
        ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus,
        path_beneath_rules as rules,
    };

    /// Libraries, terminal descriptions, certificates and name resolution. None holds a secret.
    const SYSTEM_FILES: &str = "/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /nix/store \
        /usr/share/terminfo /usr/share/locale /usr/share/zoneinfo /usr/share/ca-certificates \
        /usr/share/pki /usr/share/crypto-policies /usr/local/share/ca-certificates \
        /etc/ld.so.cache /etc/terminfo /etc/localtime /etc/mime.types /etc/resolv.conf /etc/hosts \
        /etc/host.conf /etc/nsswitch.conf /etc/gai.conf /etc/services /etc/gnutls /etc/ssl/certs \
        /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/pki/tls/certs /etc/pki/ca-trust \
        /etc/ca-certificates /etc/crypto-policies /dev/urandom";

    let abi = ABI::V3;
    let (read, write) = (AccessFs::from_read(abi), AccessFs::from_all(abi));
    let restrict = || {
        Ruleset::default()
            .handle_access(write)?
            .create()?
            .add_rules(rules(SYSTEM_FILES.split_whitespace(), read))?
            .add_rules(rules(own_files.iter().map(AsRef::as_ref).chain([lynx]), read))?
            .add_rules(rules([home], write & !AccessFs::Execute))?
            .add_rules(rules(["/dev/null", "/dev/tty"], write))?
            .restrict_self()
    };
    restrict()
        .inspect_err(|cause| tracing::warn!("Cannot confine lynx with Landlock: {cause}"))
        .is_ok_and(|status| status.ruleset != RulesetStatus::NotEnforced)
}

#[cfg(not(target_os = "linux"))]
fn confine(_lynx: &Path, _own_files: &[PathBuf], _home: &Path) -> bool {
    false
}
