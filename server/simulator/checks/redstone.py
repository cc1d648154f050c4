"""Runs circuits in the simulator and in nucleation, and reports the first tick at which they differ.

The simulator builds a circuit and lets it settle. Both then start from those blocks.
"""

import json
import subprocess
import sys
from itertools import takewhile

from nucleation import Schematic, TickSettleMode, TickSimulation

import circuits

# Room for the blocks that pistons push out of a circuit.
MARGIN = 4
BREAKABLE = {f"minecraft:{it}" for it in ["lever", "redstone_torch", "redstone_wire", "repeater"]}
UNNOTICED = {"minecraft:redstone_lamp", "minecraft:piston_head"}
STEPS = {"north": (0, 0, -1), "south": (0, 0, 1), "west": (-1, 0, 0), "east": (1, 0, 0), "up": (0, 1, 0)}


def simulator_frames(program, circuit):
    corner = [max(pos[axis] for pos, _ in circuit["blocks"]) + MARGIN for axis in range(3)]
    request = json.dumps({**circuit, "corner": corner})
    output = subprocess.run([program], input=request, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(output.stdout)


def parts(state):
    name, _, properties = state.rstrip("]").partition("[")
    return name, set(properties.split(","))


def difference(circuit, frames):
    """Where nucleation first disagrees with `frames`, if it does."""
    schematic = Schematic.create("circuit")
    for place, state in frames[0].items():
        schematic.set_block_from_string(*map(int, place.split()), state)
    theirs = TickSimulation.from_schematic(schematic, TickSettleMode.InWorld, 0, 0, 0, "")
    for tick, ours in enumerate(frames[1:]):
        for when, pos in circuit["uses"]:
            if when == tick:
                theirs.use_block(*pos)
        theirs.step()
        blocks = json.loads(theirs.world_snapshot_json())
        found = {" ".join(map(str, block["pos"])): block["state"] for block in blocks}
        for place in sorted(ours.keys() | found.keys()):
            states = [frame.get(place, "minecraft:air") for frame in (ours, found)]
            if parts(states[0]) != parts(states[1]):
                return f"after {tick + 1} ticks, {place} is {states[0]}, but in nucleation {states[1]}"
    return None


def watches_unnoticed(frame):
    """Whether an observer faces a block whose changes it sees in the game, but not in nucleation."""
    for place, state in frame.items():
        name, properties = parts(state)
        for side, step in STEPS.items():
            if name == "minecraft:observer" and f"facing={side}" in properties:
                ahead = " ".join(str(int(it) + by) for it, by in zip(place.split(), step))
                if parts(frame.get(ahead, ""))[0] in UNNOTICED:
                    return True
    return False


def comparable(circuit, frames):
    """The frames of a random circuit that nucleation can be expected to match."""
    # A clock never settles, and nucleation cannot be given its scheduled ticks.
    first_use = min((when for when, _ in circuit["uses"]), default=0)
    if any(frame != frames[0] for frame in frames[: first_use + 1]):
        return []
    # Unlike the game, nucleation keeps a part whose support is pushed away, and does not make a
    # cross of wire that loses its last connection. So this stops where a piston breaks a part.
    count = lambda frame: sum(parts(state)[0] in BREAKABLE for state in frame.values())
    return list(takewhile(lambda it: count(it) == count(frames[0]) and not watches_unnoticed(it), frames))


def main(program, random_count):
    cases = {name: (it, simulator_frames(program, it)) for name, it in circuits.named().items()}
    for seed in range(random_count):
        circuit = circuits.scattered(seed)
        frames = comparable(circuit, simulator_frames(program, circuit))
        if any(frame != frames[0] for frame in frames):
            cases[f"random circuit {seed}"] = circuit, frames

    changes = failures = 0
    for name, (circuit, frames) in cases.items():
        changes += sum(len(new.items() - old.items()) for old, new in zip(frames, frames[1:]))
        if problem := difference(circuit, frames):
            failures += 1
            print(f"{name}: {problem}", file=sys.stderr)
    agreed = f"{len(cases) - failures} of {len(cases)} circuits agree with nucleation"
    print(f"{agreed}, over {changes} block changes.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2])))
