//! Arguments that select players and other entities.

use std::ops::RangeInclusive;

use super::parser::{Parsed, Parser, SyntaxError};
use super::{Context, Outcome};
use crate::game::position;
use crate::level::uuid_of;
use crate::nbt::{Compound, Fields};
use crate::text::text;

const PLAYER: &str = "minecraft:player";
const MAX_NAME_LENGTH: usize = 16;

/// An entity as it was when it was selected.
#[derive(Debug, Clone)]
pub struct Entity {
    pub name: String,
    pub kind: String,
    pub dimension: usize,
    pub pos: [f64; 3],
    pub data: Compound,
}

impl Entity {
    /// Only a player has its true size. Anything else is a small cube, about as thin as a frame.
    fn bounds(&self, axis: usize) -> (f64, f64) {
        let (below, above) = match (&*self.kind, axis) {
            (PLAYER, 1) => (0.0, 1.8),
            (PLAYER, _) => (0.3, 0.3),
            _ => (0.03, 0.03),
        };
        (self.pos[axis] - below, self.pos[axis] + above)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Selector {
    /// A player's name, or any entity's UUID.
    name: Option<String>,
    /// The option `name`, which unlike a bare name minds letter case.
    exact_name: Option<String>,
    is_self: bool,
    only_players: bool,
    /// An id, and whether it is wanted or excluded.
    kinds: Vec<(String, bool)>,
    origin: [Option<f64>; 3],
    extent: [Option<f64>; 3],
    distance: Option<RangeInclusive<f64>>,
    limit: Option<usize>,
}

impl Selector {
    pub fn find(&self, context: &Context) -> Vec<Entity> {
        let game = &*context.game;
        let named = game.players().iter().filter(|player| {
            self.name.as_ref().is_none_or(|it| {
                player.name.eq_ignore_ascii_case(it) || player.uuid.to_string() == *it
            })
        });
        let players = named.map(|player| Entity {
            name: player.name.clone(),
            kind: PLAYER.into(),
            dimension: player.dimension,
            pos: player.pos,
            data: player.saved(game.mode),
        });
        let levels = game.levels.iter().enumerate().filter(|_| !self.only_players);
        let others = levels.flat_map(|(dimension, level)| {
            let is_meant = |data: &&Compound| {
                self.name.is_none() || uuid_of(data).map(|it| it.to_string()) == self.name
            };
            level.loaded_entities().filter(is_meant).filter_map(move |data| {
                let (kind, mut data) = (data.text("id")?.to_owned(), data.clone());
                data.remove("id");
                Some(Entity { name: title(&kind), kind, dimension, pos: position(&data)?, data })
            })
        });
        let candidates: Vec<_> = match self.is_self {
            true => context.source.entity.iter().cloned().collect(),
            false => players.chain(others).collect(),
        };
        let found = candidates.into_iter().filter(|entity| self.accepts(entity, context));
        found.take(self.limit.unwrap_or(usize::MAX)).collect()
    }

    fn accepts(&self, entity: &Entity, context: &Context) -> bool {
        let origin = |axis: usize| self.origin[axis].unwrap_or(context.source.pos[axis]);
        let distance =
            (0..3).map(|axis| (entity.pos[axis] - origin(axis)).powi(2)).sum::<f64>().sqrt();
        let overlaps = |axis: usize| {
            let (extent, (low, high)) = (self.extent[axis].unwrap_or(0.0), entity.bounds(axis));
            high > origin(axis) + extent.min(0.0) && low < origin(axis) + extent.max(0.0) + 1.0
        };
        let has_box = self.extent != [None; 3];
        let is_local = has_box || self.origin != [None; 3] || self.distance.is_some();
        (!is_local || entity.dimension == context.source.dimension)
            && self.exact_name.as_ref().is_none_or(|name| *name == entity.name)
            && self.kinds.iter().all(|(kind, is_wanted)| (entity.kind == *kind) == *is_wanted)
            && self.distance.as_ref().is_none_or(|range| range.contains(&distance))
            && (!has_box || (0..3).all(overlaps))
    }

    pub fn one(&self, context: &Context) -> Outcome<Entity> {
        self.find(context).pop().ok_or(text!("argument.entity.notfound.entity"))
    }

    /// The names of the selected players, of whom there has to be one.
    pub fn players(&self, context: &Context) -> Outcome<Vec<String>> {
        let players = self.find(context).into_iter().filter(|it| it.kind == PLAYER);
        let names: Vec<_> = players.map(|it| it.name).collect();
        if names.is_empty() { Err(text!("argument.entity.notfound.player")) } else { Ok(names) }
    }
}

/// `Item Frame` for `minecraft:item_frame`.
pub fn title(id: &str) -> String {
    let words = id.rsplit(':').take(1).flat_map(|name| name.split('_'));
    let words = words.filter_map(|word| word.split_at_checked(1));
    words.map(|(first, rest)| first.to_uppercase() + rest).collect::<Vec<_>>().join(" ")
}

impl Parser<'_> {
    pub fn entities(&mut self) -> Parsed<Selector> {
        let start = self.cursor;
        let players = Selector { only_players: true, ..Selector::default() };
        if !self.eat('@') {
            let name = self.string()?;
            let only_players = uuid::Uuid::try_parse(&name).is_err();
            if only_players && !(1..=MAX_NAME_LENGTH).contains(&name.len()) {
                return Err(SyntaxError::at(start, text!("argument.entity.invalid")));
            }
            return Ok(Selector { name: Some(name), limit: Some(1), only_players, ..players });
        }
        let mut selector = match self.take() {
            Some('a') => players,
            Some('p' | 'r') => Selector { limit: Some(1), ..players },
            Some('e') => Selector::default(),
            Some('s') => Selector { is_self: true, limit: Some(1), ..players },
            _ => {
                let message = text!("argument.entity.selector.unknown", self.since(start));
                return Err(SyntaxError::at(start + 1, message));
            }
        };
        if self.eat('[') {
            self.separated(']', |parser| parser.selector_option(&mut selector))?;
        }
        Ok(selector)
    }

    pub fn entity(&mut self) -> Parsed<Selector> {
        let selector = self.entities()?;
        if selector.limit == Some(1) {
            Ok(selector)
        } else {
            Err(SyntaxError::at(0, text!("argument.entity.toomany")))
        }
    }

    pub fn players(&mut self) -> Parsed<Selector> {
        let selector = self.entities()?;
        if selector.only_players {
            Ok(selector)
        } else {
            Err(SyntaxError::at(0, text!("argument.player.entities")))
        }
    }

    fn selector_option(&mut self, selector: &mut Selector) -> Parsed<()> {
        let (start, name) = (self.cursor, self.unquoted());
        if !self.skip_spaces().eat('=') {
            return Err(SyntaxError::at(start, text!("argument.entity.options.valueless", name)));
        }
        self.skip_spaces();
        let axis = name.chars().last().and_then(|it| "xyz".find(it)).unwrap_or(0);
        match name {
            "x" | "y" | "z" => selector.origin[axis] = Some(self.decimal()?),
            "dx" | "dy" | "dz" => selector.extent[axis] = Some(self.decimal()?),
            "distance" => selector.distance = Some(self.range()?),
            "name" => selector.exact_name = Some(self.string()?),
            "limit" => selector.limit = Some(self.integer_from(1)? as usize),
            "type" => {
                let (is_wanted, kind) = (!self.eat('!'), self.id()?);
                selector.only_players |= is_wanted && kind == PLAYER;
                selector.kinds.push((kind, is_wanted));
            }
            _ => {
                return Err(SyntaxError::at(start, text!("argument.entity.options.unknown", name)));
            }
        }
        Ok(())
    }

    fn range(&mut self) -> Parsed<RangeInclusive<f64>> {
        let (start, range) = (self.cursor, self.take_while(|it| it.is_ascii_digit() || it == '.'));
        let (least, most) = range.split_once("..").unwrap_or((range, range));
        if least.is_empty() && most.is_empty() {
            return Err(SyntaxError::at(start, text!("argument.range.empty")));
        }
        let bound = |digits: &str, open: f64| match digits {
            "" => Ok(open),
            _ => digits
                .parse()
                .map_err(|_| SyntaxError::at(start, text!("parsing.double.invalid", digits))),
        };
        Ok(bound(least, 0.0)?..=bound(most, f64::INFINITY)?)
    }
}
