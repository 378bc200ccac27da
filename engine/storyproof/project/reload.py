"""Noticing that a project's files have changed, and reading them again."""

from dataclasses import replace

from storyproof.base.errors import FileError
from storyproof.base.progress import Progress, silently
from storyproof.editing.kind import editing_of
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import EDITOR_TABLES, POSITIONS
from storyproof.model.patch import Patch
from storyproof.packs.schema import UNREADABLE_PACKS, pack_at
from storyproof.project.folder import Project, open_project, stamps_now
from storyproof.registry import kind_of
from storyproof.runtime.playthrough import PLAYTESTS


def is_stale(project: Project) -> bool:
    known, now = project.stamps, stamps_now(project)
    return any(known.get(file) != now.get(file) for file in {*known, *now})


def reread(project: Project, progress: Progress = silently) -> Project:
    """Refuses while a file has become unreadable, since all that it held would look deleted."""
    fresh = open_project(project.campaign_file, progress)
    known = problems(project)
    if new := [problem for file, problem in problems(fresh).items() if file not in known]:
        raise FileError("\n".join(new[:8]))
    if kind_of(fresh.content) is not kind_of(project.content):
        raise FileError(f"{project.campaign_file} now holds another kind of game; open it again to see it.")
    return replace(fresh, content=placed_like(fresh.content, project.content, progress))


def problems(project: Project) -> dict[str, str]:
    """Why each file that could not be read could not."""
    playtests = project.content[PLAYTESTS]
    return {
        **({"editor": project.editor_problem} if project.editor_problem else {}),
        **{f"packs/{name}": problem for name, problem in project.content[UNREADABLE_PACKS].items()},
        **{f"playtests/{name}": playtest.problem for name, playtest in playtests.items() if playtest.problem},
    }


def require_readable(project: Project, edits: Patch) -> None:
    """Edits to a file that cannot be read could be neither merged nor saved."""
    known = problems(project)
    for table, key, _, _ in edits.entries:
        pack_id = pack_at(Place(table, key))
        file = "editor" if table in EDITOR_TABLES else f"packs/{pack_id}" if pack_id else f"{table}/{key}"
        if file in known:
            raise FileError(known[file])


def placed_like(content: Content, other: Content, progress: Progress = silently) -> Content:
    """Cards with no position stay where they are in the other, or else are laid out."""
    editing = editing_of(content)
    nodes = editing.node_ids(content)
    kept = {key: corner for key, corner in other[POSITIONS].items() if key in nodes}
    content = Content({**content.tables, POSITIONS.name: kept | dict(content[POSITIONS])})
    return editing.lay_out(content, progress).apply(content)
