use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use model::ErrorCode;

/// The result of work on the backups.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why work on the backups has failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file cannot be read or written.
    #[error("Cannot use {}: {cause}. Check the disk, and the rights of the panel's user.", path.display())]
    File {
        /// Which file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The database of the backups cannot be read or written.
    #[error("Cannot use the backup folder's database: {0}. Check its disk.")]
    Database(#[from] rusqlite::Error),
    /// What is stored is not what was written.
    #[error("The backups are damaged: {0}. Run `blockdeck world verify` to see which.")]
    Damaged(String),
    /// The request cannot be met, or its caller has ended it.
    #[error("{0}")]
    Refused(#[from] model::Error),
}

impl From<Error> for model::Error {
    fn from(error: Error) -> Self {
        let code = match &error {
            Error::Refused(error) => return error.clone(),
            Error::File { cause, .. }
                if matches!(cause.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) =>
            {
                ErrorCode::DiskFull
            }
            Error::Database(cause)
                if cause.sqlite_error_code() == Some(rusqlite::ErrorCode::DiskFull) =>
            {
                ErrorCode::DiskFull
            }
            _ => ErrorCode::Internal,
        };
        code.because(error.to_string())
    }
}

/// Names the file in an error of the system's.
pub(crate) trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::File { path: path.to_owned(), cause })
    }
}

pub(crate) fn damaged(cause: impl ToString) -> Error {
    Error::Damaged(cause.to_string())
}
