use std::num::NonZeroU32;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;

use crate::action::ReadFields;
use crate::stack::TypedItem;
use crate::text::word_enum;
use crate::{
    Coordinate, DimensionId, Error, Permission, PlayerName, Reason, ResourceId, Result, Stack,
    TypedPlace,
};

word_enum!(
    /// The last word of `/api/players/{name}/{action}`.
    PlayerVerb, "a player action" {
        /// Disconnects the player.
        Kick = "kick",
        /// Disconnects the player and keeps them out.
        Ban = "ban",
        /// Bans the address that the player is connected from.
        BanIp = "ban-ip",
        /// Lifts a ban.
        Pardon = "pardon",
        /// Makes the player an operator.
        Op = "op",
        /// Takes that away.
        Deop = "deop",
        /// Adds the player to the whitelist.
        Whitelist = "whitelist",
        /// Removes them from it.
        Unwhitelist = "unwhitelist",
        /// Changes the player's game mode.
        GameMode = "gamemode",
        /// Moves the player.
        Teleport = "teleport",
        /// Puts items into the player's inventory.
        Give = "give",
        /// Takes items out of it.
        Clear = "clear",
        /// Whispers to the player.
        Message = "message",
    }
);

impl PlayerVerb {
    /// The fields that [`PlayerAction::read`] takes for this verb.
    pub fn fields_schema(self, schemas: &mut SchemaGenerator) -> Schema {
        match self {
            Self::Pardon | Self::Op | Self::Deop | Self::Whitelist | Self::Unwhitelist => {
                schemas.subschema_for::<NoFields>()
            }
            Self::Kick | Self::BanIp => schemas.subschema_for::<ReasonFields>(),
            Self::Ban => schemas.subschema_for::<BanFields>(),
            Self::Message => schemas.subschema_for::<MessageFields>(),
            Self::Clear => schemas.subschema_for::<ClearFields>(),
            Self::GameMode => schemas.subschema_for::<ModeFields>(),
            Self::Teleport => schemas.subschema_for::<TeleportFields>(),
            Self::Give => schemas.subschema_for::<Stack>(),
        }
    }

    /// Whether its command takes players who are offline.
    pub fn takes_profile(self) -> bool {
        use PlayerVerb::*;
        matches!(self, Ban | Pardon | Op | Deop | Whitelist | Unwhitelist)
    }

    /// What it takes to do this.
    pub fn permission(self) -> Permission {
        match self {
            Self::Kick
            | Self::BanIp
            | Self::Message
            | Self::Ban
            | Self::Pardon
            | Self::Whitelist
            | Self::Unwhitelist => Permission::Moderate,
            Self::Op | Self::Deop | Self::GameMode | Self::Teleport | Self::Give | Self::Clear => {
                Permission::Administer
            }
        }
    }
}

/// Something done to one player.
#[derive(Debug, Clone, PartialEq)]
pub struct PlayerAction {
    /// The player to act on.
    pub player: PlayerName,
    /// What to do to them.
    pub verb: PlayerVerb,
    /// Refuse a name that the server has never seen. A page asks for this, since people mistype.
    pub must_be_known: bool,
    /// Private, so that it always fits the verb.
    arguments: Arguments,
    /// The item as it was typed, if that was a name and not an id.
    item_name: Option<String>,
}

/// What a [`PlayerVerb`] needs besides the player.
#[derive(Debug, Clone, PartialEq)]
pub enum Arguments {
    /// Nothing.
    None,
    /// A reason or a message.
    Text(Reason),
    /// Why a player is banned, and for how many seconds if not for good.
    Ban(Option<Reason>, Option<u32>),
    /// The new game mode.
    Mode(GameMode),
    /// The player to teleport to.
    ToPlayer(PlayerName),
    /// The place to teleport to, and its dimension if that is not the overworld.
    ToPlace([Coordinate; 3], Option<DimensionId>),
    /// What to give.
    Stack(Stack),
    /// The only item to clear.
    Item(ResourceId),
}

impl PlayerAction {
    /// A message to `player`.
    pub fn message(player: PlayerName, text: Reason) -> Self {
        Self {
            player,
            verb: PlayerVerb::Message,
            must_be_known: false,
            arguments: Arguments::Text(text),
            item_name: None,
        }
    }

