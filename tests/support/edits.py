"""Seeded random edits of every sort, sensible or not."""

from storyproof.base.errors import EditError
from storyproof.editing import completion, fields, texts
from storyproof.editing.fixes import apply_fix
from storyproof.kinds.story.edits import declarations, links, nodes, positions, renames
from storyproof.kinds.story.edits.typed_effects import read_effects
from storyproof.kinds.story.schema import NODES, STORY, VARIABLES, way_path, ways
from storyproof.model.editor_state import position
from storyproof.model.patch import Patch
from storyproof.validation.validator import check_content

NAMES = ["cellar", "Old Mill", "Изба", "n1", "n2", "coins", "gold", "calm", "and", "7", "!"]
CONDITIONS = ["coins >= 3 and not lamp", "gold == 1", "lamp == 1", "lamp", "mood in [calm]", "visited.n1", ""]


def random_edit(rng, content):
    """An empty patch where the edit is refused or has nothing to work on."""
    name, corner = rng.choice(NAMES), position(rng.randint(-900, 900), rng.randint(-900, 900))
    edits = [
        lambda: nodes.add_node(content, name, corner),
        lambda: declarations.add_variable(content, "fresh", rng.choice([True, 1, "word"])),
        lambda: declarations.add_achievement(content, name),
        lambda: declarations.add_character(content, name),
        lambda: texts.set_title(content, name),
        lambda: positions.arrange(content),
        lambda: _fix(rng, content),
    ]
    if content[NODES]:
        edits += _node_edits(rng, content, name, corner)
    if content[VARIABLES]:
        edits += _variable_edits(rng, content, name)
    if count := len(content.one(STORY).achievements):
        edits.append(lambda: renames.rename_achievement(content, rng.randrange(count), name))
        edits.append(lambda: fields.remove(content, STORY.place("", "achievements", rng.randrange(count))))
    try:
        return rng.choice(edits)()
    except EditError:
        return Patch()


def _fix(rng, content):
    fixes = [(finding.place, fix) for finding in check_content(content) for fix in finding.fixes]
    return apply_fix(content, *rng.choice(fixes)) if fixes else Patch()


def _node_edits(rng, content, name, corner):
    ids = sorted(content[NODES])
    key, other, some = rng.choice(ids), rng.choice(ids), rng.sample(ids, min(2, len(ids)))
    node, text = content[NODES][key], f"[[Go->{name}]] [[{other}]]"
    edits = [
        lambda: nodes.delete_nodes(content, some[:1]),
        lambda: nodes.duplicate_nodes(content, some),
        lambda: nodes.change_kind(content, key, rng.choice(["choice", "auto", "random", "branch", "ending"])),
        lambda: nodes.mark_loop(content, key, rng.random() < 0.5),
        lambda: renames.rename_node(content, key, name),
        lambda: positions.move_cards(content, {key: (corner.x, corner.y)}),
        lambda: texts.set_text(
            content, NODES.place(key, "text_key"), rng.choice(["", name, "{coins} {gold}"])
        ),
        lambda: links.write_with_links(content, NODES.place(key, "text_key"), name, links.typed_links(text)),
        lambda: links.link(content, key, None, other),
        lambda: links.link_to_new(content, key, None, corner),
        lambda: links.add_passage(content, key),
    ]
    if node.passages:
        edits.append(
            lambda: declarations.set_speaker(content, NODES.place(key, "passages", 0, "speaker"), name)
        )
        edits.append(lambda: fields.remove(content, NODES.place(key, "passages", 0)))
    if node.kind == "ending":
        edits.append(lambda: renames.rename_ending(content, key, name))
    if ways(node):
        way = NODES.place(key, *way_path(node, rng.randrange(len(ways(node)))))
        effects = read_effects(content, rng.choice(["coins -= 3", "lamp = 1", "lamp = true", ""])).value
        edits.append(lambda: fields.set_field(content, way.at("effects"), effects))
        edits.append(lambda: links.link_by_name(content, way.at("goto"), name))
        if node.kind == "choice":
            condition = completion.read_condition(content, rng.choice(CONDITIONS)).value
            edits.append(lambda: fields.set_field(content, way.at("requirements"), condition))
            edits.append(
                lambda: texts.set_text(content, way.at("requirement_fail_key"), rng.choice(["", name]))
            )
            edits.append(lambda: fields.shift(content, way, rng.choice([-1, 1])))
            edits.append(lambda: fields.remove(content, way))
    return edits


def _variable_edits(rng, content, name):
    key = rng.choice(sorted(content[VARIABLES]))
    edits = [
        lambda: renames.rename_variable(content, key, name),
        lambda: declarations.set_variable_type(content, key, rng.choice(["bool", "int", "enum"])),
        lambda: declarations.set_visible(content, key, rng.random() < 0.5),
        lambda: fields.remove(content, VARIABLES.place(key)),
    ]
    if values := content[VARIABLES][key].values:
        edits.append(lambda: renames.rename_value(content, key, rng.choice(values), name))
        edits.append(lambda: declarations.add_value(content, key, name))
        edits.append(lambda: declarations.remove_value(content, key, rng.randrange(len(values))))
    return edits
