use anyhow::Result;
use clap::Subcommand;
use model::{
    AgentRole, BlockPos, Bounds, CreateToken, DimensionId, Label, ListTokens, RevokeToken, TokenId,
};

use super::{Options, run_alone};

#[derive(Subcommand)]
pub enum TokenCommand {
    /// Make a token, and print it
    Create {
        /// Who it is for
        name: Label,
        /// observer, builder, contestant, or metrics for Prometheus
        #[arg(long, default_value_t = AgentRole::Observer)]
        role: AgentRole,
        /// Where a builder may edit: two corners, such as --bounds 0,60,0 31,90,31
        #[arg(long, num_args = 2, value_name = "X,Y,Z", allow_hyphen_values = true)]
        bounds: Vec<BlockPos>,
        /// The dimension of the bounds
        #[arg(long, default_value_t = DimensionId::overworld(), requires = "bounds")]
        dimension: DimensionId,
        /// Let it freeze the game for everyone, to sample exact ticks
        #[arg(long)]
        may_step: bool,
        /// Let it send players chat messages
        #[arg(long)]
        may_tell: bool,
        /// Let it change files and run programs on the in-game computers that allow it
        #[arg(long)]
        may_program: bool,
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
            Self::Create { name, role, bounds, dimension, may_step, may_tell, may_program } => {
                let bounds =
                    bounds.first_chunk().map(|&[pos1, pos2]| Bounds { pos1, pos2, dimension });
                if role == AgentRole::Builder && bounds.is_none() {
                    eprintln!(
                        "Warning: without --bounds, a builder cannot edit. The Agents page can add them."
                    );
                }
                if bounds.is_some() {
                    eprintln!(
                        "The bounds hold in the world that the panel serves, or served last."
                    );
                }
                let issued = run_alone(
                    settings,
                    CreateToken { name, role, bounds, may_step, may_tell, may_program },
                )
                .await?;
                // Only the token goes to standard output, for `$(blockdeck token create …)`.
                eprintln!("Made token {} ({role}). It is shown only this once:", issued.id.0);
                println!("{}", issued.token);
            }
            Self::List => {
                let tokens = run_alone(settings, ListTokens {}).await?;
                println!("{:>4}  {:<10}  {:<15}  NAME", "ID", "ROLE", "MADE");
                for token in tokens {
                    let made = token.created_at.ago(panel::now());
                    println!(
                        "{:>4}  {:<10}  {made:<15}  {}{}",
                        token.id.0, token.role, token.name, token.limits
                    );
                }
            }
            Self::Revoke { id } => {
                run_alone(settings, RevokeToken { id: TokenId(id) }).await?;
                println!("Revoked token {id}.");
            }
        }
        Ok(())
    }
}
