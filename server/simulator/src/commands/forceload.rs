//! `forceload`.

use super::arguments::{Coordinates, WORLD_RADIUS};
use super::parser::{Parsed, Parser};
use super::{Action, Context, Outcome, action};
use crate::geometry::{Area, ChunkPos, chunk_of};
use crate::text::{Text, text};

const MAX_CHUNKS: i64 = 256;

fn shown((x, z): ChunkPos) -> String {
    format!("[{x}, {z}]")
}

pub fn parse(parser: &mut Parser) -> Parsed<Action> {
    match parser.keyword()? {
        "query" => match parser.optional(Parser::column_pos)? {
            Some(column) => action(move |context| query(context, column)),
            None => action(list),
        },
        "remove" if parser.eat_keyword("all") => action(|context| {
            context.level().force_loaded.clear();
            let dimension = context.level().id;
            context.announce(text!("commands.forceload.removed.all", dimension))
        }),
        verb @ ("add" | "remove") => {
            let (is_added, from) = (verb == "add", parser.next()?.column_pos()?);
            let to = parser.optional(Parser::column_pos)?.unwrap_or(from);
            action(move |context| change(context, [from, to], is_added))
        }
        _ => Err(parser.unknown_word()),
    }
}

fn query(context: &mut Context, column: Coordinates) -> Outcome {
    let (at, dimension) = (chunk_of(column.block(context)), context.level().id);
    match context.level().force_loaded.contains(&at) {
        true => context.reply(text!("commands.forceload.query.success", shown(at), dimension)),
        false => Err(text!("commands.forceload.query.failure", shown(at), dimension)),
    }
}

fn list(context: &mut Context) -> Outcome {
    let (mut chunks, dimension) =
        (Vec::from_iter(context.level().force_loaded.clone()), context.level().id);
    // The game sorts them as numbers that have z in the upper half.
    chunks.sort_by_key(|&(x, z)| (z, x as u32));
    let list = Text::from(chunks.iter().copied().map(shown).collect::<Vec<_>>().join(", "));
    context.reply(match chunks.len() {
        0 => text!("commands.forceload.added.none", dimension),
        1 => text!("commands.forceload.list.single", dimension, list),
        count => text!("commands.forceload.list.multiple", count, dimension, list),
    })
}

fn change(context: &mut Context, columns: [Coordinates; 2], is_added: bool) -> Outcome {
    let corners = columns.map(|it| it.block(context));
    if !corners.as_flattened().iter().all(|it| (-WORLD_RADIUS..WORLD_RADIUS).contains(it)) {
        return Err(text!("argument.pos.outofworld"));
    }
    let [a, b] = corners.map(|corner| corner.map(|it| it >> 4));
    let area = Area::between(a, b);
    if area.volume() > MAX_CHUNKS {
        return Err(text!("commands.forceload.toobig", MAX_CHUNKS, area.volume()));
    }
    let level = context.level();
    let (forced, dimension) = (&mut level.force_loaded, level.id);
    let chunks = area.positions().map(|[x, _, z]| (x, z));
    let changed: Vec<_> =
        chunks.filter(|at| if is_added { forced.insert(*at) } else { forced.remove(at) }).collect();
    level.load_ticking_chunks();

    let [none, one, many] = match is_added {
        true => [
            "commands.forceload.added.failure",
            "commands.forceload.added.single",
            "commands.forceload.added.multiple",
        ],
        false => [
            "commands.forceload.removed.failure",
            "commands.forceload.removed.single",
            "commands.forceload.removed.multiple",
        ],
    };
    let [from, to] = [area.min, area.max].map(|[x, _, z]| shown((x, z)));
    match changed[..] {
        [] => Err(text!(none)),
        [only] => context.announce(text!(one, shown(only), dimension)),
        _ => context.announce(text!(many, changed.len(), dimension, from, to)),
    }
}
