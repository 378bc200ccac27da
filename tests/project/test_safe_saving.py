import errno
import itertools
import json
import multiprocessing
import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from storyproof import FileError
from storyproof.editing.fields import set_field
from storyproof.editing.playtests import add_playtest
from storyproof.kinds.story.edits.nodes import add_node
from storyproof.kinds.story.edits.positions import move_cards
from storyproof.model.content import STRINGS
from storyproof.model.editor_state import position
from storyproof.packs.edits import translate
from storyproof.project import versions
from storyproof.project.folder import create_project, laid_out, open_project, save_project
from storyproof.project.merge import merge
from storyproof.project.reload import is_stale, reread
from storyproof.project.versions import Versions, read_version
from storyproof.runtime.playthrough import PLAYTESTS, Playthrough
from tests.support.stories import FIXTURES, content_of, crossing, saved

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def snapshot(folder):
    return {each.relative_to(folder): each.is_file() and each.read_bytes() for each in folder.rglob("*")}


def reworded(content, key="start", text="New words"):
    return set_field(content, STRINGS.place(key), text).apply(content)


def changed_everywhere(content):
    content = move_cards(content, {"start": (5, 7)}).apply(content)
    content = translate(content, "bg", "start", "Нови думи").apply(content)
    content = set_field(content, PLAYTESTS.place("raft.json"), None).apply(content)
    return reworded(content)


@pytest.fixture
def project(tmp_path):
    return laid_out(open_project(shutil.copytree(FIXTURES / "formats/packs-1", tmp_path / "story")))


def at_step(patch, step, happen):
    """At that call, of all those by which a save changes the disk."""
    calls = itertools.count()

    def wrapped(real):
        return lambda *given, **named: happen() if next(calls) == step else real(*given, **named)

    for name in ("fsync", "replace", "unlink"):
        patch.setattr(os, name, wrapped(getattr(os, name)))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
def test_a_death_at_any_step_leaves_one_save_or_the_other_and_no_litter(project, tmp_path, monkeypatch):
    new, outcomes = changed_everywhere(project.content), set()
    for step in itertools.count():
        copy = laid_out(open_project(shutil.copytree(project.path, tmp_path / str(step))))
        if not (pid := os.fork()):
            try:
                at_step(monkeypatch, step, lambda: os._exit(9))
                save_project(copy, new)
            finally:
                os._exit(0)
        if not os.waitpid(pid, 0)[1]:
            break
        found = laid_out(open_project(copy.path))
        # A death at the very last step leaves only the lock, and nothing to tell of.
        is_finished = found.interruption is None or "finished" in found.interruption
        assert found.content == (new if is_finished else project.content)
        assert list(copy.path.rglob(".*")) == []
        outcomes.add(is_finished)
    assert outcomes == {True, False}


@pytest.mark.parametrize("step", range(4))
@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_full_or_read_only_disk_at_any_file_changes_none(project, monkeypatch, step, code):
    def fail():
        raise OSError(code, os.strerror(code))

    before = snapshot(project.path)
    at_step(monkeypatch, step, fail)
    with pytest.raises(FileError, match=r"was not saved: (no space left|read-only)"):
        save_project(project, changed_everywhere(project.content))
    assert snapshot(project.path) == before


def interrupted(project, monkeypatch):
    real = Path.replace

    def refuse_the_editor_file(self, target):
        if target.name == "editor.json":
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(self, target)

    with monkeypatch.context() as patch, pytest.raises(FileError, match="will be finished"):
        patch.setattr(Path, "replace", refuse_the_editor_file)
        save_project(project, changed_everywhere(project.content))


def test_finishing_a_save_spares_a_file_that_has_changed_since(project, monkeypatch):
    interrupted(project, monkeypatch)
    saved('{"formatVersion": 1}', project.editor_file)
    assert open_project(project.path).content[PLAYTESTS] == {}
    assert project.editor_file.read_text() == '{"formatVersion": 1}'
    assert list(project.path.rglob(".*")) == []


def test_a_plan_that_came_with_the_folder_cannot_reach_outside_it(project, monkeypatch, tmp_path):
    interrupted(project, monkeypatch)
    (plan,) = project.path.glob(".*.saved")
    _, digest, _ = json.loads(plan.read_text())["files"][1]
    outside = Path(shutil.copy(project.editor_file, tmp_path))
    saved({"files": [["../editor.json", digest, True], [str(outside), digest, True]]}, plan)
    open_project(project.path)
    assert outside.exists()


