"""The examples in the README and the manual run, and their links resolve."""

import doctest
import os
import re
import shlex
import subprocess
import sys

import msgspec
import pytest

from pokerbot import settings
from support import EXAMPLE_DIRECTORY, PROJECT_ROOT, read_csv_rows

PAGES = [PROJECT_ROOT / "README.md", *sorted((PROJECT_ROOT / "docs").glob("*.md"))]


def get_code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (PROJECT_ROOT / page).read_text(), re.DOTALL)


def get_commands(page, prefix):
    lines = "".join(get_code_blocks(page, "sh")).splitlines()
    return [shlex.split(line, comments=True) for line in lines if line.startswith(prefix)]


@pytest.fixture(autouse=True)
def link_example_directory(tmp_path, monkeypatch):
    (tmp_path / "results").mkdir()
    (tmp_path / "results/example").symlink_to(EXAMPLE_DIRECTORY)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "arguments",
    get_commands("README.md", "pokerbot ")
    + get_commands("docs/equity.md", "pokerbot equity")
    + get_commands("docs/solver.md", "pokerbot solve")[:1],
    ids=" ".join,
)
def test_documented_command_succeeds(pokerbot, arguments):
    result = pokerbot(*arguments[1:])
    assert result.returncode == 0 and result.stdout, result.stderr


@pytest.mark.real_game
def test_play_script_plays_15_hands(tmp_path):
    assert get_commands("README.md", "scripts/play")[0] == ["scripts/play"]
    subprocess.run([PROJECT_ROOT / "scripts/play", "--out", "graded"], check=True, env=os.environ)
    assert read_csv_rows(tmp_path / "graded", "hand_num")[-1] == ("15",)


def test_readme_doctest_passes():
    (block,) = get_code_blocks("README.md", "pycon")
    outcome = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(block, {}, "README", None, 0)
    )
    assert outcome.attempted and not outcome.failed


@pytest.mark.real_game
def test_manual_python_example_runs(tmp_path):
    subprocess.run([sys.executable, "-c", *get_code_blocks("docs/using.md", "python")], check=True)
    assert set(read_csv_rows(tmp_path / "results/caller", "decision")) == {("Call",)}


@pytest.mark.real_game
def test_manual_strategy_and_settings_examples_run(pokerbot, tmp_path):
    (tmp_path / "mine.py").write_text(get_code_blocks("docs/strategies.md", "python")[0])
    (tmp_path / "own.toml").write_text(get_code_blocks("docs/settings.md", "toml")[0])
    assert (
        pokerbot("play", "--strategy", "mine:bold", "--config", "own.toml", "--hands", 2).returncode
        == 0
    )
    assert "mine:bold" in (tmp_path / "results/summary.md").read_text()


def test_manual_lists_every_setting():
    page = (PROJECT_ROOT / "docs/settings.md").read_text()
    assert [
        key for key in msgspec.structs.asdict(settings.load_settings()) if f"`{key}`" not in page
    ] == []


def get_anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        assert not anchor or anchor in get_anchors(file), f"{target}#{anchor}"
