"""A snapshot as a YAML file in which a part that recurs is written once, and then named."""

import itertools
import json
import re
import zlib

import yaml

from support.controller import ROOT

FOLDER = ROOT / "tests/snapshots"
HEADER = "# Rewrite with: pytest tests/unit/test_snapshots.py --rewrite-snapshots\n"
WORTH_A_NAME, ONE_LINE = 70, 200  # in characters of JSON
SHORTEST_RUN = 4


def comparable(cases):
    """In a text, a run of lines that have stood earlier in the file gives way to its length and its checksum."""
    seen, texts = set(), {}

    def shortened(text):
        lines, kept = text.split("\n"), []
        for is_seen, group in itertools.groupby(lines, lambda line: line.strip() in seen):
            run = list(group)
            checksum = zlib.crc32("\n".join(run).encode())
            kept += [f"[{len(run)} lines as above, {checksum:08x}]"] if is_seen and len(run) >= SHORTEST_RUN else run
        seen.update(line.strip() for line in lines)
        return "\n".join(kept)

    def walk(value):
        if isinstance(value, dict):
            return {key: walk(value[key]) for key in sorted(value)}
        if isinstance(value, list):
            return [walk(item) for item in value]
        if isinstance(value, str) and value not in texts:
            texts[value] = shortened(value)
        return texts[value] if isinstance(value, str) else value

    return {name: walk(case) for name, case in cases.items()}


def read(name):
    return yaml.load((FOLDER / f"{name}.yml").read_text(encoding="utf-8"), yaml.CSafeLoader)


def write(name, cases):
    nodes, names = {}, {}

    def node_of(value, path):
        text = json.dumps(value)
        if text in nodes:
            return nodes[text]
        if isinstance(value, dict):
            pairs = [(_scalar(key), node_of(item, [*path, key])) for key, item in value.items()]
            node = yaml.MappingNode("tag:yaml.org,2002:map", pairs, flow_style=len(text) < ONE_LINE)
        elif isinstance(value, list):
            items = [node_of(item, [*path, str(index)]) for index, item in enumerate(value)]
            is_words = all(isinstance(item, str) and "\n" not in item for item in value)
            node = yaml.SequenceNode("tag:yaml.org,2002:seq", items, flow_style=is_words or len(text) < ONE_LINE)
        else:
            node = _scalar(value)
        if len(text) > WORTH_A_NAME:
            nodes[text], names[node] = node, _name(path, names.values())
        return node

    class Dumper(yaml.SafeDumper):
        def generate_anchor(self, node):
            """After the place where it first stands. A number would move with every change above it."""
            return names[node]

    text = yaml.serialize(node_of(cases, []), Dumper=Dumper, width=ONE_LINE, allow_unicode=True)
    (FOLDER / f"{name}.yml").write_text(HEADER + text, encoding="utf-8")


def _name(path, taken):
    """The case, the last key and the positions under it."""
    last = max(at for at, key in enumerate(path) if not key.isdigit()) if path else 0
    name = re.sub(r"[^\w-]+", "-", "-".join(path[:1] + path[max(last, 1) :]), flags=re.ASCII)
    return next(name + "_" * repeats for repeats in itertools.count() if name + "_" * repeats not in taken)


def _scalar(value):
    node = yaml.representer.SafeRepresenter().represent_data(value)
    node.style = "|" if isinstance(value, str) and "\n" in value else None
    return node


def differences(stored, made, path=""):
    """One line for each place in which the two differ."""
    if isinstance(stored, dict) and isinstance(made, dict):
        for key in {**stored, **made}:
            if key in stored and key in made:
                yield from differences(stored[key], made[key], f"{path}/{key}")
            else:
                yield f"{path}/{key} is gone" if key in stored else f"{path}/{key} is new: {made[key]!r:.300}"
    elif isinstance(stored, list) and isinstance(made, list) and len(stored) == len(made):
        for index, pair in enumerate(zip(stored, made, strict=True)):
            yield from differences(*pair, f"{path}/{index}")
    elif (old := json.dumps(stored, sort_keys=True)) != (new := json.dumps(made, sort_keys=True)):
        same = next((at for at, (one, other) in enumerate(zip(old, new, strict=False)) if one != other), len(old))
        start = max(0, min(same, len(new)) - 60)
        yield f"{path}\n      was {old[start:]:.300}\n      is  {new[start:]:.300}"
