"""Releasing a version, so that the saves of every earlier one still load."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from storyproof.base.errors import EditError
from storyproof.base.wording import quoted
from storyproof.editing.kind import editing_of
from storyproof.editing.migrations import (
    GONE,
    Renames,
    composed,
    migrations_of,
    names_in,
    put_migrations,
    release_of,
)
from storyproof.model.content import Content
from storyproof.model.editor_state import RELEASE, Release
from storyproof.model.envelope import ENVELOPE
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.validation.campaign_json import BASE_FORMAT, format_version_of


@dataclass(frozen=True)
class ReleasePlan:
    """What has happened since the version that players have."""

    last_version: str
    is_first: bool
    suggested_version: str
    renames: Renames
    # The nodes that are gone, and that a save could be standing on.
    removed_nodes: tuple[str, ...]
    # The variables and achievements that saves will lose.
    dropped: tuple[str, ...]
    # Whether the migration will take a campaign out of the base format.
    needs_extension: bool


def plan_release(content: Content) -> ReleasePlan:
    release, now = release_of(content), names_in(content)
    version, noted = content.one(ENVELOPE).campaign.version, release.renamed or {}
    last = version if release.version is None else release.version
    renames = {
        sort: {old: new for old, new in names.items() if new in now.get(sort, ())}
        for sort, names in noted.items()
    }
    renames = {sort: rename for sort, rename in renames.items() if rename}

    def lost(sort: str) -> set[str]:
        known, renamed = {*(release.names or {}).get(sort, ()), *noted.get(sort, ())}, renames.get(sort, {})
        return known - renamed.keys() - (now[sort] - set(renamed.values()))

    # An earlier migration may lead to a node that was removed with no note taken.
    stranded = {
        node for renames in migrations_of(content).values() for node in renames.get("node", {}).values()
    }
    stranded -= {GONE, *now["node"], *noted.get("node", {}).values()}
    removed = (lost("node") - set(release.passed_through or ())) | stranded
    suggested = version
    while suggested in (last, *migrations_of(content)):
        suggested = _next_version(suggested)
    return ReleasePlan(
        last,
        release.version is None,
        suggested,
        renames,
        tuple(sorted(removed)),
        tuple(sorted(lost("variable") | lost("achievement"))),
        bool(migrations_of(content) or renames.keys() - {"node", "ending"})
        and format_version_of(content) == BASE_FORMAT,
    )


def check_version(content: Content, version: str) -> None:
    """The first release may keep the number that the campaign has."""
    release = release_of(content)
    if not version or version != version.strip() or not version.isprintable():
        raise EditError("A release needs a version, such as 1.1.0.")
    if version == release.version or version in migrations_of(content):
        raise EditError(f"Version {quoted(version)} has been released already.")


def release_version(content: Content, version: str, landings: Mapping[str, str]) -> Patch:
    """`landings` says where the saves on each removed node go. Those on any other will be refused."""
    check_version(content, version)
    node_ids = editing_of(content).node_ids(content)
    if missing := sorted(set(landings.values()).difference(node_ids)):
        raise EditError(f"There is no node {quoted(missing[0])} for saves to go to.")
    plan, work, earlier = plan_release(content), WorkingCopy(content), migrations_of(content)
    if content.one(ENVELOPE).campaign.migration and not earlier:
        raise EditError("The campaign's migration has errors. Mend them first; Problems lists them.")
    # A removed node's name may have gone to another node, which is no place for its saves.
    refused = {node: GONE for node in plan.removed_nodes if node in node_ids}
    since = plan.renames | {"node": {**plan.renames.get("node", {}), **refused, **landings}}
    # By the name that each had when it was removed, which is the one that earlier migrations followed it to.
    noted = (release_of(content).renamed or {}).get("node", {})
    moved = {
        name: target
        for node, target in landings.items()
        for name in (node, noted.get(node))
        if name and name not in node_ids
    }
    migrations = {} if version == plan.last_version else {plan.last_version: composed({}, since)}
    for old_version, renames in earlier.items():
        nodes = {old: moved.get(new, new) for old, new in renames.get("node", {}).items()}
        migrations.setdefault(old_version, composed(renames | {"node": nodes}, since))
    if migrations:
        put_migrations(work, migrations)
    work.set(ENVELOPE.place("", "campaign", "version"), version)
    work.put(RELEASE, "", _baseline(content, version))
    return work.patch()


def _baseline(content: Content, version: str) -> Release:
    names = {
        sort: tuple(sorted(names)) for sort, names in names_in(content).items() if names and ":" not in sort
    }
    # No save of this version stands on these. One of an earlier version might, from before a change of kind.
    last = release_of(content)
    stood_on = set((last.names or {}).get("node", ())) - set(last.passed_through or ())
    stood_on = {(last.renamed or {}).get("node", {}).get(node, node) for node in stood_on}
    passing = editing_of(content).passing_nodes(content) - stood_on
    return Release(version=version, names=names, passed_through=tuple(sorted(passing)) or None)


def _next_version(version: str) -> str:
    if match := re.fullmatch(r"(v?\d+\.)(\d{1,9})\.\d+", version):
        return f"{match[1]}{int(match[2]) + 1}.0"
    if match := re.fullmatch(r"(.*?)(\d{1,9})", version):
        return f"{match[1]}{int(match[2]) + 1}"
    return f"{version}.1" if version else "1.0.0"
