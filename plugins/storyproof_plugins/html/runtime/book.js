// The story in each of its editions. A line is {text, locale, direction}.

class Edition {
  constructor(book, entry) {
    const { packs, name, locale, credit, isReskin, catalog } = entry;
    Object.assign(this, { book, packs, name, locale, credit, isReskin, catalog }, book.games[entry.game]);
    this.id = packs.join("+");
    this.strings = toMap(entry.strings);
    this.locales = toMap(entry.locales);
  }

  // As it was written, with no placeholder filled.
  line(key) {
    const text = this.strings.get(key) ?? this.book.editions[0].strings.get(key);
    return this.book.line(text, this.locales.get(key) ?? this.locale);
  }

  message(code) {
    return this.line(`engine.${code}`);
  }

  filled(key, state) {
    const line = this.line(key);
    const parts = this.book.templates.get(line.text);
    if (!parts) return line;
    const label = (name) => this.valueLine(name, state).text;
    return { ...line, text: spell(parts, state.variables, label, this.book.languages.get(line.locale).plurals) };
  }

  // A value with no label is in no language.
  valueLine(name, state) {
    const text = String(state.variables.get(name));
    const key = this.rules.variables.get(name).value_keys.get(text);
    return key !== undefined && this.line(key).text ? this.line(key) : { text, locale: "", direction: "auto" };
  }
}

class Book {
  constructor(data) {
    this.header = data.header;
    this.catalog = data.catalog;
    this.languages = toMap(data.languages);
    this.templates = toMap(data.templates);
    this.games = data.games.map(({ program, ...game }) => ({ rules: new Rules(program), ...game }));
    this.editions = data.editions.map((entry) => new Edition(this, entry));
  }

  line(text, locale) {
    return { text, locale, direction: this.languages.get(locale).direction };
  }
}
