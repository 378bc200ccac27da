"""The list of a story's comments, from which to go to one."""

from PySide6.QtWidgets import QWidget

from storyproof.kinds.story.script.comments import list_comments
from storyproof.model.editor_state import node_title
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.icons import icon
from storyproof_studio.widgets.picker import Pick, Picker, best_matches


def show_comments(parent: QWidget, document: StoryDocument) -> None:
    document.commit_requested.emit()
    comments, picks = list_comments(document.content, document.texts), {}
    for index, (comment, place) in enumerate(comments):
        where = node_title(document.content, place.key) + " · resolved" * bool(comment.resolved)
        mark = icon("check", theme.GOOD) if comment.resolved else icon("comment-text-outline", theme.WARNING)
        picks[str(index)] = Pick(str(index), " ".join(comment.text.split()), where, mark)
    titles = {key: f"{pick.title} {pick.detail}" for key, pick in picks.items()}

    def matching(typed: str) -> list[Pick]:
        return [picks[key] for key in (best_matches(typed, titles) if typed.strip() else titles)]

    def go_to(key: str) -> None:
        document.selection.reveal(comments[int(key)].place)

    if comments:
        Picker(parent, "Comment", "Find a comment", matching, go_to)
    else:
        document.notified.emit("There are no comments. In a script, start a line with // to add one.")
