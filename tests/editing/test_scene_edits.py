"""Edits to a whole story that uses steps, sets, phrases and conditional words."""

import random

import pytest

from storyproof import Action, advance, new_game, player_view
from storyproof.base.errors import EditError
from storyproof.base.rng import Dice
from storyproof.editing.find_replace import find_everywhere, replace_hits
from storyproof.editing.kind import editing_of
from storyproof.editing.migrations import migration_from
from storyproof.editing.playtests import add_playtest
from storyproof.editing.releases import plan_release, release_version
from storyproof.editing.texts import set_text
from storyproof.kinds.story.compiler.story import compile_story
from storyproof.kinds.story.edits import declarations, nodes, renames, splice, usage
from storyproof.kinds.story.edits.card_rows import card_rows, rows_taken
from storyproof.kinds.story.edits.clipboard import read_clip, write_clip
from storyproof.kinds.story.edits.inference import inferred_variable
from storyproof.kinds.story.edits.paste import paste_nodes
from storyproof.kinds.story.edits.paths import before_and_after, unavoidable
from storyproof.kinds.story.edits.starter import starter_story
from storyproof.kinds.story.edits.unwritten import next_unwritten, unwritten_nodes
from storyproof.kinds.story.schema import CAST, NEW_SETTLE_GUARD, NODES, PHRASES, STORY, TAGS, VARIABLES
from storyproof.model.content import STRINGS
from storyproof.model.editor_state import position
from storyproof.narrative.snapshots import migrated
from storyproof.packs.edits import add_pack, translate
from storyproof.packs.schema import entries_of
from storyproof.project.folder import open_project
from storyproof.project.samples import find_sample
from storyproof.runtime.playthrough import PLAYTESTS, Playthrough
from storyproof.text.words import Search
from storyproof.validation.validator import campaign_from_checked, check_content, errors_in
from tests.support.generated_scenes import random_action, rich_story
from tests.support.packs import edited
from tests.support.scenes import (
    ask,
    call,
    change,
    choices,
    command,
    ending,
    formula,
    if_,
    jump,
    line,
    menu,
    passing,
    pick,
    routine,
    set_of,
    tale,
    text,
    way,
)
from tests.support.stories import content_of, number, one_of


def office():
    scenes = {
        "start": menu(
            way("leave", "end"),
            steps=[
                line("Sit, {title}. {if key in bag: Nice key.|No key?}", "okoro", tags=["music:organ"]),
                command("give", "gold + 1"),
                change("bag += held"),
                call("question", "talk", "held = rope"),
                line("{if visited.talk and rich: Done.}", "imre"),
            ],
            offers=["pockets"],
        ),
        "talk": routine(choices("topics", pick("body", line("Drowned."))), parameters=["held"]),
        "pockets": menu(way("look", "end", needs="held in bag")),
        "end": ending(text="Bye."),
    }
    variables = {
        "gold": number(3, visible=True, label="Gold"),
        "price": number(2),
        "rich": formula("gold > price", "bool"),
        "bag": set_of("key", "rope", initial=["rope"]),
        "held": one_of("key", "rope"),
        "name": text("Vera", printable=True),
    }
    groups = {
        "tags": {"music": {"values": ["organ"]}},
        "commands": {"give": {"parameters": [{"name": "count", "type": "int"}]}},
    }
    phrases = {"title": "{if name == Vera: Inspector|stranger} {name}"}
    return content_of(tale(scenes, variables, phrases=phrases, cast=["okoro", "imre"], **groups))


def errors(content):
    return [finding.message for finding in errors_in(check_content(content, 1))]


def game_of(content, *actions):
    game = new_game(campaign_from_checked(content), "1")
    for action in actions:
        step = advance(game, action if isinstance(action, Action) else Action(action))
        assert not step.rejection
        game = step.state
    return game


def words(content, *actions):
    return player_view(game_of(content, *actions)).scene.text