    /// Reads the fields that `verb` takes, from JSON or from a form, and refuses any other.
    pub fn read(player: PlayerName, verb: PlayerVerb, fields: &impl ReadFields) -> Result<Self> {
        use PlayerVerb::*;
        let is_written = |text: &Reason| !text.as_str().is_empty();
        let arguments = match verb {
            Pardon | Op | Deop | Whitelist | Unwhitelist => {
                fields.read().map(|NoFields {}| Arguments::None)?
            }
            BanIp if !player.is_word() => {
                return Err(Error::invalid(format!(
                    "The game's ban-ip cannot take the name {player}. Find their address in the \
                     console, and ban that."
                )));
            }
            Kick | BanIp => {
                let ReasonFields { reason } = fields.read()?;
                reason.filter(is_written).map_or(Arguments::None, Arguments::Text)
            }
            Ban => {
                let BanFields { reason, seconds } = fields.read()?;
                Arguments::Ban(reason.filter(is_written), seconds.map(NonZeroU32::get))
            }
            Message => match fields.read::<MessageFields>()?.text {
                text if is_written(&text) => Arguments::Text(text),
                _ => return Err(Error::invalid("The message is empty.")),
            },
            Clear => {
                let ClearFields { item } = fields.read()?;
                item.map_or(Arguments::None, |TypedItem(id)| Arguments::Item(id))
            }
            GameMode => Arguments::Mode(fields.read::<ModeFields>()?.mode),
            Teleport => fields.read::<TeleportFields>()?.check()?,
            Give => Arguments::Stack(fields.read()?),
        };
        let ItemText { item } = fields.read()?;
        let item_name = item.filter(|text| text.parse::<ResourceId>().is_err());
        Ok(Self { item_name, ..Self::new(player, verb, arguments) })
    }

    /// Gives `stack` to `player`.
    pub fn give(player: PlayerName, stack: Stack) -> Self {
        Self::new(player, PlayerVerb::Give, Arguments::Stack(stack))
    }

    /// Moves `player` onto the middle of the block under `feet`.
    pub fn teleport(player: PlayerName, feet: crate::BlockPos, dimension: DimensionId) -> Self {
        let point = [feet.x, feet.y, feet.z].map(|it| Coordinate(it.into()));
        Self::new(player, PlayerVerb::Teleport, Arguments::ToPlace(point, Some(dimension)))
    }

    /// Lifts the ban of `player`.
    pub fn pardon(player: PlayerName) -> Self {
        Self::new(player, PlayerVerb::Pardon, Arguments::None)
    }

    fn new(player: PlayerName, verb: PlayerVerb, arguments: Arguments) -> Self {
        Self { player, verb, must_be_known: false, arguments, item_name: None }
    }

    /// Whether its item was given by name, so that only the catalog can tell its id.
    pub fn has_item_name(&self) -> bool {
        self.item_name.is_some()
    }

    /// Replaces an item that was given by name with the id that `find` has for that name.
    pub fn resolve_item(&mut self, find: impl FnOnce(&str) -> Result<ResourceId>) -> Result<()> {
        if let (Some(name), Arguments::Item(item) | Arguments::Stack(Stack { item, .. })) =
            (self.item_name.take(), &mut self.arguments)
        {
            *item = find(&name).map_err(|error| error.in_field("item"))?;
        }
        Ok(())
    }

