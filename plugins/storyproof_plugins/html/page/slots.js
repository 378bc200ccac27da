// A game's place in the browser, which all tabs share. A save that is in the way is set aside, never overwritten.

class SaveSlot {
  constructor(shelf, edition) {
    this.shelf = shelf;
    this.name = `game/${reskinIds(edition.reskins)}`;
    this.asideName = `aside/${reskinIds(edition.reskins)}`;
    // What the slot held when this tab last looked.
    this.seen = this.text;
    // The save of the game that this tab shows, which is the only one that the tab may replace.
    this.own = null;
  }

  // A copy that only this tab could keep gives way once another tab has played further.
  get text() {
    const [inTab, shared] = [this.shelf.get(this.name), this.shelf.getShared(this.name)];
    return inTab !== shared && continues(shared, inTab) ? shared : inTab;
  }

  get hasChanged() {
    return this.text !== this.seen;
  }

  adopt(text) {
    this.seen = this.text;
    this.own = text;
  }

  // False if the save will not outlast the tab.
  write(text) {
    const isReplaced = (old) => old === this.own || supersedes(text, old);
    const makeWay = (old) => old === text || isReplaced(old) || this.setAside(old);
    makeWay(this.text);
    const isShared = makeWay(this.shelf.getShared(this.name)) && this.shelf.setShared(this.name, text);
    if (isShared) this.asideTexts().filter(isReplaced).forEach((old) => this.removeAside(old));
    else this.shelf.setInTab(this.name, text);
    this.adopt(text);
    return isShared;
  }

  // Every save here but this tab's own, newest first.
  others() {
    const texts = new Set([this.text, this.shelf.getShared(this.name), ...this.asideTexts()]);
    return [...texts].filter((text) => hasProgress(text) && text !== this.own && !supersedes(this.own, text));
  }

  // The newest save that is set aside has the bare name, and older ones have a number after it.
  asideNumbers() {
    const start = `${this.asideName}/`;
    const names = this.shelf.names().filter((name) => name.startsWith(start));
    return names.map((name) => Number(name.slice(start.length))).filter(isCount).sort((a, b) => b - a);
  }

  asideNames() {
    return [this.asideName, ...this.asideNumbers().map((number) => `${this.asideName}/${number}`)];
  }

  asideTexts() {
    return this.asideNames().map((name) => this.shelf.get(name)).filter((text) => text !== null);
  }

  // False if the browser has no room for it, and then only this tab has the copy.
  setAside(text) {
    if (!hasProgress(text) || this.asideNames().some((name) => this.shelf.getShared(name) === text)) return true;
    const freeName = () => `${this.asideName}/${(this.asideNumbers()[0] ?? 0) + 1}`;
    const newest = this.shelf.get(this.asideName);
    if (newest === null || this.shelf.setShared(freeName(), newest)) {
      if (newest !== null) this.shelf.remove(this.asideName, newest);
      if (this.shelf.setShared(this.asideName, text)) return true;
    }
    if (!this.asideTexts().includes(text)) this.shelf.setInTab(freeName(), text);
    return false;
  }

  removeAside(text) {
    for (const name of this.asideNames()) this.shelf.remove(name, text);
  }

  remove(text) {
    this.removeAside(text);
    this.shelf.remove(this.name, text);
  }
}