def rename_all(content):
    for name, variable in sorted(content[VARIABLES].items()):
        for value in variable.values or ():
            if value in content[VARIABLES][name].values:
                content = edited(content, renames.rename_value, name, value, f"{value}_new")
    for name in sorted(content[VARIABLES]):
        content = edited(content, renames.rename_variable, name, f"{name}_new")
    for name in sorted(content[PHRASES]):
        content = edited(content, renames.rename_phrase, name, f"{name}_new")
    for name in sorted(content[NODES]):
        content = edited(content, renames.rename_node, name, f"z {name}" if len(name) % 2 else f"a {name}")
    return content


@pytest.mark.parametrize("seed", range(8))
def test_a_playtest_follows_the_renaming_of_everything(seed):
    content, chance, actions = content_of(rich_story(seed)), random.Random(seed), []
    game = game_of(content)
    while len(actions) < 8 and (action := random_action(game, chance)):
        if not (step := advance(game, action)).rejection:
            game, actions = step.state, [*actions, action]
    expect = {"state": game.inner.snapshot(), "start": game.campaign.rules.position(game.inner)}
    content = rename_all(
        edited(content, add_playtest, "Run", Playthrough("1", tuple(actions), expect=expect))
    )
    assert errors(content) == []
    (followed,) = content[PLAYTESTS]["run.json"].playthroughs
    game = game_of(content, *followed.actions)
    assert followed.expect == {
        "state": game.inner.snapshot(),
        "start": game.campaign.rules.position(game.inner),
    }


def test_a_host_s_actions_follow_renames():
    actions = Action("@set", {"name": "bag", "value": ["key"]}), Action("@enter", {"node": "talk"})
    content = rename_all(edited(office(), add_playtest, "Run", Playthrough("1", actions)))
    assert [action.params for action in content[PLAYTESTS]["run.json"].playthroughs[0].actions] == [
        {"name": "bag_new", "value": ["key_new"]},
        {"node": "a_talk"},
    ]


def test_texts_and_translations_follow_renames():
    content = edited(
        edited(office(), add_pack, "bg", "bg"), translate, "bg", "start.1", "{if rope in bag: {title}}"
    )
    content = edited(content, renames.rename_value, "bag", "rope", "old rope")
    content = edited(
        edited(content, renames.rename_variable, "bag", "kit"), renames.rename_phrase, "title", "rank"
    )
    assert [entry.text for entry in content[entries_of("bg")].values()] == ['{if "old rope" in kit: {rank}}']
    assert content[VARIABLES]["held"].values == ("key", "old rope")
    assert words(content, "body") == words(office(), "body")


@pytest.mark.parametrize(
    "edit",
    [(renames.rename_variable, "price", "Vera"), (declarations.add_variable, "Vera", 0)],
)
def test_a_new_name_never_changes_what_a_bare_word_means(edit):
    content = edited(office(), *edit)
    assert '{if name == "Vera": ' in content[STRINGS][content[PHRASES]["title"].text_key]
    assert words(content) == words(office())


@pytest.mark.parametrize(
    "edit",
    [
        (renames.rename_variable, "gold", "title"),
        (renames.rename_phrase, "title", "gold"),
        (renames.rename_tag, "music", "two words"),
        (renames.rename_character, "imre", "okoro"),
        (renames.rename_tag_value, "music", "organ", "#loud"),
        (declarations.merge_characters, "imre", "imre"),
    ],
)
def test_a_name_that_is_taken_or_unusable_is_refused(edit):
    with pytest.raises(EditError):
        edited(office(), *edit)


def test_tags_commands_and_characters_are_renamed_and_merged():
    content = edited(
        edited(office(), renames.rename_tag_value, "music", "organ", "pipes"),
        renames.rename_tag,
        "music",
        "cue",
    )
    content = edited(
        edited(content, renames.rename_command, "give", "pay"), declarations.merge_characters, "imre", "okoro"
    )
    assert (errors(content), content[TAGS]["cue"].values, list(content[CAST])) == ([], ("pipes",), ["okoro"])
    assert len(usage.character_uses(content, "okoro")) == 2
    assert [usage.use_words(content, use) for use in usage.command_uses(content, "pay")] == ["pay(gold + 1)"]
    assert usage.use_words(content, *usage.tag_uses(content, "cue")).startswith("Sit, ")


