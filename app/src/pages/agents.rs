//! What agents are doing, and their tokens.

mod tokens;

use leptos::prelude::*;
use model::action::FormTarget;
use model::{AgentActivity, BlockProblems, EditReport, Notice, StopAgents, TokenInfo, counted};

use self::tokens::{CreateTokenCard, TokensCard};
use crate::components::{ActionForm, Layout, Message, NewTokenCard, Problem, Tone};
use crate::context::page_context;
use crate::islands::activity::Activity;

#[component]
pub fn AgentsPage(activity: AgentActivity, tokens: Vec<TokenInfo>, url: String) -> AnyView {
    let context = page_context();
    let notice = match context.notice.clone() {
        Some(Notice::Token(token)) => Some(view! { <NewTokenCard token url /> }),
        Some(Notice::Undone(report)) => Some(view! { <UndoReport report /> }),
        _ => None,
    };
    let subtitle = "AI agents read and build over MCP, each with a token of its own.";
    view! {
        <Layout title="Agents" subtitle>
            <Problem error=context.status.world.problem.clone() />
            {notice}
            <StopAgentsForm is_stopped=activity.stopped />
            <Activity activity hidden=context.hidden_fields() />
            <TokensCard tokens />
            <CreateTokenCard />
        </Layout>
    }
    .into_any()
}

#[component]
fn StopAgentsForm(is_stopped: bool) -> AnyView {
    let (class, label, effect) = if is_stopped {
        ("primary", "Let agents work again", "All agents are stopped: every token is refused.")
    } else {
        let effect = "This ends their edits and watches at once, and refuses every token until you \
                      let them work again.";
        ("danger", "Stop all agents", effect)
    };
    view! {
        <ActionForm target={FormTarget::of::<StopAgents>()} class="row">
            <button type="submit" class=class name="stopped" value=(!is_stopped).to_string()>
                {label}
            </button>
            " "
            <span class=if is_stopped { "bold" } else { "muted" }>{effect}</span>
        </ActionForm>
    }
    .into_any()
}

#[component]
fn UndoReport(report: EditReport) -> AnyView {
    let warning = |heading: &'static str, problems: &BlockProblems| {
        let listed: Vec<_> =
            problems.first.iter().map(|(pos, what)| format!("{pos} {what}")).collect();
        let text = format!("{}. {}.", counted(problems.count, "block"), listed.join("; "));
        (!problems.is_empty()).then(|| view! { <Message tone=Tone::Warning heading text /> })
    };
    let restored = counted(report.blocks.saturating_sub(report.failed.count), "block");
    let text = match report.also_undone.len() {
        0 => format!("{restored} restored."),
        later => format!("{restored} restored, with {}.", counted(later, "later edit")),
    };
    let remark = |text: &String| view! { <Message tone=Tone::Warning text=text.clone() /> };
    view! {
        <Message tone=Tone::Good heading="Undone:" text />
        {report.warnings.iter().map(remark).collect_view()}
        {warning("Changed by someone since, and left alone:", &report.left_alone)}
        {warning("Not restored:", &report.failed)}
        {warning("Placed on the edit's blocks since, and dropped:", &report.dropped)}
    }
    .into_any()
}
