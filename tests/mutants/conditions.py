"""Finds the conditions of a C file in Clang's syntax tree, and wraps them for switch.h."""

import json
import subprocess
from collections import Counter
from typing import NamedTuple

KINDS = ("never", "always", "one more", "one less")
ACCEPTS = {"<": 1, "==": 2, "<=": 3, ">": 4, "!=": 5, ">=": 6}
# Where a statement's condition is among its children.
CONDITION = {"IfStmt": 0, "ConditionalOperator": 0, "WhileStmt": 0, "ForStmt": 2}


class Mutant(NamedTuple):
    number: int
    name: str  # function: condition -> kind


def _span(node):
    begin, end = (
        at.get("expansionLoc", at) for at in (node["range"]["begin"], node["range"]["end"])
    )
    return begin["offset"], end["offset"] + end["tokLen"]


def _conditions(node, tested=False, loop=False, ignored=False):
    """Each comparison, each call that gives a truth or a mask, and whatever else is tested."""
    kind, opcode, children = node.get("kind"), node.get("opcode"), node.get("inner", [])
    passes = kind in ("ParenExpr", "ImplicitCastExpr") or opcode in ("!", "&&", "||")
    result = node.get("type", {}).get("qualType")
    verdict = kind == "CallExpr" and result in ("bool", "_Bool", "ct_mask") and not ignored
    if opcode in ACCEPTS or verdict or (tested and kind and not passes):
        yield node, loop
    for i, child in enumerate(children):
        own = CONDITION.get(kind) == i
        is_test = own or opcode in ("!", "&&", "||") or (tested and passes)
        is_loop = (own and kind == "ForStmt") or (loop and passes)
        yield from _conditions(child, is_test, is_loop, kind == "CompoundStmt")


def _functions(path):
    command = ("clang", "-fsyntax-only", "-Xclang", "-ast-dump=json", path)
    tree = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    own = False
    for node in tree["inner"]:
        # The dump names the file only where it changes.
        own = own or (node["loc"].get("file") == str(path) and "includedFrom" not in node["loc"])
        if own and node["kind"] == "FunctionDecl":
            yield node


def instrument(path, wanted, first_site):
    """Rewrites the file, in the functions named, or in all. Returns a list of mutants a site."""
    text, edits, sites, seen = path.read_text(), [], [], Counter()
    functions = [f for f in _functions(path) if not wanted or f["name"] in wanted]
    assert functions and len(functions) >= len(wanted), f"{path.name} lacks some of {wanted}"
    for function in functions:
        for node, loop in _conditions(function):
            (begin, end), site = _span(node), first_site + len(sites)
            source, opcode, kinds = " ".join(text[begin:end].split()), node.get("opcode"), [0, 1]
            if source.startswith(("field_lane(", "field_lanes(", "ct_reveal(")) and not opcode:
                continue  # these only carry a verdict
            if opcode in ACCEPTS:
                left, right = (_span(side) for side in node["inner"])
                edits += [(begin, begin, f"mutated_comparison({site}, {ACCEPTS[opcode]}, ")]
                edits += [(left[1], right[0], ", "), (end, end, ")")]
                # A loop that runs on only crashes.
                kinds = [0, 3] if loop else kinds if opcode in ("==", "!=") else [0, 1, 2, 3]
            elif source.startswith("ct_less("):
                edits += [(begin, begin + len("ct_less("), f"mutated_ct_less({site}, ")]
                kinds = [0, 1, 2, 3]
            else:
                is_mask = node["kind"] == "CallExpr" and node["type"]["qualType"] == "ct_mask"
                wrapper = "mutated_mask" if is_mask else "mutated_bool"
                edits += [(begin, begin, f"{wrapper}({site}, "), (end, end, ")")]
                kinds = [0] if loop else kinds
            name = f"{function['name']}: {source}"
            seen[name] += 1
            name += f" ({seen[name]})" * (seen[name] > 1)
            sites.append([Mutant(len(KINDS) * site + k, f"{name} -> {KINDS[k]}") for k in kinds])
    for begin, end, new in reversed(sorted(edits, key=lambda edit: edit[:2])):
        text = text[:begin] + new + text[end:]
    path.write_text(text)
    return sites
