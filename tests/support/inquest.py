"""A short mystery with a question, dice, a pool, a call, shared choices and a host game."""

from tests.support.scenes import (
    ask,
    call,
    change,
    choices,
    command,
    ending,
    entry,
    formula,
    if_,
    line,
    menu,
    pick,
    pool,
    routine,
    set_of,
    tale,
    text,
    way,
)
from tests.support.stories import number, one_of


def inquest():
    topics = choices(
        "topics",
        pick("Press", line("I saw a boat.", "imre"), effects="bag += ticket", once=True, stay=True),
        pick("Bluff", line("All right, it was me."), needs="logic + 2 >= nerve and ticket in bag"),
        pick("Enough"),
    )
    nodes = {
        "office": menu(
            way("Leave", "street"),
            steps=[
                line("Rain on the window.", tags=["music:organ"]),
                ask("who", "name", "What is your name?"),
                command("give", '"badge"', "1"),
                line("Sit down, {name}.", "okoro"),
                change("gold += 5"),
                if_(("logic + 2d6 >= 9", line("The drawer gives.")), otherwise=[line("The drawer sticks.")]),
                pool(
                    "bark",
                    entry("gull", line("A gull cries.")),
                    entry("horn", line("A horn sounds."), weight=3),
                    entry("bell", line("A bell tolls."), when="gold > 50"),
                ),
                call("first", "interview"),
                line("That will do."),
                change("gold += 1"),
                command("give", '"coat"', "1"),
            ],
            offers=["pockets"],
        ),
        "interview": routine(line("Imre waits."), topics, line("He shrugs.")),
        "pockets": menu(way("Count", "purse", call=True, needs="is_rich")),
        "purse": routine(text="Plenty."),
        "street": ending("out", text="The street."),
        "inn": menu(
            way("Rest", "street", needs="health < 5"),
            steps=[command("give", '"ale"', "1"), line("The inn.")],
            entry=True,
        ),
    }
    variables = {
        "name": text(printable=True),
        "logic": number(3, min=0, max=9),
        "nerve": number(7),
        "gold": number(0, visible=True, label="Gold"),
        "health": number(9, min=0, max=9, setByGame=True),
        "bag": set_of("ticket", "key", visible=True, label="Bag"),
        "mood": one_of("calm", "wary"),
        "is_rich": formula("gold > 100", "bool"),
    }
    give = {"parameters": [{"name": "item", "type": "text"}, {"name": "amount", "type": "int"}]}
    return tale(
        nodes,
        variables,
        cast=["okoro", "imre"],
        tags={"music": {"values": ["organ"]}},
        commands={"give": give},
    )


def steps_of(raw, node_id):
    return raw["campaign"]["content"]["nodes"][node_id]["steps"]
