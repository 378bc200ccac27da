// Placeholders, variations, lists, plural forms and emphasis.

// One node of a CLDR plural rule. For a whole number, every operand but n and i is 0.
function pluralTerm([operation, operands], number) {
  const [first, second, third] = operands;
  const of = (term) => pluralTerm(term, number);
  switch (operation) {
    case "n":
    case "i":
      return number;
    case "value":
      return BigInt(first);
    case "mod":
      return of(first) % of(second);
    case "and":
      return of(first) && of(second);
    case "or":
      return of(first) || of(second);
    case "not":
      return !of(first);
    case "is":
      return of(first) === of(second);
    case "isnot":
      return of(first) !== of(second);
    case "relation":
      return third[1].some(([low, high]) => of(low) <= of(second) && of(second) <= of(high));
    default:
      return 0n;
  }
}

function pluralForm(plurals, number) {
  const size = BigInt(number < 0 ? -number : number);
  return plurals.find(([, rule]) => pluralTerm(rule, size))?.[0] ?? "other";
}

// Which of so many options a line's showing uses, counted from 0. Past the last is none.
function variationIndex(style, count, showing, shuffleName, seed) {
  if (style === "once") return showing;
  if (style === "order") return Math.min(showing, count - 1);
  const order = [...Array(count).keys()];
  if (style === "shuffle") {
    const dice = new Dice(seed, `shuffle:${shuffleName}:${Math.floor(showing / count)}`);
    for (let last = count - 1; last > 0; last--) {
      const other = dice.below(last + 1);
      [order[last], order[other]] = [order[other], order[last]];
    }
  }
  return order[showing % count];
}

// `patterns` are CLDR's for a list with "and".
function joinedList(items, patterns) {
  const join = (text, item, index) => {
    const place = items.length === 2 ? "2" : index === 1 ? "start" : index === items.length - 1 ? "end" : "middle";
    return patterns[place].replace(/\{([01])\}/g, (_, side) => [text, item][side]);
  };
  return items.length ? items.reduce(join) : "";
}

// `label` gives what a name prints as, and `choose` gives the index of an option, or of none.
function spell(parts, { valueOf, label, choose, plurals }) {
  const spellParts = (inner) => inner.map(spellPart).join("");
  const spellPart = (part) => {
    if (typeof part === "string") return part;
    if (part.options) return spellParts(part.options[choose(part)] ?? []);
    if (!part.style) return label(part.name);
    const value = valueOf(part.name);
    if (part.style === "number") return String(value);
    const wanted = part.style === "plural" ? [`=${value}`, pluralForm(plurals, value)] : [String(value)];
    const cases = [...wanted, "other"].flatMap((form) => part.cases.filter(([selector]) => selector === form));
    return spellParts(cases[0][1]);
  };
  return spellParts(parts);
}

// White space as the engine has it, which is not quite JavaScript's.
const SPACES = "\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000";
const NOT_SPACE = new RegExp(`[^${SPACES}]`);
const PARAGRAPH_END = new RegExp(`\\n[${SPACES}]*\\n`);

// Each matched mark of one paragraph as [start, width, +1 to open or -1 to close].
function emphasisMarks(text) {
  const [marks, open] = [[], []];
  for (const match of text.matchAll(/\*+/g)) {
    let start = match.index;
    const end = start + match[0].length;
    if (end - start > 3) continue;
    const opens = NOT_SPACE.test(text.charAt(end));
    let closes = NOT_SPACE.test(text.charAt(start - 1));
    const inner = open[open.length - 1];
    // As in *a**b**c*: a mark of the other width starts an inner stretch.
    if (opens && inner && inner[1] - inner[0] + end - start === 3) closes = false;
    while (closes && open.length && start < end) {
      const [first, last] = open.pop();
      const width = Math.min(2, last - first, end - start);
      marks.push([last - width, width, 1], [start, width, -1]);
      start += width;
      if (last - width > first) open.push([first, last - width]);
    }
    if (opens && start < end) open.push([start, end]);
  }
  return marks.sort((a, b) => a[0] - b[0]);
}

// The stretches of one paragraph that are shown, in order.
function emphasisRuns(text) {
  const runs = [];
  let [position, italic, bold] = [0, 0, 0];
  for (const [start, width, change] of [...emphasisMarks(text), [text.length, 0, 0]]) {
    if (start > position) runs.push({ text: text.slice(position, start), italic: italic > 0, bold: bold > 0 });
    position = start + width;
    if (width === 1) italic += change;
    else bold += change;
  }
  return runs;
}
