#![allow(clippy::unwrap_used, reason = "in a test's helpers too, a panic is the report")]

use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use flate2::write::ZlibEncoder;
use model::{BackupId, BackupInfo, ErrorCode};

use crate::objects::hash;
use crate::{Sources, Store};

const REGION: &str = "world/region/r.0.0.mca";

struct Server {
    dir: tempfile::TempDir,
    store: Store,
}

/// Bytes that do not compress.
fn noise(seed: u8, length: u32) -> Vec<u8> {
    (0..length / 16).flat_map(|at| hash(&[&at.to_be_bytes()[..], &[seed]].concat())).collect()
}

/// The compression byte and the payload of a chunk with a clock and some data.
fn chunk(clock: i64, data: &[u8]) -> Vec<u8> {
    let length = (data.len() as u32).to_be_bytes();
    let nbt = [
        &b"\x0a\0\0\x04\0\x0aLastUpdate"[..],
        &clock.to_be_bytes(),
        b"\x07\0\x01d",
        &length,
        data,
        b"\0",
    ];
    let mut encoder = ZlibEncoder::new(vec![2], Default::default());
    encoder.write_all(&nbt.concat()).unwrap();
    encoder.finish().unwrap()
}

fn region(chunks: &[Vec<u8>]) -> Vec<u8> {
    let mut file = vec![0; 8192];
    for (slot, chunk) in chunks.iter().enumerate() {
        let location = (file.len() / 4096) << 8 | (chunk.len() + 4).div_ceil(4096);
        file[4 * slot..][..4].copy_from_slice(&(location as u32).to_be_bytes());
        file.extend([&(chunk.len() as u32).to_be_bytes()[..], chunk].concat());
        file.resize(file.len().next_multiple_of(4096), 0);
    }
    file
}

impl Server {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let server = Self { store: Store::new(dir.path().join("backups")), dir };
        files.iter().for_each(|(path, bytes)| server.write(path, bytes));
        server
    }

    fn path(&self, path: &str) -> PathBuf {
        self.dir.path().join(path)
    }

    fn write(&self, path: &str, bytes: &[u8]) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    fn sources(&self) -> Sources {
        Sources { server_dir: self.path(""), world_dir: self.path("world"), left_out: Vec::new() }
    }

    fn back_up(&self) -> BackupInfo {
        let mut writer = self.store.begin(self.sources()).unwrap();
        writer.copy(&mut |_| Ok(())).unwrap();
        writer.finish(BackupInfo::default()).unwrap()
    }

    /// A file of a backup, as an export has it under the name `world`.
    fn exported(&self, id: BackupId, path: &str) -> Vec<u8> {
        let out = tempfile::tempdir().unwrap();
        let backup = self.store.open(id).unwrap();
        backup.export(&out.path().join("world"), Some(out.path()), &mut |_| Ok(())).unwrap();
        fs::read(out.path().join(path)).unwrap()
    }

    fn damaged_files(&self) -> Vec<String> {
        self.store.verify(&mut |_| Ok(())).unwrap().into_iter().flat_map(|it| it.1).collect()
    }
}

#[test]
fn a_chunk_whose_clock_alone_has_changed_takes_no_room_and_keeps_that_clock() {
    let versions = [7, 8].map(|clock| region(&[chunk(clock, &noise(1, 50_000))]));
    let server = Server::with(&[(REGION, &versions[0])]);
    let first = server.back_up();
    server.write(REGION, &versions[1]);
    let second = server.back_up();
    assert!(second.added_size < 1000, "{second:?}");
    assert!([first.id, second.id].map(|id| server.exported(id, REGION)) == versions);
}

#[test]
fn what_cannot_be_decoded_is_kept_byte_for_byte() {
    let unknown = region(&[[&[127][..], &noise(1, 160)].concat(), vec![2, 1, 2, 3]]);
    let mut cut_short = region(&[chunk(1, b"a"), chunk(2, &noise(2, 9000))]);
    cut_short.truncate(14_000);
    for file in [unknown, cut_short, noise(3, 9008), b"short".to_vec(), Vec::new()] {
        let server = Server::with(&[(REGION, &file)]);
        assert!(server.exported(server.back_up().id, REGION) == file);
    }
}

#[test]
fn a_change_that_keeps_a_files_size_and_date_is_seen() {
    let (old, mut new) = (noise(1, 20_000), noise(1, 20_000));
    new[19_000] ^= 1;
    let server = Server::with(&[("world/data/map.dat", &old)]);
    let date = fs::metadata(server.path("world/data/map.dat")).unwrap().modified().unwrap();
    server.back_up();
    server.write("world/data/map.dat", &new);
    fs::File::open(server.path("world/data/map.dat")).unwrap().set_modified(date).unwrap();
    assert!(server.exported(server.back_up().id, "world/data/map.dat") == new);
}

