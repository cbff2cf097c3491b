"""`python -m zjh` is the `zjh` command."""

from zjh.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
