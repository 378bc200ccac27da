import json
import sys
from typing import NamedTuple

import pytest

from storyproof.cli.main import main
from tests.support.commands import run
from tests.support.drafts import BRANCH, choices, files_in, schema_sent, step, tiny
from tests.support.modelserver import FAILURES
from tests.support.packs import ferry, project_with

KEY = "sk-test-0123456789abcdefghij"
EXPAND = ("expand", "--node", "start", "--count", 2)
DEAD = choices({"label": "Row", "goto": "end", "needs": [step("coins", ">=", 9)]})


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def folder(tmp_path):
    return project_with(tmp_path / "tale", tiny(), {})


@pytest.fixture
def draft(model_server, monkeypatch, capsys):
    """In this process, which has the slow imports behind it."""
    monkeypatch.setenv("STORYPROOF_API_KEY", KEY)
    monkeypatch.setenv("STORYPROOF_BASE_URL", model_server.url)
    monkeypatch.setenv("STORYPROOF_MODEL", "small")

    def draft(*arguments):
        monkeypatch.setattr(sys, "argv", ["storyproof", "draft", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        result = Result(ended.value.code or 0, *capsys.readouterr())
        assert KEY not in result.out + result.err and "unexpectedly" not in result.err
        return result

    return draft


def test_nothing_is_saved_without_apply(draft, folder, model_server):
    before = files_in(folder)
    model_server.will_answer(BRANCH)
    code, out, _ = draft(folder, *EXPAND)
    assert (code, files_in(folder)) == (0, before)
    assert out.splitlines()[:3] == [
        "New choice in “Start”",
        "    Choice: Try the garden",
        "    Leads to: Garden",
    ]
    assert out.endswith("Nothing was changed.\n")


def test_an_applied_draft_is_saved_listed_and_approved(draft, folder, model_server):
    model_server.will_answer(BRANCH)
    code, out, _ = draft(folder, *EXPAND, "--apply", "--json")
    report = json.loads(out)
    assert [part["id"] for part in report.pop("parts")] == ["entry", "new_scene_a", "new_scene_b"]
    assert report.pop("tokens").keys() == {"sent", "received"}
    assert (code, report) == (
        0,
        {
            "ok": True,
            "applied": True,
            "nodes": ["garden", "shed"],
            "findings": [],
            "unreadable": None,
            "endingsCutOff": [],
            "fixed": None,
            "repairs": 0,
        },
    )
    assert model_server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert not any(KEY.encode() in each or b"127.0.0.1" in each for each in files_in(folder).values())
    assert run("drafted", folder, "--approve").stdout.endswith("5 AI-drafted lines, now approved.\n")
    assert json.loads(run("drafted", folder, "--json").stdout) == []


@pytest.mark.parametrize(
    ("answer", "options", "code", "is_saved"),
    [
        (DEAD, ["--apply"], 1, False),
        (DEAD, ["--apply", "--force"], 0, True),
        (choices({"label": "Fly", "goto": "moon"}), ["--apply", "--force"], 1, False),
    ],
)
def test_warnings_need_force_and_errors_never_pass(
    draft, tmp_path, model_server, answer, options, code, is_saved
):
    folder = project_with(tmp_path / "ferry", ferry(), {})
    before = files_in(folder)
    for _ in range(3):
        model_server.will_answer(answer)
    result = draft(folder, "choices", "--node", "quay", *options)
    assert (result.code, files_in(folder) != before) == (code, is_saved)
    assert ("Add --force" in result.err) == (options == ["--apply"])


def test_show_sends_nothing_and_is_what_is_sent(draft, folder, model_server):
    shown = draft(folder, *EXPAND, "--show")
    assert (shown.code, model_server.requests) == (0, [])
    model_server.will_answer(BRANCH)
    draft(folder, *EXPAND)
    body = model_server.requests[0].body
    assert all(each["content"] in shown.out for each in body["messages"])
    assert json.loads(shown.out.splitlines()[-1]) == schema_sent(body)


def test_with_no_model(draft, folder, monkeypatch):
    monkeypatch.delenv("STORYPROOF_BASE_URL")
    monkeypatch.delenv("STORYPROOF_MODEL")
    code, _, err = draft(folder, *EXPAND)
    assert code == 2 and "No model is set up." in err


def test_each_failure_has_its_own_sentence_and_changes_nothing(draft, folder, model_server):
    before, causes = files_in(folder), {}
    for name, (cause, _) in FAILURES.items():
        model_server.will_fail(name)
        code, out, err = draft(folder, *EXPAND, "--apply", "--force")
        assert (code, out, err.count("\n"), files_in(folder)) == (2, "", 1, before), name
        assert causes.setdefault(err, cause) == cause


def test_a_translation_that_is_cut_short_keeps_its_finished_batch(draft, tmp_path, model_server):
    raw = ferry(quay="A quay.")
    raw["strings"]["start"] = "Wide. " * 240
    folder = project_with(tmp_path / "ferry", raw, {"bg": {}})
    model_server.will_answer(lambda body: dict.fromkeys(schema_sent(body)["properties"], "Да"))
    for _ in range(2):
        model_server.will_fail("rate_limit")
    code, out, err = draft(folder, "translate", "--pack", "bg", "--apply", "--force", "--json")
    assert (code, json.loads(out)["applied"]) == (2, True) and err.endswith("ask again for the rest.\n")
    assert "Да" in (folder / "packs/bg.json").read_text(encoding="utf-8")
