"""The campaign's title, language and catalogue entry."""

from collections.abc import Sequence
from functools import cache

from storyproof.editing.fields import remove, set_field
from storyproof.editing.texts import set_title
from storyproof.model.content import Place
from storyproof.model.envelope import DEFAULT_LOCALE, Source
from storyproof_studio.forms.binding import Anchor, Field, Group, Rows
from storyproof_studio.forms.pick_fields import Option, PickField, TickField
from storyproof_studio.forms.text_fields import TextField, TypedField
from storyproof_studio.records.engine_lines import WordingField
from storyproof_studio.records.page import NAMES
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, chip, heading, icon_button, row, top_row


def details_form(settings: Place, anchor: Anchor, own_fields: Sequence[tuple[str, Field]] = ()) -> Field:
    """`settings` is the kind's record with the description. `own_fields` have labels, and come after that."""
    header, catalog = anchor.at("campaign"), anchor.at("catalog")
    form = Group(anchor, spacing=theme.PAD)

    def add(name: str, field: Field, tip: str = "") -> None:
        form.add_labelled(name, field, NAMES, tip)

    def languages() -> list[Option]:
        current = catalog.at("locale").value or DEFAULT_LOCALE
        known = _languages()
        return known if current in dict(known) else [*known, (current, current)]

    add(
        "Title",
        TextField(header.at("title_key"), "Title", edit=lambda content, _, title: set_title(content, title)),
    )
    add(
        "Description",
        TextField(anchor.elsewhere(settings).at("description_key"), "Description", "What it is about", 3),
    )
    for name, field in own_fields:
        add(name, field)
    language = PickField(
        catalog.at("locale"),
        "Language",
        languages,
        lambda content, place, code: set_field(content, place, None if code == DEFAULT_LOCALE else code),
        absent=DEFAULT_LOCALE,
    )
    add("Written in", language, "The language decides which plural forms a text needs.")
    add("Version", TypedField(header.at("version"), "Version"))
    add(
        "Known as",
        TypedField(header.at("id"), "Campaign id"),
        "Lower-case words joined by hyphens. Saves refer to it.",
    )

    form.box.addSpacing(theme.GAP)
    form.box.addWidget(heading("What the engine says to players"))
    add("Reword", WordingField(anchor), "Pick a line. Left empty, it stays as the engine has it.")

    form.box.addSpacing(theme.GAP)
    form.box.addWidget(heading("In a catalogue of games"))
    add("Listed as", TypedField(catalog.at("title"), "Catalogue title"))
    add(
        "Blurb", TypedField(catalog.at("description"), "Blurb", "A line or two that makes someone pick it", 2)
    )
    add("Takes about", TypedField(catalog.at("duration"), "Duration", "20 minutes"))
    add(
        "Content notice",
        TypedField(catalog.at("content_notice"), "Content notice", "What a player may want to know first"),
    )
    add("Sources", _sources(catalog.at("sources")))
    add("", TickField(catalog.at("featured"), "Featured", off=False))
    add("", TickField(catalog.at("hidden"), "Not listed"))
    return form


def _sources(anchor: Anchor) -> Field:
    def source_row(source: Anchor) -> Field:
        line = Group(source)
        name = line.bind(TypedField(source.at("label"), "Source name", "Name"))
        address = line.bind(TypedField(source.at("href"), "Source address", "Web address"))
        delete = icon_button(
            "close", "Remove this source", lambda: anchor.document.edit("Remove source", remove, source.place)
        )
        line.box.addLayout(top_row(name, address, delete))
        return line

    def add() -> None:
        anchor.document.edit(
            "Add source", set_field, anchor.place, (*(anchor.value or ()), Source(label="", href=""))
        )
        rows.focus_last()

    group = Group(anchor)
    rows = group.add(Rows(anchor, source_row))
    group.box.addLayout(row(chip("Add source", add), STRETCH))
    return group


@cache
def _languages() -> list[Option]:
    from babel import Locale, localedata

    names, known = Locale("en").languages, set(localedata.locale_identifiers())
    return sorted(
        ((code.replace("_", "-"), name) for code, name in names.items() if code in known),
        key=lambda pair: pair[1],
    )
