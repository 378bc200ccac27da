"""No command loses a file, or writes where it does harm."""

import os
import pty
import shutil
import subprocess

import pytest

from storyproof.packs.schema import PACKS, entries_of
from storyproof.project.versions import Versions, data_folder, read_version
from tests.support.commands import SCRIPTS, run
from tests.support.stories import FIXTURES, ROOT, crossing, saved


@pytest.fixture
def ferry(tmp_path):
    return shutil.copytree(FIXTURES / "formats/packs-1", tmp_path / "ferry")


@pytest.mark.parametrize(
    "command",
    ["export ferry a.twee", "export ferry a.json", "export ferry a.html", "pack export ferry bg a.csv"],
)
def test_a_file_is_replaced_only_with_force(ferry, tmp_path, command):
    file = saved("The only copy.", tmp_path / command.split()[-1])
    refused = run(*command.split(), cwd=tmp_path)
    assert (refused.returncode, file.read_text()) == (2, "The only copy.")
    assert f"{file.name} already exists" in refused.stderr and "--force" in refused.stderr
    assert run(*command.split(), "--force", cwd=tmp_path).returncode == 0
    assert file.read_bytes() != b"The only copy."


@pytest.mark.parametrize(("answer", "status"), [("y", 0), ("", 2)])
@pytest.mark.slow
def test_on_a_terminal_it_asks(ferry, tmp_path, answer, status):
    file, (ours, theirs) = saved("The only copy.", tmp_path / "a.twee"), pty.openpty()
    os.write(ours, f"{answer}\n".encode())
    command = [SCRIPTS / "storyproof", "export", ferry, file]
    assert subprocess.run(command, stdin=theirs, stdout=theirs, stderr=theirs).returncode == status
    assert b"already exists. Replace it?" in os.read(ours, 100_000)
    assert (file.read_bytes() == b"The only copy.") == bool(status)


def test_the_commands_in_the_manual_spare_the_original(tmp_path):
    lines = (ROOT / "docs/writing/twine.md").read_text("utf-8").splitlines()
    first, *_, last = (line.split()[1:] for line in lines[:12] if line.startswith("    storyproof "))
    original = saved(":: Start\nHello. [[End]]\n\n:: End\nBye.\n", tmp_path / first[1])
    before = original.read_bytes()
    assert [run(*command, cwd=tmp_path).returncode for command in (first, last)] == [0, 0]
    assert original.read_bytes() == before


def test_a_page_is_replaced_only_while_it_is_this_games_own_and_unedited(ferry, tmp_path):
    page = tmp_path / "game.html"
    assert [run("export", ferry, page).returncode for _ in range(2)] == [0, 0]
    other = crossing()
    other["campaign"]["id"] = "another"
    assert run("export", saved(other, tmp_path / "other.json"), page).returncode == 2
    page.write_bytes(edited := page.read_bytes().replace(b"<body>", b"<body><p>My own banner</p>"))
    assert (run("export", ferry, page).returncode, page.read_bytes()) == (2, edited)


def test_a_maps_images_that_were_painted_over_are_kept(tmp_path):
    project, image = FIXTURES / "formats/art-1", tmp_path / "map_files/terrains.png"
    assert run("export", project, tmp_path / "map.tmx").returncode == 0
    assert run("export", project, tmp_path / "map.tmj").returncode == 0
    (tmp_path / "map.tmj").unlink()
    image.write_bytes(b"repainted")
    refused = run("export", project, tmp_path / "map.tmj")
    assert (refused.returncode, image.read_bytes()) == (2, b"repainted")
    assert "terrains.png already exists" in refused.stderr


@pytest.mark.slow
def test_a_screenshot_replaces_only_a_screenshot(tmp_path):
    def shoot(*more):
        return run("--screenshot", picture, *more, program="storyproof-studio").returncode

    picture = shutil.copy(FIXTURES / "formats/art-1/art/oak-78a619e7.png", tmp_path / "cover.png")
    before = picture.read_bytes()
    assert (shoot(), picture.read_bytes()) == (2, before)
    assert (shoot("--force"), shoot()) == (0, 0)


@pytest.mark.parametrize(
    "command",
    [
        "export ferry ferry/packs/new.json",
        "export ferry ferry/playtests/new.json",
        "export ferry ferry/art/new.json",
        "export ferry ferry/Editor.json",
        "export ferry link/new.json",
        "export bare.json ferry/packs/new.json",
        "export bare.json bare.playtests/new.json",
        "pack export ferry bg ferry/packs/bg.csv",
    ],
)
def test_an_export_into_a_projects_own_folders_is_refused(ferry, tmp_path, command):
    saved(crossing(), tmp_path / "bare.json")
    (tmp_path / "link").symlink_to(ferry / "packs")
    before = sorted(tmp_path.rglob("*"))
    refused = run(*command.split(), "--force", cwd=tmp_path)
    assert (refused.returncode, sorted(tmp_path.rglob("*"))) == (2, before)
    assert "project's own" in refused.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ("new", "con"),
        ("new", "Aux/tale"),
        ("new", "tale."),
        ("export", "ferry", "NUL.html"),
        ("pack", "export", "ferry", "bg", "com1.old.csv"),
        ("pack", "new", "ferry", "prn", "--locale", "de"),
    ],
)
def test_names_that_windows_reserves_are_refused(ferry, tmp_path, arguments):
    before = sorted(tmp_path.rglob("*"))
    refused = run(*arguments, cwd=tmp_path)
    assert (refused.returncode, sorted(tmp_path.rglob("*"))) == (2, before)
    assert "Windows reserves" in refused.stderr


def test_a_command_that_changes_a_project_keeps_what_it_replaced(ferry, tmp_path):
    def kept():
        return [
            read_version(version)
            for version in Versions(data_folder() / "versions", ferry / "campaign.json").all()
        ]

    run("pack", "new", ferry, "de", "--locale", "de")
    assert ["de" in content[PACKS] for content in kept()] == [True, False]
    run("pack", "import", ferry, "de", saved("key,target\nstart,Der Fluss ist breit.\n", tmp_path / "de.csv"))
    assert ["start" in content[entries_of("de")] for content in kept()] == [True, False, False]


def test_no_export_replaces_another_projects_campaign(tmp_path):
    for name in ("one", "other"):
        run("new", tmp_path / name, check=True)
    before = (file := tmp_path / "other/campaign.json").read_bytes()
    assert run("export", tmp_path / "one", file, "--force").returncode == 2
    assert file.read_bytes() == before
