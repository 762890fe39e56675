"""Discounted counterfactual regret minimization over hand classes, for 2 to 10 players.

At each node the actor follows a fixed model strategy with a given probability, and the learned
strategy otherwise (a data-biased response). Values are conditional on the player's own class, so
they are in chips at every node. Card removal applies between the evaluated player and each
opponent, not between two opponents.

The loops run over SIMD vectors: `width` is the number of vectors in a row of classes.
"""

from numpy import float32

from pokerbot.equity.evaluator import Array
from pokerbot.solver.simd import LANE_COUNT, broadcast, load, maximum, select_greater, store
from pokerbot.strategy.balanced.game import Game, Workspace
from pokerbot.util.jit import compiled

_kernel = compiled(_nrt=False)
_inlined = compiled(_nrt=False, no_cpython_wrapper=True, forceinline=True)

BLOCK_SIZE = 8 * LANE_COUNT
"""The class count must be a multiple of this."""


@_kernel
def run_iterations(game: Game, work: Workspace, iteration_count: int) -> None:
    """Run alternating updates, then leave the average strategy and its reach in `work`."""
    node_count, player_count = game.is_active.shape
    _assign_reach_rows(game, work)
    for iteration in range(iteration_count + 2):
        if iteration > iteration_count:
            for node in range(node_count):
                _normalize_strategy(game, work, node, work.strategy_sums)
        for player in range(player_count):
            if 0 < iteration <= iteration_count:
                compute_values(game, work, player, False)
                _update_strategy(game, work, player, iteration)
            _update_reach(game, work, player, iteration == 0)


@_inlined
def _assign_reach_rows(game: Game, work: Workspace) -> None:
    node_count, player_count = game.is_active.shape
    for player in range(player_count):
        work.reach_rows[0, player] = node_count + player
    for node in range(node_count):
        active_count = 0
        for player in range(player_count):
            active_count += game.is_active[node, player]
        for player in range(player_count):
            row = work.reach_rows[node, player]
            for child in range(game.child_bounds[node, 0], game.child_bounds[node, 1]):
                work.reach_rows[child, player] = child if player == game.actors[node] else row
            if game.actors[node] < 0 and game.is_active[node, player] and active_count > 1:
                work.is_showdown_row[row] = True


@_inlined
def _update_reach(game: Game, work: Workspace, player: int, includes_root: bool) -> None:
    node_count, width = len(game.actors), game.ranges.shape[1] // LANE_COUNT
    if includes_root:
        _project_range(game, work, player, node_count + player)
    min_reach = broadcast(float32(1e-12))
    for node in range(node_count):
        if game.actors[node] != player:
            continue
        parent_offset = work.reach_rows[node, player] * width
        weight = broadcast(game.model_weights[node])
        for child in range(game.child_bounds[node, 0], game.child_bounds[node, 1]):
            for i in range(width):
                index = child * width + i
                learned = load(work.strategy, index)
                played = learned + weight * (load(game.model_strategy, index) - learned)
                store(work.played_strategy, index, played)
                reach = load(work.reach, parent_offset + i) * played
                store(work.reach, index, maximum(reach, min_reach))
            _project_range(game, work, player, child)


@_inlined
def _project_range(game: Game, work: Workspace, player: int, row: int) -> None:
    """Multiply the player's range at `row` by the payoff matrices."""
    class_count = game.ranges.shape[1]
    width, buffer, payoffs = class_count // LANE_COUNT, work.buffer, game.payoffs
    zero = broadcast(float32(0))
    totals = zero
    for i in range(width):
        weights = load(work.reach, row * width + i) * load(game.ranges, player * width + i)
        store(buffer, i, weights)
        totals += weights
    store(buffer, width, totals)
    total = float32(0)
    for lane in range(LANE_COUNT):
        total += buffer[class_count + lane]
    work.total_reach[row] = total

    for block in range(0, 3 * width if work.is_showdown_row[row] else width, 8):
        s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = zero
        for j in range(class_count):
            weight, index = broadcast(buffer[j]), 3 * width * j + block
            s0 += weight * load(payoffs, index)
            s1 += weight * load(payoffs, index + 1)
            s2 += weight * load(payoffs, index + 2)
            s3 += weight * load(payoffs, index + 3)
            s4 += weight * load(payoffs, index + 4)
            s5 += weight * load(payoffs, index + 5)
            s6 += weight * load(payoffs, index + 6)
            s7 += weight * load(payoffs, index + 7)
        for i, sums in enumerate((s0, s1, s2, s3, s4, s5, s6, s7)):
            store(buffer, width + block + i, sums)
    for i in range(width):
        masses = load(buffer, width + i)
        store(work.masses, row * width + i, masses)
        if work.is_showdown_row[row]:
            equities = maximum(load(buffer, 2 * width + i) / masses, broadcast(float32(1e-4)))
            store(work.equities, row * width + i, equities)
            future_ratios = load(buffer, 3 * width + i) / (masses * equities)
            store(work.future_ratios, row * width + i, future_ratios)


