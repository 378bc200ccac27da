import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from storyproof.base.errors import EditError
from storyproof.editing.fields import set_field
from storyproof.kinds.simulation.edits.money_input import read_sum
from storyproof.kinds.simulation.money import currency_like
from storyproof.kinds.simulation.schema import ATTRIBUTES, EVENTS, JOBS, SETTINGS
from storyproof.model.content import STRINGS
from storyproof.packs.schema import records_of
from storyproof.project.folder import open_project, save_project
from storyproof.project.samples import find_sample
from storyproof_studio.document.spelling import Speller
from storyproof_studio.kind_registry import studio_kind
from storyproof_studio.shell.reskin_window import reskin
from tests.simulation.test_making import least
from tests.studio.test_safety import crash, start, until
from tests.support.designing import cells, click_cell, open_starter, section, sort_by, state
from tests.support.drafts import finish, schema_sent

DOLLARS, LEVA, YEN = map(currency_like, ("$1,234.56", "1 234,56 лв.", "¥123,456"))


@pytest.mark.parametrize(
    "currency", [DOLLARS, LEVA, YEN, currency_like("1.234,56 €"), currency_like("Fr. 1'234.56")]
)
def test_a_sum_reads_as_it_is_written(currency):
    for cents in (0, 5, 50, 100, 1250, 123400, -123456, 10**12 + 1):
        assert read_sum(currency, currency.spell(cents, signed=True)) == cents


def test_a_sum_is_read_as_people_type_it_and_never_guessed():
    typed = {"12": 1200, "12.5": 1250, "12,50": 1250, ".5": 50, "12.": 1200, "1,200": 120000, "$-3": -300}
    assert {text: read_sum(DOLLARS, text) for text in typed} == typed
    for currency, text in [
        (LEVA, "1,200"),
        (YEN, "1.5"),
        *((DOLLARS, each) for each in ("", "$", "1.234", "1e3", "1,2,3", "٣", "9" * 5000)),
    ]:
        with pytest.raises(EditError):
            read_sum(currency, text)


def test_a_table_opens_on_its_first_row_and_a_form_has_its_fields_in_line(writer):
    writer.click("Rent Is Due")
    writer.document.proving.background.close()
    writer.settle()
    section(writer, "Events")
    assert writer.find("Name").text() == cells(writer, "Events", "Name")[0] == "A cat has applied"
    section(writer, "Rules")
    names = "Opening", "Told when time runs out", "Applying for a job takes", "First home"
    assert len({writer.find(each).mapToGlobal(QPoint()).x() for each in names}) == 1


def test_the_names_of_a_simulations_people_are_spelt_right(qtbot):
    content = open_project(find_sample("rent-is-due").folder).content
    speller = Speller(content, studio_kind("simulation").name_keys, QApplication.instance())
    speller.switch(True)
    with qtbot.waitSignal(speller.verdicts_changed, timeout=60_000):
        speller.wrong_spans("Dev's wndow", "en")
    assert speller.wrong_spans("Dev's wndow", "en") == [(6, 11)]
    speller.close()


@pytest.mark.slow
def test_figures_are_sorted_and_edited_in_the_table_and_the_form(writer):
    open_starter(writer)
    sort_by(writer, "Jobs", "Wage")
    sort_by(writer, "Jobs", "Wage")
    assert cells(writer, "Jobs", "Wage") == ["$95", "$60"]
    click_cell(writer, "Jobs", "Shop assistant", "Wage")
    writer.type("1,200.5\n")
    assert writer.content[JOBS]["assistant"].wage == 120050
    assert (cells(writer, "Jobs", "Wage"), writer.find("Wage").text()) == (["$95", "$1,200.50"], "$1,200.50")
    writer.type("lots\n")
    assert "such as $12.50" in writer.window.status.currentMessage()
    writer.press("Ctrl+Z")
    assert cells(writer, "Jobs", "Wage") == ["$95", "$60"]
    writer.fill("Wage", "61.5\n")
    assert (cells(writer, "Jobs", "Wage")[1], writer.find("Wage").text()) == ("$61.50", "$61.50")

    click_cell(writer, "Jobs", "Shop manager", "Place")
    writer.press("F2")
    writer.pick("Cell: Place", "None")
    assert writer.content[JOBS]["manager"].place is None
    click_cell(writer, "Jobs", "Shop manager", "Hours")
    writer.type("7")
    writer.press("Ctrl+S")
    assert open_project(writer.folder / "life").content[JOBS]["manager"].hours == 7
    section(writer, "Attributes")
    click_cell(writer, "Attributes", "Skill", "Hidden")
    writer.press("Space")
    assert writer.content[ATTRIBUTES]["skill"].hidden is True

    uses = ["Course “Keeping accounts” | Each lesson › Changes", "Job “Shop manager” | Requires"]
    assert writer.rows("Where it is used") == uses
    writer.click_row("Where it is used", "Job “Shop manager”")
    assert QApplication.focusWidget().text() == "skill >= 20"
    writer.fill("Requires", "money >= 5050")
    assert "5050 is $50.50" in writer.words_in(writer.workspace.data)
    section(writer, "Rules")
    writer.fill("Money is written", "1.234,56 €")
    assert writer.find("Money at first").text() == "200 €"
    assert writer.problems(tier=2) == []
    for index in range(writer.workspace.data.sections.count()):
        section(writer, writer.workspace.data.sections.item(index).text())
    writer.fill("Description", "A short life.")
    assert writer.content[STRINGS][writer.content.one(SETTINGS).description_key] == "A short life."


