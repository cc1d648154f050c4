use anyhow::{Result, ensure};
use model::{Diagnose, Finding, Health};

use super::instance::Instance;
use super::{Options, run_alone};

pub async fn run(options: &Options) -> Result<()> {
    let address = options.game_address()?;
    let settings = options.settings()?;
    if settings.server_dir.is_none() && matches!(Instance::find(&settings.data_dir), Ok(Some(_))) {
        eprintln!(
            "Warning: this checks the settings given here, which name no server, and not those of \
             the running panel. Give it the same flags and variables."
        );
    }
    let unconfined_browser = settings.unconfined_browser;
    let diagnose =
        Diagnose { game_host: address.host, game_port: address.port, unconfined_browser };
    let findings = run_alone(settings, diagnose).await?;
    for Finding { part, health, text } in &findings {
        let mark = match health {
            Health::Good => "ok",
            Health::Note => "note",
            Health::Broken => "FIX",
        };
        println!("{mark:<5} {part:<11} {}", text.replace('\n', &format!("\n{:18}", "")));
    }
    let broken = findings.iter().filter(|finding| finding.health == Health::Broken).count();
    ensure!(broken == 0, "{broken} of {} parts need a fix.", findings.len());
    Ok(())
}
