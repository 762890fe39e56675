// DOM helpers, and the screenshot viewer. Text from a run enters the page only as text nodes.
"use strict";

const SUIT_SYMBOLS = { s: "♠", h: "♥", d: "♦", c: "♣" };
// The midpoint of the board and the hero's cards, as fractions of the table's width and height.
const CARDS_CENTER = { x: 0.51, y: 0.48 };

const getElement = (id) => document.getElementById(id);
const parseEmbeddedJson = (id) => JSON.parse(getElement(id)?.textContent ?? "null");
const formatCount = (number) => number.toLocaleString("en");
const formatSigned = (number) =>
  (number > 0 ? "+" : number < 0 ? "−" : "") + formatCount(Math.abs(number));

function createElement(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

// `names` is a concatenation such as "AhTd".
function renderCards(names) {
  const renderCard = ([rank, suit]) => {
    const className = "hd".includes(suit) ? "card red" : "card";
    return createElement("span", className, rank.replace("T", "10"), SUIT_SYMBOLS[suit]);
  };
  return names ? createElement("span", "cards", ...names.match(/../g).map(renderCard)) : "none";
}

// Load `url` into `image`, or show in its figure's caption why there is no screenshot.
function showScreenshot(image, url) {
  const [button, caption] = image.closest("figure").children;
  const setCaption = (text) => ([button.hidden, caption.textContent] = [Boolean(text), text]);
  image.onload = image.onerror = null;
  if (!url) {
    setCaption("There is no screenshot of this step.");
    return;
  }
  image.onload = () => setCaption("");
  image.onerror = () =>
    setCaption(`The screenshot ${decodeURIComponent(url)} is missing from this page's directory.`);
  image.src = url;
}

function focusSection(section) {
  section.focus({ preventScroll: true });
  section.scrollIntoView({ block: "nearest" });
}

// The dialog has its own history entry, so that Back closes it and changes nothing else.
function initializeScreenshotDialog() {
  const dialog = getElement("enlarged");
  const image = dialog.querySelector("img");
  for (const button of document.querySelectorAll(".enlarge")) {
    button.onclick = async () => {
      image.src = button.firstChild.src;
      await image.decode();
      history.pushState({ isDialogOpen: true }, "");
      dialog.showModal();
      dialog.scrollTo(
        CARDS_CENTER.x * image.width - dialog.clientWidth / 2,
        CARDS_CENTER.y * image.height - dialog.clientHeight / 2,
      );
    };
  }
  dialog.onclick = () => dialog.close();
  dialog.onclose = () => history.state?.isDialogOpen && history.back();
  addEventListener("popstate", () => dialog.close());
}

initializeScreenshotDialog();