    /// The command that does this. `write_stack` writes the item and the count of a give, whose
    /// syntax depends on the game's version.
    pub fn command(&self, write_stack: impl FnOnce(&Stack) -> String) -> String {
        let player = if self.verb.takes_profile() {
            self.player.as_profile()
        } else {
            self.player.as_entity()
        };
        let verb = match self.verb {
            PlayerVerb::Whitelist => "whitelist add",
            PlayerVerb::Unwhitelist => "whitelist remove",
            PlayerVerb::Teleport => "tp",
            PlayerVerb::Message => "tell",
            same_word => same_word.as_str(),
        };
        match &self.arguments {
            Arguments::None | Arguments::Ban(None, _) => format!("{verb} {player}"),
            Arguments::Text(text) | Arguments::Ban(Some(text), _) => {
                format!("{verb} {player} {text}")
            }
            Arguments::Mode(mode) => format!("{verb} {mode} {player}"),
            Arguments::ToPlayer(target) => format!("{verb} {player} {}", target.as_entity()),
            Arguments::ToPlace([x, y, z], None) => format!("{verb} {player} {x} {y} {z}"),
            Arguments::ToPlace([x, y, z], Some(dimension)) => {
                format!("execute in {dimension} run {verb} {player} {x} {y} {z}")
            }
            Arguments::Item(item) => format!("{verb} {player} {item}"),
            Arguments::Stack(stack) => format!("{verb} {player} {}", write_stack(stack)),
        }
    }

    /// What the verb is applied with.
    pub fn arguments(&self) -> &Arguments {
        &self.arguments
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NoFields {}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReasonFields {
    reason: Option<Reason>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ModeFields {
    mode: GameMode,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TeleportFields {
    target: Option<PlayerName>,
    x: Option<Coordinate>,
    y: Option<Coordinate>,
    z: Option<Coordinate>,
    /// In place of x, y and z: all three as the F3 screen shows them, or what F3+C copies.
    pos: Option<String>,
    dimension: Option<DimensionId>,
}

impl TeleportFields {
    fn check(self) -> Result<Arguments> {
        let (point, dimension) = match (self.target, [self.x, self.y, self.z], self.pos) {
            (Some(target), [None, None, None], None) if self.dimension.is_none() => {
                return Ok(Arguments::ToPlayer(target));
            }
            (None, [Some(x), Some(y), Some(z)], None) => ([x, y, z], self.dimension),
            (None, [None, None, None], Some(text)) => {
                let in_field = |error: Error| error.in_field("pos");
                let TypedPlace { point, dimension } = text.parse().map_err(in_field)?;
                let [x, y, z] = point.map(|it| Coordinate::try_from(it).map_err(in_field));
                ([x?, y?, z?], dimension.or(self.dimension))
            }
            _ => {
                return Err(Error::invalid(
                    "Teleport takes either a target player, or x, y and z.",
                ));
            }
        };
        Ok(Arguments::ToPlace(point, dimension.filter(|id| *id != DimensionId::overworld())))
    }
}

#[derive(Deserialize)]
struct ItemText {
    item: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct BanFields {
    reason: Option<Reason>,
    seconds: Option<NonZeroU32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct MessageFields {
    text: Reason,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ClearFields {
    item: Option<TypedItem>,
}

word_enum!(
    /// How a player plays, in the order of the game's own numbers.
    GameMode, "a game mode" {
        /// Survival.
        Survival = "survival",
        /// Creative.
        Creative = "creative",
        /// Adventure.
        Adventure = "adventure",
        /// Spectator.
        Spectator = "spectator",
    }
);

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn read(verb: PlayerVerb, fields: Value) -> Result<Arguments, String> {
        PlayerAction::read("Alex".parse().unwrap(), verb, &fields)
            .map(|action| action.arguments)
            .map_err(|error| error.to_string())
    }

    #[test]
    fn a_misspelt_field_is_refused_rather_than_ignored() {
        let error = read(PlayerVerb::Give, json!({ "item": "stone", "cuont": 5 })).unwrap_err();
        assert!(
            error.contains("unknown field `cuont`, expected one of `item`, `count`"),
            "{error}"
        );
    }

    #[test]
    fn a_teleport_has_exactly_one_destination() {
        for fields in [json!({}), json!({ "x": 1, "y": 2 }), json!({ "target": "Bo", "x": 1 })] {
            let error = read(PlayerVerb::Teleport, fields).unwrap_err();
            assert_eq!(error, "Teleport takes either a target player, or x, y and z.");
        }
    }

    #[test]
    fn a_count_outside_the_games_range_is_refused() {
        for count in [0, 6401] {
            let error = read(PlayerVerb::Give, json!({ "item": "stone", "count": count }));
            assert_eq!(error.unwrap_err(), "count: The count must be from 1 to 6400.");
        }
    }
}
