// The list of hands, and navigation. The URL fragment holds the state: "#hand-150/2?filter=won"
// is the second step of hand 150 in a filtered list, and "#12" is the journal's twelfth hand.

const PAGE_SIZE = 200;
const RANKS = "23456789tjqka";
const DEFAULT_QUERY = { filter: "all", cards: "", game: "", sort: "Hand", order: "ascending" };
const FILTERS = new Map([
  ["all", ["All hands", () => true]],
  ["mistakes", ["Mistakes", (hand) => hand.hasMistake]],
  ["won", ["Won", (hand) => hand.result === "W"]],
  ["lost", ["Lost", (hand) => hand.result === "L"]],
  ["folded", ["Folded", (hand) => hand.result === "Fold"]],
  ["all-ins", ["All-ins", (hand) => hand.isAllIn]],
  ["showdowns", ["Showdowns", (hand) => hand.result !== "Fold" && hand.knownCards.length > 1]],
  ["unnumbered", ["With no number", (hand) => hand.status !== "played"]],
]);
// By heading: the cell renderer, the sort key, and the CSS class.
const COLUMNS = new Map([
  ["Hand", [renderHandLink, (hand) => hand.index, ""]],
  ["Cards", [({ hole }) => hole && renderCards(hole), getHoleSortKey, ""]],
  ["Board", [({ board }) => board && renderCards(board), (hand) => hand.board.length, "wide"]],
  ["Game", [(hand) => hand.game, (hand) => hand.game, "wide"]],
  ["Position", [(hand) => hand.position, (hand) => hand.position, "wide"]],
  ["Result", [renderResultCell, getResultLabel, ""]],
  ["Chips", [renderNetChips, (hand) => hand.netChips ?? 0, "number"]],
]);

const hands = (parseEmbeddedJson("hands") ?? []).map(decodeHand);
const gameOutcomes = parseEmbeddedJson("game-outcomes");
let query = DEFAULT_QUERY;
let listedHands = hands;
let currentHand = hands[0];
let currentStep = 0;

// Card search

// Return a predicate on hole cards for "AK", "AKs", "AKo", "Ah", "AhKd" or "10 10", or null if
// `text` has another form.
function parseCardSearch(text) {
  let normalized = text.normalize("NFKC").toLowerCase().replaceAll("10", "t").trim();
  const [, ranks, suffix] = normalized.match(/^([2-9tjqka]{2})([so])$/) ?? [];
  normalized = ranks ?? normalized.replace(/[-\s,;\/]|\p{Variation_Selector}/gu, "");
  for (const [suit, symbol] of Object.entries(SUIT_SYMBOLS)) {
    normalized = normalized.replaceAll(symbol, suit);
  }
  const match = normalized.match(/^([2-9tjqka][shdc]?)?([2-9tjqka][shdc]?)?$/);
  if (!match) return null;
  const [, firstPrefix = "", secondPrefix = ""] = match;
  const hasPrefixes = (first, second) =>
    first.startsWith(firstPrefix) && second.startsWith(secondPrefix);
  return (hole) => {
    const [first, second] = [hole.slice(0, 2).toLowerCase(), hole.slice(2).toLowerCase()];
    if (suffix && (first[1] === second[1]) !== (suffix === "s")) return false;
    return hasPrefixes(first, second) || hasPrefixes(second, first);
  };
}

// The list

function getHoleSortKey({ hole }) {
  const ranks = [hole[0], hole[2]].map((rank) => RANKS.indexOf(rank?.toLowerCase()));
  return RANKS.length * Math.max(...ranks) + Math.min(...ranks);
}

function renderHandLink(hand) {
  const href = buildFragment(hand, getFirstStep(hand));
  return Object.assign(createElement("a", "", hand.name), { href });
}

function renderResultCell(hand) {
  const tags = hand.hasMistake ? [" ", createElement("span", "tag bad", "mistake")] : [];
  return createElement("span", "", getResultLabel(hand), hand.isAllIn ? ", all-in" : "", ...tags);
}

function renderRow(hand) {
  const cells = COLUMNS.values().map(([renderCell, , className]) =>
    createElement("td", className, renderCell(hand)),
  );
  const row = createElement("tr", "", ...cells);
  row.dataset.index = hand.index;
  return row;
}

