"""From the Draft panel, through a real llama.cpp server, to a branch that can be played."""

from storyproof.editing import draft_marks
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import STRINGS
from tests.support.drafts import finish, tiny


def test_a_real_model_drafts_a_playable_branch(real_model, writer):
    writer.window.connection.use(real_model)
    writer.open(tiny())
    writer.select("start")
    writer.menu("Draft", "Expand into a branch with AI…")
    writer.fill("What you want", "A short walk in the garden.")
    writer.click("How many")
    writer.press("Ctrl+A")
    writer.type("1")
    drafting = writer.document.drafting
    # So small a model now and then rambles until it is cut off, or leaves a brace open.
    for _ in range(3):
        writer.click("Try again" if drafting.proposal else writer.workspace.drafts.request_form.go)
        verdict = finish(writer)
        if drafting.can_accept:
            break
    assert drafting.can_accept, drafting.failure or verdict
    assert drafting.proposal.tokens.received > 0
    writer.click("Accept")
    content = writer.content
    (new,) = content[NODES].keys() - {"start", "end"}
    assert draft_marks.is_drafted(content, content[NODES][new].text_key)
    assert content[STRINGS][content[NODES][new].text_key].strip()

    assert writer.problems(tier=1) == []
    writer.press("F5")
    for key, node in (("2", new), ("1", "end")):
        writer.settle()
        writer.press(key)
        writer.settle()
        assert writer.document.selection.trail.current == node
    assert "You are home." in writer.words_in(writer.workspace.playtest)
