use std::fs;

use model::BlockPos;
use tempfile::TempDir;

use super::*;

const FABRIC_MODS: &str = "\tFabric Mods: \n\t\tlamps: Lamps 1.0\n\t\t\tlamp-core: Lamp Core 2\n";
const FORGE_MODS: &str = "\tMod List: \n\t\tLamps-1.0.jar  |Lamps  |lamps  |1.0  |DONE\n";

const TICKED_LAMP: &str = "-- Block entity being ticked --\nDetails:\n\
    \tName: lamps:lamp // a.Lamp\n\
    \tBlock location: World: (-298,68,14), Chunk: (at 6,4,14 in -19,0)\n";

const LEVEL: &str = "-- Affected level --\nDetails:\n\tLevel dimension: minecraft:the_nether\n\
    \tLevel spawn location: World: (1,2,3), Chunk: (at 1,0,3 in 0,0)\n";

fn report(exception: &str, frames: &[&str], sections: &str, mods: &str) -> String {
    let frames: String = frames.iter().map(|frame| format!("\tat {frame}\n")).collect();
    format!(
        "---- Minecraft Crash Report ----\n// Oops.\n\nTime: 9/29/22 10:01 PM\n\
         Description: Ticking\n\n{exception}\n{frames}\n\n\
         A detailed walkthrough of the error, its code path and all known details is as follows:\n\
         \n{sections}\n-- System Details --\nDetails:\n{mods}"
    )
}

fn blamed(frames: &[&str], mods: &str) -> Option<String> {
    summary::of(&report("java.lang.Error", frames, "", mods)).likely_mod
}

fn folder(files: &[(&str, &str)]) -> (TempDir, CrashReports) {
    let dir = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(dir.path().join(name), text).unwrap());
    let reports = CrashReports { dir: dir.path().into(), zone: TimeZone::UTC, is_redacted: false };
    (dir, reports)
}

#[test]
fn a_summary_has_the_exception_and_the_place() {
    let exception = "a.Outer: one\n\tat a.B.c(B.java:1)\nCaused by: a.Inner: two";
    let text = report(exception, &[], &format!("{TICKED_LAMP}{LEVEL}"), "").replace('\n', "\r\n");
    let expected = CrashSummary {
        time: "9/29/22 10:01 PM".into(),
        description: Some("Ticking".into()),
        exception: Some("a.Outer: one".into()),
        root_cause: Some("a.Inner: two".into()),
        likely_mod: Some("lamps".into()),
        ticking: Some("lamps:lamp".into()),
        pos: Some(BlockPos { x: -298, y: 68, z: 14 }),
        dimension: Some("minecraft:the_nether".into()),
        ..CrashSummary::default()
    };
    assert_eq!(summary::of(&text), expected);
}

#[test]
fn the_spawn_is_not_the_place_of_a_crash() {
    let summary = summary::of(&report("a.Error", &[], LEVEL, ""));
    assert_eq!((summary.pos, summary.dimension), (None, None));
}

#[test]
fn a_frame_is_traced_to_its_mod_with_each_loader() {
    let old_forge = "\tUCHIJA\tlamps{1.0} [Lamps] (Lamps-1.0.jar) \n";
    let table = "\t| State | ID | Version |\n\t|:--- |:--- |:--- |\n\t| LCHIJA | lamps | 1.0 |\n";
    for (frame, mods, expected) in [
        ("knot//dev.bo.lampcore.Wire.tick(Wire.java:1)", FABRIC_MODS, "lamp-core"),
        ("net.minecraft.class_1.handler$zlm000$lamps$onTick(class_1.java:1)", FABRIC_MODS, "lamps"),
        ("TRANSFORMER/lamps@1.0/a.b.C.tick(C.java:1)", FORGE_MODS, "lamps"),
        ("a.b.C.tick(C.java:1) ~[Lamps-1.0.jar%23182!/:?] {}", FORGE_MODS, "lamps"),
        ("a.b.C.tick(C.java:1) ~[lamps:1.0] {}", FORGE_MODS, "lamps"),
        ("com.bo.lamps.C.tick(C.java:1)", old_forge, "lamps"),
        ("io.github.bo.lamps.C.tick(C.java:1)", table, "lamps"),
        ("Lamps-1.0.jar//a.b.C.tick(C.java:1)", "", "Lamps-1.0.jar"),
    ] {
        let frames = ["java.base/java.util.HashMap.get(HashMap.java:1)", frame];
        assert_eq!(blamed(&frames, mods).as_deref(), Some(expected), "{frame}");
    }
}

