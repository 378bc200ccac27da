import subprocess
import sys
from pathlib import Path

SCRIPTS = Path(sys.executable).parent


def run(*arguments, program="storyproof", **options):
    """The installed command, in a process of its own."""
    result = subprocess.run(
        [SCRIPTS / program, *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert "Traceback" not in result.stderr and "unexpectedly" not in result.stderr, result.stderr
    return result
