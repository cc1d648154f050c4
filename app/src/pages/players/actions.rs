//! The forms that act on one player.

use leptos::prelude::*;
use model::{GameMode, MAX_GIVE_COUNT, MAX_REASON_LENGTH, Player, PlayerVerb};

use crate::pages::Visit;
use crate::pages::parts::card;

const BAN_LENGTHS: [(&str, &str); 5] = [
    ("3600", "For an hour"),
    ("86400", "For a day"),
    ("604800", "For a week"),
    ("2592000", "For 30 days"),
    ("", "For good"),
];

struct Actions<'a> {
    visit: &'a Visit,
    player: &'a Player,
}

/// The card with all that the visitor may do, if there is anything.
pub fn actions(visit: &Visit, player: &Player) -> Option<AnyView> {
    let actions = Actions { visit, player };
    let groups = [
        ("Moderation", "row top", actions.moderation()),
        ("Rights", "row top", actions.rights()),
        ("Items", "", actions.items()),
        ("In the game", "", actions.in_the_game()),
    ];
    let group = |(title, class, forms): (&'static str, &'static str, Vec<Option<AnyView>>)| {
        let forms: Vec<_> = forms.into_iter().flatten().collect();
        (!forms.is_empty()).then(|| {
            view! {
                <h3>{title}</h3>
                <div class=class>{forms}</div>
            }
        })
    };
    let groups: Vec<_> = groups.into_iter().filter_map(group).collect();
    (!groups.is_empty()).then(|| card("Manage", groups))
}

fn field(name: &'static str, label: &'static str, required: bool) -> AnyView {
    view! {
        <input
            class="grow"
            name=name
            aria-label=label
            placeholder=label
            maxlength=MAX_REASON_LENGTH
            required=required
        />
        " "
    }
    .into_any()
}

impl Actions<'_> {
    fn moderation(&self) -> Vec<Option<AnyView>> {
        let reason = || field("reason", "Reason (optional)", false);
        let lengths = BAN_LENGTHS.map(|(seconds, label)| {
            view! {
                <option value=seconds selected=seconds.is_empty()>
                    {label}
                </option>
            }
        });
        let term = view! {
            {reason()}
            <select name="seconds" aria-label="How long">
                {lengths}
            </select>
        };
        vec![
            self.asking(PlayerVerb::Kick, "Kick", "is disconnected, and can come back.", reason()),
            self.asking(PlayerVerb::Ban, "Ban", "is disconnected and kept out.", term.into_any()),
            self.asking(
                PlayerVerb::BanIp,
                "Ban address",
                "and everyone else at their address is kept out.",
                reason(),
            ),
            self.form(PlayerVerb::Pardon, "Pardon", ()),
        ]
    }

    fn rights(&self) -> Vec<Option<AnyView>> {
        vec![
            self.form(PlayerVerb::Whitelist, "Add to whitelist", ()),
            self.form(PlayerVerb::Unwhitelist, "Remove from whitelist", ()),
            self.asking(PlayerVerb::Op, "Op", "can then run any command.", ().into_any()),
            self.form(PlayerVerb::Deop, "Deop", ()),
        ]
    }

    fn items(&self) -> Vec<Option<AnyView>> {
        let stack = view! {
            <div class="stack-fields">
                {field("item", "Item id, such as diamond_sword", true)}
                <input
                    name="count"
                    type="number"
                    value="1"
                    min="1"
                    max=MAX_GIVE_COUNT
                    size="4"
                    aria-label="Count"
                /> {field("enchantments", "Enchantments: sharpness 5, mending", false)}
                {field("name", "Name", false)}
            </div>
        };
        let only = field("item", "Only this item id (optional)", false);
        vec![
            self.form(PlayerVerb::Give, "Give", stack),
            self.asking(
                PlayerVerb::Clear,
                "Clear items",
                "loses these items for good: all of them, unless you name one.",
                only,
            ),
        ]
    }

    fn in_the_game(&self) -> Vec<Option<AnyView>> {
        let modes = GameMode::ALL.iter().map(|mode| view! { <option>{mode.as_str()}</option> });
        let modes = view! {
            <select class="grow" name="mode" aria-label="Game mode">
                {modes.collect_view()}
            </select>
        };
        let axis = |name: &'static str| {
            view! {
                <input
                    class="grow"
                    name=name
                    type="number"
                    step="any"
                    size="6"
                    aria-label=name
                    placeholder=name
                    required
                />
                " "
            }
        };
        let place = view! {
            {["x", "y", "z"].map(axis)}
            <select name="dimension" aria-label="Dimension">
                <option value="overworld">"Overworld"</option>
                <option value="the_nether">"Nether"</option>
                <option value="the_end">"End"</option>
            </select>
        };
        vec![
            self.form(PlayerVerb::Message, "Send", field("text", "A private message", true)),
            self.form(PlayerVerb::GameMode, "Set mode", modes),
            self.form(PlayerVerb::Teleport, "Teleport", field("target", "To a player", true)),
            self.form(PlayerVerb::Teleport, "Teleport", place),
        ]
    }

    fn with_player(&self, fields: impl IntoView) -> AnyView {
        view! {
            <input type="hidden" name="player" value=self.player.name.clone() />
            {fields}
        }
        .into_any()
    }

    fn form(
        &self,
        verb: PlayerVerb,
        label: &'static str,
        fields: impl IntoView,
    ) -> Option<AnyView> {
        let fields = self.with_player(view! {
            {fields}
            " "
            <button type="submit">{label}</button>
        });
        self.visit
            .may(verb.permission())
            .then(|| self.visit.form(&format!("players/{verb}"), "row action", fields))
    }

    fn asking(
        &self,
        verb: PlayerVerb,
        label: &'static str,
        effect: &str,
        fields: AnyView,
    ) -> Option<AnyView> {
        let (action, question) =
            (format!("players/{verb}"), format!("{} {effect}", self.player.name));
        self.visit
            .may(verb.permission())
            .then(|| self.visit.confirmed_with(&action, label, question, self.with_player(fields)))
    }
}