#[test]
fn papers_other_worlds_linked_folders_and_the_lists_are_in_it() {
    let paths = ["world_nether/DIM-1/region/a", "Creative/region/b", "ops.json", "world/region/c"];
    let server = Server::with(&paths.map(|path| (path, path.as_bytes())));
    server.write("disk/d", b"d");
    symlink(server.path("disk"), server.path("world/linked")).unwrap();
    symlink(server.path("world"), server.path("world/loop")).unwrap();
    let id = server.back_up().id;
    paths.iter().for_each(|path| assert_eq!(server.exported(id, path), path.as_bytes()));
    assert_eq!(server.exported(id, "world/linked/d"), b"d");
}

#[test]
fn only_the_panels_user_can_read_the_backups() {
    let server = Server::with(&[("world/a", b"a"), ("server.properties", b"rcon.password=x")]);
    server.back_up();
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o077;
    assert_eq!([mode(&server.path("backups")), mode(&server.path("backups/backups.db"))], [0, 0]);
}

#[test]
fn an_export_overwrites_nothing() {
    let server = Server::with(&[("world/a", b"a")]);
    let backup = server.store.open(server.back_up().id).unwrap();
    let error = backup.export(&server.path("world"), None, &mut |_| Ok(())).unwrap_err();
    assert_eq!(model::Error::from(error).code, ErrorCode::Conflict);
}

#[test]
fn deleting_a_backup_frees_its_room_but_keeps_what_a_later_one_is_built_on() {
    let mut data = noise(1, 50_000);
    let server =
        Server::with(&[(REGION, &region(&[chunk(1, &data)])), ("world/big", &noise(2, 500_000))]);
    let first = server.back_up();
    data[100] ^= 1;
    server.write(REGION, &region(&[chunk(2, &data)]));
    fs::remove_file(server.path("world/big")).unwrap();
    let second = server.back_up();
    server.store.delete(first.id).unwrap();
    assert!(second.added_size < 1000 && server.store.size() < 100_000, "{second:?}");
    assert!(server.exported(second.id, REGION) == region(&[chunk(2, &data)]));
}

#[test]
fn an_interrupted_backup_is_not_listed_and_harms_no_other() {
    let server = Server::with(&[("world/a", b"a")]);
    let first = server.back_up();
    server.write("world/a", &noise(1, 6_000_000));
    let (mut writer, mut steps) = (server.store.begin(server.sources()).unwrap(), 0..6);
    let mut stop = |_| steps.next().map(drop).ok_or(ErrorCode::Busy.because("Stop."));
    assert!(writer.copy(&mut stop).is_err());
    drop(writer);
    server.store.prune(&[]).unwrap();
    assert_eq!(server.store.list().unwrap(), [first]);
    assert!(server.damaged_files().is_empty() && server.store.size() < 100_000);
}

#[test]
fn verify_names_the_file_in_which_one_bit_has_flipped() {
    let data = noise(1, 320);
    let server = Server::with(&[("world/a", &data), ("world/b", b"b")]);
    server.back_up();
    let mut stored = fs::read(server.path("backups/backups.db")).unwrap();
    let place = stored.windows(16).position(|it| it == &data[100..116]).unwrap();
    stored[place] ^= 1;
    server.write("backups/backups.db", &stored);
    assert_eq!(server.damaged_files(), ["world/a"]);
}

#[test]
fn a_second_writer_is_refused() {
    let server = Server::with(&[("world/a", b"a")]);
    let _first = server.store.begin(server.sources()).unwrap();
    assert_eq!(model::Error::from(server.store.prune(&[]).unwrap_err()).code, ErrorCode::Busy);
}

#[test]
fn a_file_that_is_written_during_its_copy_is_copied_again() {
    let server = Server::with(&[("world/data.bin", b"old")]);
    let (mut writer, mut calls) = (server.store.begin(server.sources()).unwrap(), 0);
    let mut write_after_reading = |_| {
        calls += 1;
        if calls == 2 {
            server.write("world/data.bin", b"longer");
        }
        Ok(())
    };
    writer.copy(&mut write_after_reading).unwrap();
    let backup = writer.finish(BackupInfo::default()).unwrap();
    assert_eq!(server.exported(backup.id, "world/data.bin"), b"longer");
}
