// Renders an evaluation's hands with pagination. The URL fragment holds the state:
// "hand-548", or "player=NAME&show=missed&order=gap&page=2".
"use strict";

const PAGE_SIZE = 20;
const SUIT_SYMBOLS = { s: "♠", h: "♥", d: "♦", c: "♣" };
const REVIEW_CLASSES = { accepted: "good", rejected: "bad", unreviewed: "muted" };
const { players, hands: encodedHands } = JSON.parse(document.getElementById("data").textContent);
const hands = encodedHands.map(([seed, fields, optimalAnswers, claim, score, isScored, answers], index) => (
  { number: index + 1, seed, fields, optimalAnswers, claim, score, isScored, answers: answers.map(decodeAnswer) }
));
const filterForm = document.getElementById("filters");
const statusElement = document.getElementById("count");

function decodeAnswer([filterNames, value, claim, score, gap, errors, call]) {
  return { filterNames, value, claim, score, gap, errors, call };
}

// String children become text nodes, so they are never parsed as HTML.
function createElement(tagName, properties, ...children) {
  const element = Object.assign(document.createElement(tagName), properties);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}
const createSpan = (className, ...children) => createElement("span", { className }, children);
const createDiv = (...children) => createElement("div", {}, children);
const formatCount = (count) => count.toLocaleString("en");

function createCell(label, className, ...children) {
  const cell = createElement("td", { className }, createDiv(children));
  cell.dataset.label = label;
  return cell;
}

function renderCards(cards) {
  return createSpan("cards", cards.map((card) => /^[2-9TJQKA][shdc]$/.test(card)
    ? createSpan(`card ${"hd".includes(card[1]) ? "red" : "black"}`, card[0].replace("T", "10"), SUIT_SYMBOLS[card[1]])
    : createElement("code", { className: "bad" }, card)));
}

function renderAnswerValue(value) {
  return Array.isArray(value) ? value.map((group) => createSpan("group", renderCards(group))) : value;
}

function renderResultCell({ filterNames, gap, errors: [outcome, ...messages] }) {
  if (outcome) {
    return createCell("Result", filterNames.includes("failed") ? "warn" : "bad",
      createElement("strong", {}, `✗ ${outcome}`), messages.map((message) => createDiv(message)));
  }
  if (!filterNames.includes("missed")) return createCell("Result", "good", "✓ optimal");
  return createCell("Result", "bad", createElement("strong", {}, "✗ wrong"), `, gap ${gap}`);
}

function renderCall([callId, , replyText, decision, note], isExpanded) {
  return [
    replyText && createElement("details", { open: isExpanded },
      createElement("summary", { className: "muted" }, "Reply"), createElement("pre", { tabIndex: 0 }, replyText)),
    createElement("div", { className: "call" }, createSpan("muted", "Call "), createElement("code", {}, callId), " ",
      createSpan(`tag ${REVIEW_CLASSES[decision]}`, decision), note && [" ", createSpan("note", note)]),
  ];
}

function renderAnswerRow(answer, playerIndex) {
  const { filterNames, value, claim, score, call } = answer;
  const tags = [call?.[1], filterNames.includes("recovered") && "recovered"].filter(Boolean);
  const isClaimWrong = filterNames.includes("claim");
  return createElement("tr", { className: filterNames.includes("missed") ? "missed" : "" },
    createElement("th", { scope: "row" }, players[playerIndex], tags.map((tag) => [" ", createSpan("tag warn", tag)])),
    createCell("Answer", "", renderAnswerValue(value), call && renderCall(call, !value)),
    createCell("Claim", isClaimWrong ? "number bad" : "number", isClaimWrong && "✗ ", claim),
    createCell("Score", "number", score),
    renderResultCell(answer));
}