#[test]
fn the_mod_that_a_loader_names_is_believed() {
    for (exception, sections) in [
        ("a.Error", "-- Mod loading issue for: lamps --\n"),
        ("a.Error", "-- MOD lamps --\n"),
        ("a.Error: Could not execute entrypoint stage 'main', provided by 'lamps'!", ""),
    ] {
        let summary = summary::of(&report(exception, &[], sections, ""));
        assert_eq!(summary.likely_mod.as_deref(), Some("lamps"), "{exception} {sections}");
    }
}

#[test]
fn a_mod_that_is_only_on_the_stack_is_not_blamed() {
    let (game, lamps) = ("net.minecraft.class_1.tick(class_1.java:1)", "a.lamps.C.tick(C.java:1)");
    for frames in [
        &[game, game, game, lamps][..],
        &[game, "net.minecraft.class_1.redirect$zlm000$lamps$tick(class_1.java:1)"],
        &["unlisted.other.C.tick(C.java:1)", lamps],
        &["com.bo.other.compat.lamps.C.tick(C.java:1)"],
    ] {
        assert_eq!(blamed(frames, FABRIC_MODS), None, "{frames:?}");
    }
    for error in [
        "java.lang.OutOfMemoryError: Java heap space",
        "java.lang.Error: Watchdog",
        "a.Error: Invalid id 4096 - maximum id range exceeded.",
    ] {
        let text = report(error, &[lamps], TICKED_LAMP, FABRIC_MODS);
        assert_eq!(summary::of(&text).likely_mod, None, "{error}");
    }
}

#[test]
fn reports_are_listed_newest_first_and_a_bad_one_says_so() {
    let text = report("a.Error", &[], "", "");
    let (_dir, reports) = folder(&[
        ("crash-2024-06-17_06.40.03-server.txt", &text),
        ("crash-2024-06-18_01.00.00-fml.txt", "\0\0"),
        ("crash-2023-01-01_00.00.00-server.txt", &text),
        ("notes.md", ""),
    ]);
    let CrashList { total, reports } = reports.list(0, 2).unwrap();
    let listed: Vec<_> = reports.iter().map(|it| (&*it.time, it.problem.is_some())).collect();
    assert_eq!(listed, [("2024-06-18 01:00:00", true), ("2024-06-17 06:40:03", false)]);
    assert_eq!(total, 3);
}

#[test]
fn a_renamed_report_has_the_time_that_it_states() {
    let (_dir, reports) = folder(&[("a.txt", &report("a.Error", &[], "", ""))]);
    assert_eq!(reports.list(0, 1).unwrap().reports[0].time, "9/29/22 10:01 PM");
}

#[test]
fn no_name_or_link_leads_out_of_the_folder() {
    let (dir, mut reports) = folder(&[("secret.txt", "rcon.password=x")]);
    reports.dir.push("crash-reports");
    assert_eq!(reports.list(0, 9).unwrap().total, 0);
    fs::create_dir(&reports.dir).unwrap();
    let secret = dir.path().join("secret.txt");
    std::os::unix::fs::symlink(&secret, reports.dir.join("link.txt")).unwrap();

    for name in ["../secret.txt", secret.to_str().unwrap(), "", "."] {
        assert_eq!(reports.read(name).unwrap(), None, "{name}");
    }
    let (summary, text) = reports.read("link.txt").unwrap().unwrap();
    assert_eq!((&*text, summary.problem.is_some()), ("", true));
}

#[test]
fn a_redacted_report_has_no_address_in_its_summary_either() {
    let (_dir, reports) = folder(&[("a.txt", &report("a.Error: /203.0.113.7:1", &[], "", ""))]);
    let reports = CrashReports { is_redacted: true, ..reports };
    let (summary, text) = reports.read("a.txt").unwrap().unwrap();
    assert_eq!(summary.exception.as_deref(), Some("a.Error: /(address)"));
    assert!(text.contains("a.Error: /(address)\n"));
}

#[test]
fn a_huge_report_is_cut_with_a_note() {
    let (dir, reports) = folder(&[("a.txt", &report("a.Error", &[], "", ""))]);
    File::options().write(true).open(dir.path().join("a.txt")).unwrap().set_len(5 << 30).unwrap();
    let (summary, _) = reports.read("a.txt").unwrap().unwrap();
    assert_eq!(summary.exception.as_deref(), Some("a.Error"));
    assert_eq!(summary.problem.as_deref(), Some("Only the first 4 MiB of this report were read."));
}
