"""The `replay` command."""

from pathlib import Path

import click

from pokerbot.cli import console, options
from pokerbot.cli.commands.eval import add_model_options
lazy from pokerbot.cli.run_console import RunConsole
lazy from pokerbot.play.replay.journal import compare_run, rebuild_run
lazy from pokerbot.play.replay.session import replay_captures
lazy from pokerbot.play.replay.sources import RunDirectory, open_sources
lazy from pokerbot.play.session import RunConfig
lazy from pokerbot.settings import load_settings
lazy from pokerbot.strategy import load_configured_strategy


@click.command(cls=options.Command)
@click.argument(
    "paths",
    metavar="SOURCE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, resolve_path=True, path_type=Path),
)
@click.option(
    "--out", type=options.DIRECTORY, default="results/replay", help="The output directory."
)
@options.strategy
@options.deals
@options.seed
@options.config
@add_model_options
@options.verbosity
def replay(
    paths: tuple[Path, ...],
    out: Path,
    strategy: str | None,
    deals: int | None,
    seed: int | None,
    config: Path | None,
    **model_settings: object,
) -> None:
    """Replay screenshots, a video or a journal, with no game.

    A SOURCE is a directory, which is searched at any depth, a zip file, a screenshot or one video.
    """
    settings = load_settings(config, strategy=strategy, deals=deals, **model_settings)
    options.announce_compilation()
    run_config = RunConfig(
        settings=settings,
        strategy=load_configured_strategy(settings),
        output_directory=out,
        seed=seed,
        observer=RunConsole(),
    )
    with open_sources(paths, out) as sources:
        if len(sources.runs) == 1 and not (sources.images or sources.runs[0].has_all_screenshots):
            _replay_journal(run_config, sources.runs[0], compare=bool(strategy or config))
            return
        with console.open_progress_bar("s" if sources.video else "file") as on_progress:
            replay_captures(run_config, sources, on_progress)


def _replay_journal(run_config: RunConfig, source: RunDirectory, *, compare: bool) -> None:
    reason = "it names no screenshots"
    if source.named_count:
        reason = f"{source.missing_count:,} of its {source.named_count:,} screenshots are missing"
    console.print_message(f"Using the journal in {source.path}, since {reason}.")
    if not compare:
        rebuild_run(run_config, source)
        return
    with console.open_progress_bar("hand") as on_progress:
        console.print_result(compare_run(run_config, source.run, on_progress))
