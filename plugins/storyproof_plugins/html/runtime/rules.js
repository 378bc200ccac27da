// How a story plays. A game is {seed, actions, isReplayable, state, passed, previous}, and never changes.
// Whatever a writer names is kept in a Map or a Set, where "__proto__" is a name like any other.

const MAX_INT = 2 ** 53;
// This many pass-through moves in a row are one too many.
const SETTLE_GUARD = 64;

const toMap = (object) => new Map(Object.entries(object ?? {}));
const choiceKey = (nodeId, choiceId) => JSON.stringify([nodeId, choiceId]);

function copyState(state) {
  const { variables, visited, unlocked, spent } = state;
  return {
    ...state,
    variables: new Map(variables),
    visited: new Map(visited),
    unlocked: new Set(unlocked),
    spent: new Set(spent),
  };
}

function readField(state, field) {
  const dot = field.indexOf(".");
  if (dot < 0) return field === "turn" ? state.turn : state.ending;
  const [prefix, name] = [field.slice(0, dot), field.slice(dot + 1)];
  if (prefix === "var") return state.variables.get(name);
  return prefix === "visited" ? (state.visited.get(name) ?? 0) : state.unlocked.has(name);
}

const numeric = (test) => (a, b) => typeof a === "number" && typeof b === "number" && test(a, b);
const OPERATORS = {
  equals: (a, b) => a === b,
  not_equals: (a, b) => a !== b,
  less_than: numeric((a, b) => a < b),
  less_or_equal: numeric((a, b) => a <= b),
  greater_than: numeric((a, b) => a > b),
  greater_or_equal: numeric((a, b) => a >= b),
  in: (a, b) => Array.isArray(b) && b.includes(a),
  not_in: (a, b) => !OPERATORS.in(a, b),
  contains: (a, b) => typeof a === "string" && typeof b === "string" && a.includes(b),
};

// Where there is no condition, nothing stands in the way.
function holds(condition, state) {
  if (!condition) return true;
  if (condition.all) return condition.all.every((part) => holds(part, state));
  if (condition.any) return condition.any.some((part) => holds(part, state));
  if (condition.not) return !holds(condition.not, state);
  return OPERATORS[condition.operator](readField(state, condition.field), condition.value ?? null);
}

function clamped(variable, value) {
  const [low, high] = [variable.min ?? -MAX_INT, variable.max ?? MAX_INT];
  return value < low ? low : value > high ? high : Number(value);
}

class Rules {
  constructor(content) {
    this.content = content;
    this.nodes = toMap(content.nodes);
    this.variables = toMap(content.variables);
    this.cast = toMap(content.cast);
    this.achievements = new Map(content.achievements.map((each) => [each.id, each]));
  }

  // Both `start` and `advance` give {game}, or {rejected} with the reason's code.
  start(seed) {
    const state = {
      variables: new Map([...this.variables].map(([name, variable]) => [name, variable.initial])),
      turn: 0,
      visited: new Map(),
      unlocked: new Set(),
      spent: new Set(),
      ending: null,
    };
    this.enter(state, this.content.startNodeId);
    const passed = this.settle(state, new Dice(seed, "system:start:0"));
    if (!passed) return { rejected: "settle_guard_tripped" };
    return { game: { seed, actions: [], isReplayable: true, state, passed, previous: null } };
  }

  advance(game, choiceId) {
    const previous = game.state;
    if (previous.ending !== null) return { rejected: "session_ended" };
    const choice = this.shownChoices(previous).find((each) => each.id === choiceId);
    if (!choice) return { rejected: "unknown_action" };
    if (!holds(choice.requirements, previous)) return { rejected: "requirement_unmet" };
    const state = copyState(previous);
    this.move(state, choice);
    const passed = this.settle(state, new Dice(game.seed, `action:${game.actions.length}`));
    if (!passed) return { rejected: "settle_guard_tripped" };
    if (choice.once) state.spent.add(choiceKey(previous.node, choice.id));
    for (const { id, condition } of this.achievements.values()) {
      if (!state.unlocked.has(id) && holds(condition, state)) state.unlocked.add(id);
    }
    return { game: { ...game, actions: [...game.actions, choiceId], state, passed, previous } };
  }

  shownChoices(state) {
    const shown = (this.nodes.get(state.node).choices ?? []).filter(
      (each) => !(each.once && state.spent.has(choiceKey(state.node, each.id))) && holds(each.showWhen, state),
    );
    const hasWayOn = shown.some((each) => !each.fallback && holds(each.requirements, state));
    return shown.filter((each) => !(each.fallback && hasWayOn));
  }

  // Gives the state at each node that it passes through, or null if the guard trips.
  settle(state, dice) {
    const passed = [];
    while (passed.length < SETTLE_GUARD) {
      const node = this.nodes.get(state.node);
      if (node.kind === "ending") state.ending = node.endingId;
      if (node.kind === "ending" || node.kind === "choice") return passed;
      passed.push(copyState(state));
      this.move(state, this.wayThrough(node, state, dice));
    }
    return null;
  }

  wayThrough(node, state, dice) {
    if (node.kind === "random") return node.transitions[dice.pick(node.transitions.map((each) => each.weight))];
    if (node.kind === "branch") return node.cases.find((each) => holds(each.when, state)) ?? node.otherwise;
    return node;
  }

  move(state, way) {
    this.apply(state, way.effects);
    state.turn += 1;
    this.enter(state, way.goto);
  }

  enter(state, nodeId) {
    state.node = nodeId;
    state.visited.set(nodeId, (state.visited.get(nodeId) ?? 0) + 1);
    this.apply(state, this.nodes.get(nodeId).onEnter);
  }

  // A sum may pass 2^53 before it is clamped, where only a BigInt is exact.
  apply(state, effects) {
    const touched = new Map();
    for (const { op, var: name, value, by } of effects ?? []) {
      const before = touched.get(name) ?? state.variables.get(name);
      touched.set(name, op === "set" ? value : BigInt(before) + BigInt(op === "increment" ? by : -by));
    }
    for (const [name, value] of touched) {
      const variable = this.variables.get(name);
      state.variables.set(name, variable.type === "int" ? clamped(variable, value) : value);
    }
  }
}
