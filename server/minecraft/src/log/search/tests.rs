use std::fs;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use jiff::civil::date;
use tempfile::TempDir;

use super::*;

fn log(texts: &[&str]) -> Vec<u8> {
    texts.iter().flat_map(|text| format!("[01:00:00] [main/INFO]: {text}\n").into_bytes()).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A folder with these logs, each compressed if its name says so.
fn folder(logs: &[(&str, &[&str])]) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    for (name, texts) in logs {
        let bytes = if name.ends_with(".gz") { gzip(&log(texts)) } else { log(texts) };
        fs::write(dir.path().join(name), bytes).unwrap();
    }
    dir
}

fn search(q: &str) -> LogSearch {
    LogSearch {
        filter: ConsoleFilter { q: q.into(), ..ConsoleFilter::default() },
        days: Date::MIN..=Date::MAX,
        zone: TimeZone::UTC,
        skip_latest: false,
        limit: 200,
        around: 0,
        is_redacted: false,
    }
}

fn texts(found: &LogMatches) -> Vec<&str> {
    found.matches.iter().map(|it| &*it.entry.text).collect()
}

fn a_week() -> TempDir {
    folder(&[
        ("2024-06-10-1.log", &["hit 1"]),
        ("2024-06-17-2.log.gz", &["hit 2", "miss", "hit 3"]),
        ("2024-06-17-10.log.gz", &["hit 4"]),
        ("latest.log", &["hit 5", "hit 6"]),
        ("debug.log", &["hit 6"]),
        ("debug-1.log.gz", &["hit 4"]),
    ])
}

#[test]
fn matches_come_newest_first_with_their_day_and_file() {
    let found = search("HIT").run(a_week().path()).unwrap();
    assert_eq!(texts(&found), ["hit 6", "hit 5", "hit 4", "hit 3", "hit 2", "hit 1"]);
    let third = &found.matches[2];
    assert_eq!((&*third.date, &*third.file), ("2024-06-17", "2024-06-17-10.log.gz"));
    assert_eq!((found.files_searched, found.is_full, found.warnings.len()), (4, false, 0));
}

#[test]
fn both_ends_of_a_range_of_days_are_included() {
    let days = date(2024, 6, 10)..=date(2024, 6, 17);
    let found = LogSearch { days, ..search("hit") }.run(a_week().path()).unwrap();
    assert_eq!(texts(&found), ["hit 4", "hit 3", "hit 2", "hit 1"]);
}

#[test]
fn a_limit_keeps_the_newest_and_opens_no_further_file() {
    let search = LogSearch { limit: 2, skip_latest: true, ..search("hit") };
    let found = search.run(a_week().path()).unwrap();
    assert_eq!(texts(&found), ["hit 4", "hit 3"]);
    assert_eq!((found.files_searched, found.is_full), (2, true));
}

#[test]
fn the_entries_around_a_match_are_the_same_in_either_kind_of_file() {
    for name in ["latest.log", "2024-06-17-1.log.gz"] {
        let dir = folder(&[(name, &["hit 0", "a", "b", "hit 1", "hit 2", "c"])]);
        let found = LogSearch { around: 2, limit: 2, ..search("hit") }.run(dir.path()).unwrap();
        let join =
            |side: &[LogEntry]| side.iter().map(|it| &*it.text).collect::<Vec<_>>().join(",");
        let sides: Vec<_> =
            found.matches.iter().map(|it| [join(&it.before), join(&it.after)]).collect();
        assert_eq!(sides, [["b,hit 1", "c"], ["a,b", "hit 2,c"]], "{name}");
    }
}

#[test]
fn a_search_sees_through_terminal_colours() {
    let dir = folder(&[("latest.log", &["the \x1b[91mred\x1b[0m door"])]);
    assert_eq!(texts(&search("red door").run(dir.path()).unwrap()), ["the §cred§r door"]);
    assert_eq!(search("91m").run(dir.path()).unwrap().matches, []);
}