function renderHand(hand) {
  const optimalAnswers = hand.optimalAnswers.map((value, index) =>
    createDiv(index && createSpan("muted", "or "), renderAnswerValue(value)));
  const headings = ["Player", "Answer", "Claim", "Score", "Result"].map((heading, columnIndex) =>
    createElement("th", { className: [2, 3].includes(columnIndex) ? "number" : "" }, heading));
  return createElement("section", { className: "panel hand" },
    createElement("h3", {}, createElement("a", { href: `#hand-${hand.number}` }, `Hand ${hand.number}`),
      createSpan("muted", ` · seed ${hand.seed} `), !hand.isScored && createSpan("tag warn", "not scored")),
    createElement("p", { className: "fields" }, hand.fields.map(([label, value]) =>
      createSpan("", createSpan("muted", `${label} `), Array.isArray(value) ? renderCards(value) : value))),
    createElement("table", { className: "stacked" },
      createElement("thead", {}, createElement("tr", {}, headings)),
      createElement("tbody", {},
        createElement("tr", { className: "optimal" },
          createElement("th", { scope: "row", className: "good" }, "Exact answer"),
          createCell("Answer", "", optimalAnswers),
          createCell("Claim", "number", hand.claim),
          createCell("Score", "number", hand.score),
          createElement("td", { className: "wide" })),
        hand.answers.map(renderAnswerRow))));
}

// A hand that the scoreboard excludes matches only the filters that count all hands dealt.
function filterHands({ player, show, order }) {
  const getAnswers = (hand) => (player ? [hand.answers[players.indexOf(player)]] : hand.answers);
  const getMaxGap = (hand) => Math.max(...getAnswers(hand).map((answer) => answer.gap));
  const includesUnscored = ["failed", "recovered"].includes(show);
  const matches = hands.filter((hand) => show === "all"
    || ((hand.isScored || includesUnscored) && getAnswers(hand).some((answer) => answer.filterNames.includes(show))));
  return order === "gap" ? matches.sort((left, right) => getMaxGap(right) - getMaxGap(left)) : matches;
}

function buildFragment(pageNumber) {
  return `#${new URLSearchParams([...new FormData(filterForm), ["page", pageNumber]])}`;
}

function renderPage() {
  const query = new URLSearchParams(location.hash.slice(1));
  const handNumber = Number(location.hash.match(/^#hand-(\d+)$/)?.[1]);
  for (const select of filterForm.elements) {
    select.value = query.get(select.name);
    select.selectedIndex = Math.max(0, select.selectedIndex);
  }
  const selectedHand = hands[handNumber - 1];
  const matches = selectedHand ? [selectedHand] : filterHands(Object.fromEntries(new FormData(filterForm)));
  const pageCount = Math.ceil(matches.length / PAGE_SIZE);
  const pageNumber = Math.max(1, Math.min(pageCount, parseInt(query.get("page"), 10) || 1));
  const [startIndex, endIndex] = [(pageNumber - 1) * PAGE_SIZE, Math.min(matches.length, pageNumber * PAGE_SIZE)];
  const range = `${formatCount(startIndex + 1)} to ${formatCount(endIndex)} of ${formatCount(matches.length)}.`;
  statusElement.textContent = selectedHand ? `Hand ${handNumber} of ${formatCount(hands.length)}.`
    : !matches.length ? "No hand matches."
    : handNumber >= 0 ? `There is no hand ${handNumber}. ${range}` : range;
  document.getElementById("list").replaceChildren(...matches.slice(startIndex, endIndex).map(renderHand));
  for (const nav of document.querySelectorAll("nav")) {
    nav.replaceChildren(...[
      pageNumber > 1 && createElement("a", { href: buildFragment(pageNumber - 1) }, "Previous"),
      pageNumber < pageCount && createElement("a", { href: buildFragment(pageNumber + 1) }, "Next"),
      selectedHand && createElement("a", { href: buildFragment(1) }, "All hands"),
    ].filter(Boolean));
  }
}

function handleNavigation() {
  const isFormFocused = filterForm.contains(document.activeElement);
  renderPage();
  if (location.hash && !isFormFocused) {
    statusElement.focus({ preventScroll: true });
    document.getElementById("hands").scrollIntoView();
  }
}

filterForm.addEventListener("change", () => { location.hash = buildFragment(1); });
document.getElementById("jump").addEventListener("submit", (event) => {
  event.preventDefault();
  location.hash = `hand-${event.target.elements.number.valueAsNumber}`;
});
// A link to the current URL fires no hashchange event.
addEventListener("click", (event) => { if (event.target.href === location.href) handleNavigation(); });
addEventListener("hashchange", handleNavigation);
handleNavigation();
