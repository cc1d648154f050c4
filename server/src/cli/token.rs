use anyhow::Result;
use clap::Subcommand;
use model::{AgentRole, CreateToken, Label, TokenId};
use panel::{ListTokens, RevokeToken};

use super::{Options, run_alone};

#[derive(Subcommand)]
pub enum TokenCommand {
    /// Make a token, and print it
    Create {
        /// Who it is for
        name: Label,
        /// observer, builder or contestant
        #[arg(long, default_value_t = AgentRole::Observer)]
        role: AgentRole,
    },
    /// List the tokens
    List,
    /// Revoke a token
    Revoke {
        /// Its id, from the list
        id: i64,
    },
}

impl TokenCommand {
    pub async fn run(self, options: &Options) -> Result<()> {
        let settings = options.data_only()?;
        match self {
            Self::Create { name, role } => {
                let issued = run_alone(settings, CreateToken { name, role }).await?;
                // Only the token goes to standard output, for `$(blockdeck token create …)`.
                eprintln!("Made token {} ({role}). It is shown only this once:", issued.id.0);
                println!("{}", issued.token);
            }
            Self::List => {
                let tokens = run_alone(settings, ListTokens).await?;
                println!("{:>4}  {:<10}  {:<15}  NAME", "ID", "ROLE", "MADE");
                for token in tokens {
                    let made = token.created_at.ago(panel::now());
                    println!("{:>4}  {:<10}  {made:<15}  {}", token.id.0, token.role, token.name);
                }
            }
            Self::Revoke { id } => {
                run_alone(settings, RevokeToken(TokenId(id))).await?;
                println!("Revoked token {id}.");
            }
        }
        Ok(())
    }
}
