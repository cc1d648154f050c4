use std::path::Path;

use model::DiskSpace;

/// The room on the disk that `path` is on. This blocks.
pub fn space(path: &Path) -> std::io::Result<DiskSpace> {
    let disk = nix::sys::statvfs::statvfs(path)?;
    #[allow(clippy::useless_conversion, reason = "these types differ between systems")]
    let [unit, free, total] = [
        u64::from(disk.fragment_size()),
        u64::from(disk.blocks_available()),
        u64::from(disk.blocks()),
    ];
    Ok(DiskSpace { free: free * unit, total: total * unit })
}

/// The room on the disk that `path` is on, or will be on once it is made. This blocks.
pub fn space_for(path: &Path) -> Option<DiskSpace> {
    path.ancestors().find_map(|dir| space(dir).ok())
}
