//! Guesses which mod a crash report points at.
//!
//! An admin will remove the mod that is named, so naming none is better than naming a wrong one.

use super::mod_list::{self, ListedMod};

/// These strike whichever code happens to be running.
const BLAMELESS_ERRORS: [&str; 4] = [
    "OutOfMemoryError",
    "java.lang.Error: Watchdog",
    "ServerHangWatchdog",
    "maximum id range exceeded",
];

/// What the loaders write before the id of a mod that they could not load.
const LOADING_SECTIONS: [&str; 2] = ["\n-- Mod loading issue for: ", "\n-- MOD "];
const LOADING_MESSAGES: [&str; 2] = ["provided by '", " from mod "];

const GAME_PACKAGES: [&str; 2] = ["net.minecraft.", "com.mojang."];

/// Java, the loaders and the libraries that come with the game. They fail on behalf of their callers.
const LIBRARY_PACKAGES: &str = "java. javax. jdk. sun. com.sun. com.google. com.electronwill. \
    com.llamalad7. cpw.mods. io.netty. io.papermc. it.unimi. kotlin. scala. net.fabricmc. \
    net.minecraftforge. net.neoforged. org.apache. org.bukkit. org.objectweb. org.quiltmc. \
    org.spongepowered. org.yaml.";

const PLATFORM_IDS: [&str; 6] =
    ["minecraft", "forge", "neoforge", "fabric", "fabricloader", "java"];

/// A mod with more of the game's frames above it than this has only called the game, or wrapped it.
const MAX_GAME_FRAMES: usize = 2;

/// `trace` is the report's exception, and `ticking` the type of what was being ticked.
pub(super) fn likely_mod<'a>(
    report: &'a str,
    trace: &'a str,
    ticking: Option<&'a str>,
) -> Option<&'a str> {
    if BLAMELESS_ERRORS.iter().any(|error| trace.contains(error)) {
        return None;
    }
    let named_by_loader = LOADING_SECTIONS
        .iter()
        .find_map(|heading| id_after(report, heading))
        .or_else(|| LOADING_MESSAGES.iter().find_map(|words| id_after(trace, words)));
    let ticked_mod = || Some(ticking?.split_once(':')?.0);
    let suspect = named_by_loader.or_else(|| match first_foreign_frame(trace) {
        // Where the stack ran out says nothing of what filled it.
        Some(frame) if !trace.contains("StackOverflowError") => {
            frame.owner(&mod_list::read(report))
        }
        _ => ticked_mod(),
    });
    suspect.filter(|id| !PLATFORM_IDS.contains(id))
}

fn id_after<'a>(text: &'a str, words: &str) -> Option<&'a str> {
    let mut rest = text.split_once(words)?.1.split(|it| !is_id_character(it));
    rest.next().filter(|id| !id.is_empty())
}

fn is_id_character(it: char) -> bool {
    it.is_ascii_alphanumeric() || it == '_' || it == '-'
}

/// The frame nearest to the root cause that is neither the game's nor a library's.
fn first_foreign_frame(trace: &str) -> Option<Frame<'_>> {
    let root_cause = trace.rsplit("\nCaused by: ").next()?;
    let mut game_frames = 0;
    for frame in root_cause.lines().filter_map(Frame::parse) {
        let is_in = |package: &str| frame.method.starts_with(package);
        if GAME_PACKAGES.into_iter().any(is_in) {
            // Further down, code that a mod has put into the game's classes is often just a wrapper.
            if game_frames == 0 && frame.mixin_owner().is_some() {
                return Some(frame);
            }
            game_frames += 1;
        } else if !LIBRARY_PACKAGES.split(' ').any(is_in) {
            return (game_frames <= MAX_GAME_FRAMES).then_some(frame);
        }
    }
    None
}

/// A line such as `at TRANSFORMER/mod@1.0/a.b.C.run(C.java:1) ~[mod.jar:?]`.
struct Frame<'a> {
    /// The class loader and the module, or empty.
    origin: &'a str,
    /// The method, with its package and class.
    method: &'a str,
    /// What Forge names in brackets: a jar, or a mod's id.
    source: Option<&'a str>,
}

impl<'a> Frame<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (name, rest) = line.trim_start().strip_prefix("at ")?.split_once('(')?;
        let (origin, method) = name.rsplit_once('/').unwrap_or(("", name));
        let source = rest.split_once('[').and_then(|(_, it)| it.split([':', '%']).next());
        Some(Self { origin, method, source })
    }

    /// Mixin names an injected method like `handler$zlm000$mod$onTick`.
    fn mixin_owner(&self) -> Option<&'a str> {
        let parts: Vec<_> = self.method.rsplit('.').next()?.split('$').collect();
        match parts[..] {
            [kind, serial, id, _, ..] if kind != "lambda" && serial.len() == 6 => Some(id),
            _ => None,
        }
    }

    fn owner(&self, mods: &[ListedMod<'a>]) -> Option<&'a str> {
        let listed = |name: &str| Some(mods.iter().find(|it| is_same_name(it.id, name))?.id);
        if let Some(id) = self.mixin_owner() {
            return listed(id);
        }
        // Paper names a plugin's class loader after its jar.
        let plugin = self.origin.split('/').next().filter(|loader| loader.ends_with(".jar"));
        let module = self.origin.rsplit('/').next().and_then(|it| it.split_once('@'));
        // Later parts of a package name other mods, as in `a.b.c.compat.jei`.
        let depth = if self.method.contains(".github.") { 4 } else { 3 };
        let mut packages = self.method.split('.').take(depth).filter(|it| it.len() > 3);
        plugin
            .or_else(|| listed(module?.0))
            .or_else(|| self.source.and_then(listed))
            .or_else(|| only_mod_in(self.source?, mods))
            .or_else(|| packages.find_map(listed))
    }
}

fn only_mod_in<'a>(file: &str, mods: &[ListedMod<'a>]) -> Option<&'a str> {
    let mut inside = mods.iter().filter(|it| it.file == Some(file));
    inside.next().filter(|_| inside.next().is_none()).map(|it| it.id)
}

/// A package cannot hold a dash, so `omega-config` lives in `omegaconfig`.
fn is_same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(u8::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase())
    }
    letters(a).next().is_some() && letters(a).eq(letters(b))
}
