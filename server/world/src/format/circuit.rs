//! One line for each redstone part, in words that say where its signal goes.

use std::io::{self, Write};

use model::{BlockBox, BlockPos, BlockState, Facing};

use crate::Sample;
use crate::edit::support::{SIDES, is_one_of, support};

/// Parts that carry no signal in their properties.
const OTHER_PARTS: &str = "hopper piston_head moving_piston slime_block honey_block trapped_chest";

/// What has `lit`, `powered` or `triggered` only by the way.
const NO_PARTS: &str = "furnace smoker campfire candle cake ore skull head";

pub(super) fn write(samples: &[Sample], area: BlockBox, out: &mut impl Write) -> io::Result<()> {
    for (number, sample) in (1..).zip(samples) {
        if samples.len() > 1 {
            writeln!(out, "=== Sample {number} ===")?;
        }
        let (mut parts, mut unknown) = (0, 0);
        for pos @ BlockPos { x, y, z } in area.positions() {
            let Some(state) = sample.block(pos) else {
                unknown += 1;
                continue;
            };
            if state.signal().is_some() && !is_one_of(state, NO_PARTS)
                || is_one_of(state, OTHER_PARTS)
            {
                writeln!(out, "{x} {y} {z} {}", describe(state))?;
                parts += 1;
            }
        }
        write!(out, "{}", model::counted(parts, "part"))?;
        writeln!(
            out,
            "{}",
            if unknown > 0 {
                format!("; {unknown} of the blocks are unknown.")
            } else {
                ".".to_owned()
            }
        )?;
    }
    Ok(())
}

fn side(offset: [i32; 3]) -> &'static str {
    SIDES.iter().find(|it| it.1 == offset).map_or("", |it| it.0)
}

fn describe(state: &BlockState) -> String {
    let facing = SIDES.into_iter().find(|(name, _)| state.get("facing") == Some(name));
    let is_joined = |side: &&Facing| state.get(side.as_str()).is_some_and(|it| it != "none");
    let direction = match (state.name(), facing) {
        ("redstone_wire", _) => {
            let join = |side: &Facing| {
                format!("{side}{}", if state.get(side.as_str()) == Some("up") { "+up" } else { "" })
            };
            let sides: Vec<_> = Facing::ALL.iter().filter(is_joined).map(join).collect();
            Some(if sides.is_empty() { "dot".to_owned() } else { sides.join(",") })
        }
        // These face their input.
        ("repeater" | "comparator" | "observer", Some((input, offset))) => {
            Some(format!("{input}>{}", side(offset.map(|it| -it))))
        }
        _ if is_one_of(state, "torch lever button tripwire_hook") => {
            support(state).map(|offset| format!("support={}", side(offset)))
        }
        (_, facing) => facing.map(|(output, _)| format!(">{output}")),
    };
    let settings = ["delay", "mode", "power"]
        .into_iter()
        .filter_map(|name| Some(format!("{name}={}", state.get(name)?)));
    let flags = ["powered", "lit", "extended", "triggered", "locked", "open", "inverted"]
        .into_iter()
        .filter(|it| state.get(it) == Some("true"));
    let flags =
        flags.chain((state.get("enabled") == Some("false")).then_some("locked")).map(str::to_owned);
    let name = state.id.trim_start_matches("minecraft:").to_owned();
    [name].into_iter().chain(direction).chain(settings).chain(flags).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_says_where_its_signal_comes_from_and_goes() {
        for (state, line) in [
            (
                "repeater[delay=2,facing=west,locked=false,powered=true]",
                "repeater west>east delay=2 powered",
            ),
            (
                "redstone_wire[east=up,north=none,power=9,south=none,west=side]",
                "redstone_wire east+up,west power=9",
            ),
            ("observer[facing=up,powered=false]", "observer up>down"),
            ("redstone_wall_torch[facing=north,lit=true]", "redstone_wall_torch support=south lit"),
            ("hopper[enabled=false,facing=down]", "hopper >down locked"),
        ] {
            assert_eq!(describe(&state.parse().unwrap()), line);
        }
    }
}
