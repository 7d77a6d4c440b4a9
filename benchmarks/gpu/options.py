"""Types of the options that `pack` and `run` share."""
import re
from argparse import ArgumentTypeError


def regex(text: str) -> str:
    try:
        return re.compile(text).pattern
    except re.error as error:
        raise ArgumentTypeError(f"{text} is no regular expression: {error}")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text} is no positive whole number")
    return int(text)
