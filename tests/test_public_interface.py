"""Pins the public names, signatures and flags to public_interface.txt.

A line may be added there, or gain an optional argument. None may go: programs rely on them.
To list today's interface, run this file.
"""

import argparse
import dataclasses
import inspect
from enum import Enum
from importlib import import_module
from pathlib import Path

import zjh
from zjh.cli import _COMMANDS

PINNED = Path(__file__).with_name("public_interface.txt")


def signature(function):
    """Without annotations, which each version of Python prints in its own way."""
    parameters = inspect.signature(function).parameters.values()
    plain = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(plain))


def class_lines(name, cls):
    if issubclass(cls, Exception):
        yield f"class {name}({cls.__base__.__name__})"
        return
    if issubclass(cls, Enum):
        yield from (f"{name}.{member.name} = {member.value}" for member in cls)
    else:
        yield f"class {name}{signature(cls)}"
    fields = [f.name for f in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    inherited = [
        name for base in cls.__mro__ if base.__module__.startswith("zjh") for name in vars(base)
    ]
    for member in sorted({*inherited, *fields} - set(getattr(cls, "__members__", ()))):
        value = getattr(cls, member, None)
        if not member.startswith("_"):
            yield f"{name}.{member}{signature(value) if inspect.isroutine(value) else ''}"


def command_lines(command):
    parser = argparse.ArgumentParser(add_help=False)
    import_module(f"zjh.cli.{command}").add_arguments(parser)
    for action in parser._actions:
        choices = f" {{{','.join(map(str, action.choices))}}}" if action.choices else ""
        yield f"zjh {command} {' '.join(action.option_strings) or action.dest.upper()}{choices}"


def interface():
    for name in zjh.__all__:
        value = getattr(zjh, name)
        if inspect.isclass(value):
            yield from class_lines(name, value)
        else:
            yield f"{name}{signature(value)}"
    for command in _COMMANDS:
        yield from command_lines(command)


def test_the_interface_is_the_pinned_one():
    assert list(interface()) == PINNED.read_text("utf-8").splitlines()


if __name__ == "__main__":
    print(*interface(), sep="\n")
