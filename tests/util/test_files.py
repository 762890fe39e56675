import os

import pytest

from pokerbot.util.files import write_atomically


def test_write_atomically_never_follows_link_at_temporary_name(tmp_path, monkeypatch):
    user_file = tmp_path / "notes.txt"
    user_file.write_text("notes")
    monkeypatch.setattr(os, "urandom", bytes)
    (tmp_path / f".pokerbot-{'0' * 16}.part").symlink_to(user_file)
    with pytest.raises(FileExistsError):
        write_atomically(tmp_path / "summary.md", "new")
    assert user_file.read_text() == "notes"


def test_write_atomically_interrupted_keeps_old_content(tmp_path):
    def iter_chunks():
        yield b"partial"
        raise KeyboardInterrupt

    file = tmp_path / "hands.csv"
    write_atomically(file, "old")
    with pytest.raises(KeyboardInterrupt):
        write_atomically(file, iter_chunks())
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(file, "old")]
