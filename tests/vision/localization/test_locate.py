"""Localization of the table."""

import numpy as np
import pytest

from pokerbot.vision import MultipleTablesError, Reader, TableNotFoundError
from support.frames import load_frame


@pytest.mark.parametrize("shape", [(1, 1), (600, 1024), (3000, 40), (1080, 1920)])
def test_locate_without_table_raises_table_not_found(reader, shape):
    noise = np.random.default_rng(1).integers(0, 255, (*shape, 3), np.uint8)
    for image in (noise, noise * 0):
        with pytest.raises(TableNotFoundError, match="no PokerTH table"):
            reader.read(image)


def test_locate_two_tables_raises_multiple_tables(reader):
    with pytest.raises(MultipleTablesError):
        reader.read(np.vstack([load_frame("2.0.6-danuxi"), load_frame()]))


def test_locate_resized_table_without_buttons_succeeds():
    view = Reader().read(load_frame("2.0.6-bot-out-resized"))
    assert view.board == ("Qs", "7h", "Qd", "3c", "Td")
    assert view.stacks == {1: 5000, 2: 2700, 3: 6200, 4: 10250, 5: 5850}
