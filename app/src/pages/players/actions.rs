//! The forms that act on one player.

use leptos::prelude::*;
use model::action::FormTarget;
use model::{GameMode, MAX_GIVE_COUNT, MAX_REASON_LENGTH, PlayerAction, PlayerVerb};

use crate::components::{ActionForm, Card, ConfirmedForm, DimensionSelect};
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
    fields: Option<AnyView>,
}

/// Everything that the user may do to `player`, if there is anything.
#[component]
pub fn ManagePlayerCard(player: String) -> Option<AnyView> {
    let context = page_context();
    let groups = [
        ("Moderation", "row top", moderation_forms()),
        ("Rights", "row top", rights_forms()),
        ("Items", "", item_forms()),
        ("In the game", "", in_game_forms()),
    ];
    let group = |(title, class, forms): (&'static str, &'static str, Vec<PlayerForm>)| {
        let allowed = forms.into_iter().filter(|form| context.allows(form.verb.permission()));
        let forms: Vec<_> = allowed.map(|form| form.view(player.clone())).collect();
        (!forms.is_empty()).then(|| view! { <h3>{title}</h3> <div class=class>{forms}</div> })
    };
    let groups: Vec<_> = groups.into_iter().filter_map(group).collect();
    (!groups.is_empty()).then(|| view! { <Card title="Manage">{groups}</Card> }.into_any())
}

impl PlayerForm {
    fn new(verb: PlayerVerb, label: &'static str) -> Self {
        Self { verb, label, effect: None, fields: None }
    }

    fn confirmed(self, effect: &'static str) -> Self {
        Self { effect: Some(effect), ..self }
    }

    fn with_fields(self, fields: AnyView) -> Self {
        Self { fields: Some(fields), ..self }
    }

    fn view(self, player: String) -> AnyView {
        let Self { verb, label, effect, fields } = self;
        let target = FormTarget::with::<PlayerAction>(verb);
        let warning = effect.map(|effect| format!("{player} {effect}"));
        let fields = view! { <input type="hidden" name="player" value=player /> {fields} };
        match warning {
            Some(warning) => {
                view! { <ConfirmedForm target label warning>{fields}</ConfirmedForm> }.into_any()
            }
            None => view! {
                <ActionForm target class="row action">
                    {fields} " " <button type="submit">{label}</button>
                </ActionForm>
            }
            .into_any(),
        }
    }
}

fn text_field(name: &'static str, label: &'static str, required: bool) -> AnyView {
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

fn moderation_forms() -> Vec<PlayerForm> {
    let reason = || text_field("reason", "Reason (optional)", false);
    let lengths = BAN_LENGTHS.map(|(seconds, label)| {
        view! { <option value=seconds selected=seconds.is_empty()>{label}</option> }
    });
    let reason_and_length = view! {
        {reason()}
        <select name="seconds" aria-label="How long">{lengths}</select>
    };
    vec![
        PlayerForm::new(PlayerVerb::Kick, "Kick")
            .confirmed("is disconnected, and can come back.")
            .with_fields(reason()),
        PlayerForm::new(PlayerVerb::Ban, "Ban")
            .confirmed("is disconnected and kept out.")
            .with_fields(reason_and_length.into_any()),
        PlayerForm::new(PlayerVerb::BanIp, "Ban address")
            .confirmed("and everyone else at their address are kept out.")
            .with_fields(reason()),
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
    let stack = view! {
        <div class="stack-fields">
            {text_field("item", "Item, such as Diamond Sword", true)}
            <input
                name="count"
                type="number"
                value="1"
                min="1"
                max=MAX_GIVE_COUNT
                size="4"
                aria-label="Count"
            />
            {text_field("enchantments", "Enchantments: sharpness 5, mending", false)}
            {text_field("name", "Name", false)}
        </div>
    };
    vec![
        PlayerForm::new(PlayerVerb::Give, "Give").with_fields(stack.into_any()),
        PlayerForm::new(PlayerVerb::Clear, "Clear items")
            .confirmed("permanently loses all their items, or only the kind that you name.")
            .with_fields(text_field("item", "Only this item id (optional)", false)),
    ]
}

fn in_game_forms() -> Vec<PlayerForm> {
    let modes = GameMode::ALL.iter().map(|mode| view! { <option>{mode.as_str()}</option> });
    let mode = view! {
        <select class="grow" name="mode" aria-label="Game mode">{modes.collect_view()}</select>
    };
    let position =
        view! { {text_field("pos", "To x y z, or paste from F3", true)} <DimensionSelect /> };
    let message = text_field("text", "A private message", true);
    let other_player = text_field("target", "To a player", true);
    vec![
        PlayerForm::new(PlayerVerb::Message, "Send").with_fields(message),
        PlayerForm::new(PlayerVerb::GameMode, "Set mode").with_fields(mode.into_any()),
        PlayerForm::new(PlayerVerb::Teleport, "Teleport").with_fields(other_player),
        PlayerForm::new(PlayerVerb::Teleport, "Teleport").with_fields(position.into_any()),
    ]
}
