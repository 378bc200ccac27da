// The story's program, from the JSON of `program_json.py`. Each part has a `type` and its own fields.
// Whatever a writer names is kept in a Map or a Set, where "__proto__" is a name like any other.

const toMap = (object) => new Map(Object.entries(object ?? {}));

function readProgram({ program, types }) {
  const read = (value) => {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(read);
    const [type] = Object.keys(value);
    if (type === "Integer") return BigInt(value.Integer);
    if (type === "Map") return new Map(value.Map.map(([key, item]) => [key, read(item)]));
    const [part, given] = [{ type }, value[type]];
    types[type].forEach(([name, usual], index) => (part[name] = read(index < given.length ? given[index] : usual)));
    return part;
  };
  return read(program);
}

const isNumber = (value) => typeof value === "bigint";
const ordering = (test) => (a, b) => isNumber(a) && isNumber(b) && test(a, b);
const areLists = (a, b) => Array.isArray(a) && Array.isArray(b);
const same = (a, b) => (areLists(a, b) ? a.length === b.length && a.every((item, at) => item === b[at]) : a === b);
const OPERATORS = {
  // Counting a set's members adds truths.
  add: (a, b) => BigInt(a) + BigInt(b),
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  // A BigInt's division truncates toward zero, as the engine's does.
  divide: (a, b) => b && a / b,
  remainder: (a, b) => b && a % b,
  min: (a, b) => (a < b ? a : b),
  max: (a, b) => (a > b ? a : b),
  distance: (a, b) => (a < b ? b - a : a - b),
  matches: (a, b) => a.toLowerCase() === b.toLowerCase(),
  equals: same,
  not_equals: (a, b) => !same(a, b),
  less_than: ordering((a, b) => a < b),
  less_or_equal: ordering((a, b) => a <= b),
  greater_than: ordering((a, b) => a > b),
  greater_or_equal: ordering((a, b) => a >= b),
  in: (a, b) => Array.isArray(b) && b.includes(a),
  not_in: (a, b) => !OPERATORS.in(a, b),
  contains: (a, b) => typeof a === "string" && typeof b === "string" && a.includes(b),
  has_tag: (a, b) => OPERATORS.in(b, a),
  has_flag: (a, b) => OPERATORS.in(b, a),
};

// A sum may pass 2^53 before it is clamped, where only a BigInt is exact.
const exact = (value) => (typeof value === "number" ? BigInt(value) : Array.isArray(value) ? value.map(exact) : value);
// A BigInt as a number, wherever that is exact.
const ordinary = (value) => (isNumber(value) && BigInt(Number(value)) === value ? Number(value) : value);

const EXPRESSIONS = {
  Constant: ({ value }) => exact(value),
  Ref: (ref, read) => exact(read(ref)),
  Binary: ({ operator, left, right }, read) => OPERATORS[operator](evaluate(left, read), evaluate(right, read)),
  Negation: ({ inner }, read) => !evaluate(inner, read),
  Chain: ({ is_all, parts }, read) => parts[is_all ? "every" : "some"]((part) => evaluate(part, read)),
};

const evaluate = (expr, read) => EXPRESSIONS[expr.type](expr, read);
