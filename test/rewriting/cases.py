"""Runs a file of cases for the rewrite that it is named after.

A case starts with `== TITLE`, and has lines of code. `//@` marks the line to rewrite and `/*@*/` a column; the
rewrite's arguments follow `//@`. `-> TEXT` expects TEXT in the result, `-/ TEXT` expects none, and the program must
print the same. `!! TEXT` expects a refusal with that reason. `-- FLAGS` are the compiler's, and `-- c++` the language.
The first case of a file that is carried out, and the first that is refused, are also asked for by a pragma.
"""
import re
import sys
import tempfile
from pathlib import Path

from rewriting.programs import output_of, prepare, rewrite, source_around

SIGNS = ("-> ", "-/ ", "!! ", "-- ")


def marked_place(text):
    """Returns the text without its marks, the place, and the arguments."""
    mark = re.search(r" *//@(.*)|/\*@\*/", text)
    before = text[:mark.start()].split("\n")
    place = f"{len(before)}:{len(before[-1]) + 1}" if mark[1] is None else str(len(before))
    arguments = re.search(r"//@(.*)", text)
    return re.sub(r" *//@.*|/\*@\*/", "", text), place, arguments[1] if arguments else ""


def with_pragma(text, request, line):
    lines = text.splitlines(keepends=True)
    return "".join([*lines[:line - 1], f"#pragma heddle rewrite {request}\n", *lines[line - 1:]])


def check(folder, name, lines, by_mark=False):
    wanted, unwanted, reasons, flags = ([line[3:] for line in lines if line.startswith(sign)] for sign in SIGNS)
    code = "".join(line + "\n" for line in lines if line and not line.startswith(SIGNS))
    text, place, arguments = marked_place(source_around(code))
    source = folder / ("case.cpp" if "c++" in flags else "case.c")
    flags = [flag for flag in flags if flag != "c++"]
    source.write_text(with_pragma(text, name + arguments, int(place)) if by_mark else text)
    result, reason = rewrite(source, None if by_mark else name + arguments, place, flags)
    if reasons:
        assert reason and reasons[0] in reason, f"expected a refusal with '{reasons[0]}', but got:\n{reason or result}"
        return
    assert result, reason
    words = " ".join(result.split())
    assert wanted or unwanted, "the case expects nothing"
    before = output_of(source, flags)
    source.write_text(result)
    assert output_of(source, flags) == before, f"the output has changed:\n{result}"
    assert all(part in words for part in wanted) and not any(part in words for part in unwanted), result
    assert "heddle rewrite" not in result, result


def main(path):
    failures, marked = 0, set()
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder))
        for case in re.split(r"^== ", path.read_text(), flags=re.MULTILINE)[1:]:
            title, *lines = case.split("\n")
            try:
                check(Path(folder), path.stem, lines)
                is_refused = "\n!! " in case
                if is_refused not in marked and "/*@*/" not in case:
                    marked.add(is_refused)
                    check(Path(folder), path.stem, lines, by_mark=True)
            except AssertionError as failure:
                print(f"FAILED: {path.stem}: {title}: {failure}")
                failures += 1
    assert len(marked) == 2, "the rewrite needs a case that is carried out and one that is refused"
    return failures > 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
