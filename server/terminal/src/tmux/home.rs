//! Puts files into the shells' home folder.

use model::{ErrorCode, FileName, Result};
use tokio::process::Command;

use super::Tmux;

/// Saves its input under the first free name of `$1$2`, `$1-2$2` and so on, and prints that name.
const SAVE_SCRIPT: &str = r#"
name=$1$2 number=1
while [ -e "./$name" ] || [ -L "./$name" ]; do
    number=$((number + 1))
    name=$1-$number$2
done
set -C
exec 3> "./$name"
cat >&3 || { rm -f "./$name"; exit 1; }
printf %s "$name""#;

impl Tmux {
    /// Saves a new file in the home folder, and gives its name there. It replaces no other file.
    ///
    /// The session user does the writing, since a shell can plant links for the panel to follow.
    pub async fn save_in_home(&self, name: &FileName, contents: &[u8]) -> Result<String> {
        self.install().await?;
        let name = name.as_str();
        let (stem, extension) =
            name.split_at(name.rfind('.').filter(|&dot| dot > 0).unwrap_or(name.len()));
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SAVE_SCRIPT, "sh", stem, extension]);
        command.current_dir(self.folder.home_of(&self.user));
        let saved = self.run_as_session_user(command, contents).await?;
        saved.map_err(|why| ErrorCode::Conflict.because(format!("Cannot save it: {why}")))
    }
}
