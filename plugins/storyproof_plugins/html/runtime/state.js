// Where a player stands in a story, as `state.py` has it.

// A block's key is its node's id, and for any but the node's first, this and a label.
const INSIDE = "\n";
const nodeOf = (key) => key.split(INSIDE, 1)[0];
const labelOf = (key) => key.slice(nodeOf(key).length + 1);
// In a snapshot's calls, the label of a node's first block. The empty label is that of its own way out.
const FIRST_BLOCK = `${INSIDE}0`;
const resumeLabel = (key) => (key.includes(INSIDE) ? labelOf(key) : FIRST_BLOCK);

const choiceKey = (nodeId, choiceId) => JSON.stringify([nodeId, choiceId]);
const refKey = ({ scope, name, part }) => JSON.stringify([scope, name, part]);

// By code point, as the engine sorts. JavaScript's own order is by UTF-16 unit.
function byName([a], [b]) {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

function sortedRows(rows) {
  const compare = (a, b) => a.map((cell, index) => byName([`${cell}`], [`${b[index]}`])).find(Boolean) ?? 0;
  return [...rows].sort(compare);
}

function newState(block, variables) {
  return {
    block,
    variables,
    turn: 0,
    visited: new Map(),
    unlocked: new Set(),
    spent: new Set(),
    ending: null,
    // Each is {callee, resume}, the outermost first. The list is replaced, never changed, and so is a set's.
    calls: [],
    // How often each line of a step has been shown, and each pool's last pick.
    memory: new Map(),
    // What the dice have just shown. No later step reads it.
    rolls: new Map(),
  };
}

function copyState(state) {
  const { variables, visited, unlocked, spent, memory, rolls } = state;
  return {
    ...state,
    variables: new Map(variables),
    visited: new Map(visited),
    unlocked: new Set(unlocked),
    spent: new Set(spent),
    memory: new Map(memory),
    rolls: new Map(rolls),
  };
}

function readRef(state, ref) {
  const { scope, name, part } = ref;
  if (scope === "var") return part ? state.variables.get(name).includes(part) : state.variables.get(name);
  if (scope === "visited") return state.visited.get(name) ?? 0;
  if (scope === "achieved") return state.unlocked.has(name);
  if (scope === "taken") return state.spent.has(choiceKey(name, part));
  if (scope === "seen" || scope === "picked") return state.memory.get(refKey(ref)) ?? 0;
  if (scope === "rolled") return state.rolls.get(refKey(ref)) ?? 0;
  return scope === "turn" ? state.turn : state.ending;
}

// A set is written whole. A temporary is not kept.
function writeRef(state, ref, value) {
  const { scope, name, part } = ref;
  if (scope === "var") state.variables.set(name, value);
  if (scope === "visited") state.visited.set(name, Number(value));
  if (scope === "taken") state.spent[value ? "add" : "delete"](choiceKey(name, part));
  if (scope === "seen" || scope === "picked") state.memory.set(refKey(ref), Number(value));
  if (scope === "rolled") state.rolls.set(refKey(ref), value);
  if (scope === "turn") state.turn = Number(value);
}

const valueIn = (expr, state) => evaluate(expr, (ref) => readRef(state, ref));

function snapshot(state) {
  const { block, ending, spent, calls, memory } = state;
  return {
    currentNodeId: nodeOf(block),
    variables: Object.fromEntries(state.variables),
    turn: state.turn,
    visitedCounts: Object.fromEntries(state.visited),
    unlockedAchievements: [...state.unlocked],
    ...(ending !== null && { endingId: ending }),
    ...(spent.size && { takenChoices: sortedRows([...spent].map((key) => JSON.parse(key))) }),
    ...(labelOf(block) && { step: labelOf(block) }),
    ...(calls.length && { calls: calls.map(({ callee, resume }) => [callee, nodeOf(resume), resumeLabel(resume)]) }),
    ...(memory.size && { memory: sortedRows([...memory].map(([key, count]) => [...JSON.parse(key), count])) }),
  };
}
