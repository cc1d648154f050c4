//! The forms that act on one player. Only those that can have an effect are offered.

use leptos::prelude::*;
use model::action::FormTarget;
use model::{GameMode, MAX_GIVE_COUNT, MAX_REASON_LENGTH, Player, PlayerAction, PlayerVerb};

use crate::components::{
    ActionForm, Card, Confirmation, ConfirmedForm, DimensionSelect, Field, Hidden, Select,
};
use crate::context::page_context;

/// Each choice's seconds, and its label.
const BAN_LENGTHS: [(&str, &str); 5] = [
    ("3600", "For an hour"),
    ("86400", "For a day"),
    ("604800", "For a week"),
    ("2592000", "For 30 days"),
    ("", "For good"),
];

/// One form of the card.
struct PlayerForm {
    verb: PlayerVerb,
    label: &'static str,
    /// What happens to the player, for a form that asks first. It follows their name.
    effect: Option<&'static str>,
    fields: fn() -> AnyView,
}

/// Everything that the user may do to `player`, if there is anything.
#[component]
pub fn ManagePlayerCard(player: Player) -> Option<AnyView> {
    let context = page_context();
    // Without the server's folder, it is not known which lists a player is on.
    let has_lists = context.status.world.path.is_some() || context.status.log.path.is_some();
    let applies = |verb| match verb {
        PlayerVerb::Give => true,
        _ if !verb.takes_profile() => {
            player.online && (verb != PlayerVerb::BanIp || !player.banned)
        }
        _ if !has_lists => true,
        PlayerVerb::Ban | PlayerVerb::Pardon => player.banned == (verb == PlayerVerb::Pardon),
        PlayerVerb::Op | PlayerVerb::Deop => player.op == (verb == PlayerVerb::Deop),
        _ => player.whitelisted == (verb == PlayerVerb::Unwhitelist),
    };
    let groups = [
        ("Moderation", "row top", moderation_forms()),
        ("Rights", "row top", rights_forms()),
        ("Items", "actions", item_forms()),
        ("In the game", "actions", in_game_forms()),
    ];
    let group = |(title, class, forms): (&'static str, &'static str, Vec<PlayerForm>)| {
        let offered = forms
            .into_iter()
            .filter(|form| context.allows(form.verb.permission()) && applies(form.verb));
        let forms: Vec<_> = offered.map(|form| form.view(&player.name)).collect();
        (!forms.is_empty()).then(|| view! { <h3 data-key=title>{title}</h3> <div class=class data-key=title>{forms}</div> })
    };
    let groups: Vec<_> = groups.into_iter().filter_map(group).collect();
    (!groups.is_empty()).then(|| view! { <Card title="Manage">{groups}</Card> }.into_any())
}

/// Gives a player's ban another end.
#[component]
pub fn BanEndForm(player: String) -> AnyView {
    let form = PlayerForm::new(PlayerVerb::Ban, "Change its end")
        .confirmed("stays banned until then, counted from now.");
    form.with_fields(ban_length).view(&player)
}

impl PlayerForm {
    fn new(verb: PlayerVerb, label: &'static str) -> Self {
        Self { verb, label, effect: None, fields: || ().into_any() }
    }

    fn confirmed(self, effect: &'static str) -> Self {
        Self { effect: Some(effect), ..self }
    }

    fn with_fields(self, fields: fn() -> AnyView) -> Self {
        Self { fields, ..self }
    }

    fn view(self, player: &str) -> AnyView {
        let Self { verb, label, effect, fields } = self;
        let (target, name) = (FormTarget::with::<PlayerAction>(verb), player.to_owned());
        match effect.map(|effect| format!("{player} {effect}")) {
            Some(warning) => view! {
                <ConfirmedForm target variant=label label warning><Hidden name="player" value=name /> {fields()}</ConfirmedForm>
            }
            .into_any(),
            None => view! {
                <ActionForm target variant=label class="row action">
                    <Hidden name="player" value=name /> {fields()} " " <button type="submit">{label}</button>
                </ActionForm>
            }
            .into_any(),
        }
    }
}