def test_a_save_never_overwrites_what_it_has_not_read(project):
    save_project(project, reworded(project.content, text="Theirs"))
    before = snapshot(project.path)
    with pytest.raises(FileError, match="changed by another program"):
        save_project(project, changed_everywhere(project.content))
    assert snapshot(project.path) == before


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
@pytest.mark.slow
def test_of_two_saves_at_once_none_succeeds_and_is_lost(project):
    context = multiprocessing.get_context("fork")

    def save(barrier, key, text):
        opened = open_project(project.path)
        barrier.wait()
        try:
            save_project(opened, reworded(opened.content, key, text))
        except FileError:
            os._exit(1)

    for attempt in map(str, range(60)):
        barrier = context.Barrier(2)
        savers = {key: context.Process(target=save, args=(barrier, key, attempt)) for key in ("start", "end")}
        for saver in savers.values():
            saver.start()
        for saver in savers.values():
            saver.join()
        texts = open_project(project.path).content[STRINGS]
        succeeded = [key for key, saver in savers.items() if saver.exitcode == 0]
        assert succeeded and succeeded == [key for key in savers if texts[key] == attempt]
    assert list(project.path.rglob(".*")) == []


def test_a_playtest_gets_no_name_that_windows_reserves(project):
    patch = add_playtest(project.content, "Con", Playthrough("1", ()))
    assert [entry.key for entry in patch.entries] == ["con_playtest.json"]


def test_a_folder_that_is_gone_is_written_again_whole(project):
    shutil.rmtree(project.path)
    assert not is_stale(save_project(project, project.content))
    assert open_project(project.path).content == project.content


@pytest.mark.parametrize("name", ["campaign.json", "editor.json", "packs/bg.json", "playtests/raft.json"])
def test_conflict_markers_are_named_and_nothing_is_taken_for_deleted(project, name):
    file = project.path / name
    saved(file.read_text("utf-8").replace("\n", "\n<<<<<<< HEAD\n=======\n>>>>>>> main\n", 1), file)
    with pytest.raises(FileError, match=rf"{file.name}, line 2: git left conflict markers"):
        reread(project)


def test_versions_of_a_bare_file_are_read_back_and_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(versions, "MOST_VERSIONS", 14)
    project = laid_out(open_project(saved(crossing(), tmp_path / "tale.json")))
    kept = Versions(tmp_path / "kept", project.campaign_file)
    for number in range(20):
        content = move_cards(project.content, {"start": (number, 1)}).apply(project.content)
        project = save_project(project, reworded(content, text=str(number)))
        kept.keep(replace(kept.snapshot(project), name=f"{(number + 1) * 10**9}-a.zip"))
    assert len(kept.all()) == 14
    assert read_version(kept.all()[0]) == project.content
    assert read_version(kept.all()[-1])[STRINGS]["start"] == "0"
    monkeypatch.setattr(versions, "MOST_BYTES", kept.all()[0].size * 3.5)
    kept.keep(kept.snapshot(project))
    assert (len(kept.all()), kept.snapshot(project)) == (3, None)


def merged_by_git(folder, mine, theirs):
    """Whether git could, and what the studio's own merge gives."""

    def git(*words, check=True):
        settings = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "PATH": os.environ["PATH"]}
        command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *words]
        return subprocess.run(command, cwd=folder, env=settings, capture_output=True, check=check).returncode

    base = adding("Lane")(content_of(crossing()))
    base = laid_out(create_project(folder, base)).content
    save_project(open_project(folder), base)
    git("init", "-b", "base")
    git("add", ".")
    git("commit", "-m", "base")
    for branch, edit in (("theirs", theirs), ("mine", mine)):
        git("checkout", "-b", branch, "base")
        save_project(open_project(folder), edit(base))
        git("commit", "-am", branch)
    return not git("merge", "theirs", check=False), merge(base, mine(base), theirs(base)).resolved()


def adding(title):
    return lambda content: add_node(content, title, position(0, len(title))).apply(content)


@needs_git
@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        (lambda each: reworded(each, "palace"), lambda each: reworded(each, "purse")),
        (adding("Barn"), adding("Yard")),
        (adding("Pond"), lambda each: reworded(each, "palace")),
    ],
    ids=["texts that are neighbours", "two new nodes", "a new node beside an edited one"],
)
def test_branches_on_different_nodes_merge_with_plain_git(tmp_path, mine, theirs):
    is_plain, expected = merged_by_git(tmp_path, mine, theirs)
    assert is_plain
    assert open_project(tmp_path).content == expected


@needs_git
def test_new_nodes_that_sort_into_the_same_gap_conflict_in_git_and_opening_says_so(tmp_path):
    assert not merged_by_git(tmp_path, adding("Mill"), adding("Moor"))[0]
    with pytest.raises(FileError, match="git left conflict markers"):
        open_project(tmp_path)
