// Decoding of the arrays that run_page.py embeds, and rendering of one step of one hand.

const STREET_NAMES = { 0: "Preflop", 3: "Flop", 4: "Turn", 5: "River" };
const RESULT_LABELS = { W: "Won", L: "Lost", Fold: "Folded" };
const STATUS_LABELS = {
  played: "Result unknown",
  "no decision": "No decision",
  joined: "Joined midway",
  abandoned: "Abandoned",
  unseen: "Not seen",
};

// Keyed by "#hand-N/STEP". A mistake, which has more fields, replaces its entry in `decisions`.
const findings = new Map(
  [...review.decisions, ...review.mistakes].map((finding) => [
    `#hand-${finding.hand_num}/${finding.step}`,
    finding,
  ]),
);

const decodeFields = (names, values) =>
  Object.fromEntries(names.map((name, index) => [name, values[index]]));

function decodeHand(values, index) {
  const names = [
    ...["fragment", "name", "status", "game", "position", "result", "before", "after", "netChips"],
    ...["allInLuck", "isAllIn", "isSplitPot", "screenGameNumber", "screenHandNumber", "hole"],
    ...["board", "knownCards", "moves", "hasGap", "screenshotUrl", "decisions"],
  ];
  const hand = { index, ...decodeFields(names, values) };
  hand.decisions = hand.decisions.map((decision, step) => ({
    ...decodeDecision(decision),
    finding: findings.get(`${hand.fragment}/${step + 1}`),
  }));
  hand.hasMistake = hand.decisions.some(({ finding }) => finding?.is_mistake);
  return hand;
}

function decodeDecision(values) {
  const names = [
    ...["hole", "board", "pot", "toCall", "stack", "opponentCount", "equity", "standardError"],
    ...["dealCount", "label", "reason", "action", "amount", "moveIndex", "screenshotUrl"],
  ];
  return decodeFields(names, values);
}

// PokerTH's default names.
const getPlayerName = (seat) => (seat ? `Player ${seat}` : "Human Player");
const formatStack = (stack) => (stack === null ? "unknown" : formatCount(stack));
const formatMove = (action, chips) =>
  chips ? `${action}${action === "raise" ? ", adding" : ""} ${formatCount(chips)}` : action;

function getResultLabel({ result, status, netChips, isSplitPot }) {
  if (isSplitPot) return "Split pot";
  if (result === "W" && netChips === 0) return "Broke even";
  return RESULT_LABELS[result] ?? STATUS_LABELS[status];
}

function renderNetChips({ netChips }) {
  const className = netChips > 0 ? "good" : netChips < 0 ? "bad" : "";
  return createElement("span", className, netChips === null ? "" : formatSigned(netChips));
}

function getDecisionFacts(decision) {
  const { opponentCount, equity, standardError, action, amount } = decision;
  const opponents = opponentCount > 1 ? `${opponentCount} random hands` : "a random hand";
  const estimate = `${equity.toFixed(2)}% ± ${standardError.toFixed(2)}`;
  return [
    ["Hole cards", renderCards(decision.hole)],
    ["Board", renderCards(decision.board)],
    ["Pot", formatCount(decision.pot)],
    ["To call", formatCount(decision.toCall)],
    ["Stack", formatCount(decision.stack)],
    ["Opponents", opponentCount],
    ["Equity", `${estimate} against ${opponents} (${formatCount(decision.dealCount)} deals)`],
    [getElement("browser").dataset.decisionLabel, createElement("strong", "", decision.label)],
    ["Reason", decision.reason || "none given"],
    [
      "Action",
      action ? formatMove(action, amount) + (amount === null ? ", amount unknown" : "") : "unknown",
    ],
  ];
}

function getResultFacts(hand) {
  const detail = hand.isSplitPot ? ": the best hands tied, and shared the pot" : "";
  const result = createElement(
    "span",
    "",
    createElement("strong", "", getResultLabel(hand)),
    detail,
  );
  return [
    ...hand.knownCards.map(([seat, hole]) => [getPlayerName(seat), renderCards(hole)]),
    ["Board", renderCards(hand.board)],
    ["Result", result],
    ["Chips", hand.netChips === null ? "unknown" : formatSigned(hand.netChips)],
    ["Stack", `${formatStack(hand.before)} → ${formatStack(hand.after)}`],
    ...(hand.allInLuck === null ? [] : [["All-in luck", formatSigned(hand.allInLuck)]]),
  ];
}

// Render a column for each street, highlighting the move at `currentMoveIndex`.
function renderBetting(moves, currentMoveIndex) {
  const lines = moves.map(([seat, boardSize, action, chips, isAllIn], index) => {
    const text = `${getPlayerName(seat)}: ${formatMove(action, chips)}${isAllIn ? ", all-in" : ""}`;
    const element = createElement("div", seat ? "" : "hero", text);
    element.classList.toggle("future", index > currentMoveIndex);
    element.classList.toggle("current", index === currentMoveIndex && !seat);
    return { boardSize, element };
  });
  return [...Map.groupBy(lines, (line) => line.boardSize)].map(([boardSize, streetLines]) => {
    const heading = createElement("h3", "", STREET_NAMES[boardSize]);
    return createElement("div", "", heading, ...streetLines.map((line) => line.element));
  });
}

function renderFinding(finding) {
  const heading = createElement("h3", "", "Review of this move, against the balanced strategy");
  const explanation = finding.is_mistake ? renderExplanation(finding) : [];
  return [heading, renderGrade(finding), renderOptions(finding.options), ...explanation];
}

// Show decision `step` of `hand`; the step after the last decision is the result.
function showStep(hand, step, onStepSelected) {
  const decision = hand.decisions[step];
  const screenNumbers = `"Game: ${hand.screenGameNumber} Hand: ${hand.screenHandNumber}" on screen`;
  const details = [
    hand.screenHandNumber === null ? `game ${hand.game}` : screenNumbers,
    hand.position.replace("not seen", "position unknown"),
  ];
  getElement("heading").replaceChildren(
    `${hand.name} · ${getResultLabel(hand)} `,
    renderNetChips(hand),
    createElement("span", "muted", ` · ${details.join(" · ")}`),
  );
  const labels = hand.decisions.map(
    ({ board, finding }) =>
      STREET_NAMES[board.length / 2] + (finding?.is_mistake ? " · mistake" : ""),
  );
  const buttons = [...labels, "Result"].map((label, index) => {
    const button = createElement("button", "", label);
    button.setAttribute("aria-current", index === step);
    button.onclick = () => onStepSelected(index);
    return button;
  });
  getElement("steps").replaceChildren(...buttons);
  const facts = decision ? getDecisionFacts(decision) : getResultFacts(hand);
  getElement("facts").replaceChildren(
    ...facts.flatMap(([name, value]) => [
      createElement("dt", "", name),
      createElement("dd", "", value),
    ]),
  );
  getElement("finding").replaceChildren(
    ...(decision?.finding ? renderFinding(decision.finding) : []),
  );
  getElement("finding").hidden = !decision?.finding;
  getElement("betting").replaceChildren(
    ...renderBetting(hand.moves, decision?.moveIndex ?? Infinity),
  );
  getElement("gap").hidden = !hand.hasGap;
  showScreenshot(getElement("screenshot"), (decision ?? hand).screenshotUrl);
}
