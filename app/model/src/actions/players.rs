//! Who is on the server, and what can be done to them.

use std::net::Ipv4Addr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::action::Method::{Delete, Get, Post};
use crate::action::{Action, ApiRequest, Audit, Fields, Form, Route, path_word};
use crate::{
    Arguments, Gift, GiftId, IpBan, Notice, Outcome, Permission, PlayerAction, PlayerList,
    PlayerOrder, PlayerVerb, Profile, Reason, Reply, Result, length_of_time,
};

/// Lists the players whom the server knows. Who is online is as the game last said.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ListPlayers {
    /// Part of the name, in any letter case.
    pub q: String,
    /// How many to list at most.
    pub limit: Option<usize>,
    /// How many to leave out at the start.
    pub offset: usize,
    /// In which order.
    pub sort: PlayerOrder,
}

impl Action for ListPlayers {
    type Output = PlayerList;
    const NAME: &str = "player.list";
    const PERMISSION: Permission = Permission::ViewPlayers;
    const ROUTE: Option<Route<Self>> = Some(
        Route::new(
            Get,
            "/api/roster",
            "Everyone whom the server knows, without waiting for the game",
        )
        .json(),
    );
}

/// The same, after asking the game who is online. It fails if the game cannot say, because
/// `online: false` for everyone would be a wrong answer to a program.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct QueryPlayers(pub ListPlayers);

impl Action for QueryPlayers {
    type Output = PlayerList;
    const NAME: &str = "player.query";
    const PERMISSION: Permission = Permission::ViewPlayers;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/players", "Everyone whom the server knows").json());
}

/// Asks only who was online when the game last said. This reads no file.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ListOnline {}

impl Action for ListOnline {
    type Output = PlayerList;
    const NAME: &str = "player.online";
    const PERMISSION: Permission = Permission::View;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/online", "Who was online when the game last said").json());
}

/// Asks for all that is known of one player.
#[derive(Deserialize, JsonSchema)]
pub struct GetProfile {
    /// Their name or their UUID.
    pub name: String,
}

impl Action for GetProfile {
    type Output = Profile;
    const NAME: &str = "player.profile";
    const PERMISSION: Permission = Permission::ViewPlayers;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/players/{name}", "One player, by name or UUID").json());
}

impl Action for PlayerAction {
    type Output = Reply;
    const NAME: &str = "player";
    const PERMISSION: Permission = Permission::Moderate;
    const ROUTE: Option<Route<Self>> = Some(
        Route::with_reader(
            Post,
            "/api/players/{name}/{action}",
            "Act on a player",
            Self::from_request,
        )
        .taking(Self::fields_schema)
        .json(),
    );
    const FORM: Option<Form<Self>> = Some(
        Form::with_reader("/forms/players/{action}", Self::from_form, Notice::reply)
            .remembering(&["player"]),
    );

    fn permission(&self) -> Permission {
        self.verb.permission()
    }

    fn audit(&self) -> Audit {
        Audit::Change(match self.arguments() {
            Arguments::Ban(_, Some(seconds)) => {
                format!("{} (for {})", self.description(), length_of_time(u64::from(*seconds)))
            }
            _ => self.description(),
        })
    }

    fn audit_name(&self) -> String {
        format!("player.{}", self.verb)
    }

    fn outcome(reply: &Reply) -> (Outcome, String) {
        reply.for_audit()
    }
}

impl PlayerAction {
    /// The command, with the stack of a give in words, since its syntax depends on the version.
    fn description(&self) -> String {
        self.command(|stack| {
            let details: String = stack.details().map(|it| format!(" ({it})")).collect();
            format!("{} {}{details}", stack.item, stack.count.get())
        })
    }

    fn from_request(ApiRequest { mut fields, body }: ApiRequest) -> Result<Self> {
        let verb = path_word(&fields.take("action"))?;
        Self::read(fields.take_parsed("name")?, verb, &Value::from(body))
    }

