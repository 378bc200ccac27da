"""A project under each of its packs, for a format that holds them all."""

from collections.abc import Sequence
from functools import partial

from storyproof.base.errors import StoryproofError
from storyproof.base.progress import Progress
from storyproof.base.wording import quoted
from storyproof.formats import Edition, Loss
from storyproof.model.content import STRINGS, Content
from storyproof.model.envelope import DEFAULT_LOCALE, RESKINS, STRING_LOCALES, campaign_locale
from storyproof.narrative.program_json import program_json
from storyproof.narrative.rules import StoryRules
from storyproof.packs.pseudo import PSEUDO_PACKS
from storyproof.packs.schema import PACKS, UNREADABLE_PACKS, entries_of
from storyproof.packs.stack import apply_packs, stack_of
from storyproof.registry import kind_of
from storyproof.text.languages import language_name
from storyproof.validation.campaign_json import write_campaign
from storyproof.validation.validator import playable_campaign


def editions_of(
    content: Content, first: Sequence[str], progress: Progress
) -> tuple[list[Edition], list[Loss]]:
    """`first` is known to be playable. Any other that is not is left out, and reported."""
    editions, losses = [_edition(content, tuple(first), apply_packs(content, first))], []
    pack_ids = sorted({*content[PACKS], *content[UNREADABLE_PACKS]})
    others = [packs for packs in ((), *((pack_id,) for pack_id in pack_ids)) if packs != tuple(first)]
    for done, packs in enumerate(others):
        progress("Applying the packs", 0.5 + 0.4 * done / len(others))
        where = f"the pack {quoted(packs[0])}" if packs else "the story in its own words"
        try:
            applied = apply_packs(content, packs)
            playable_campaign(applied, "It")
        except StoryproofError as error:
            losses.append(Loss(where, str(error)))
            continue
        if packs and not applied[RESKINS] and applied[STRINGS] == content[STRINGS]:
            losses.append(Loss(where, "It has no confirmed line that differs from the source yet."))
        else:
            editions.append(_edition(content, packs, applied))
    return editions, losses


def _edition(content: Content, packs: tuple[str, ...], applied: Content) -> Edition:
    locale, messages = campaign_locale(applied), kind_of(content).messages
    strings = {**applied[STRINGS], **{key: applied[STRINGS].get(key) or messages[key] for key in messages}}
    top = content[PACKS].get(packs[-1]) if packs else None
    if packs and not top:
        name, written_in = PSEUDO_PACKS[packs[-1]][0], {}
    else:
        name, written_in = top.name if top else _own_name(locale), _written_in(content, packs)
    return Edition(
        packs=packs,
        name=name,
        locale=locale,
        credit=top.credit if top else None,
        is_reskin=bool(top and top.is_reskin),
        campaign=write_campaign(applied),
        strings=strings,
        locales={key: written for key, written in written_in.items() if written != locale and key in strings}
        | dict(applied[STRING_LOCALES]),
        reskins=dict(applied[RESKINS]),
        program=partial(_program, applied),
    )


def _program(content: Content) -> object:
    rules = kind_of(content).rules(content)
    return program_json(rules.program) if isinstance(rules, StoryRules) else None


def _own_name(locale: str) -> str:
    name = language_name(locale, locale)
    return name[:1].title() + name[1:]


def _written_in(content: Content, packs: Sequence[str]) -> dict[str, str]:
    locales = dict.fromkeys(kind_of(content).messages, DEFAULT_LOCALE)
    locales |= {key: campaign_locale(content) for key, text in content[STRINGS].items() if text}
    for pack_id in stack_of(content, packs):
        for key, entry in content[entries_of(pack_id)].items():
            if entry.text and entry.state != "draft":
                locales[key] = content[PACKS][pack_id].locale
    return locales
