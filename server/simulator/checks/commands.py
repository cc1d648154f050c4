"""Checks commands against mecha's grammar, and replies against minecraft-data's language files.

Usage: commands.py TRANSCRIPT MINECRAFT_DATA RUST_FILE...
"""

import json
import re
import sys
from functools import cache
from pathlib import Path

from mecha import DiagnosticError, Mecha

FIRST_SUPPORTED = "1.18"
# The keys of the messages that a command can reply with.
REPLY_KEYS = re.compile(r"(commands?|arguments?|parsing|clear|snbt)\.")
PLACEHOLDER = re.compile(r"%(?:\d\$)?s")
# What the panel matches that is in no language file, and where it comes from.
UNTRANSLATED = {
    "Error executing": "the game's RCON code",
    "...": "the place of a syntax error, and Paper's cut",
}
# What a plugin or a mod answers, in each mode that has one.
NOT_VANILLA = {
    "Paper": re.compile(r"(^| run )(give|list|time|tp|weather)\b"),
    "Carpet1_20": re.compile(r"^tick\b"),
}


@cache
def templates(data, version):
    folder = json.loads((data / "dataPaths.json").read_text())["pc"][version].get("language")
    language = json.loads((data / folder / "language.json").read_text()) if folder else {}
    return [PLACEHOLDER.sub("%s", text) for key, text in language.items() if REPLY_KEYS.match(key)]


@cache
def reply_pattern(data, version):
    """Matches a whole message. A template with no word in it would match nearly anything."""
    worded = [it for it in templates(data, version) if re.search(r"[A-Za-z]{4}", it)]
    return re.compile("|".join(".*".join(map(re.escape, it.split("%s"))) for it in worded), re.S)


@cache
def grammar(version):
    return Mecha(version=version)


def distinct(entries, text_of):
    """One of each group of entries that differ only in their digits."""
    groups = {}
    for entry in entries:
        for text in text_of(entry):
            groups.setdefault((entry["mode"], re.sub(r"\d+", "0", text)), (entry, text))
    return list(groups.values())


def command_problem(entry, command):
    # mecha reads function files, where a newline ends a command. Over RCON one can be in a string.
    command = command.replace("\n", "_")
    if entry["mode"] == "Paper":
        command = re.sub(r"(^| run )minecraft:", r"\1", command)
    # The game reads a player's name in quotes, in `parseNameOrUUID`. mecha ends it at a space.
    command = re.sub(r'^(execute if entity|kick) "[^"]{1,16}"', r"\1 Name", command)
    if entry["version"] == "26.1":
        # mecha rejects escapes that this version has.
        command = re.sub(r"\\(x[0-9a-fA-F]{2}|.)", lambda it: it[0] if len(it[1]) == 1 else "_", command)
    try:
        grammar(entry["version"]).parse(command, using="command")
    except DiagnosticError as error:
        reason = error.diagnostics.exceptions[0].message
        return f"The simulator accepts a command that {entry['version']} would not: {command}\n  {reason}"
    return None


def reply_problem(data, entry, message):
    # A line of `help` is made from the grammar, and is in no language file.
    is_usage = re.match(r"(minecraft:)?help\b", entry["command"]) and message.startswith("/")
    if is_usage or reply_pattern(data, entry["version"]).fullmatch(message):
        return None
    return f"The simulator gives a reply that {entry['version']} does not have: {message}"


def matched_texts(path):
    """The string literals of a Rust file, outside its comments and its tests."""
    code = path.read_text().partition("#[cfg(test)]")[0]
    tokens = re.findall(r"""//.*|'(?:\\.|[^\\'])'|"((?:\\.|[^\\"])*)\"""", code)
    return [re.sub(r"\{\w*\}", "%s", it).replace('\\"', '"').replace("\\n", "\n") for it in tokens if it]


def main(transcript, data, sources):
    entries = [json.loads(line) for line in set(transcript.read_text().split("\n")) if line]
    is_modded = lambda it: it["mode"] in NOT_VANILLA and NOT_VANILLA[it["mode"]].search(it["command"])
    entries = [it for it in entries if not is_modded(it)]
    commands = distinct(entries, lambda it: [it["command"]] if it["parsed"] else [])
    replies = distinct(entries, lambda it: it["messages"])
    texts = [(path, text) for path in sources for text in matched_texts(path)]

    versions = list(json.loads((data / "dataPaths.json").read_text())["pc"])
    known = {it for version in versions[versions.index(FIRST_SUPPORTED) :] for it in templates(data, version)}
    problems = [
        *(command_problem(entry, command) for entry, command in commands),
        *(reply_problem(data, entry, message) for entry, message in replies),
        *(
            f"{path} matches a reply that no version has: {text!r}"
            for path, text in texts
            if text not in UNTRANSLATED and not any(text in template for template in known)
        ),
        None if commands else "The transcript has no commands.",
    ]
    problems = sorted(filter(None, problems))
    print(*problems, sep="\n", end="\n" if problems else "", file=sys.stderr)
    counts = f"{len(commands)} commands, {len(replies)} replies and {len(texts)} texts of the panel"
    print(f"Checked {counts}: {len(problems)} problem(s).")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2]), [Path(it) for it in sys.argv[3:]]))
