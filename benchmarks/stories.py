"""Large stories for the benchmarks."""

import random

WORDS = "night train parcel snow lamp guard ticket stove window whistle coat bread tunnel bell".split()  # noqa: SIM905


def long_story(size, seed=1):
    """Rows of four scenes, each leading into the next row, with gates, effects and a few links back."""
    rng, strings, nodes = random.Random(seed), {}, {}

    def text(key, words):
        strings[key] = " ".join(rng.choices(WORDS, k=words)).capitalize() + "."
        return key

    def choice(number, index, target):
        made = {"id": f"c{index}", "labelKey": text(f"choice.n{number}.c{index}", 5), "goto": f"n{target}"}
        if index and rng.random() < 0.3:
            made["requirements"] = {
                "field": f"var.s{rng.randrange(10)}",
                "operator": "greater_than",
                "value": 8,
            }
        if rng.random() < 0.5:
            made["effects"] = [
                {"op": rng.choice(["increment", "decrement"]), "var": f"s{rng.randrange(10)}", "by": 1}
            ]
        return made

    for number in range(size):
        node = nodes[f"n{number}"] = {"id": f"n{number}", "textKey": text(f"node.n{number}.text", 50)}
        row = range((number + 3) // 4 * 4 + 1, (number + 3) // 4 * 4 + 5)
        targets = [*row] if number == 0 else [number + 4, *rng.choices(row, k=rng.randint(1, 2))]
        if number > 20 and rng.random() < 0.02:
            targets.append(number - 8)
        if targets[0] >= size:
            node |= {"kind": "ending", "endingId": f"e{number}"}
        else:
            node |= {
                "kind": "choice",
                "choices": [choice(number, *each) for each in enumerate(targets) if each[1] < size],
            }
    variables = {f"s{index}": {"type": "int", "initial": 10, "min": 0, "max": 20} for index in range(10)}
    return campaign(variables, nodes, strings)


def campaign(variables, nodes, strings, achievements=()):
    content = {
        "descriptionKey": "title",
        "startNodeId": next(iter(nodes)),
        "variables": variables,
        "nodes": nodes,
        "achievements": list(achievements),
    }
    return {
        "formatVersion": 2,
        "catalog": {
            "title": "Long",
            "description": "",
            "duration": "",
            "contentNotice": "",
            "featured": False,
        },
        "campaign": {
            "id": "long",
            "kindId": "story-graph",
            "version": "1",
            "titleKey": "title",
            "content": content,
        },
        "strings": strings | {"title": "Long"},
    }
