#[derive(clap::Subcommand)]
pub enum ArenaCommand {}

impl ArenaCommand {
    pub async fn run(self, _: &super::Options) -> anyhow::Result<()> {
        match self {}
    }
}
