"""The circuits that redstone.py compares. Each stands on a floor of stone at y = 0."""

import random

LEVER = "lever[face=floor]"
WIRE = "redstone_wire"
SIDES = ["north", "south", "west", "east"]


def circuit(blocks, uses, ticks=40):
    return {"blocks": blocks, "uses": uses, "ticks": ticks}


def row(*blocks, flips=(0, 20)):
    """A lever, and these blocks in a row to the east of it."""
    placed = [((x, 1, 2), block) for x, block in enumerate([LEVER, *blocks], 2) if block]
    return circuit(placed, [(tick, (2, 1, 2)) for tick in flips])


def repeater(delay=1):
    return f"repeater[facing=west,delay={delay}]"


def locked_repeater():
    """The side lever locks the repeater, first while it is off and then while it is on."""
    locked = row(repeater(), "redstone_lamp", flips=(6, 26))
    locked["blocks"] += [((3, 1, 3), "repeater[facing=south]"), ((3, 1, 4), LEVER)]
    locked["uses"] += [(tick, (3, 1, 4)) for tick in (0, 12, 20, 32)]
    return locked


def wire_over_steps():
    steps = row(WIRE, "stone", "stone", "glass", WIRE, "redstone_lamp")
    steps["blocks"] += [((5, 2, 2), "stone"), ((4, 2, 2), WIRE), ((5, 3, 2), WIRE), ((6, 2, 2), WIRE)]
    return steps


def subtracting_comparator():
    built = row(WIRE, "comparator[facing=west,mode=subtract]", WIRE, WIRE)
    built["blocks"] += [((4, 1, z), WIRE) for z in range(3, 7)] + [((4, 1, 7), LEVER)]
    built["uses"] += [(8, (4, 1, 7)), (14, (4, 1, 7))]
    return built


def quasi_connected_piston():
    """The first lever powers the place above the piston, which only notices at the second."""
    blocks = [
        ((4, 1, 2), "piston[facing=east]"),
        ((3, 2, 2), "stone"),
        ((2, 2, 2), "lever[face=wall,facing=west]"),
        ((4, 1, 4), "stone"),
        ((4, 1, 3), "lever[face=wall,facing=north]"),
    ]
    return circuit(blocks, [(0, (2, 2, 2)), (6, (4, 1, 3)), (10, (4, 1, 3)), (16, (2, 2, 2))])


def slime_load():
    """The slime drags what touches it, but for the obsidian and the honey."""
    blocks = [
        ((2, 1, 2), "stone"),
        ((2, 2, 2), LEVER),
        ((3, 2, 2), "sticky_piston[facing=east]"),
        ((4, 2, 2), "slime_block"),
        ((4, 1, 2), "obsidian"),
        ((4, 2, 1), "honey_block"),
        ((4, 2, 3), "slime_block"),
        ((4, 3, 3), "dirt"),
        ((5, 2, 3), "glass"),
    ]
    return circuit(blocks, [(0, (2, 2, 2)), (20, (2, 2, 2))])


def piston_door():
    """Two blocks wide and two high, with wire over its frame and a torch that keeps it shut."""
    blocks = [((x, 3, 3), "stone") for x in range(2, 8)]
    for y in (1, 2):
        blocks += [((2, y, 3), "sticky_piston[facing=east]"), ((3, y, 3), "iron_block")]
        blocks += [((7, y, 3), "sticky_piston[facing=west]"), ((6, y, 3), "iron_block")]
    blocks += [((x, 4, 3), WIRE) for x in range(2, 8)]
    blocks += [((4, 4, 5), "stone"), ((4, 4, 4), "redstone_wall_torch[facing=north]"), ((4, 5, 5), LEVER)]
    return circuit(blocks, [(tick, (4, 5, 5)) for tick in (0, 15, 30, 33)], ticks=50)


def named():
    pusher, puller = "piston[facing=east]", "sticky_piston[facing=east]"
    observer, torch = "observer[facing=west]", "redstone_wall_torch[facing=east]"
    return {
        "lever and lamp": row("redstone_lamp"),
        "wire decay": row(*[WIRE] * 17, "redstone_lamp"),
        "wire over steps": wire_over_steps(),
        "repeater delays": row(*map(repeater, [1, 2, 3, 4]), "redstone_lamp", flips=(0, 12)),
        "short pulse through repeaters": row(repeater(2), repeater(4), flips=(0, 1)),
        "locked repeater": locked_repeater(),
        "subtracting comparator": subtracting_comparator(),
        "torch": row(WIRE, "stone", torch, WIRE, "redstone_lamp"),
        "torch burnout": row(WIRE, "stone", torch, flips=range(0, 40, 2)),
        "observer pulse": row(observer, WIRE, "redstone_lamp"),
        "observer chain": row(observer, observer, observer, flips=(0, 3, 20)),
        "piston": row(pusher, "stone", "dirt"),
        "piston with 12 blocks": row(pusher, *["stone"] * 12),
        "piston with 13 blocks": row(pusher, *["stone"] * 13),
        "piston and obsidian": row(pusher, "stone", "obsidian"),
        "piston and torch": row(pusher, "stone", "torch"),
        "sticky piston": row(puller, "stone"),
        "sticky piston with short pulses": row(observer, puller, "stone"),
        "moved observer": row(puller, "observer[facing=up]"),
        "moved redstone block": row(puller, "redstone_block", None, WIRE, "redstone_lamp"),
        "quasi-connected piston": quasi_connected_piston(),
        "slime": slime_load(),
        "piston door": piston_door(),
    }


def scattered(seed):
    """Random parts in two layers, whose levers are flipped at random ticks."""
    rng = random.Random(seed)
    side, any_side = lambda: rng.choice(SIDES), lambda: rng.choice([*SIDES, "up"])
    lying = [lambda: WIRE] * 5 + [
        lambda: LEVER,
        lambda: LEVER,
        lambda: "redstone_torch",
        lambda: f"repeater[facing={side()},delay={rng.randint(1, 4)}]",
        lambda: f"repeater[facing={side()}]",
    ]
    cubes = [lambda: "stone"] * 3 + [
        lambda: "redstone_lamp",
        lambda: f"observer[facing={any_side()}]",
        lambda: f"piston[facing={any_side()}]",
        lambda: f"sticky_piston[facing={any_side()}]",
    ]
    blocks = []
    for x in range(14, 20):
        for z in range(14, 20):
            blocks.append(((x, 1, z), rng.choice(lying + cubes + [lambda: "air"] * 3)()))
            if blocks[-1][1] in ("stone", "redstone_lamp"):
                blocks.append(((x, 2, z), rng.choice(lying + cubes)()))
    levers = [pos for pos, block in blocks if block == LEVER]
    return circuit(blocks, [(rng.randrange(10, 40), pos) for pos in levers * 2], ticks=50)
