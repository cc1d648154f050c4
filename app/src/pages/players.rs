//! The list of players, and the page of each one.

mod actions;
mod gear;
mod gifts;
mod inventory;
mod ip_bans;
mod profile;
mod roster;

use leptos::prelude::*;
use model::{Gift, IpBan, ListPlayers, PlayerList, Result};

use self::gifts::GiftsCard;
use self::ip_bans::IpBansCard;
pub use self::profile::ProfilePage;
use self::roster::Roster;
use crate::components::{Layout, Problem};
use crate::context::page_context;

#[component]
pub fn PlayersPage(
    search: ListPlayers,
    list: PlayerList,
    gifts: Vec<Gift>,
    ip_bans: Result<Vec<IpBan>>,
) -> AnyView {
    // While the game is not connected, the page already says so further up.
    let error = list.problem.clone().filter(|_| page_context().status.minecraft.connected);
    view! {
        <Layout title="Players" subtitle="Everyone whom the server knows, online or not.">

            <Problem error />
            <section class="card" aria-label="Players">
                <Roster search list />
            </section>
            <GiftsCard gifts />
            <IpBansCard bans=ip_bans />
        </Layout>
    }
    .into_any()
}
