import subprocess
import sys

from storyproof_studio.widgets.overrides import has_fault

FAULTY = """
import storyproof_studio
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

class Faulty(QWidget):
    __module__ = "storyproof_studio.faulty"

    def keyPressEvent(self, event):
        [][0]

app, widget = QApplication([]), Faulty()
QTest.keyClick(widget, Qt.Key.Key_A)
"""


def test_a_fault_in_an_event_handler_is_an_error_and_no_crash():
    done = subprocess.run([sys.executable, "-c", FAULTY], capture_output=True, text=True)
    assert done.returncode == 1 and "IndexError" in done.stderr


def test_only_the_versions_with_the_fault_are_patched():
    assert has_fault((3, 11), (6, 12))
    assert not has_fault((3, 12), (6, 12)) and not has_fault((3, 11), (6, 13))
