import subprocess
import sys
from pathlib import Path


def run_mypy(*programs):
    """Checks programs that use zjh, strictly.

    It runs in the checkout, whose settings name the sources: mypy can't follow an editable install.
    """
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", *programs]
    return subprocess.run(command, cwd=Path(__file__).parent.parent, capture_output=True, text=True)
