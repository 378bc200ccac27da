import pytest

from storyproof import StoryproofError, advance, check, player_view, state_hash
from storyproof.base.errors import EditError
from storyproof.editing import fields, texts
from storyproof.kinds.story.edits import nodes
from storyproof.kinds.story.schema import NODES, STORY, VARIABLES
from storyproof.model.content import STRINGS
from storyproof.packs import edits
from storyproof.packs.findings import PackChecker, check_with_packs
from storyproof.packs.reskin import keep_in_pack
from storyproof.packs.schema import PACKS, Entry, Removed, records_of
from storyproof.packs.stack import StackError, apply_packs, stack_of
from tests.support.packs import (
    edited,
    entry_of,
    fare,
    ferry,
    on,
    pack_codes,
    packed,
    project_with,
    state_in,
    status_of,
    text_in,
)
from tests.support.stories import END, SHOWN, go, number, scene

PORTUGUESE = {
    "pt": {"strings": {"start": "O rio é largo.", "start.work": "Trabalhar", "start.walk": "Andar"}},
    "pt-br": {
        "dependsOn": on("pt"),
        "strings": {"start.work": "Trampar", "start.walk": {"text": "Caminhar", "state": "draft"}},
    },
}
RAFT = {
    "locale": "en",
    "records": {
        "nodes": {
            "quay": scene(go("raft", "raft", labelKey="quay.raft"), id="quay", textKey="quay"),
            "raft": END | {"id": "raft", "textKey": "raft"},
            "end": None,
        }
    },
    "strings": {"quay.raft": "Build a raft", "raft": "You drift off."},
}


def labels(state):
    return [each.label for each in player_view(state).choices]


def test_a_line_falls_back_through_the_packs_below_to_the_source():
    content = packed(ferry(), PORTUGUESE)
    assert text_in(content, ["pt-br"]) == "O rio é largo."
    assert labels(state_in(content, ["pt-br"])) == ["Trampar", "Andar"]
    assert labels(state_in(content, ["pt-br"], "work")) == ["Pay the ferryman", "Swim"]
    assert [status_of(content, key, "pt-br") for key in ("start", "start.work", "start.walk", "end")] == [
        "inherited",
        "translated",
        "draft",
        "missing",
    ]
    assert pack_codes(content, "pt-br") == ["translation_draft"]


def test_the_later_pack_wins_and_a_shared_base_comes_once():
    packs = {each: {"strings": {"start": f"{each}."}, "dependsOn": on("en")} for each in ("de", "fr")}
    content = packed(ferry(), packs | {"en": {}, "it": {"dependsOn": on("fr", "de")}})
    assert stack_of(content, ["it"]) == ["en", "fr", "de", "it"]
    assert [text_in(content, each) for each in (["it"], ["de", "fr"], ["fr", "de"])] == ["de.", "fr.", "de."]


@pytest.mark.parametrize(
    ("needs", "code", "words"),
    [
        ({"id": "es"}, "pack_cycle", "in a circle: es → es."),
        ({"id": "pt-br"}, "pack_cycle", "in a circle: es → pt-br → es."),
        ({"id": "pt-bt"}, "pack_missing_dependency", "“pt-bt”, which is missing. Did you mean “pt-br”?"),
        ({"id": "pt", "version": "1.0"}, "pack_version_clash", "1.0 or a later 1.x, and that pack is 2.9.0."),
        ({"id": "pt", "version": "2.10.0"}, "pack_version_clash", "2.10.0 or a later 2.x"),
    ],
)
def test_a_broken_stack_is_an_error_that_stops_only_its_packs(needs, code, words):
    packs = {"pt": {"version": "2.9.0"}, "pt-br": {"dependsOn": on("es")}, "es": {"dependsOn": [needs]}}
    content = packed(ferry(), packs)
    with pytest.raises(StackError) as raised:
        apply_packs(content, ["es"])
    assert raised.value.code == code and words in str(raised.value)
    assert set(pack_codes(content)) == {code}
    assert sorted(PackChecker().report(content, []).obstacles) == ["es", "pt-br"]
    assert text_in(content, ["pt"]) == "The river is wide."


@pytest.mark.parametrize("version", ["2", "2.0.0", "2.9.1", "2.10"])
def test_a_later_version_with_the_same_first_number_will_do(version):
    packs = {"pt": {"version": "2.10.0"}, "es": {"dependsOn": [{"id": "pt", "version": version}]}}
    assert stack_of(packed(ferry(), packs), ["es"]) == ["pt", "es"]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda it: edits.add_pack(it, "PT", "pt"), "already a pack"),
        (lambda it: edits.add_pack(it, "pseudo", "en"), "already a pack"),
        (lambda it: edits.add_pack(it, "../up", "pt"), "plain letters"),
        (lambda it: edits.add_pack(it, "elvish", "elvish"), "no known language"),
        (lambda it: edits.add_pack(it, "gl", "gl", depends_on=["es"]), "no pack called “es”"),
        (lambda it: edits.delete_pack(it, "pt"), "built on by “pt-br”"),
        (lambda it: edits.put_pack(it, "pt", it[PACKS]["pt-br"]), "in a circle"),
        (lambda it: edits.put_pack(it, "pt", it[PACKS]["pt"].edited(version="one")), "like 1.0.0"),
    ],
)
def test_an_edit_that_would_break_a_stack_is_refused(edit, words):
    with pytest.raises(StoryproofError, match=words):
        edit(packed(ferry(), PORTUGUESE))


