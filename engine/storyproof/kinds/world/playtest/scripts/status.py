"""How far a script has come. It crosses processes."""

from typing import Literal, NamedTuple

from storyproof.runtime.tester_script import Trail


class ScriptStatus(NamedTuple):
    status: Literal["running", "passed", "failed", "stopped"]
    # The step that is running, or at which it failed or was stopped; and why it failed.
    trail: Trail = ()
    reason: str = ""
