use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use model::{BlockPos, Diagnose, Finding, Health};
use panel::{Caller, Panel, SelfTestReport, Settings, TrySpot};

use super::instance::Instance;
use super::{Options, run_alone};

#[derive(Args)]
pub struct Doctor {
    /// Also try every kind of command in the overworld, in 5 by 5 by 5 blocks of air from this corner
    /// up, east and south. It places a few blocks and removes them, freezes the game for a moment,
    /// and saves it
    #[arg(long = "try", value_name = "X,Y,Z", allow_hyphen_values = true)]
    spot: Option<BlockPos>,
    /// Where to write the commands and replies of --try, for a bug report
    #[arg(
        long,
        value_name = "FILE",
        requires = "spot",
        default_value = "blockdeck-transcript.txt"
    )]
    transcript: PathBuf,
}

impl Doctor {
    pub async fn run(self, options: &Options) -> Result<()> {
        let (address, settings) = (options.game_address()?, options.settings()?);
        if settings.server_dir.is_none()
            && matches!(Instance::find(&settings.data_dir), Ok(Some(_)))
        {
            eprintln!(
                "Warning: this checks the settings given here, which name no server, and not those \
                 of the running panel. Give it the same flags and variables."
            );
        }
        let unconfined_browser = settings.unconfined_browser;
        let diagnose =
            Diagnose { game_host: address.host, game_port: address.port, unconfined_browser };
        let mut findings = run_alone(settings.clone(), diagnose).await?;
        print(&findings);

        if let Some(corner) = self.spot {
            let SelfTestReport { findings: tried, transcript } = try_spot(settings, corner).await?;
            print(&tried);
            findings.extend(tried);
            let file = self.transcript.display();
            std::fs::write(&self.transcript, transcript).with_context(|| {
                format!("Cannot write {file}. Name another file with --transcript")
            })?;
            println!("\nWrote {file}. It names no password, address, folder or player.");
        }
        let broken = findings.iter().filter(|finding| finding.health == Health::Broken).count();
        ensure!(broken == 0, "{broken} of {} parts need a fix.", findings.len());
        Ok(())
    }
}

/// A running panel would take the test's freeze for one that a crash has left, and the game mixes up
/// the replies to two clients.
async fn try_spot(settings: Settings, corner: BlockPos) -> Result<SelfTestReport> {
    let Some(_unserved) = Instance::lock_if_unserved(&settings.data_dir)? else {
        bail!(
            "--try needs the game to itself. Run `blockdeck stop`, which leaves the terminals \
             running, then this, and then `blockdeck restart`."
        );
    };
    let panel = Panel::open(settings).await?;
    let report = panel.run(&Caller::operator(), TrySpot { corner }).await;
    panel.close().await;
    Ok(report?)
}

fn print(findings: &[Finding]) {
    for Finding { part, health, text } in findings {
        let mark = match health {
            Health::Good => "ok",
            Health::Note => "note",
            Health::Broken => "FIX",
        };
        println!("{mark:<5} {part:<11} {}", text.replace('\n', &format!("\n{:18}", "")));
    }
}
