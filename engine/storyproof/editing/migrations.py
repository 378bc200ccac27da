"""Keeping saves playable: what has been renamed since the last release, and a migration for each release."""

from collections.abc import Mapping

from storyproof.editing.kind import editing_of
from storyproof.model.content import Content
from storyproof.model.editor_state import RELEASE, Release
from storyproof.model.envelope import ENVELOPE, Migration
from storyproof.model.patch import WorkingCopy

# By sort, each old name's new one. The sorts are these, and "value:NAME" for the values of a variable.
Renames = dict[str, dict[str, str]]
_FIELDS = {
    "node": "node_map",
    "ending": "ending_map",
    "variable": "variable_map",
    "achievement": "achievement_map",
}
VALUE_SORT = "value:"
# The new name of what was deleted.
GONE = ""


def release_of(content: Content) -> Release:
    return content[RELEASE].get("") or Release()


def names_in(content: Content) -> dict[str, set[str]]:
    """What a save can name, by sort."""
    return {sort: set[str]() for sort in _FIELDS} | editing_of(content).saved_names(content)


def note_renames(work: WorkingCopy, what: str, names: Mapping[str, str], variable: str = "") -> None:
    """`what` is "node", "variable", "value" (of `variable`), "ending" or "achievement".

    A node that is deleted is renamed to `GONE`, and one that is put back to its own name.
    """
    release, sort = release_of(work), VALUE_SORT + variable if what == "value" else what
    renames = {key: dict(names) for key, names in (release.renamed or {}).items()}
    since = renames.setdefault(sort, {})
    origins = {now: then for then, now in since.items()}
    # Before the first release, anything may have been in players' hands. Values are too few to sift.
    released = None if release.names is None or what == "value" else set(release.names.get(sort, ()))
    followed = {old: new for old, new in names.items() if new != GONE}
    for old, new in names.items():
        if new not in (GONE, old) and new in origins and what != "ending":
            # What had this name was deleted. It goes by its released name from now on.
            since[origins[new]], followed[new] = GONE, origins[new]
        if old in origins:
            since[origins[old]] = new or old
        # A deleted node that is back, as after cutting and pasting, is the same node.
        elif since.get(old, GONE) == GONE and (released is None or old in released):
            since[old] = new
    renames[sort] = {old: new for old, new in since.items() if old != new}
    changed = release.edited(renamed=_tidy(_values_moved(renames, what, names)) or None)
    work.put(RELEASE, "", None if changed == Release() else changed)
    before = migrations_of(work)
    if (
        after := {version: _followed(renames, sort, followed) for version, renames in before.items()}
    ) != before:
        put_migrations(work, after)


def _followed(renames: Renames, sort: str, names: Mapping[str, str]) -> Renames:
    if sort in renames:
        renames = renames | {sort: {old: names.get(new, new) for old, new in renames[sort].items()}}
    return _values_moved(renames, sort, names)


def _values_moved(renames: Renames, sort: str, names: Mapping[str, str]) -> Renames:
    moved = {VALUE_SORT + old: VALUE_SORT + new for old, new in names.items() if sort == "variable"}
    return {moved.get(key, key): rename for key, rename in renames.items()}


def _tidy(renames: Renames) -> Renames:
    return {sort: dict(sorted(rename.items())) for sort, rename in sorted(renames.items()) if rename}


def migrations_of(content: Content) -> dict[str, Renames]:
    """Gives the migrations by the version that each starts from, latest first."""
    # What is on the clipboard has no envelope.
    latest = content.at(ENVELOPE.place("", "campaign", "migration"))
    found: dict[str, Renames] = {}
    waiting = [latest] if latest else []
    for migration in waiting:
        waiting += migration.earlier or ()
        if migration.flaws and any(flaw.kind != "null" for flaw in migration.flaws):
            # Writing it anew would drop what the file had wrong.
            return {}
        maps = {sort: getattr(migration, field) or {} for sort, field in _FIELDS.items()}
        values = {VALUE_SORT + name: names for name, names in (migration.value_map or {}).items()}
        found.setdefault(migration.from_version, _tidy(maps | values))
    return found


def put_migrations(work: WorkingCopy, migrations: Mapping[str, Renames]) -> None:
    latest, *earlier = (_migration(version, renames) for version, renames in migrations.items())
    work.set(ENVELOPE.place("", "campaign", "migration"), latest.edited(earlier=tuple(earlier) or None))


def _migration(version: str, renames: Renames) -> Migration:
    renames = _tidy(renames)
    values = {
        sort.removeprefix(VALUE_SORT): rename for sort, rename in renames.items() if sort not in _FIELDS
    }
    maps = {field: renames.get(sort) for sort, field in _FIELDS.items()}
    return Migration(from_version=version).edited(value_map=values or None, **maps)


def composed(earlier: Renames, since: Renames) -> Renames:
    """`earlier` has followed each rename as it was made. It lacks only the names that it had left alone."""
    result = {}
    for sort in earlier.keys() | since.keys():
        old, new = earlier.get(sort, {}), since.get(sort, {})
        if sort in ("variable", "achievement"):
            # Such a name was made by the earlier rename, so in those saves it means something else.
            new = {then: now for then, now in new.items() if now not in old.values()}
        result[sort] = {then: now for then, now in (new | old).items() if then != now}
    return result


def migration_from(content: Content, version: str) -> Migration | None:
    """For a save of that version, with the renames that are not released yet. None if there is no way."""
    release = release_of(content)
    is_latest = version in (content.one(ENVELOPE).campaign.version, release.version)
    earlier = {} if is_latest else migrations_of(content).get(version)
    if earlier is None:
        return None
    # A save may be from before an unreleased rename or after it. A name that is in use is taken as it is.
    names = names_in(content) if release.renamed else {}
    since = {
        sort: {old: new for old, new in other.items() if new != GONE and old not in names.get(sort, ())}
        for sort, other in (release.renamed or {}).items()
    }
    return _migration(version, composed(earlier, since))
