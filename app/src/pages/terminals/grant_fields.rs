use leptos::prelude::*;
use model::{Access, Grants, TerminalName};

use crate::components::{Checkbox, Message, Select, Tone};
use crate::context::page_context;

/// A choice of access for each terminal, and a warning of what granting a shell means.
#[component]
pub fn GrantFields(grants: Grants) -> AnyView {
    let field = |&name: &TerminalName| {
        let options = [("", "no access"), ("watch", "watch"), ("type", "type")];
        let options = options.map(|(value, label)| (value.to_owned(), label.to_owned())).into();
        let chosen = grants.access(name).map_or("", Access::as_str);
        view! { <Select name=name.as_str() label=name.as_str() options chosen /> }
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
        <Checkbox
            name="programs"
            checked=grants.programs
            label="Let dev shells and allowed agents change its files and run programs on it. A player must also allow that on the computer."
        />
        <Checkbox
            name="probe"
            checked=grants.probe
            label="Use it as a probe, which samples blocks live for agents. It must be a command computer in a force-loaded chunk."
        />
        <Message tone=Tone::Warning heading="Take care." text />
    }
    .into_any()
}
