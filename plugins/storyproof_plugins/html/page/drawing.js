// A view as elements. Words only ever become text nodes.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  return fill(made, children);
}

function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
  return parent;
}

function inLanguage(target, { locale, direction }) {
  target.lang = locale.replaceAll("_", "-");
  target.dir = direction;
  return target;
}

const plain = (tag, className, line) => inLanguage(element(tag, className, line.text), line);
const pageWords = (edition, word) => plain("bdi", "", edition.message(`page.${word}`));

function emphasised({ text, italic, bold }) {
  const inner = italic ? element("em", "", text) : text;
  return bold ? element("strong", "", inner) : inner;
}

// An element for each of the line's paragraphs.
function prose(tag, className, line) {
  return line.text
    .split(PARAGRAPH_END)
    .filter((text) => NOT_SPACE.test(text))
    .map((text) => inLanguage(fill(element(tag, className), emphasisRuns(text).map(emphasised)), line));
}

function paragraphElements({ line, speaker, id, tags }) {
  const paragraphs = prose("p", "", line);
  for (const { dataset } of paragraphs) Object.assign(dataset, { line: id }, tags.length && { tags: tags.join(" ") });
  if (!speaker?.text || !paragraphs.length) return paragraphs;
  const name = element("p", "speaker", plain("bdi", "", speaker));
  return [inLanguage(element("div", "speech", name, ...paragraphs), line)];
}

function choiceElement(offer, index, choose) {
  const words = prose("span", "label", offer.label);
  if (offer.reason) words.push(...prose("span", "reason", offer.reason));
  const number = element("span", "number", String(index + 1));
  number.setAttribute("aria-hidden", "true");
  const button = element("button", "choice", number, element("span", "words", ...words));
  // Not `disabled`, which would keep the reason from the keyboard and a screen reader.
  if (offer.reason) button.setAttribute("aria-disabled", "true");
  else if (index < 9) button.setAttribute("aria-keyshortcuts", String(index + 1));
  button.onclick = () => offer.reason || choose(offer.id);
  return element("li", "", button);
}

function statElement(edition, { label, value, line, hasChanged }) {
  const shown = typeof value === "boolean" && !line.locale ? edition.message(value ? "yes" : "no") : line;
  const [term, detail] = [plain("bdi", "", label), plain("bdi", "", shown)];
  return element("div", hasChanged ? "changed" : "", element("dt", "", term), element("dd", "", detail));
}

const awardElements = (award) => [...prose("p", "name", award.name), ...prose("p", "muted", award.description)];

function drawClosing(edition, { ending, choices, prompt }) {
  const isOver = !prompt && choices.every((offer) => offer.reason);
  const outcome = ending ? ending.outcome : "stuck";
  byId("closing").hidden = !isOver;
  fill(byId("verdict"), [
    ending && plain("h2", "", edition.message("the_end")),
    isOver && outcome !== "neutral" && plain("p", "", edition.message(`page.${outcome}`)),
  ]);
}

function drawView(edition, view, choose) {
  const news = view.achievements.filter((each) => each.isNew);
  fill(byId("scene"), [
    ...(view.taken ? prose("p", "taken", view.taken) : []),
    view.answered !== null && element("p", "taken", element("bdi", "", String(view.answered))),
    ...[...view.passed.flat(), ...view.scene].flatMap(paragraphElements),
    ...news.map((each) =>
      element("div", "award", plain("p", "caption", edition.message("achievement")), ...awardElements(each)),
    ),
  ]);
  fill(byId("choices"), view.choices.map((offer, index) => choiceElement(offer, index, choose)));
  fill(byId("stats"), view.stats.map((stat) => statElement(edition, stat)));
  fill(byId("awards"), view.achievements.map((each) => element("li", "", ...awardElements(each))));
  for (const id of ["choices", "stats", "awards"]) byId(id).parentElement.hidden = !byId(id).firstChild;
  drawClosing(edition, view);
}

// All that depends on the edition alone.
function drawFrame(edition) {
  const { book } = edition;
  const { header, catalog } = book;
  const ofCatalog = (name) => {
    const text = edition.catalog[name];
    return book.line(text, text === catalog[name] ? catalog.locale : edition.locale);
  };
  const either = (key, name) => (edition.line(key).text ? edition.line(key) : ofCatalog(name));
  const title = either(header.titleKey, "title");
  inLanguage(document.documentElement, book.line("", edition.locale));
  document.title = title.text;
  fill(byId("title"), [plain("bdi", "", title)]);
  fill(byId("front"), [
    ...prose("p", "blurb", either(edition.descriptionKey, "description")),
    ...["duration", "contentNotice"].flatMap((name) => prose("p", "muted", ofCatalog(name))),
  ]);
  // A source's address is shown and not linked: it is the writer's text like any other.
  const credits = [edition.credit, ...(catalog.sources ?? []).map(({ label, href }) => `${label}: ${href}`)];
  fill(byId("credits"), credits.map((text) => text && element("p", "", element("bdi", "", text))));
  for (const label of document.querySelectorAll("[data-word]")) fill(label, [pageWords(edition, label.dataset.word)]);
  byId("language").selectedIndex = book.editions.indexOf(edition);
}

function drawLanguages(book) {
  const options = book.editions.map((each) => plain("option", "", book.line(each.name, each.locale)));
  fill(byId("language"), options).parentElement.hidden = options.length < 2;
}

function buttonElement(edition, word, action) {
  const button = element("button", "", pageWords(edition, word));
  button.onclick = action;
  return button;
}

// `save` is null for a text that cannot be parsed, and `actions` gives each button's work by its word.
function drawSetAside(edition, games) {
  const fact = (word, value) =>
    element("div", "", element("dt", "", pageWords(edition, word)), element("dd", "", element("bdi", "", value)));
  const gameElement = ({ save, refusal, actions }) => {
    const buttons = Object.entries(actions).map(([word, action]) => action && buttonElement(edition, word, action));
    const facts = save && [fact("version", save.version.slice(0, 40)), fact("choices_made", `${movesMade(save)}`)];
    return element(
      "li",
      "",
      facts && element("dl", "", ...facts),
      refusal && element("p", "muted", pageWords(edition, refusal.code)),
      element("div", "buttons", ...buttons),
    );
  };
  fill(byId("set-aside"), games.map(gameElement)).parentElement.hidden = !games.length;
}

function drawQuestion(edition, question, answer) {
  fill(byId("question-text"), [pageWords(edition, question)]);
  fill(byId("confirm"), [pageWords(edition, answer)]);
}

// `offer` is what a button beside the notice does to save a game to a file.
function drawNotices(edition, notices) {
  const noticeElement = ({ code, detail, offer }) => {
    const words = element("p", "", plain("bdi", "", edition.message(code)));
    if (detail) words.append(" ", element("bdi", "", `(${detail})`));
    return element("div", "notice", words, offer && buttonElement(edition, "save", offer));
  };
  fill(byId("notices"), notices.map(noticeElement));
}
