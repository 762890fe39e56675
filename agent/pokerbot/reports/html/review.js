// The review's screenshots and practice. "#practice-3" opens the third costliest mistake.

const review = parseEmbeddedJson("review-data") ?? { mistakes: [], decisions: [] };

// Render each candidate action with its frequency and expected chips.
function renderOptions(options) {
  const renderRow = (tag, [label, ...numbers]) => {
    const cells = numbers.map((text) => createElement(tag, "number", text));
    return createElement("tr", "", createElement(tag, "", label), ...cells);
  };
  const rows = options.map(({ action, frequency, expected_chips: chips }) =>
    renderRow("td", [action, `${Math.round(100 * frequency)}%`, formatSigned(Math.round(chips))]),
  );
  const header = renderRow("th", ["Action", "Frequency", "Expected chips"]);
  const sections = [createElement("thead", "", header), createElement("tbody", "", ...rows)];
  return createElement("table", "options", ...sections);
}

function renderGrade({ grade, is_mistake: isMistake }) {
  return createElement("p", isMistake ? "bad" : "good", createElement("strong", "", grade));
}

function renderExplanation({ reason, opponent, threats, method }) {
  return [
    createElement("p", "", reason),
    createElement("p", "", `${opponent} ${threats}`),
    createElement("p", "muted", method),
  ];
}

function initializePractice() {
  const { mistakes, screenshotUrls } = review;
  const isFirstAnswerCorrect = new Map();
  let currentIndex = 0;

  function showAnswer(choice, button) {
    const mistake = mistakes[currentIndex];
    isFirstAnswerCorrect.set(mistake, isFirstAnswerCorrect.get(mistake) ?? !choice.is_mistake);
    const correctCount = [...isFirstAnswerCorrect.values()].filter(Boolean).length;
    getElement("score").textContent = `${correctCount} of ${isFirstAnswerCorrect.size} right`;
    for (const other of getElement("choices").children) {
      other.setAttribute("aria-current", other === button);
    }
    getElement("answer").replaceChildren(
      renderGrade(choice),
      renderOptions(mistake.options),
      ...renderExplanation(mistake),
      createElement("p", "", `In the game you played ${mistake.played}.`),
    );
  }

  function renderChoice(choice) {
    const button = createElement("button", "", choice.action);
    button.onclick = () => showAnswer(choice, button);
    return button;
  }

  function showQuestion(index) {
    currentIndex = index;
    const mistake = mistakes[index];
    const board = mistake.community_cards.join("");
    const cards = [
      renderCards(mistake.hole_cards.join("")),
      ...(board ? [" on ", renderCards(board)] : []),
    ];
    getElement("practice-heading").textContent =
      `${index + 1} of ${mistakes.length}: hand ${mistake.hand_num}, ${mistake.street}`;
    getElement("question").replaceChildren(
      createElement("p", "", ...cards, " ", createElement("span", "muted", mistake.holding)),
      createElement("p", "", mistake.situation),
      createElement("p", "", createElement("strong", "", "What do you play?")),
    );
    getElement("choices").replaceChildren(...mistake.choices.map(renderChoice));
    getElement("answer").replaceChildren();
    getElement("practice-previous").disabled = index === 0;
    getElement("practice-next").disabled = index === mistakes.length - 1;
    showScreenshot(getElement("practice-screenshot"), screenshotUrls[index]);
  }

  function openFragment(fragment) {
    const index = fragment.match(/^#practice-(\d+)$/)?.[1] - 1;
    if (!mistakes[index]) return;
    showQuestion(index);
    focusSection(getElement("practice"));
  }

  for (const image of document.querySelectorAll("img[data-mistake-index]")) {
    showScreenshot(image, screenshotUrls[image.dataset.mistakeIndex]);
  }
  getElement("practice-previous").onclick = () => showQuestion(currentIndex - 1);
  getElement("practice-next").onclick = () => showQuestion(currentIndex + 1);
  addEventListener("hashchange", () => openFragment(location.hash));
  addEventListener("click", ({ target }) => openFragment(target.closest("a")?.hash ?? ""));
  showQuestion(0);
  openFragment(location.hash);
}

if (review.mistakes.length) initializePractice();
