use leptos::prelude::*;
use model::{Access, Grants, TerminalName};

use crate::components::{Message, Tone};
use crate::context::page_context;

/// A choice of access for each terminal, and a warning of what granting a shell means.
#[component]
pub fn GrantFields(grants: Grants) -> AnyView {
    let field = |&name: &TerminalName| {
        let option = |access: Option<Access>| {
            let is_chosen = grants.access(name) == access;
            view! {
                <option value=access.map_or("", Access::as_str) selected=is_chosen>
                    {access.map_or("no access", Access::as_str)}
                </option>
            }
        };
        let options = [None, Some(Access::Watch), Some(Access::Type)].map(option);
        view! {
            <label>{name.as_str()} " " <select name=name.as_str()>{options}</select></label>
            " "
        }
    };
    let status = &page_context().status;
    let user = status.session_user.as_deref().unwrap_or("unknown");
    let rights = if status.shells_are_admin {
        "That is the panel's own user, so it amounts to admin rights; see --session-user."
    } else {
        "The shell can read whatever that user can, such as a world-readable server.properties."
    };
    let text = format!(
        "Anyone who can type in a dev terminal has a shell on this machine (user: {user}), which \
         reaches all ten terminals. {rights} Whoever can open the computer can use its grants, and \
         any login left in a shared browser."
    );
    view! {
        <div class="grants">{TerminalName::ALL.iter().map(field).collect_view()}</div>
        <label class="check">
            <input type="checkbox" name="probe" checked=grants.probe />
            " Use it as a probe, which samples blocks live for agents. It must be a command \
             computer in a force-loaded chunk."
        </label>
        <Message tone=Tone::Warning heading="Take care." text />
    }
    .into_any()
}