@_kernel
def compute_values(game: Game, work: Workspace, player: int, is_final: bool) -> None:
    """Fill `work.values` with the player's expected winnings minus all of its contributions.

    If `is_final`, the player ignores its own model, and never does worse than a fold or check.
    """
    own_strategy = work.strategy if is_final else work.played_strategy
    width, values = game.ranges.shape[1] // LANE_COUNT, work.values
    for node in range(len(game.actors) - 1, -1, -1):
        actor, offset = game.actors[node], node * width
        if actor < 0 or not game.is_active[node, player]:
            cost = game.contributions[node, player]
            for i in range(width):
                store(values, offset + i, broadcast(-cost))
            if game.is_active[node, player]:
                _add_winnings(game, work, node, player)
            continue
        first_child, end_child = game.child_bounds[node, 0], game.child_bounds[node, 1]
        for i in range(width):
            total = broadcast(float32(0))
            if actor == player:
                for child in range(first_child, end_child):
                    index = child * width + i
                    value = load(values, index) - broadcast(game.action_costs[child])
                    store(values, index, value)
                    total += load(own_strategy, index) * value
                if is_final:
                    total = maximum(total, load(values, first_child * width + i))
            else:
                for child in range(first_child, end_child):
                    total += load(work.masses, child * width + i) * load(values, child * width + i)
                total = total / load(work.masses, work.reach_rows[node, actor] * width + i)
            store(values, offset + i, total)


@_inlined
def _add_winnings(game: Game, work: Workspace, node: int, player: int) -> None:
    """Add the player's share of the main pot and of each side pot at a terminal node."""
    player_count, own_contribution = game.is_active.shape[1], game.contributions[node, player]
    lower, dead_money = float32(0), float32(game.dead_money)
    total_pot = dead_money + float32(1e-6)
    for other in range(player_count):
        total_pot += game.contributions[node, other]
    while lower < own_contribution or dead_money:
        upper = own_contribution
        for other in range(player_count):
            if game.is_active[node, other] and game.contributions[node, other] > lower:
                upper = min(upper, game.contributions[node, other])
        pot = dead_money
        for other in range(player_count):
            pot += min(max(game.contributions[node, other], lower), upper) - lower
        _add_pot_share(game, work, node, player, pot, upper, total_pot)
        lower, dead_money = upper, float32(0)


