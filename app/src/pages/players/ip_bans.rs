use leptos::prelude::*;
use model::action::FormTarget;
use model::{BanIp, ErrorCode, IpBan, MAX_REASON_LENGTH, PardonIp, Result};

use crate::components::{ActionForm, Card, ConfirmedForm, Problem, Table};
use crate::context::page_context;

/// The banned addresses, for a user who may see them.
#[component]
pub fn IpBansCard(bans: Result<Vec<IpBan>>) -> Option<AnyView> {
    let is_connected = page_context().status.minecraft.connected;
    let list = match bans {
        Ok(bans) => view! {
            <Table
                headings=&["Address", "Reason", "Ban"]
                rows=bans.into_iter().map(ban_row).collect()
                empty="No address is banned."
            />
        },
        Err(error) if error.code == ErrorCode::Forbidden || !is_connected => return None,
        Err(error) => view! { <Problem error /> },
    };
    Some(
        view! {
            <Card title="Banned addresses">
                {list}
                <ConfirmedForm
                    target={FormTarget::of::<BanIp>()}
                    label="Ban an address"
                    warning="Everyone at that address is disconnected."
                >
                    <input
                        name="ip"
                        aria-label="IPv4 address"
                        placeholder="Address, such as 203.0.113.7"
                        required
                    />
                    <input
                        name="reason"
                        aria-label="Reason for banning the address"
                        placeholder="Reason (optional)"
                        maxlength=MAX_REASON_LENGTH
                    />
                </ConfirmedForm>
            </Card>
        }
        .into_any(),
    )
}

fn ban_row(IpBan { ip, reason, .. }: IpBan) -> Vec<AnyView> {
    vec![
        view! { <code>{ip.clone()}</code> }.into_any(),
        reason.into_any(),
        view! {
            <ActionForm target={FormTarget::of::<PardonIp>()}>
                <button type="submit" name="ip" value=ip>"Pardon"</button>
            </ActionForm>
        }
        .into_any(),
    ]
}
