"""Fuzzes one harness with atheris. Usage: run.py HARNESS DIRECTORY [libFuzzer's flags and files]

A harness is a module here with `check(data)`, which raises on a fault, a list of `SEEDS`, a list
of `WORDS` to splice in, and perhaps `mutate(data, seed)`. DIRECTORY keeps the corpus between runs.
With no arguments, it lists the harnesses.
"""

import sys
from importlib import import_module
from pathlib import Path


def harnesses():
    modules = sorted(Path(__file__).parent.glob("*.py"))
    return [path.stem for path in modules if "\ndef check(" in path.read_text("utf-8")]


def as_bytes(text):
    return text.encode() if isinstance(text, str) else text


def prepare(harness, directory):
    """Writes the seeds and the dictionary, and returns the flags that name them."""
    (directory / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(harness.SEEDS):
        (directory / "corpus" / f"seed-{number}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in as_bytes(word)) for word in harness.WORDS)
    (directory / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    return [f"-dict={directory}/words", f"-artifact_prefix={directory}/"]


def mutator_of(harness, mutate_bytes):
    def mutate(data, max_size, seed):
        changed = harness.mutate(data, seed) if hasattr(harness, "mutate") else None
        return mutate_bytes(data, max_size) if changed is None else changed[:max_size]

    return mutate


def main(name, directory, *arguments):
    import atheris

    # The context stays open because zjh imports many of its modules on first use.
    with atheris.instrument_imports(include=["zjh"], enable_loader_override=False):
        harness = import_module(name)
        flags = prepare(harness, Path(directory))
        replaying = any(not argument.startswith("-") for argument in arguments)
        corpus = [] if replaying else [f"{directory}/corpus"]
        atheris.Setup(
            [sys.argv[0], *flags, *arguments, *corpus],
            harness.check,
            custom_mutator=mutator_of(harness, atheris.Mutate),
        )
        atheris.Fuzz()


if __name__ == "__main__":
    if sys.argv[1:]:
        main(*sys.argv[1:])
    else:
        print(*harnesses(), sep="\n")
