//! What the game does to placed blocks, and how a plan meets it.

use super::*;

const FLOOR: ([i32; 3], &str) = ([5, 0, 5], "stone");

fn fills(script: &Script) -> impl Iterator<Item = &Fill> {
    script
        .steps
        .iter()
        .filter_map(|step| if let Step::Fill(fill) = step { Some(fill) } else { None })
}

fn order(script: &Script) -> Vec<String> {
    lines(script).lines().map(|line| line.rsplit("] ").next().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_warns(plan: &Plan, start: &str) {
    assert!(plan.warnings.iter().any(|it| it.starts_with(start)), "{:?}", plan.warnings);
}

fn state(text: &str) -> Arc<BlockState> {
    Arc::new(text.parse().unwrap())
}

#[test]
fn a_command_names_what_it_replaces_by_what_only_a_player_changes() {
    let before = World::with(&[([1; 3], "repeater,delay=2,powered=true"), ([2, 1, 1], "cave_air")])
        .read_for_proof(area([0; 3], [15; 3]));
    let plan = plan(&before, &[([1; 3], "glass"), ([2, 1, 1], "glass")]);
    let [fill] = fills(&plan.script).collect::<Vec<_>>()[..] else { panic!() };
    let replaces: Vec<_> =
        fill.replaces.iter().map(|(old, count)| format!("{count} {old}")).collect();
    assert_eq!(
        replaces,
        [
            "1 minecraft:cave_air",
            "1 minecraft:repeater[delay=2]",
            "0 minecraft:air",
            "0 minecraft:water"
        ]
    );
}

#[test]
fn a_door_is_turned_by_placing_both_halves_anew() {
    let door = world(&[
        FLOOR,
        ([5, 1, 5], "oak_door,half=lower,facing=north"),
        ([5, 2, 5], "oak_door,half=upper,facing=north"),
    ]);
    let plan = plan(&door, &[([5, 2, 5], "oak_door[half=upper,facing=east]")]);
    let placed: Vec<_> =
        fills(&plan.script).map(|it| format!("{} {}", it.area.min.y, it.state)).collect();
    assert_snapshot!(placed.join("\n"), @r"
    1 minecraft:air
    1 minecraft:oak_door[facing=east,half=lower]
    2 minecraft:oak_door[facing=east,half=upper]
    ");
}

#[test]
fn an_observer_is_placed_switched_on_until_the_game_has_strict() {
    let changes = plan(&world(&[FLOOR]), &[([1; 3], "observer[facing=up]")]).changes;
    for (version, powered, is_strict) in [(4189, "true", false), (4325, "false", true)] {
        let script = Script::new(&changes, version).unwrap();
        let fill = fills(&script).next().unwrap();
        assert_eq!((fill.state.get("powered"), fill.is_strict), (Some(powered), is_strict));
    }
}

#[test]
fn what_can_fire_is_placed_last_once_signals_have_settled_and_is_removed_first() {
    let machine = [
        ([1, 1, 1], "observer[facing=east]"),
        ([2, 1, 1], "piston"),
        ([3, 1, 1], "redstone_block"),
        ([5, 1, 5], "repeater[delay=3]"),
    ];
    let built = plan(&world(&[FLOOR]), &machine);
    assert_eq!(
        order(&built.script),
        ["repeater", "redstone_block", "wait 8", "piston", "observer"]
    );
    let back = built
        .changes
        .into_iter()
        .map(|(pos, it)| (pos, Change { before: it.after, after: it.before }));
    let removed: Vec<_> =
        fills(&Script::new(&back.collect(), 3955).unwrap()).map(|it| it.area.min.x).collect();
    assert_eq!(removed, [1, 2, 3, 5]);
}

#[test]
fn an_observer_that_cannot_be_spared_a_pulse_is_warned_of() {
    let existing = plan(&world(&[([1; 3], "observer,facing=up")]), &[([1, 2, 1], "stone")]);
    let under_wire =
        plan(&world(&[FLOOR]), &[([1; 3], "observer[facing=up]"), ([1, 2, 1], "redstone_wire")]);
    for plan in [existing, under_wire] {
        assert_warns(&plan, "An observer watches");
    }
    assert_eq!(
        plan(&world(&[FLOOR]), &[([1; 3], "observer[facing=up]"), ([1, 2, 1], "stone")]).warnings,
        [""; 0]
    );
}

#[test]
fn what_would_float_or_lack_its_other_half_is_warned_of() {
    assert_warns(
        &plan(&world(&[FLOOR]), &[([3; 3], "torch")]),
        "Some blocks have nothing to hold them",
    );
    assert_warns(
        &plan(&world(&[FLOOR]), &[([5, 1, 5], "oak_door[half=lower]")]),
        "A door, bed or tall plant",
    );
    assert_eq!(plan(&world(&[FLOOR]), &[([5, 1, 5], "torch")]).warnings, [""; 0]);
}

#[test]
fn a_rail_that_may_turn_an_old_one_is_warned_of() {
    let track = world(&[FLOOR, ([6, 1, 5], "rail,shape=north_south")]);
    assert_warns(&plan(&track, &[([5, 1, 5], "rail")]), "A rail beside the edit");
}

#[test]
fn leaves_last_unless_they_are_asked_not_to() {
    let lasting = plan(&world(&[FLOOR]), &[([1; 3], "oak_leaves")]);
    assert_eq!(lasting.changes[&at([1; 3])].after.state.get("persistent"), Some("true"));
    assert_eq!(lasting.warnings, [""; 0]);
    assert_warns(
        &plan(&world(&[FLOOR]), &[([1; 3], "oak_leaves[persistent=false]")]),
        "Leaves without",
    );
}

#[test]
fn felling_a_tree_warns_of_its_leaves() {
    let tree = world(&[([1; 3], "oak_log"), ([1, 2, 1], "oak_leaves,persistent=false")]);
    assert_warns(&plan(&tree, &[([1; 3], "air")]), "Leaves without");
}

#[test]
fn sand_falls_through_tall_grass_which_is_on_record() {
    let meadow =
        world(&[FLOOR, ([5, 1, 5], "tall_grass,half=lower"), ([5, 2, 5], "tall_grass,half=upper")]);
    let record = plan(&meadow, &[([5, 6, 5], "sand")]).record;
    let undo = plan_undo(record, &world(&[FLOOR, ([5, 1, 5], "sand")]));
    assert_eq!(order(&undo.script), ["tall_grass"; 2]);
}

#[test]
fn a_whole_portal_is_on_record_and_comes_back_after_its_frame() {
    let inside =
        area([5, 1, 5], [6, 3, 5]).positions().map(|pos| (pos.into(), "nether_portal,axis=x"));
    let portal: Vec<_> = inside.chain([([4, 1, 5], "obsidian"), ([5, 1, 6], "dirt")]).collect();
    let record = plan(&world(&portal), &[([4, 1, 5], "air")]).record;
    assert_eq!(record.neighbours().count(), 6);
    assert_eq!(order(&plan_undo(record, &world(&[FLOOR])).script), ["obsidian", "nether_portal"]);
    assert_eq!(plan(&world(&portal), &[([5, 1, 6], "air")]).record.neighbours().count(), 0);
}

#[test]
fn loot_and_experience_are_emptied_before_an_older_game_would_spill_them() {
    let fastnbt::Value::Compound(fields) =
        nbt!({ "LootTable": "a:b", "RecipesUsed": { "a:c": 9 } })
    else {
        panic!()
    };
    for (version, first_step) in [
        (4189, r#"data merge block 1 1 1 {LootTable:"minecraft:empty",RecipesUsed:{"a:c":0}}"#),
        (4325, "[1, 1, 1] to [1, 1, 1] air"),
    ] {
        let data = Some(Box::new(BlockData { fields: fields.clone(), data_version: version }));
        let change =
            Change { before: Block { state: state("chest"), data }, after: state("air").into() };
        let script = Script::new(&Changes::from([(at([1; 3]), change)]), version).unwrap();
        assert_eq!(lines(&script).lines().nth(1), Some(first_step));
    }
}

#[test]
fn containers_are_filled_at_once_before_the_hopper_that_feeds_them_and_before_any_piston() {
    let items = serde_json::json!({ "Items": [{ "Slot": 0, "id": "coal" }] });
    let data = Some(Box::new(BlockData::allowed(items.as_object().unwrap(), 3955).unwrap()));
    let blocks = [(1, "piston", None), (2, "hopper", data.clone()), (3, "chest", data)];
    let wanted = blocks.map(|(x, name, data)| (at([x, 1, 1]), Block { state: state(name), data }));
    let plan =
        Plan::new(&TrackedSample::new(&world(&[FLOOR])), wanted, GivenData::IsAdded, 3955).unwrap();
    let words: Vec<_> =
        order(&plan.script).iter().map(|it| it.split(' ').next().unwrap().to_owned()).collect();
    assert_eq!(words, ["chest", "data", "check", "hopper", "data", "check", "piston"]);
}

#[test]
fn the_stem_of_kelp_is_also_replaced_once_it_has_become_the_tip() {
    let kelp = world(&[FLOOR, ([5, 1, 5], "kelp_plant"), ([5, 2, 5], "kelp,age=3")]);
    let plan = plan(&kelp, &[([5, 1, 5], "stone"), ([5, 2, 5], "glass")]);
    let stem = fills(&plan.script).find(|fill| fill.replaces[0].0.name() == "kelp_plant").unwrap();
    assert_eq!(stem.replaces[1].0.name(), "kelp");
}

#[test]
fn a_bed_that_is_turned_end_for_end_is_removed_by_its_head_first() {
    let bed = world(&[
        ([5, 1, 5], "red_bed,part=foot,facing=east"),
        ([6, 1, 5], "red_bed,part=head,facing=east"),
    ]);
    let turned = [
        ([5, 1, 5], "red_bed[part=head,facing=west]"),
        ([6, 1, 5], "red_bed[part=foot,facing=west]"),
    ];
    assert_eq!(
        lines(&plan(&bed, &turned).script).lines().next(),
        Some("[6, 1, 5] to [6, 1, 5] air")
    );
}

#[test]
fn the_outcome_tells_a_reshaped_block_from_a_signal_and_from_what_time_does() {
    for (wanted, found, expected) in [
        ("oak_stairs[shape=straight]", "oak_stairs[shape=inner_left]", [0, 1, 0]),
        ("oak_stairs[facing=east]", "oak_stairs[facing=east,shape=inner_left]", [0, 0, 0]),
        ("redstone_lamp[lit=true]", "redstone_lamp[lit=false]", [0, 0, 1]),
        ("oak_leaves[distance=7]", "oak_leaves[distance=1]", [0, 0, 0]),
        ("sand", "air", [0, 0, 0]),
        ("air", "water", [0, 0, 0]),
        ("torch", "air", [1, 0, 0]),
        ("stone", "chest", [1, 0, 0]),
        ("air", "glass", [1, 0, 0]),
    ] {
        let change = Change { before: state("glass").into(), after: state(wanted).into() };
        let found = state(found);
        let outcome = Outcome::new(&Changes::from([(at([1; 3]), change)]), |_| Some(&found));
        assert_eq!(
            [outcome.missing.len(), outcome.reshaped.len(), outcome.other_signal.len()],
            expected,
            "{wanted}"
        );
    }
}