@_inlined
def _add_pot_share(
    game: Game,
    work: Workspace,
    node: int,
    player: int,
    pot: float32,
    min_contribution: float32,
    total_pot: float32,
) -> None:
    """Add the value of `pot`, contested by the players who paid at least `min_contribution`.

    The showdown share against several opponents interpolates between the product of the
    pairwise equities (exact on the river) and the Bradley-Terry model. It is then scaled by the
    estimated effect of later betting, which grows with the stack-to-pot ratio.
    """
    width, buffer = game.ranges.shape[1] // LANE_COUNT, work.buffer
    zero, one, opponent_count = broadcast(float32(0)), broadcast(float32(1)), 0
    model, root_pot = game.leaf_model, float32(game.dead_money)
    for other in range(game.is_active.shape[1]):
        root_pot += game.contributions[0, other]
    future_scale = model.future_scale * (root_pot / total_pot) ** float32(model.pot_growth_exponent)
    for other in range(game.is_active.shape[1]):
        is_eligible = game.contributions[node, other] >= min_contribution
        if other == player or not (game.is_active[node, other] and is_eligible):
            continue
        stack_ratio = min(game.stacks[node, player], game.stacks[node, other]) / total_pot
        depth_factor = stack_ratio / (stack_ratio + model.half_stack_ratio)
        aggressor = game.aggressors[node]
        bonus = model.position_bonus * (1 if player > other else -1)
        bonus += model.initiative_bonus * (int(aggressor == player) - int(aggressor == other))
        future = broadcast(float32(future_scale * depth_factor))
        advantage = broadcast(float32(bonus * depth_factor))
        offset = work.reach_rows[node, other] * width
        for i in range(width):
            equities = load(work.equities, offset + i)
            product = combined = equities
            adjustment = future * load(work.future_ratios, offset + i)
            adjustment += advantage * (one - equities)
            if opponent_count:
                product = equities * load(buffer, i)
                previous = load(buffer, width + i)
                combined = previous * equities / (previous + equities - previous * equities)
                adjustment += load(buffer, 2 * width + i)
            store(buffer, i, product)
            store(buffer, width + i, combined)
            store(buffer, 2 * width + i, adjustment)
        opponent_count += 1
    correlation = broadcast(float32(model.correlation))
    scale = broadcast(float32(1 / max(1, opponent_count)))
    for i in range(width):
        share, adjustment = one, zero
        if opponent_count:
            share, adjustment = load(buffer, i), load(buffer, 2 * width + i)
            share += correlation * (load(buffer, width + i) - share)
        share = share * maximum(one + scale * adjustment, broadcast(float32(0.2)))
        index = node * width + i
        store(work.values, index, load(work.values, index) + broadcast(pot) * share)


@_inlined
def _update_strategy(game: Game, work: Workspace, player: int, iteration: int) -> None:
    """Apply one regret update with the discounts alpha = 1.5, beta = 0 and gamma = 3."""
    width, zero = game.ranges.shape[1] // LANE_COUNT, broadcast(float32(0))
    positive_discount = broadcast(float32(iteration**1.5 / (iteration**1.5 + 1)))
    negative_discount = broadcast(float32(0.5))
    average_weight = broadcast(float32(iteration**3))
    for node in range(len(game.actors)):
        if game.actors[node] != player:
            continue
        opponent_reach = 1.0
        for other in range(game.is_active.shape[1]):
            if other != player:
                opponent_reach *= work.total_reach[work.reach_rows[node, other]]
        regret_weight = broadcast(float32(max(opponent_reach, 1e-18)))
        first_child, end_child = game.child_bounds[node, 0], game.child_bounds[node, 1]
        for i in range(width):
            own_reach = average_weight * load(work.reach, work.reach_rows[node, player] * width + i)
            baseline = zero
            for child in range(first_child, end_child):
                index = child * width + i
                baseline += load(work.strategy, index) * load(work.values, index)
            for child in range(first_child, end_child):
                index = child * width + i
                sums = load(work.strategy_sums, index) + own_reach * load(work.strategy, index)
                store(work.strategy_sums, index, sums)
                gain = load(work.values, index) - baseline
                regret = load(work.regrets, index) + regret_weight * gain
                discount = select_greater(regret, zero, positive_discount, negative_discount)
                store(work.regrets, index, regret * discount)
        _normalize_strategy(game, work, node, work.regrets)


@_inlined
def _normalize_strategy(game: Game, work: Workspace, node: int, scores: Array) -> None:
    """Make the strategy proportional to the positive `scores`; keep it where there is none."""
    width, zero = game.ranges.shape[1] // LANE_COUNT, broadcast(float32(0))
    first_child, end_child = game.child_bounds[node, 0], game.child_bounds[node, 1]
    min_total = broadcast(float32(1e-30))
    for i in range(width):
        total = zero
        for child in range(first_child, end_child):
            total += maximum(load(scores, child * width + i), zero)
        scale = broadcast(float32(1)) / maximum(total, min_total)
        for child in range(first_child, end_child):
            index = child * width + i
            normalized, previous = (
                maximum(load(scores, index), zero) * scale,
                load(work.strategy, index),
            )
            store(work.strategy, index, select_greater(total, min_total, normalized, previous))