@pytest.mark.slow
def test_an_event_gets_an_answer_and_a_problem_leads_to_its_field(writer):
    open_starter(writer, with_tier_3=True)
    section(writer, "Events")
    writer.click("Add answer")
    writer.type("Hide")
    writer.click("Effects", index=-1)
    writer.click("Add an effect", index=-1)
    writer.choose("Money")
    writer.settle()
    writer.fill("Money", "-2.5")
    writer.fill("Price", "-1", index=2)
    answer = writer.content[EVENTS]["loan"].answers[2]
    assert (writer.content[STRINGS][answer.label_key], answer.effects.money) == ("Hide", -250)
    assert "Must be from $0 to" in writer.words_in(writer.workspace.data)
    section(writer, "Homes")
    writer.click_problem("out_of_range")
    assert QApplication.focusWidget().text() == "−$1"
    writer.press("F5")
    assert "has 1 error" in writer.words_in(writer.workspace.playtest)
    writer.click("Go to the first error")
    writer.click("Remove answer 3")
    assert answer.label_key not in writer.content[STRINGS]
    writer.settle()
    assert state(writer).week == 1


@pytest.mark.slow
def test_a_pack_translates_and_reskins_and_is_compared(writer):
    def raise_wages(_):
        click_cell(writer, "Jobs", "Verkäufer", "Wage")
        writer.type("500\n")
        section(writer, "Rules")
        writer.fill("The game lasts", "6")
        writer.click("Keep in the pack")

    def look_at_it(_):
        until(writer, lambda: QApplication.focusWidget().accessibleName() == "Place")
        writer.click("Cancel")

    open_starter(writer, with_pack=True)
    writer.press("Ctrl+3")
    writer.go_to_line("job.assistant.name")
    writer.type("Verkäufer")
    writer.press("Ctrl+Return")
    writer.will_do(raise_wages)
    writer.menu("Translate", "Change its records…")
    assert (
        writer.content[records_of("de", "jobs")]["assistant"].wage,
        writer.content[JOBS]["assistant"].wage,
    ) == (50000, 6000)
    writer.menu("Translate", "Show in game")
    assert writer.rows("What can be planned")[0].startswith("Work: Verkäufer, $500 a shift")
    assert writer.find("The week").text() == "Week 1 of 6"
    writer.pick("Play in", "The source (English)")
    assert writer.find("The week").text() == "Week 1 of 12"

    writer.press("Ctrl+5")
    writer.click("Games")
    writer.press("Ctrl+A")
    writer.type("8")
    writer.pick("Compare with", "Deutsch")
    writer.click("Run the bots")
    first, second = writer.workspace.balance.outcomes
    assert [len(each.charts["Won so far"].times) for each in (first, second)] == [12, 6]
    assert (
        second.charts["Won so far"].lines[-1].values[0] == 1 > first.charts["Won so far"].lines[-1].values[0]
    )
    assert writer.rows("The two compared")[0].endswith("→ 100%")
    assert writer.find("The two compared").headerItem().text(2) == "Greedy"

    writer.press("Ctrl+2")
    section(writer, "Places")
    writer.will_do(look_at_it)
    writer.click_row("Where it is used", "Deutsch: job “Assistant”")


@pytest.mark.slow
def test_a_drafted_event_is_played_and_accepted(writer, model_server):
    writer.window.connection.use(model_server.provider)
    open_starter(writer)
    writer.menu("Draft", "Draft an event…")
    model_server.will_answer(
        lambda body: (
            least(schema_sent(body), schema_sent(body))
            | {"name": "A leak", "trigger": "always", "answers_2_price": 4050}
        )
    )
    writer.click(writer.workspace.drafts.request_form.go)
    finish(writer)
    assert "$40.50" in writer.words_in(writer.workspace.drafts)
    writer.click(writer.workspace.drafts.review.play)
    writer.click("End the week")
    assert (state(writer).events[0], "a_leak" in writer.content[EVENTS]) == ("a_leak", False)
    writer.click("Stop playing")
    writer.click("Accept")
    assert (writer.find("Name").text(), writer.content[EVENTS]["a_leak"].answers[1].price) == ("A leak", 4050)


@pytest.mark.slow
def test_replacing_recovery_and_merging(writer):
    def take_theirs(_):
        writer.click("On disk")
        writer.click("Merge")

    open_starter(writer)
    writer.will_answer("Replace", "Shop", "Store")
    writer.press("Ctrl+H")
    assert cells(writer, "Jobs", "Name") == ["Store assistant", "Store manager"]
    writer.fill("Wage", "70")
    content = writer.content
    crash(writer)
    start(writer, "Recover")
    assert writer.content == content

    project = open_project(writer.folder / "life")
    theirs = set_field(project.content, JOBS.place("assistant", "wage"), 8000).apply(project.content)
    writer.will_do(take_theirs)
    save_project(project, theirs)
    until(writer, lambda: writer.content[JOBS]["assistant"].wage == 8000)
    assert "assistant”" in writer.dialogs_read[-1]
    assert (cells(writer, "Jobs", "Name")[0], cells(writer, "Jobs", "Wage")[0]) == ("Store assistant", "$80")


def test_a_pack_that_removes_records_is_not_blamed_for_their_texts(writer):
    def keep(dialog):
        until(writer, lambda: dialog.document.checker.is_current)
        dialog.document.proving.background.close()
        assert dialog.document.checker.findings == []
        writer.click("Keep in the pack")

    writer.window.files.open_sample(find_sample("rent-is-due"))
    writer.document.proving.background.close()
    writer.will_do(keep)
    reskin(writer.window, writer.document, "bg")
    assert not writer.document.is_modified
