use leptos::prelude::*;
use model::action::FormTarget;
use model::{BanIp, ErrorCode, IpBan, MAX_REASON_LENGTH, PardonIp, Result};

use crate::components::{ActionForm, Card, ConfirmedForm, Field, Listing, Problem, Table};
use crate::context::page_context;

/// The banned addresses, for a user who may see them.
#[component]
pub fn IpBansCard(bans: Result<Vec<IpBan>>) -> Option<AnyView> {
    let is_connected = page_context().status.minecraft.connected;
    let list = match bans {
        Ok(bans) => {
            let Listing { items, search, pager } =
                Listing::new("addresses", bans, |it| format!("{} {}", it.ip, it.reason));
            let rows = items.into_iter().map(ban_row).collect();
            let table = view! { <Table headings=&["Address", "Reason", "Ends", "Ban"] rows empty="No address is listed." /> };
            (search, table, pager).into_any()
        }
        Err(error) if error.code == ErrorCode::Forbidden || !is_connected => return None,
        Err(error) => view! { <Problem error /> }.into_any(),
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
                    <Field name="ip" label="IPv4 address" placeholder="203.0.113.7" required=true />
                    <Field name="reason" label="Reason (optional)" max_length=MAX_REASON_LENGTH />
                </ConfirmedForm>
            </Card>
        }
        .into_any(),
    )
}

fn ban_row(IpBan { ip, reason, expires_at }: IpBan) -> Vec<AnyView> {
    vec![
        view! { <code>{ip.clone()}</code> }.into_any(),
        reason.into_any(),
        expires_at.map_or("never".to_owned(), |end| page_context().local_time(end)).into_any(),
        view! {
            <ActionForm target={FormTarget::of::<PardonIp>()} variant=ip.clone()>
                <button type="submit" name="ip" value=ip>"Pardon"</button>
            </ActionForm>
        }
        .into_any(),
    ]
}
