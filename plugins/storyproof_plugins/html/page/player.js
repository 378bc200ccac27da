// The page at work: what each control does, and when the game is kept.

const newSeed = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
const refusalNotice = ({ code, detail }) => ({ code: `page.${code}`, detail });

class Player {
  constructor(book) {
    this.book = book;
    this.shelf = new Shelf(book.header.id);
    this.edition = this.firstEdition();
    this.hasWarned = false;
    drawLanguages(book);
    this.connect();
    this.resume();
    this.draw();
  }

  // The player's own choice, else the pack that the page was exported in, else the browser's language.
  firstEdition() {
    const [first] = this.book.editions;
    const chosen = this.book.editions.find((each) => each.id === this.shelf.get(`edition/${first.id}`));
    if (chosen || first.packs.length) return chosen ?? first;
    const translations = this.book.editions.filter((each) => each.rules === first.rules && !each.isReskin);
    const tag = (locale) => locale.toLowerCase().replaceAll("_", "-");
    const language = (locale) => tag(locale).split("-")[0];
    const matches = navigator.languages.flatMap((wanted) =>
      [tag, language].flatMap((part) => translations.filter((each) => part(each.locale) === part(wanted))),
    );
    return matches[0] ?? first;
  }

  get slot() {
    return reskinIds(this.edition.reskins);
  }

  // Null if there is none, else what `readSave` gives or {refusal}.
  tryToRead(text) {
    try {
      return text === null ? null : readSave(this.edition, text);
    } catch (error) {
      if (error instanceof SaveRefused) return { refusal: error };
      throw error;
    }
  }

  // A save that is refused is set aside, where the page that it was made with will find it again.
  resume() {
    const text = this.shelf.get(`game/${this.slot}`);
    const saved = this.tryToRead(text);
    if (saved?.refusal) {
      const aside = this.tryToRead(this.shelf.get(`aside/${this.slot}`));
      this.shelf.set(`aside/${this.slot}`, text);
      if (aside?.game) {
        this.take(aside);
        return this.keep();
      }
    }
    if (saved?.game) return this.take(saved);
    this.begin();
    if (saved) this.notices.push({ ...refusalNotice(saved.refusal), offer: () => this.download(text) });
  }

  take({ edition, game, isMigrated }) {
    Object.assign(this, { edition, game });
    const isWorthSaying = isMigrated || game.actions.length;
    this.notices = isWorthSaying ? [{ code: isMigrated ? "page.migrated" : "page.resumed" }] : [];
  }

  begin() {
    const { game, rejected } = this.edition.rules.start(newSeed());
    this.game = game;
    this.notices = rejected ? [{ code: rejected }] : [];
  }

  keep() {
    if (!this.game || this.shelf.set(`game/${this.slot}`, writeSave(this.edition, this.game))) return;
    if (!this.hasWarned) this.notices.push({ code: "page.storage_blocked", offer: () => this.save() });
    this.hasWarned = true;
  }

  draw() {
    const nothing = { passed: [], scene: [], choices: [], stats: [], achievements: [] };
    drawFrame(this.edition);
    drawNotices(this.edition, this.notices);
    drawView(this.edition, this.game ? viewOf(this.edition, this.game) : nothing, (id) => this.choose(id));
    byId("front").hidden = Boolean(this.game?.actions.length) || !byId("front").firstChild;
    byId("save").disabled = !this.game;
  }

  // A screen reader goes on from the start of the new scene, and Tab leads to its first choice.
  turnPage() {
    this.keep();
    this.draw();
    byId("scene").focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  tell(notice) {
    drawNotices(this.edition, (this.notices = [notice]));
    scrollTo(0, 0);
  }

  choose(id) {
    const { game, rejected } = this.edition.rules.advance(this.game, id);
    if (rejected) return this.tell({ code: rejected });
    Object.assign(this, { game, notices: [] });
    this.turnPage();
  }

  restart() {
    this.begin();
    this.turnPage();
  }

  switchTo(edition) {
    const isSameGame = edition.rules === this.edition.rules;
    const wasUnderWay = this.game?.actions.length;
    this.edition = edition;
    if (!isSameGame) this.resume();
    if (!isSameGame && wasUnderWay) this.notices.unshift({ code: "page.switched" });
    this.keepEdition();
    this.draw();
  }

  keepEdition() {
    this.shelf.set(`edition/${this.book.editions[0].id}`, this.edition.id);
  }

  download(text) {
    download(`${this.book.header.id}.save.json`, text);
  }

  save() {
    this.download(writeSave(this.edition, this.game));
  }

  async load(file) {
    const saved = this.tryToRead(await textOfFile(file));
    if (saved.refusal) return this.tell(refusalNotice(saved.refusal));
    this.take(saved);
    this.keepEdition();
    this.turnPage();
  }

  connect() {
    const [question, picker, language] = ["question", "picker", "language"].map(byId);
    language.onchange = () => this.switchTo(this.book.editions[language.selectedIndex]);
    byId("save").onclick = () => this.save();
    byId("load").onclick = () => picker.click();
    picker.onchange = () => {
      if (picker.files.length) this.load(picker.files[0]);
      picker.value = "";
    };
    const hasMuchToLose = () => this.game?.actions.length && this.game.state.ending === null;
    byId("restart").onclick = byId("again").onclick = () =>
      hasMuchToLose() ? question.showModal() : this.restart();
    byId("cancel").onclick = () => question.close();
    byId("confirm").onclick = () => {
      question.close();
      this.restart();
    };
    document.onkeydown = (event) => question.open || event.target === language || onKey(event);
  }
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const choices = [...document.querySelectorAll(".choice")];
  // By the key's place too, for keyboards whose top row types something else.
  const digit = /^([1-9])$/.exec(event.key) ?? /^Digit([1-9])$/.exec(event.code);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const neighbour = step && choices.includes(event.target) && choices[choices.indexOf(event.target) + step];
  if (digit && !event.repeat) choices[digit[1] - 1]?.click();
  if (neighbour) {
    event.preventDefault();
    neighbour.focus();
  }
}

storageReady().then(() => {
  new Player(new Book(JSON.parse(byId("book").textContent)));
  byId("page").hidden = false;
});
