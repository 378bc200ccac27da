import os
import subprocess
import sys
from pathlib import Path

from tests.support import fork_server

SCRIPTS = Path(sys.executable).parent


def run(*arguments, program="storyproof", check=False, **options):
    """The command, in a process of its own. Under `--all` it is always the installed one."""
    command = [str(SCRIPTS / program), *map(str, arguments)]
    is_plain = program == "storyproof" and options.keys() <= {"input", "cwd", "env"}
    if is_plain and fork_server.can_fork(options.get("env", os.environ)):
        result = fork_server.run_command(command, **options)
    else:
        result = subprocess.run(command, capture_output=True, text=True, **options)
    assert "Traceback" not in result.stderr and "unexpectedly" not in result.stderr, result.stderr
    if check:
        result.check_returncode()
    return result
