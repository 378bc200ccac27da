// The page at work: what each control does, and when the game is kept.

const newSeed = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
const refusalNotice = ({ code, detail }) => ({ code: `page.${code}`, detail });

class Player {
  constructor(book) {
    this.book = book;
    this.shelf = new Shelf(book.header.id);
    this.edition = this.firstEdition();
    this.hasWarned = false;
    this.pause = new InputPause();
    this.field = new AnswerField((action) => this.choose(action), this.pause);
    this.host = new Host((action) => this.obey(action));
    // What the host game has not heard yet. It hears once the page is drawn.
    this.news = [];
    drawLanguages(book);
    this.connect();
    this.resume();
    this.news.unshift(["ready", null]);
    this.draw();
    byId("page").hidden = false;
    this.tellHost();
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

  // Null if there is none, else what `readSave` gives or {refusal}.
  tryToRead(text) {
    try {
      return text === null ? null : readSave(this.edition, text);
    } catch (error) {
      if (error instanceof SaveRefused) return { refusal: error };
      throw error;
    }
  }

  // Opening a page writes nothing, unless the host game is to hear something that a reload must not repeat.
  resume() {
    this.findGame();
    const isInTheWay = this.slot.own !== this.slot.seen && hasProgress(this.slot.seen);
    if (!isInTheWay && this.news.some(([type]) => type !== "start")) this.keep();
  }

  // The slot's save, else the newest that was set aside and can be played here.
  findGame() {
    this.slot = new SaveSlot(this.shelf, this.edition);
    const text = this.slot.seen;
    for (const candidate of [text, ...this.slot.others()]) {
      const saved = this.tryToRead(candidate);
      if (!saved?.game) continue;
      this.slot.adopt(candidate);
      return this.take(saved);
    }
    this.begin();
    if (!hasProgress(text)) return;
    this.notices.push({ ...refusalNotice(this.tryToRead(text).refusal), offer: () => this.download(text) });
  }

  // Moves to the game that another tab has kept since this one last looked. True if there was one.
  catchUp() {
    const { text, own } = this.slot;
    const saved = this.slot.hasChanged && this.tryToRead(text);
    if (!saved?.game) return false;
    const isPlayedOut = this.game?.state.ending !== null && this.game?.seed !== saved.game.seed;
    const isLeftBehind = hasProgress(own) && text !== own && !continues(text, own) && !isPlayedOut;
    if (isLeftBehind) this.slot.setAside(own);
    this.slot.adopt(text);
    this.game = saved.game;
    // The other tab may play many turns before anyone looks at this one.
    const isSetAside = isLeftBehind || this.notices.some(({ code }) => code === "page.set_aside");
    this.notices = [{ code: "page.other_tab" }, ...(isSetAside ? [{ code: "page.set_aside" }] : [])];
    byId("question").close();
    this.showNewScene({ isExpected: false });
    return true;
  }

  // Before this tab turns to another game, its own must be somewhere in the browser.
  leaveGame() {
    if (this.slot.hasChanged) this.slot.setAside(this.slot.own);
  }

  take({ edition, game, isMigrated }) {
    Object.assign(this, { edition, game });
    const isWorthSaying = isMigrated || movesMade(game);
    this.notices = isWorthSaying ? [{ code: isMigrated ? "page.migrated" : "page.resumed" }] : [];
    // A game that is carried over may run on through lines that it had not reached.
    if (isMigrated) this.noteStep();
  }

  begin() {
    const { game, rejected } = this.edition.rules.start(newSeed());
    this.game = game;
    this.notices = rejected ? [{ code: rejected }] : [];
    if (!game) return;
    this.news.push(["start", null]);
    this.noteStep();
  }

  noteStep() {
    this.news.push(...hostEventsOf(viewOf(this.edition, this.game)));
  }

  tellHost() {
    this.host.tell(this.news.splice(0));
  }

  keep() {
    if (!this.game || this.slot.write(writeSave(this.edition, this.game))) return;
    if (!this.hasWarned) this.notices.push({ code: "page.storage_blocked", offer: () => this.save() });
    this.hasWarned = true;
  }

  draw() {
    const nothing = { passed: [], scene: [], choices: [], stats: [], achievements: [], answered: null };
    const { game } = this;
    const view = game ? viewOf(this.edition, game) : nothing;
    drawFrame(this.edition);
    drawNotices(this.edition, this.notices);
    drawView(this.edition, view, (id) => this.choose(id));
    this.field.draw(this.edition, view.prompt);
    byId("front").hidden = Boolean(movesMade(game)) || !byId("front").firstChild;
    byId("save").disabled = !this.game;
    this.drawSetAside();
  }

  drawSetAside() {
    const games = this.slot.others().map((text) => {
      const { refusal } = this.tryToRead(text);
      const actions = {
        continue: !refusal && (() => this.continueFrom(text)),
        save: () => this.download(text),
        delete: () => this.ask("delete_question", "delete", () => this.delete(text)),
      };
      return { save: tryToParse(text), refusal, actions };
    });
    drawSetAside(this.edition, games);
  }

  // A screen reader goes on from the start of the new scene, and Tab leads to its first choice.
  showNewScene(pauseOptions) {
    this.field.clear();
    this.draw();
    byId("scene").focus({ preventScroll: true });
    scrollTo(0, 0);
    this.pause.start(pauseOptions);
  }

  turnPage(pauseOptions) {
    this.keep();
    this.showNewScene(pauseOptions);
    this.tellHost();
  }

  // The answer holds for the game that was asked about, and not for one that another tab has kept meanwhile.
  ask(question, answer, action) {
    drawQuestion(this.edition, question, answer);
    byId("confirm").onclick = () => {
      byId("question").close();
      if (!this.catchUp()) action();
    };
    byId("question").showModal();
    this.pause.start();
  }

  tell(notice) {
    drawNotices(this.edition, (this.notices = [notice]));
    scrollTo(0, 0);
  }

  // What is still new after catching up is a game that this version cannot play.
  get isOtherVersionInTheWay() {
    return this.slot.hasChanged && hasProgress(this.slot.text);
  }

  choose(action) {
    if (this.catchUp()) return;
    if (this.isOtherVersionInTheWay) this.ask("other_version_question", "continue", () => this.advance(action));
    else this.advance(action);
  }

  advance(action) {
    const { game, rejected } = this.edition.rules.advance(this.game, action);
    if (rejected === "invalid_answer") this.field.refuse();
    else if (rejected) this.tell({ code: rejected });
    else this.moveTo(game);
  }

  moveTo(game, pauseOptions) {
    Object.assign(this, { game, notices: [] });
    this.noteStep();
    this.turnPage(pauseOptions);
  }

  // An action of the host game. Gives the code of a rejection, or null.
  obey(action) {
    this.catchUp();
    if (!this.game) return "session_ended";
    if (this.isOtherVersionInTheWay) return "other_version";
    const { game, rejected } = this.edition.rules.advance(this.game, action);
    if (rejected) return rejected;
    if (action.id === HOST_SET) this.showSetting(game, action.params.name);
    else {
      byId("question").close();
      this.moveTo(game, { isExpected: false });
    }
    return null;
  }

  // The player may be reading or typing, so the lines of the last step stay, and so does the focus.
  showSetting(game, name) {
    if (same(game.state.variables.get(name), this.game.state.variables.get(name))) return;
    const buttons = () => [...document.querySelectorAll(".choice")];
    const offered = () => this.edition.rules.shownChoices(this.game.state).map(({ id }) => id);
    const before = offered();
    const focused = before[buttons().indexOf(document.activeElement)];
    this.game = game;
    this.keep();
    this.draw();
    if (focused !== undefined) (buttons()[offered().indexOf(focused)] ?? byId("scene")).focus({ preventScroll: true });
    if (!same(before, offered())) this.pause.start({ isExpected: false });
  }

  restart() {
    if (this.catchUp()) return;
    const startAgain = () => {
      this.begin();
      this.turnPage();
    };
    const hasMuchToLose = movesMade(this.game) && this.game.state.ending === null;
    if (hasMuchToLose) this.ask("restart_question", "restart", startAgain);
    else startAgain();
  }

  // The game that was being played is set aside in its turn.
  continueFrom(text) {
    if (this.catchUp()) return;
    const wasUnderWay = movesMade(this.game);
    this.leaveGame();
    this.slot.adopt(text);
    this.take(this.tryToRead(text));
    if (wasUnderWay) this.notices.push({ code: "page.set_aside" });
    this.turnPage();
  }

  delete(text) {
    this.slot.remove(text);
    this.notices = [];
    this.showNewScene();
  }

  switchTo(edition) {
    this.catchUp();
    const isSameGame = edition.rules === this.edition.rules;
    const wasUnderWay = movesMade(this.game);
    this.edition = edition;
    if (!isSameGame) {
      this.leaveGame();
      this.resume();
      this.field.clear();
      if (wasUnderWay) this.notices.unshift({ code: "page.switched" });
    }
    this.keepEdition();
    this.draw();
    this.tellHost();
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
    this.catchUp();
    const slot = saved.edition.rules === this.edition.rules ? this.slot : this.slotOf(saved.edition);
    const replace = () => {
      if (slot !== this.slot) this.leaveGame();
      this.slot = slot;
      this.take(saved);
      this.keepEdition();
      this.turnPage();
    };
    const isLoss = hasProgress(slot.own) && slot.own !== writeSave(saved.edition, saved.game);
    if (isLoss) this.ask("load_question", "replace", replace);
    else replace();
  }

  // The slot of a game that is not being shown. A save there that this page refuses is not the player's to replace.
  slotOf(edition) {
    const slot = new SaveSlot(this.shelf, edition);
    if (this.tryToRead(slot.seen)?.game) slot.adopt(slot.seen);
    return slot;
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
    byId("restart").onclick = byId("again").onclick = () => this.restart();
    byId("cancel").onclick = () => question.close();
    document.onkeydown = (event) => {
      if (question.open || event.target === language) return;
      if (this.field.prompt) this.field.onKey(event);
      else onKey(event, this.pause);
    };
    // A page that was frozen, or in the browser's back-forward cache, may have missed the storage event.
    const refresh = () => this.catchUp() || this.drawSetAside();
    addEventListener("storage", refresh);
    addEventListener("pageshow", refresh);
    document.addEventListener("visibilitychange", refresh);
  }
}

storageReady().then(() => new Player(new Book(JSON.parse(byId("book").textContent))));