def test_a_character_s_id_comes_from_their_first_name():
    content = edited(office(), declarations.add_character, declarations.NEW_CHARACTER)
    content = edited(content, set_text, CAST.place("new_character", "name_key"), "Dr Imre")
    assert "dr_imre" in edited(content, declarations.adopt_character_name, "new_character")[CAST]
    assert not declarations.adopt_character_name(content, "okoro")


def test_uses_are_found_in_formulas_parameters_and_texts():
    content = office()

    def uses(name):
        return [(use.verb, usage.use_words(content, use)) for use in usage.variable_uses(content, name)]

    assert uses("price") == [("Reads", "gold > price")]
    assert uses("rich") == [("Reads", "{if visited.talk and rich: Done.}")]
    assert ("Reads", "Each call sets it") in uses("held")
    assert [use.place for use in usage.phrase_uses(content, "title")] == [
        NODES.place("start", "steps", 0, "text_key")
    ]


def test_a_save_inside_a_call_survives_a_release_of_renames():
    content = edited(office(), release_version, "1.0.0", {})
    assert editing_of(content).passing_nodes(content) == set()
    saved = game_of(content).inner.snapshot()
    content = rename_all(content)
    assert plan_release(content).dropped == ()
    content = edited(content, release_version, "2.0.0", {})
    migration = migration_from(content, "1.0.0")
    state = migrated(compile_story(content), saved, migration, Dice("1", "start"))
    assert state.snapshot() == game_of(content).inner.snapshot()


def pasted(content, source):
    return paste_nodes(content, read_clip(write_clip(source, source[NODES])), position(0, 0)).patch.apply(
        content
    )


def test_a_paste_brings_all_that_steps_need():
    content = pasted(edited(starter_story("A"), nodes.delete_nodes, ["start", "the_end"]), office())
    content = replace_start(content, "start")
    assert errors(content) == []
    assert words(content, "body") == words(office(), "body")


def replace_start(content, node_id):
    return type(content)(
        content.tables | {STORY.name: {"": content.one(STORY).edited(start_node_id=node_id)}}
    )


def test_a_paste_renames_what_means_something_else_here():
    variables = {
        "price": one_of("low"),
        "gold": number(3, visible=True, label="Gold"),
        "title": number(),
        "Vera": number(),
    }
    variables["rich"] = formula("gold > 100", "bool")
    scenes = {"start": menu(way("on", "talk")), "talk": ending()}
    here = tale(
        scenes,
        variables,
        phrases={"name": "Nobody"},
        tags={"music": {"values": ["drum"]}},
        commands={"give": {}},
    )
    content = replace_start(pasted(content_of(here), office()), "start_copy")
    assert errors(content) == []
    assert [words(content), words(content, "body")] == [words(office()), words(office(), "body")]
    assert content[TAGS]["music"].values == ("drum", "organ")
    assert content[VARIABLES]["rich_2"].formula.right.field == "var.price_2"


def test_only_a_clip_with_new_records_has_the_new_version():
    assert '"storyproofNodes": 1' in write_clip(starter_story("A"), ["start"])
    assert '"storyproofNodes": 2' in write_clip(office(), ["talk"])
    old = write_clip(starter_story("A"), ["start"]).replace("Your story", "{once: a|b}")
    assert read_clip(old)[STRINGS]["node.start.text"].startswith("\\{once")


