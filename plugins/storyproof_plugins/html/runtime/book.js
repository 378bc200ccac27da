// The story in each of its editions. A line is {text, locale, direction}.

// What has no label is in no language.
const bareLine = (text) => ({ text, locale: "", direction: "auto" });

class Edition {
  constructor(book, entry) {
    const { packs, name, locale, credit, isReskin, catalog } = entry;
    Object.assign(this, { book, packs, name, locale, credit, isReskin, catalog }, book.games[entry.game]);
    this.id = packs.join("+");
    this.strings = toMap(entry.strings);
    this.locales = toMap(entry.locales);
    // A translation may test what the source does not.
    this.textTests = entry.textTests ? readProgram(entry.textTests) : this.rules.textTests;
  }

  // As it was written, with no placeholder filled.
  line(key) {
    const text = this.strings.get(key) ?? this.book.editions[0].strings.get(key);
    return this.book.line(text, this.locales.get(key) ?? this.locale);
  }

  message(code) {
    return this.line(`engine.${code}`);
  }

  // Variations follow the counter, so that no text, and so no translation, has any state of its own.
  filled(key, state, seed, counter = null) {
    const [{ rules }, line] = [this, this.line(key)];
    const parts = this.book.templates.get(line.text);
    if (!parts) return line;
    const valueOf = (name) => rules.valueOf(name, state);
    const label = (name) =>
      rules.variables.has(name)
        ? this.valueLine(name, valueOf(name), line.locale).text
        : this.filled(rules.phrases.get(name), state, seed, counter).text;
    const choose = ({ style, test, number, options }) => {
      if (style === "if") return valueIn(this.textTests.get(test), state) ? 0 : 1;
      const showing = counter ? Math.max(readRef(state, counter) - 1, 0) : 0;
      return variationIndex(style, options.length, showing, `${key}:${number}`, seed);
    };
    const { plurals } = this.book.languages.get(line.locale);
    return { ...line, text: spell(parts, { valueOf, label, choose, plurals }) };
  }

  valueLine(name, value, locale = this.locale) {
    if (Array.isArray(value)) {
      const members = value.map((member) => this.valueLine(name, member).text);
      return this.book.line(joinedList(members, this.book.languages.get(locale).lists), locale);
    }
    const [variable, text] = [this.rules.variables.get(name), String(value)];
    const key = variable.value_keys.get(text);
    if (key !== undefined) return this.line(key).text ? this.line(key) : bareLine(text);
    // What a player typed must not turn into emphasis.
    return bareLine(holdsText(variable) ? text.replaceAll("*", "∗") : text);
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
