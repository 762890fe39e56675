"""Backups of derived files that a user has edited."""

import pytest

from pokerbot.journal.derived_files import MANIFEST_FILENAME, write_derived_file


@pytest.fixture
def file(tmp_path):
    write_derived_file(tmp_path / "summary.md", "first", pytest.fail)
    return tmp_path / "summary.md"


def test_write_derived_file_unedited_makes_no_backup(file):
    write_derived_file(file, "second", pytest.fail)
    assert {path.name for path in file.parent.iterdir()} == {file.name, MANIFEST_FILENAME}
    assert file.read_text() == "second"


def test_write_derived_file_repeated_edits_keeps_each(file):
    messages = []
    for edit in ("my notes", "more notes"):
        file.write_text(edit)
        write_derived_file(file, "first", messages.append)
    backups = sorted(file.parent.glob("summary.backup-*.md"))
    assert [backup.read_text() for backup in backups] == ["my notes", "more notes"]
    assert [message.split()[-1] for message in messages] == list(map(str, backups))
    assert file.read_text() == "first"


@pytest.mark.parametrize("manifest", [None, b"\xff\x00 corrupt"])
def test_write_derived_file_without_checksum_backs_up_only_other_content(file, manifest):
    messages, manifest_file = [], file.with_name(MANIFEST_FILENAME)
    for content, expected_count in ("first", 0), ("second", 1):
        manifest_file.unlink()
        if manifest:
            manifest_file.write_bytes(manifest)
        write_derived_file(file, content, messages.append)
        assert len(messages) == expected_count
    assert file.with_name("summary.backup-1.md").read_text() == "first"


def test_write_derived_file_symbolic_link_leaves_target_unchanged(file):
    target = file.with_name("notes.md")
    target.write_text("my notes")
    file.unlink()
    file.symlink_to(target)
    write_derived_file(file, "second", lambda message: None)
    assert (target.read_text(), file.read_text()) == ("my notes", "second")


def test_write_derived_file_failing_content_leaves_edit_in_place(file):
    file.write_text("my notes")
    with pytest.raises(ZeroDivisionError):
        write_derived_file(file, (bytes(1 // divisor) for divisor in (1, 0)), pytest.fail)
    assert file.read_text() == "my notes"