function compareHands(first, second) {
  const getKey = COLUMNS.get(query.sort)[1];
  const sign = (getKey(first) > getKey(second)) - (getKey(first) < getKey(second));
  return (query.order === "descending" ? -sign : sign) || first.index - second.index;
}

function describeListedHands() {
  const total = listedHands.reduce((sum, hand) => sum + (hand.netChips ?? 0), 0);
  const unknownCount = listedHands.filter((hand) => hand.netChips === null).length;
  const suffix = unknownCount ? ` (incomplete: ${formatCount(unknownCount)} unknown)` : "";
  return `${formatCount(listedHands.length)} listed, ${formatSigned(total)} chips${suffix}`;
}

function showRows(rowCount) {
  getElement("rows").replaceChildren(...listedHands.slice(0, rowCount).map(renderRow));
  getElement("more").hidden = listedHands.length <= rowCount;
  markCurrentRow();
}

function markCurrentRow() {
  for (const row of getElement("rows").children) {
    row.setAttribute("aria-current", Number(row.dataset.index) === currentHand.index);
  }
}

function applyQuery(newQuery) {
  query = newQuery;
  const matchesFilter = FILTERS.get(query.filter)[1];
  const matchesCards = parseCardSearch(query.cards);
  const gameHands = hands.filter((hand) => !query.game || hand.game === Number(query.game));
  listedHands = gameHands.filter((hand) => matchesFilter(hand) && matchesCards?.(hand.hole));
  listedHands.sort(compareHands);
  getElement("filter").value = query.filter;
  getElement("search").value = query.cards;
  getElement("match-count").textContent = matchesCards
    ? describeListedHands()
    : "0 listed: type cards such as AK, AKs, Ah or Ah Kd";
  getElement("game").hidden = !query.game;
  getElement("game-heading").textContent =
    `Game ${query.game}: ${gameOutcomes[Number(query.game)] ?? "not finished"} after ` +
    `${formatCount(gameHands.length)} ${gameHands.length === 1 ? "hand" : "hands"}`;
  for (const heading of getElement("columns").children) {
    heading.setAttribute("aria-sort", heading.textContent === query.sort ? query.order : "none");
  }
  showRows(PAGE_SIZE);
}

function updateQuery(changes) {
  applyQuery({ ...query, ...changes });
  navigateTo(currentHand, currentStep);
}

// Navigation

// Under the Mistakes filter, a hand opens at its first mistake.
function getFirstStep(hand) {
  const step = hand.decisions.findIndex(({ finding }) => finding?.is_mistake);
  return query.filter === "mistakes" ? Math.max(0, step) : 0;
}

// Return the listed hand that follows (1) or precedes (-1) the current one, which may be unlisted.
function findAdjacentHand(direction) {
  const isBeyond = (hand) => direction * compareHands(hand, currentHand) > 0;
  return direction > 0 ? listedHands.find(isBeyond) : listedHands.findLast(isBeyond);
}

function buildFragment(hand, step) {
  const entries = Object.entries(query).filter(([key, value]) => value !== DEFAULT_QUERY[key]);
  const parameters = entries.length ? `?${new URLSearchParams(entries)}` : "";
  return hand.fragment + (step ? `/${step + 1}` : "") + parameters;
}

function showHand(hand, step) {
  [currentHand, currentStep] = [hand, Math.min(step, hand.decisions.length)];
  showStep(hand, currentStep, (index) => {
    navigateTo(hand, index);
    getElement("steps").children[index].focus();
  });
  getElement("message").textContent = "";
  getElement("previous").disabled = !findAdjacentHand(-1);
  getElement("next").disabled = !findAdjacentHand(1);
  markCurrentRow();
}

function navigateTo(hand, step) {
  if (!hand) return;
  const historyMethod = hand === currentHand ? "replaceState" : "pushState";
  showHand(hand, step ?? getFirstStep(hand));
  history[historyMethod](null, "", buildFragment(hand, currentStep));
}

function showMissingHandMessage(description) {
  const numberedCount = hands.filter((hand) => hand.status === "played").length;
  getElement("message").textContent =
    `There is no ${description}: this run has ${formatCount(numberedCount)} numbered ` +
    (numberedCount === 1 ? "hand." : "hands.");
}

