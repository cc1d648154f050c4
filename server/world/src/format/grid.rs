use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::sync::Arc;

use model::{BlockBox, BlockPos, BlockState};

use crate::Sample;

const AIR: &str = ".";
const UNKNOWN: &str = "?";

pub(super) fn write(samples: &[Sample], area: BlockBox, out: &mut impl Write) -> io::Result<()> {
    let legend = Legend::of(samples, area);
    for (number, sample) in (1..).zip(samples) {
        if samples.len() > 1 {
            writeln!(out, "=== Sample {number} ===")?;
        }
        for y in area.min.y..=area.max.y {
            write_layer(sample, area, y, &legend, out)?;
            writeln!(out)?;
        }
    }
    legend.write(out)
}

fn write_layer(
    sample: &Sample,
    BlockBox { min, max }: BlockBox,
    y: i32,
    legend: &Legend<'_>,
    out: &mut impl Write,
) -> io::Result<()> {
    let margin = label_width(min.z).max(label_width(max.z)) + 1;
    let width_of = |x| label_width(x).max(legend.widest_symbol);
    writeln!(out, "[y={y}]")?;
    write_row(out, "", margin, (min.x..=max.x).map(|x| (format!("x:{x}"), width_of(x))))?;
    for z in min.z..=max.z {
        let cell = |x| (legend.symbol(sample.block(BlockPos { x, y, z })), width_of(x));
        write_row(out, &format!("z:{z}"), margin, (min.x..=max.x).map(cell))?;
    }
    Ok(())
}

/// Writes each text centred in its column, leaning right, with no spaces at the end of the line.
fn write_row(
    out: &mut impl Write,
    label: &str,
    margin: usize,
    cells: impl Iterator<Item = (impl AsRef<str>, usize)>,
) -> io::Result<()> {
    write!(out, "{label}")?;
    let mut owed = margin - label.len();
    for (text, width) in cells {
        let text = text.as_ref();
        let spare = width - text.chars().count();
        write!(out, "{:gap$}{text}", "", gap = owed + 1 + spare.div_ceil(2))?;
        owed = spare / 2;
    }
    writeln!(out)
}

/// The length of a label such as `x:-12`.
fn label_width(coordinate: i32) -> usize {
    let digits = coordinate.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 1;
    "x:".len() + usize::from(coordinate < 0) + digits
}

#[derive(Default)]
struct Legend<'a> {
    /// Block ids, in order of first appearance.
    ids: Vec<&'a str>,
    symbols: HashMap<&'a str, String>,
    widest_symbol: usize,
    has_unknown: bool,
    has_air: bool,
}

impl<'a> Legend<'a> {
    fn of(samples: &'a [Sample], area: BlockBox) -> Self {
        let mut legend = Self::default();
        let mut taken = HashSet::from([AIR.to_owned(), UNKNOWN.to_owned()]);
        for block in samples.iter().flat_map(|s| area.positions().map(|pos| s.block(pos))) {
            match block {
                None => legend.has_unknown = true,
                Some(state) if state.is_air() => legend.has_air = true,
                Some(state) if legend.symbols.contains_key(&*state.id) => {}
                Some(state) => {
                    let symbol = take_symbol(&state.id, &mut taken);
                    legend.widest_symbol = legend.widest_symbol.max(symbol.chars().count());
                    legend.symbols.insert(&state.id, symbol);
                    legend.ids.push(&state.id);
                }
            }
        }
        legend
    }

    fn symbol(&self, block: Option<&Arc<BlockState>>) -> &str {
        match block {
            None => UNKNOWN,
            Some(state) if state.is_air() => AIR,
            Some(state) => &self.symbols[&*state.id],
        }
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "Legend:")?;
        for id in &self.ids {
            write!(out, "\n{}: {id}", self.symbols[id])?;
        }
        if self.has_unknown {
            write!(out, "\n{UNKNOWN}: unknown")?;
        }
        if self.has_air {
            write!(out, "\n{AIR}: minecraft:air")?;
        }
        Ok(())
    }
}

/// Takes the shortest free start of the block's name, or else its name and a number.
fn take_symbol(id: &str, taken: &mut HashSet<String>) -> String {
    let name = model::without_namespace(id);
    let starts = name.char_indices().map(|(at, last)| name[..at + last.len_utf8()].to_owned());
    let numbered = (2..).map(|number| format!("{name}{number}"));
    starts.chain(numbered).find(|symbol| taken.insert(symbol.clone())).unwrap_or_default()
}