def test_a_line_that_falls_back_keeps_its_own_plural_rules():
    raw = ferry()
    raw["campaign"]["content"]["variables"]["coins"]["initial"] = 21
    russian = "{coins, plural, one {# монета} few {# монеты} other {# монет}}"
    packs = {"uk": {}, "ru": {"strings": {"quay": russian}}, "bg": {"dependsOn": on("ru")}}
    content = packed(raw, packs)
    assert [text_in(content, [each], "walk") for each in packs] == ["You have 21 coins.", *["21 монета"] * 2]


def test_the_engines_messages_are_translated():
    words = {"requirement_unmet": "Още не.", "unknown_action": "Няма такъв избор.", "the_end": "Край"}
    content = packed(ferry(), {"bg": {"strings": {f"engine.{code}": text for code, text in words.items()}}})
    state = state_in(content, ["bg"], "walk")
    assert player_view(state).choices[0].reason == "Още не."
    assert [advance(state, each).rejection.message for each in ("pay", "fly")] == [*words.values()][:2]
    assert [state.campaign.message(each) for each in ("the_end", "yes")] == ["Край", "Yes"]
    assert pack_codes(content, "bg") == []


def test_only_records_are_part_of_a_games_identity():
    def identity(**fields):
        return state_hash(state_in(packed(ferry(), {"bg": fields}), ["bg"], "work"))

    plain = state_hash(state_in(packed(ferry(), {}), [], "work"))
    assert identity(strings={"start": "Реката."}, version="3.0.0") == plain
    assert identity(records=fare(2)) == identity(records=fare(2), strings={"start": "Реката."})
    assert len({plain, identity(records=fare(1)), identity(records=fare(2))}) == 3


def test_a_reskin_replaces_adds_and_removes_records():
    content = packed(ferry(), {"raft": RAFT, "bg": {"dependsOn": on("raft"), "strings": {"raft": "Плаваш."}}})
    assert sorted(apply_packs(content, ["raft"])[NODES]) == ["quay", "raft", "start"]
    assert [text_in(content, [each], "walk", "raft") for each in ("raft", "bg")] == [
        "You drift off.",
        "Плаваш.",
    ]
    assert pack_codes(content, "raft") == []
    assert text_in(content, [], "walk", "swim") == "The river is behind you."


@pytest.mark.parametrize(
    ("records", "code"),
    [
        ({"nodes": {"end": None}}, "dangling_reference"),
        ({"nodes": {"end": {"id": "end", "kind": "endnig"}}}, "invalid_shape"),
        ({"nodes": {"end": END | {"id": "end", "textKey": "lost"}}}, "missing_string_key"),
        ({"variables": {"coins": None}}, "undeclared_variable"),
        ({"variables": {"coins": number(1)}}, "non_visible_variable_in_text"),
    ],
)
def test_a_reskin_goes_through_the_same_validator(records, code):
    content = packed(ferry(), {"en": {"records": records}})
    playable, findings = check_with_packs(content, ["en"], 1)
    assert (playable, {each.code for each in findings}) == (None, {code})
    assert PackChecker().report(content, []).obstacles["en"].code == code
    assert pack_codes(content) == []


def test_a_reskin_goes_through_the_same_prover(tmp_path):
    folder = project_with(tmp_path, ferry(), {"en": {"records": fare(4)}})
    assert [check(folder, packs=each)["proof"]["deadChoices"] for each in ([], ["en"])] == [[], ["quay/pay"]]


def test_a_finding_about_a_packs_record_names_its_file(tmp_path):
    records = {"nodes": {"end": {"id": "end", "kind": "auto", "textKey": "end", "goto": "nowhere"}}}
    (found,) = check(project_with(tmp_path, ferry(), {"en": {"records": records}}), packs=["en"], tier=1)[
        "findings"
    ]
    assert (found["pack"], found["file"], found["field"]) == ("en", "packs/en.json", "records.nodes.end.goto")


def test_only_what_differs_is_kept_in_a_reskin():
    content = packed(ferry(), {"en": {}})
    game = edited(apply_packs(content, ["en"]), fields.set_field, VARIABLES.place("coins", "initial"), 5)
    game = edited(game, texts.set_text, NODES.place("start", "text_key"), "The void is wide.")
    kept = edited(content, keep_in_pack, "en", edited(game, nodes.delete_nodes, ["end"]))
    assert {name: each.initial for name, each in kept[records_of("en", "variables")].items()} == {"coins": 5}
    assert kept[records_of("en", "nodes")]["end"] == Removed()
    assert entry_of(kept, "start", "en") == Entry("The void is wide.", "The river is wide.")
    assert all(kept[table] == content[table] for table in (NODES, VARIABLES, STRINGS))
    assert kept[PACKS]["en"].is_reskin
    with pytest.raises(EditError, match="where it starts"):
        keep_in_pack(content, "en", edited(game, fields.set_field, STORY.place("", "start_node_id"), "quay"))


def test_a_record_that_is_changed_back_leaves_the_reskin():
    content = packed(
        ferry(), {"en": {"records": {"variables": {"coins": number(5, min=0, max=30, **SHOWN)}}}}
    )
    game = edited(apply_packs(content, ["en"]), fields.set_field, VARIABLES.place("coins", "initial"), 1)
    assert not edited(content, keep_in_pack, "en", game)[records_of("en", "variables")]
