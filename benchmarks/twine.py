"""How much of each story converts: python benchmarks/twine.py FILE..."""

import sys
import time
from pathlib import Path

from storyproof.formats import SeveralStories, Source
from storyproof.validation.campaign_json import read_campaign
from storyproof.validation.validator import check_content
from storyproof_plugins.twine.reading import import_story


def stories(file):
    try:
        import_story(Source(file.read_bytes(), file.name))
    except SeveralStories as several:
        return several.names
    return [None]


def share(part):
    return (
        f"{part.converted} of {part.total} ({part.converted * 100 // part.total}%)"
        if part.total
        else "has none"
    )


def main(files):
    print(
        "| Story | Format | Passages | Nodes | Links converted | Logic converted | Tier 1 errors | CPU, ms |"
    )
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for file in files:
        for name in stories(file):
            started = time.process_time()
            made = import_story(Source(file.read_bytes(), file.name, name))
            took, campaign = time.process_time() - started, made.story.campaign
            errors = check_content(read_campaign(campaign, file.name), tier=1)
            title, nodes = campaign["catalog"]["title"], len(campaign["campaign"]["content"]["nodes"])
            cells = (
                title,
                made.story_format,
                made.passages,
                nodes,
                share(made.links),
                share(made.logic),
                len(errors),
                round(took * 1000),
            )
            print(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