function parseQuery(parameters) {
  const parsed = { ...DEFAULT_QUERY };
  for (const [key, value] of new URLSearchParams(parameters)) {
    if (Object.hasOwn(parsed, key)) parsed[key] = value;
  }
  if (!FILTERS.has(parsed.filter)) parsed.filter = DEFAULT_QUERY.filter;
  if (!COLUMNS.has(parsed.sort)) parsed.sort = DEFAULT_QUERY.sort;
  return parsed;
}

function openLocation() {
  const [path, parameters] = location.hash.split("?");
  const [fragment, stepNumber] = path.split("/");
  if (fragment.startsWith("#practice-")) return;
  const game = fragment.match(/^#game-(\d+)$/)?.[1];
  const hand = game
    ? hands.find((other) => other.game === Number(game))
    : (hands[fragment.slice(1) - 1] ?? hands.find((other) => other.fragment === fragment));
  const newQuery = { ...parseQuery(parameters), ...(game && hand && { game }) };
  if (JSON.stringify(newQuery) !== JSON.stringify(query)) applyQuery(newQuery);
  if (hand) {
    showHand(hand, stepNumber >= 1 ? Math.floor(stepNumber) - 1 : getFirstStep(hand));
  } else {
    showHand(fragment ? currentHand : hands[0], 0);
    if (fragment)
      showMissingHandMessage(
        fragment
          .slice(1)
          .replace(/^(?=\d)/, "hand ")
          .replace("-", " "),
      );
  }
  if (game && hand) getElement("list").scrollIntoView();
  else if (fragment) focusSection(getElement("browser"));
}

function handleKeyDown(event) {
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isCaptured =
    event.target.closest?.("input, select, #practice") || getElement("enlarged").open;
  if (!direction || isCaptured || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const step = currentStep + direction;
  if (event.shiftKey || step > currentHand.decisions.length)
    navigateTo(findAdjacentHand(direction));
  else if (step < 0) navigateTo(findAdjacentHand(direction), Infinity);
  else navigateTo(currentHand, step);
  focusSection(getElement("browser"));
}

function handleHandNumberChange({ target }) {
  if (!target.value) return;
  const hand = hands.find((other) => other.fragment === `#hand-${target.valueAsNumber}`);
  if (hand) navigateTo(hand);
  else showMissingHandMessage(`hand ${target.value}`);
  target.value = "";
  focusSection(getElement("browser"));
}

// Open the hand of the point that is horizontally nearest to the click.
function handleChartClick({ target, clientX }) {
  const getDistance = (point) => Math.abs(point.getBoundingClientRect().x - clientX);
  const nearestPoint = [...document.querySelectorAll("#curve a")].reduce((nearest, point) =>
    getDistance(point) < getDistance(nearest) ? point : nearest,
  );
  location.hash = (target.closest("a") ?? nearestPoint).getAttribute("href");
  focusSection(getElement("browser"));
}

function initializeHandBrowser() {
  for (const [heading, [, , className]] of COLUMNS) {
    const button = createElement("button", "", heading);
    button.onclick = () => {
      const isAscending = query.sort === heading && query.order === "ascending";
      updateQuery({ sort: heading, order: isAscending ? "descending" : "ascending" });
    };
    getElement("columns").append(createElement("th", className, button));
  }
  if (!review.decisions.length) FILTERS.delete("mistakes");
  getElement("filter").append(
    ...FILTERS.entries().map(([name, [label]]) => new Option(label, name)),
  );
  getElement("filter").onchange = ({ target }) => updateQuery({ filter: target.value });
  getElement("search").oninput = ({ target }) => updateQuery({ cards: target.value });
  getElement("all-games").onclick = () => updateQuery({ game: "" });
  getElement("more").onclick = () => showRows(getElement("rows").children.length + 5 * PAGE_SIZE);
  getElement("previous").onclick = () => navigateTo(findAdjacentHand(-1));
  getElement("next").onclick = () => navigateTo(findAdjacentHand(1));
  getElement("number").onchange = handleHandNumberChange;
  document.querySelector("#curve .chart").onclick = handleChartClick;
  addEventListener("click", ({ target }) => {
    if (target.closest("a")?.hash === location.hash && location.hash) openLocation();
  });
  addEventListener("hashchange", openLocation);
  addEventListener("keydown", handleKeyDown);
  applyQuery(DEFAULT_QUERY);
  showHand(currentHand, 0);
  openLocation();
}

if (hands.length) initializeHandBrowser();
