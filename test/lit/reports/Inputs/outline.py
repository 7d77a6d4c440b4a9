"""Prints the functions and totals of the findings on standard input, briefly. `!` marks memory that is written."""
import json
import sys


def subtrees(node):
    return sorted("(" + " ".join(names(child) + subtrees(child)) + ")" for child in node["children"])


def names(node):
    return sorted(name + "!" * place["written"] for name, place in zip(node["names"], node["positions"]))


def call(entry):
    definitions = ",".join(sorted(definition["name"] for definition in entry["definitions"]))
    return f"{entry['callee']}={definitions}" if definitions else str(entry["callee"])


findings = json.load(sys.stdin)
for function in sorted(findings["functions"], key=lambda function: (function["file"], function["line"])):
    print(function["name"], *(f"{key}={function[key]}" for key in "loops parallel canonical perfect exits".split()),
          *(key for key in ("io", "read_only", "unsafe_control_flow") if function[key]))
    if function["calls"]:
        print("calls:", *map(call, function["calls"]))
    if function["aliases"]["children"]:
        print("aliases:", *subtrees(function["aliases"]))
print(*(f"{key}={value}" for key, value in findings["totals"].items()))