#[test]
fn a_redacted_result_is_the_same_whatever_the_address_was() {
    let [one, other] = ["203.0.113.7", "2001:db8::9"].map(|address| {
        let login = format!("from {address}");
        folder(&[("2024-06-17-1.log.gz", &["build 203", &login, &login])])
    });
    for q in ["203", "from 2", "113.7", "db8", "(address)", ""] {
        let search = LogSearch { is_redacted: true, limit: 2, around: 1, ..search(q) };
        assert_eq!(search.run(one.path()).unwrap(), search.run(other.path()).unwrap(), "{q}");
    }
}

#[test]
fn a_damaged_file_gives_what_it_can_and_costs_no_other() {
    let dir = folder(&[("2024-06-10-1.log.gz", &["hit 1"])]);
    let whole = gzip(&log(&["hit 2"]));
    fs::write(dir.path().join("2024-06-11-1.log.gz"), &whole[..whole.len() - 4]).unwrap();
    fs::write(dir.path().join("2024-06-12-1.log.gz"), "this is not gzip").unwrap();
    fs::create_dir(dir.path().join("2024-06-13-1.log.gz")).unwrap();

    let found = search("hit").run(dir.path()).unwrap();
    assert_eq!(texts(&found), ["hit 2", "hit 1"]);
    assert_eq!(found.warnings.len(), 3);
    assert!(found.warnings[1].starts_with("2024-06-12-1.log.gz is damaged"), "{found:?}");
}

#[test]
fn many_damaged_files_are_counted() {
    let dir = folder(&[]);
    for number in 0..MAX_WARNINGS + 3 {
        fs::write(dir.path().join(format!("2024-06-12-{number}.log.gz")), "not gzip").unwrap();
    }
    let warnings = search("").run(dir.path()).unwrap().warnings;
    assert_eq!(warnings[MAX_WARNINGS..], ["3 more files could not be searched in full."]);
}

const EIGHT_MIB: Work = Work { bytes: 8 << 20, time: Duration::from_secs(600) };

/// Inflates to one line of 5 GiB.
fn gzip_bomb() -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&vec![b'x'; 1 << 20]).unwrap();
    encoder.finish().unwrap().repeat(5 * 1024)
}

#[test]
fn huge_files_leave_work_for_the_others() {
    let dir = folder(&[("2024-06-10-1.log.gz", &["hit 1"])]);
    fs::write(dir.path().join("2024-06-11-1.log.gz"), gzip_bomb()).unwrap();
    let latest = fs::File::options().create(true).append(true).open(dir.path().join("latest.log"));
    let mut latest = latest.unwrap();
    latest.set_len(5 << 30).unwrap();
    latest.write_all(&log(&["end of the long line", "hit 2"])).unwrap();

    let found = search("hit").run_within(dir.path(), EIGHT_MIB).unwrap();
    assert_eq!(texts(&found), ["hit 2", "hit 1"]);
    assert!(found.warnings[0].contains("only its last 4 MiB were searched"), "{found:?}");
    assert!(found.warnings[1].starts_with("2024-06-11-1.log.gz is too large"), "{found:?}");
}

#[test]
fn a_search_that_runs_out_of_work_says_where_to_go_on() {
    let (dir, bomb) = (folder(&[("2024-06-10-1.log.gz", &["hit"])]), gzip_bomb());
    for day in 11..15 {
        fs::write(dir.path().join(format!("2024-06-{day}-1.log.gz")), &bomb).unwrap();
    }
    let found = search("hit").run_within(dir.path(), EIGHT_MIB).unwrap();
    assert_eq!(found.matches, []);
    assert!(found.warnings[4].ends_with("\"to\" set to 2024-06-10."), "{found:?}");
}

#[test]
fn a_search_of_the_latest_log_gives_its_last_matches_in_order() {
    let found = search_latest(&a_week().path().join("latest.log"), &search("hit").filter, 5);
    assert!(found.unwrap().iter().map(|it| &it.text).eq(["hit 5", "hit 6"]));
}
