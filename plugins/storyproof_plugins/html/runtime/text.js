// Placeholders, plural forms and emphasis.

// One node of a CLDR plural rule. For a whole number, every operand but n and i is 0.
function pluralTerm([operation, operands], number) {
  const [first, second, third] = operands;
  const of = (term) => pluralTerm(term, number);
  switch (operation) {
    case "n":
    case "i":
      return number;
    case "value":
      return first;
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
      return 0;
  }
}

function pluralForm(plurals, number) {
  return plurals.find(([, rule]) => pluralTerm(rule, Math.abs(number)))?.[0] ?? "other";
}

// `label` gives what a variable prints as.
function spell(parts, values, label, plurals) {
  const spellPart = (part) => {
    if (typeof part === "string") return part;
    if (!part.style) return label(part.name);
    const value = values.get(part.name);
    if (part.style === "number") return String(value);
    const wanted = part.style === "plural" ? [`=${value}`, pluralForm(plurals, value)] : [String(value)];
    const cases = [...wanted, "other"].flatMap((each) => part.cases.filter(([selector]) => selector === each));
    return cases[0][1].map(spellPart).join("");
  };
  return parts.map(spellPart).join("");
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