fn reason() -> AnyView {
    view! { <Field name="reason" label="Reason (optional)" compact=true max_length=MAX_REASON_LENGTH /> }.into_any()
}

fn ban_length() -> AnyView {
    let options = BAN_LENGTHS.map(|(seconds, label)| (seconds.to_owned(), label.to_owned())).into();
    view! { <Select name="seconds" label="How long" compact=true options /> }.into_any()
}

fn moderation_forms() -> Vec<PlayerForm> {
    vec![
        PlayerForm::new(PlayerVerb::Kick, "Kick")
            .confirmed("is disconnected, and can come back.")
            .with_fields(reason),
        PlayerForm::new(PlayerVerb::Ban, "Ban")
            .confirmed("is kept out.")
            .with_fields(|| (reason(), ban_length()).into_any()),
        PlayerForm::new(PlayerVerb::BanIp, "Ban address")
            .confirmed("and everyone else at their address are kept out.")
            .with_fields(reason),
        PlayerForm::new(PlayerVerb::Pardon, "Pardon"),
    ]
}

fn rights_forms() -> Vec<PlayerForm> {
    vec![
        PlayerForm::new(PlayerVerb::Whitelist, "Add to whitelist"),
        PlayerForm::new(PlayerVerb::Unwhitelist, "Remove from whitelist"),
        PlayerForm::new(PlayerVerb::Op, "Op").confirmed("can then run any command."),
        PlayerForm::new(PlayerVerb::Deop, "Deop"),
    ]
}

fn item_forms() -> Vec<PlayerForm> {
    let stack = || {
        view! {
            <div class="stack-fields">
                <Field name="item" label="Item, such as Diamond Sword" compact=true list="item-suggestions" required=true />
                <Field name="count" label="Count" compact=true kind="number" value="1" range=[1, MAX_GIVE_COUNT] />
                <Field name="enchantments" label="Enchantments: sharpness 5, mending" compact=true />
                <Field name="name" label="Name" compact=true max_length=64 />
                <Confirmation name="sure_of_name" about="player" label="Keep it for this name anyway" />
            </div>
            <datalist id="item-suggestions"></datalist>
        }
        .into_any()
    };
    let only = || {
        view! { <Field name="item" label="Only this item (optional)" compact=true list="item-suggestions" /> }.into_any()
    };
    vec![
        PlayerForm::new(PlayerVerb::Give, "Give").with_fields(stack),
        PlayerForm::new(PlayerVerb::Clear, "Clear items")
            .confirmed("permanently loses all their items, or only the kind that you name.")
            .with_fields(only),
    ]
}

fn in_game_forms() -> Vec<PlayerForm> {
    let message = || {
        view! { <Field name="text" label="A private message" compact=true max_length=MAX_REASON_LENGTH required=true /> }.into_any()
    };
    let mode = || {
        let options =
            GameMode::ALL.iter().map(|mode| (mode.to_string(), mode.to_string())).collect();
        view! { <Select name="mode" label="Game mode" compact=true options /> }.into_any()
    };
    let other_player = || {
        view! { <Field name="target" label="Another player" compact=true required=true /> }
            .into_any()
    };
    let position = || {
        view! { <Field name="pos" label="x y z, or paste from F3" compact=true required=true /> <DimensionSelect compact=true /> }.into_any()
    };
    vec![
        PlayerForm::new(PlayerVerb::Message, "Send").with_fields(message),
        PlayerForm::new(PlayerVerb::GameMode, "Set mode").with_fields(mode),
        PlayerForm::new(PlayerVerb::Teleport, "Bring to").with_fields(other_player),
        PlayerForm::new(PlayerVerb::Teleport, "Teleport").with_fields(position),
    ]
}
