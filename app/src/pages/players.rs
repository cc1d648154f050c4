use leptos::prelude::*;
use model::{
    MAX_GIVE_COUNT, MAX_REASON_LENGTH, Player, PlayerList, PlayerName, PlayerVerb, Result,
};

use super::Visit;
use super::parts::{badge, card, problem};
use crate::widgets::{self, Tone};

/// Who is on the server, and what can be done to the `chosen` one.
pub fn players(
    visit: &Visit,
    list: &Result<PlayerList>,
    chosen: Option<Result<PlayerName>>,
) -> String {
    visit.page("Players", "Who is online or on the server's lists.", || {
        if let Some(help) = visit.connection_help() {
            return help;
        }
        let known = list.as_ref().map(|list| &list.players[..]).unwrap_or_default();
        let name = chosen.as_ref().and_then(|chosen| chosen.as_ref().ok());
        let title = list.as_ref().map_or("Players".into(), |it| format!("{} of {} online", it.online, it.max));
        let roster = view! {
            {list.as_ref().err().map(problem)}
            {list.iter().flat_map(|it| &it.warnings).map(|it| widgets::message(Tone::Warning, "", it)).collect_view()}
            <ul class="roster">{known.iter().map(|player| entry(player, name)).collect_view()}</ul>
            <form class="row" action="/players">
                <input class="grow" name="player" aria-label="Another player's name" placeholder="Another name" required />
                " "
                <button type="submit">"Manage"</button>
            </form>
        };
        let actions = match &chosen {
            Some(Ok(name)) => card(name.as_str(), Actions { visit, name, known }.view()),
            Some(Err(error)) => card("Manage", problem(error)),
            None => card("Manage", view! { <p class="muted">"Pick a player, or type a name."</p> }),
        };
        view! { <div class="split" class:chosen=chosen.is_some()>{card(title, roster)} {actions}</div> }.into_any()
    })
}

fn is_named(player: &Player, name: &PlayerName) -> bool {
    player.name.eq_ignore_ascii_case(name.as_str())
}

fn entry(player: &Player, chosen: Option<&PlayerName>) -> AnyView {
    let query = serde_urlencoded::to_string([("player", &player.name)]).unwrap_or_default();
    let is_chosen = chosen.is_some_and(|name| is_named(player, name));
    view! {
        <li>
            <a href=format!("/players?{query}") aria-current=is_chosen.then_some("true")>
                <b>{player.name.clone()}</b>
                {badges(player)}
            </a>
        </li>
    }
    .into_any()
}

fn badges(player: &Player) -> AnyView {
    let marks = [
        (player.online, Tone::Good, "online"),
        (player.op, Tone::Warning, "op"),
        (player.whitelisted, Tone::Plain, "whitelisted"),
        (player.banned, Tone::Bad, "banned"),
    ];
    let shown = marks.into_iter().filter(|&(applies, ..)| applies);
    shown.map(|(_, tone, text)| (" ", badge(tone, text))).collect_view().into_any()
}

struct Actions<'a> {
    visit: &'a Visit,
    name: &'a PlayerName,
    known: &'a [Player],
}

impl Actions<'_> {
    fn view(&self) -> AnyView {
        use PlayerVerb::*;
        let player = self.known.iter().find(|player| is_named(player, self.name));
        let reason = || {
            view! { <input class="grow" name="reason" aria-label="Reason" placeholder="Reason (optional)" maxlength=MAX_REASON_LENGTH /> }
        };
        let axis = |name: &'static str| {
            view! { <input class="grow" name=name type="number" step="any" size="6" aria-label=name placeholder=name required /> " " }
        };
        let modes =
            model::GameMode::ALL.iter().map(|mode| view! { <option>{mode.as_str()}</option> });
        let modes = view! { <select class="grow" name="mode" aria-label="Game mode">{modes.collect_view()}</select> };
        let item = view! {
            <input class="grow" name="item" aria-label="Item id" placeholder="Item id" required />
            " "
            <input name="count" type="number" value="1" min="1" max=MAX_GIVE_COUNT size="4" aria-label="Count" />
        };
        let target = view! { <input class="grow" name="target" aria-label="Player to teleport to" placeholder="To a player" required /> };
        let place = view! {
            {["x", "y", "z"].map(axis)}
            <select name="dimension" aria-label="Dimension">
                <option value="overworld">"Overworld"</option>
                <option value="the_nether">"Nether"</option>
                <option value="the_end">"End"</option>
            </select>
        };
        view! {
            <p>{player.map(badges)} " " <code class="muted">{player.and_then(|it| it.uuid.clone())}</code></p>
            {group("In the game", "", [
                self.form(Give, "Give", item),
                self.form(GameMode, "Set mode", modes),
                self.form(Teleport, "Teleport", target),
                self.form(Teleport, "Teleport", place),
            ])}
            {group("Rights", "row", [
                self.form(Whitelist, "Add to whitelist", ()),
                self.form(Unwhitelist, "Remove from whitelist", ()),
                self.form(Op, "Op", ()),
                self.form(Deop, "Deop", ()),
            ])}
            {group("Moderation", "", [
                self.form(Kick, "Kick", reason()),
                self.form(Ban, "Ban", reason()),
                self.form(Pardon, "Pardon", ()),
            ])}
        }
        .into_any()
    }

    fn form(
        &self,
        verb: PlayerVerb,
        label: &'static str,
        fields: impl IntoView,
    ) -> Option<AnyView> {
        let is_harsh = matches!(verb, PlayerVerb::Kick | PlayerVerb::Ban);
        let fields = view! {
            <input type="hidden" name="player" value=self.name.to_string() />
            {fields}
            " "
            <button type="submit" class:danger=is_harsh>{label}</button>
        };
        let form = || self.visit.form(&format!("players/{verb}"), "row action", fields.into_any());
        self.visit.may(verb.permission()).then(form)
    }
}

fn group<const N: usize>(
    title: &'static str,
    class: &'static str,
    forms: [Option<AnyView>; N],
) -> Option<AnyView> {
    let forms: Vec<_> = forms.into_iter().flatten().collect();
    (!forms.is_empty())
        .then(|| view! { <h3>{title}</h3> <div class=class>{forms}</div> }.into_any())
}
