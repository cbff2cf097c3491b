import pytest

from zjh.cli import main


@pytest.fixture
def run(capsys):
    """Run the command line. Returns its status, its output and its errors."""

    def run(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as ending:
            status = ending.code
        return status, *capsys.readouterr()

    return run