    fn from_form(mut fields: Fields) -> Result<Self> {
        let (verb, player) = (fields.take("action").parse()?, fields.take_parsed("player")?);
        let is_sure_of_name = fields.take_flag("sure_of_name");
        let mut action = Self::read(player, verb, &fields)?;
        action.must_be_known = verb == PlayerVerb::Give && !is_sure_of_name;
        Ok(action)
    }

    fn fields_schema(schemas: &mut SchemaGenerator) -> Schema {
        let titled = |verb: &PlayerVerb| json_schema!({ "title": verb, "allOf": [verb.fields_schema(schemas)] });
        let choices: Vec<_> = PlayerVerb::ALL.iter().map(titled).collect();
        let description = "The choice whose title is the action in the path.";
        json_schema!({ "description": description, "anyOf": choices })
    }
}

/// Lists the gives that have not been delivered.
#[derive(Deserialize, JsonSchema)]
pub struct ListGifts {}

impl Action for ListGifts {
    type Output = Vec<Gift>;
    const NAME: &str = "gift.list";
    const PERMISSION: Permission = Permission::ViewPlayers;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/gifts", "The gives that wait for their player").list("gifts"));
}

/// Drops a give that has not been delivered.
#[derive(Deserialize, JsonSchema)]
pub struct CancelGift {
    /// The give.
    pub id: GiftId,
}

impl Action for CancelGift {
    type Output = ();
    const NAME: &str = "gift.cancel";
    const PERMISSION: Permission = Permission::Administer;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Delete, "/api/gifts/{id}", "Cancel a stored give"));
    const FORM: Option<Form<Self>> =
        Some(Form::new("/forms/gifts/{id}/cancel", |()| Notice::done("The give is dropped.")));

    fn audit(&self) -> Audit {
        Audit::Change(format!("gift {}", self.id))
    }
}

/// Lists the banned addresses.
#[derive(Deserialize, JsonSchema)]
pub struct ListIpBans {}

impl Action for ListIpBans {
    type Output = Vec<IpBan>;
    const NAME: &str = "ip.list";
    const PERMISSION: Permission = Permission::Moderate;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Get, "/api/ip-bans", "The banned addresses").list("bans"));
}

/// Bans an address. The game's `ban-ip` cannot read an IPv6 one.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BanIp {
    /// The address.
    pub ip: Ipv4Addr,
    /// What the players at that address are told.
    pub reason: Option<Reason>,
}

impl BanIp {
    /// The command that does this.
    pub fn command(&self) -> String {
        let reason = self.reason.as_ref().map_or("", Reason::as_str);
        format!("ban-ip {} {reason}", self.ip).trim_end().to_owned()
    }
}

impl Action for BanIp {
    type Output = Reply;
    const NAME: &str = "ip.ban";
    const PERMISSION: Permission = Permission::Moderate;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Post, "/api/ip-bans", "Ban an address").json());
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/ip-bans", Notice::reply));

    fn audit(&self) -> Audit {
        Audit::Change(self.command())
    }

    fn outcome(reply: &Reply) -> (Outcome, String) {
        reply.for_audit()
    }
}

/// Lifts the ban of an address.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
pub struct PardonIp {
    /// The address.
    pub ip: Ipv4Addr,
}

impl Action for PardonIp {
    type Output = Reply;
    const NAME: &str = "ip.pardon";
    const PERMISSION: Permission = Permission::Moderate;
    const ROUTE: Option<Route<Self>> =
        Some(Route::new(Delete, "/api/ip-bans/{ip}", "Pardon an address").json());
    const FORM: Option<Form<Self>> = Some(Form::new("/forms/ip-bans/pardon", Notice::reply));

    fn audit(&self) -> Audit {
        Audit::Change(self.ip.to_string())
    }

    fn outcome(reply: &Reply) -> (Outcome, String) {
        reply.for_audit()
    }
}