def test_changes_of_kind_and_splices_keep_steps_and_calls():
    before = office()
    there = edited(before, nodes.change_kind, "talk", "choice")
    assert edited(there, nodes.change_kind, "talk", "return") == before
    content = edited(before, splice.insert_node, "start", ("steps", 3))
    assert errors(content) == []
    assert words(content, "body") == words(before, "body")
    content = edited(before, set_text, NODES.place("pockets", "text_key"), "One. Two.")
    assert edited(content, splice.split_node, "pockets", 4)[NODES]["start"].offers == ("pockets_continued",)
    copies = edited(before, nodes.duplicate_nodes, ["start", "talk"])
    assert (errors(copies), copies[NODES]["start_copy"].steps[3].goto) == ([], "talk_copy")


@pytest.mark.parametrize(
    ("steps", "type_name", "values"),
    [
        ([change("it += key"), line("", when="rope in it")], "set", ("key", "rope")),
        ([line("", when="count(it) > 1")], "set", ()),
        ([line("{if key in it: Yes}")], "set", ("key",)),
        ([ask("who", "it"), line("", when="it == Vera")], "text", None),
        ([ask("who", "it")], "text", None),
        ([ask("age", "it"), line("", when="it > 17")], "int", None),
        ([line("", when="it + 2d6 >= 9")], "int", None),
        ([change("it = gold > 3")], "bool", None),
    ],
)
def test_a_declaration_is_inferred_from_new_uses(steps, type_name, values):
    variable = inferred_variable(content_of(tale({"start": ending("end", *steps)}, {"gold": number()})), "it")
    assert (variable.type, variable.values) == (type_name, values)


def test_paths_follow_calls_jumps_and_shared_choices():
    scenes = {
        "start": passing("room", call("first", "blank"), if_(("turn > 3", jump("far")))),
        "blank": routine(),
        "far": passing("room"),
        "room": menu(steps=[line("A room.")], offers=["shared"]),
        "shared": menu(way("out", "end"), text="Pockets"),
        "end": ending(text="Bye."),
    }
    content = content_of(tale(scenes))
    assert before_and_after(content, "far") == ({"start"}, {"room", "shared", "end"})
    assert unavoidable(content) == ["start", "room", "end"]
    assert (unwritten_nodes(content), next_unwritten(content, "start")) == ({"blank"}, "blank")


def test_a_trail_is_the_rows_whose_links_were_followed():
    content, actions = office(), ["body", "pockets/look"]
    moves = [move for count in range(3) for move in game_of(content, *actions[:count]).inner.moves]
    assert [row.path for row in card_rows(content[NODES]["start"])] == [
        ("steps", 3),
        ("choices", 0),
        ("offers", 0),
    ]
    assert list(rows_taken(content, moves)) == [("start", 0), ("talk", -1), ("pockets", 0), ("start", 2)]


def test_replacing_reaches_variations_and_leaves_their_syntax():
    content = edited(
        office(), set_text, PHRASES.place("title", "text_key"), "{once: once|once} {if rich: rich}"
    )

    def replaced(old, new):
        search = Search(old)
        after = replace_hits(content, find_everywhere(content, search), search, new).apply(content)
        return after[STRINGS][after[PHRASES]["title"].text_key]

    assert replaced("once", "twice") == "{once: twice|twice} {if rich: rich}"
    assert replaced("rich", "poor") == "{once: once|once} {if rich: poor}"
    assert replaced("}", "") == replaced("|", "") == replaced("none", "")
    with pytest.raises(EditError, match="alternatives"):
        replaced("once", "a|b")


def test_a_new_story_names_the_larger_settle_guard():
    assert starter_story("A").one(STORY).settle_guard == NEW_SETTLE_GUARD


def test_the_mystery_sample_is_whole_after_a_paste_into_itself_and_renames():
    content = open_project(find_sample("short-measure").folder).content
    content = pasted(content, content)
    for name in sorted(content[VARIABLES])[::4]:
        content = edited(content, renames.rename_variable, name, f"{name}_new")
        for value in (content[VARIABLES][f"{name}_new"].values or ())[:1]:
            content = edited(content, renames.rename_value, f"{name}_new", value, f"{value}_new")
    assert errors(content) == []
