"""Converts each file to every format, and compares what nucleation reads from the result and the source.

nucleation does not read binary structure files, so those are read with nbtlib, which comes with mecha.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbtlib
from nucleation import Schematic

NOTHING = {f"minecraft:{it}" for it in ["air", "cave_air", "void_air", "structure_void"]}
PLACE_AND_ID = {"x", "y", "z", "Pos", "id", "Id"}


def untagged(tag):
    ((kind, value),) = tag.items()
    if kind == "Compound":
        return {key: untagged(it) for key, it in value.items()}
    return [untagged(it) for it in value] if kind == "List" else value


def read_with_nucleation(path):
    file = Schematic.open(str(path))
    blocks = {(it["x"], it["y"], it["z"]): (it["name"], dict(it["properties"])) for it in json.loads(file.get_non_air_blocks_json())}
    data = {}
    for entity in json.loads(file.get_all_block_entities_json()):
        fields = untagged({"Compound": entity["nbt"]})
        # One real file has a stray Id and Pos. nucleation goes by those, and Litematica by x, y and z.
        if entity["id"] == "unknown" and "x" in fields and "Pos" in fields:
            data[fields["x"], fields["y"], fields["z"]] = fields
        else:
            data[tuple(entity["position"])] = {**fields, "id": entity["id"]}
    return blocks, data


def read_structure(path):
    file = json.loads(json.dumps(nbtlib.load(path).unpack(json=True)))
    file = file.get("", file)
    palette = [(it["Name"], it.get("Properties", {})) for it in file["palette"]]
    blocks = {tuple(it["pos"]): palette[it["state"]] for it in file["blocks"]}
    return blocks, {tuple(it["pos"]): it["nbt"] for it in file["blocks"] if "nbt" in it}


def rounded(value):
    """The two readers print a float with different digits."""
    if isinstance(value, dict):
        return {key: rounded(it) for key, it in value.items()}
    if isinstance(value, list):
        return [rounded(it) for it in value]
    return float(f"{value:.5g}") if isinstance(value, float) else value


def read(path):
    """Each block with its data and the id of that, by its position from the lowest corner."""
    blocks, data = (read_structure if path.suffix == ".nbt" else read_with_nucleation)(path)
    blocks = {pos: state for pos, state in blocks.items() if state[0] not in NOTHING}
    corner = [min(axis) for axis in zip(*blocks)]

    def describe(pos):
        fields = data.get(pos, {})
        return blocks[pos], fields.get("id"), rounded({key: it for key, it in fields.items() if key not in PLACE_AND_ID})

    return {tuple(a - b for a, b in zip(pos, corner)): describe(pos) for pos in blocks}


def agrees(source, export):
    """Some files give a block entity no id."""
    return source and export and source[::2] == export[::2] and (not source[1] or source[1] == export[1])


def main(program, *sources):
    faults = 0
    for source in map(Path, sources):
        expected = read(source)
        with TemporaryDirectory() as folder:
            subprocess.run([program, source, folder], check=True)
            exports = sorted(Path(folder).iterdir())
            for export in exports:
                found = read(export)
                wrong = [pos for pos in expected | found if not agrees(expected.get(pos), found.get(pos))]
                for pos in wrong[:3]:
                    print(f"{source.name} has {expected.get(pos)} at {pos}, and {export.name} has {found.get(pos)}")
                faults += len(wrong)
        print(f"{source.name}: {len(expected)} blocks compared in {len(exports)} formats")
    sys.exit(f"{faults} blocks differ." if faults else 0)


main(*sys.argv[1:])
