// What a declared variable can hold. The type of its initial value is its own.

const MAX_INT = 2 ** 53;
const MAX_ANSWER_LENGTH = 100;
const TEXT_ANSWER = new RegExp(`^[^\\x00-\\x1f\\x7f-\\x9f\\u2028\\u2029\\p{Surrogate}]{1,${MAX_ANSWER_LENGTH}}$`, "u");
const NUMBER_ANSWER = /^[-+]?[0-9]{1,16}$/;

const boundsOf = ({ low, high }) => [low ?? -MAX_INT, high ?? MAX_INT];
const holdsText = ({ initial, values }) => typeof initial === "string" && !values.length;

// The nearest value that it can hold. A set's members are put in the order of their declaration.
function clamped(variable, value) {
  if (Array.isArray(value)) return variable.values.filter((member) => value.includes(member));
  if (typeof variable.initial !== "number") return value;
  const [low, high] = boundsOf(variable);
  return value < low ? low : value > high ? high : Number(value);
}

// Whether the value is of its type. A number may be out of its range.
function accepts(variable, value) {
  const { initial, values } = variable;
  if (Array.isArray(initial)) return Array.isArray(value) && value.every((member) => values.includes(member));
  if (typeof initial === "number") return Number.isInteger(value);
  return typeof value === typeof initial && (!values.length || values.includes(value));
}

// The value that a typed answer gives the variable, or null if it cannot be used.
function answerFor(variable, answer) {
  const isTyped = typeof answer === "string";
  const typed = isTyped ? answer.replace(/^ +| +$/g, "") : answer;
  if (typeof variable.initial === "string") return isTyped && TEXT_ANSWER.test(typed) ? typed : null;
  if (!(isTyped ? NUMBER_ANSWER.test(typed) : Number.isInteger(typed))) return null;
  const [number, [low, high]] = [BigInt(typed), boundsOf(variable)];
  return low <= number && number <= high ? Number(number) : null;
}
