"""The `solve` command."""

import json
import math
import re
from dataclasses import asdict

import click

from pokerbot.cli import console, options
lazy from pokerbot.equity.ranges import parse_range
lazy from pokerbot.poker import CardError
lazy from pokerbot.solver import PotFractionSizing, Solution, Solver, SolverError
lazy from pokerbot.solver.formatting import format_node, format_solution
lazy from pokerbot.solver.solution import DEFAULT_MAX_ITERATIONS, run_to_target
lazy from pokerbot.solver.summary import format_combo, summarize_node

_MAX_BARE_FRACTION = 10
"""A larger size without a percent sign is more likely a percentage or an amount of chips."""


def _parse_sizes(
    context: click.Context, parameter: click.Parameter, text: str
) -> tuple[float, ...]:
    """Parse sizes such as `33%, 0.75, all-in` into fractions of the pot."""
    sizes = []
    for word in re.findall(r"all[\s-]?in|[^\s,;%]*\s*%|[^\s,;]+", text.lower()):
        match = re.fullmatch(r"(\d+\.?\d*|\.\d+)\s*(%?)", word)
        if re.fullmatch(r"all[\s-]?in", word):
            sizes.append(math.inf)
        elif match and 0 < float(match[1]) <= (math.inf if match[2] else _MAX_BARE_FRACTION):
            sizes.append(float(match[1]) / (100 if match[2] else 1))
        elif word != "none":
            raise click.BadParameter(
                f"{word!r} is not a fraction of the pot: write 50%, 0.5, all-in or none"
            )
    return tuple(sizes)


@click.command()
@click.argument("board")
@click.argument("oop_range")
@click.argument("ip_range")
@click.option("--pot", type=int, required=True, help="Chips in the pot.")
@click.option("--stack", type=int, required=True, help="Chips behind for each player.")
@click.option(
    "--bet-sizes",
    default="50%,100%",
    metavar="SIZES",
    callback=_parse_sizes,
    help="Fractions of the pot, all-in, or none.",
)
@click.option(
    "--raise-sizes",
    default="100%",
    metavar="SIZES",
    callback=_parse_sizes,
    help="Fractions of the pot after calling, all-in, or none.",
)
@click.option("--max-raises", type=click.IntRange(0), help="Per street.  [default: until all-in]")
@click.option(
    "--exploitability",
    "target_pct",
    type=click.FloatRange(0, min_open=True),
    default=0.5,
    metavar="PCT",
    help="The target, in percent of the pot.",
)
@click.option(
    "--max-iterations", type=click.IntRange(1), help="Stop even above the target.  [default: 10000]"
)
@click.option("--threads", type=click.IntRange(1), help="[default: one for each core]")
@click.option(
    "--line",
    "lines",
    multiple=True,
    metavar="LINE",
    help="Show the node after these actions and cards, such as 'check, bet 50, call, 7h'."
    " Repeat for more nodes.  [default: the first decision]",
)
@click.option("--values", "show_values", is_flag=True, help="Add a grid of each action's EV.")
@click.option("--hands", metavar="RANGE", help="List these hands instead of the grids.")
@options.as_json
@options.verbosity
def solve(
    board: str,
    oop_range: str,
    ip_range: str,
    pot: int,
    stack: int,
    bet_sizes: tuple[float, ...],
    raise_sizes: tuple[float, ...],
    max_raises: int | None,
    target_pct: float,
    max_iterations: int | None,
    threads: int | None,
    lines: tuple[str, ...],
    show_values: bool,
    hands: str | None,
    as_json: bool,
) -> None:
    """Compute an equilibrium for two players after the flop.

    BOARD has 3 to 5 cards. The out-of-position player holds OOP_RANGE and acts first on each
    street; the other holds IP_RANGE. Ctrl-C prints the result so far.

    \b
    pokerbot solve Td9d6hQc 20% 30% --pot 200 --stack 900 --line check
    """
    options.announce_compilation()
    lines = lines or ("",)
    try:
        selected_hands = None if hands is None else _list_hands(hands)
        solver = Solver(
            board,
            parse_range(oop_range),
            parse_range(ip_range),
            pot=pot,
            stack=stack,
            sizing=PotFractionSizing(bet_sizes, raise_sizes, max_raises),
            thread_count=threads,
        )
        for line in lines:
            solver.get_node(line)  # rejects an invalid line before the solve
        solution, is_interrupted = _run_solver(solver, target_pct, max_iterations)
    except (CardError, SolverError) as error:
        raise options.UsageError(str(error)) from error

    nodes = [summarize_node(solution.get_node(line)) for line in lines]
    reached_target = solution.exploitability_pct <= target_pct
    if as_json:
        result = {
            "oop_ev": solution.oop_ev,
            "ip_ev": solution.ip_ev,
            "exploitability_pct": solution.exploitability_pct,
            "iteration_count": solution.iteration_count,
            "memory_bytes": solution.memory_bytes,
            "reached_target": reached_target,
            "nodes": [asdict(node) for node in nodes],
        }
        console.print_result(json.dumps(result, allow_nan=False))
    else:
        node_texts = [format_node(node, show_values, selected_hands) for node in nodes]
        console.print_result("\n\n".join([format_solution(solution), *node_texts]))
    if is_interrupted:
        raise click.ClickException(f"interrupted after {solution.iteration_count} iterations")
    if not reached_target:
        console.print_message(
            f"--max-iterations ended the solve above the target of {target_pct}%."
        )


def _list_hands(range_text: str) -> list[str]:
    return [format_combo(combo) for combo, weight in enumerate(parse_range(range_text)) if weight]


def _run_solver(
    solver: Solver, target_pct: float, max_iterations: int | None
) -> tuple[Solution, bool]:
    """Return the solution, and whether a signal interrupted the solve."""
    try:
        with console.open_progress_bar("iteration") as progress:
            limit = max_iterations or DEFAULT_MAX_ITERATIONS
            return run_to_target(solver, target_pct, limit, progress), False
    except KeyboardInterrupt:
        if not solver.iteration_count:
            raise
        return Solution.from_solver(solver, solver.compute_exploitability_pct()), True
