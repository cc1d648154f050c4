//! Says what is wrong with a block that the game has refused.

use model::BlockState;

use crate::table;

/// An id that is less alike than this is no slip of the pen.
const LEAST_LIKENESS: f64 = 0.6;

const MAX_SUGGESTED: usize = 3;

/// A sentence about the fault in `state`, if the table of the game's own blocks shows one.
pub fn suggestion_for(state: &BlockState, data_version: i32) -> Option<String> {
    let name = state.id.strip_prefix("minecraft:")?;
    let Some(properties) = table::properties_in(&state.id, data_version) else {
        if table::properties(&state.id).is_some() {
            return Some(format!("{name} is a block of another version of the game."));
        }
        return Some(match &nearest_ids(name, data_version)[..] {
            [] => format!("There is no block {name}."),
            nearest => format!("There is no block {name}. Did you mean {}?", nearest.join(", or ")),
        });
    };
    state.properties.iter().find_map(|(given, value)| {
        let Some((_, values)) = properties.iter().find(|(name, _)| name == given) else {
            let names: Vec<_> = properties.iter().map(|(name, _)| name).collect();
            let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            return Some(format!("{name} has no property {given}. It has: {names}."));
        };
        let values: Vec<_> = values.collect();
        (!values.contains(&&**value)).then(|| {
            format!("The {given} of {name} cannot be {value}. Use one of: {}.", values.join(", "))
        })
    })
}

fn nearest_ids(name: &str, data_version: i32) -> Vec<String> {
    let ranked = table::ids_in(data_version).filter_map(|id| {
        let other = id.strip_prefix("minecraft:")?;
        Some((strsim::sorensen_dice(name, other), other.to_owned()))
    });
    let mut ranked: Vec<_> = ranked.filter(|&(likeness, _)| likeness >= LEAST_LIKENESS).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().take(MAX_SUGGESTED).map(|(_, name)| name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_fault_is_named_with_what_would_do() {
        for (state, advice) in [
            ("oak_plank", "There is no block oak_plank. Did you mean oak_planks, or "),
            (
                "oak_stairs[facing=up]",
                "The facing of oak_stairs cannot be up. Use one of: north, south, west, east.",
            ),
            ("repeater[delay=9]", "The delay of repeater cannot be 9. Use one of: 1, 2, 3, 4."),
            ("oak_log[facing=east]", "oak_log has no property facing. It has: axis."),
            ("grass", "grass is a block of another version of the game."),
            ("pale_oak_log", "pale_oak_log is a block of another version of the game."),
        ] {
            let given = suggestion_for(&state.parse().unwrap(), 3955).unwrap();
            assert!(given.starts_with(advice), "{given}");
        }
    }

    #[test]
    fn a_sound_block_and_a_mods_get_no_advice() {
        for state in ["repeater[delay=4]", "create:cogwheel"] {
            assert_eq!(suggestion_for(&state.parse().unwrap(), 3955), None);
        }
    }
}
