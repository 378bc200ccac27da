// How a story plays, as `interpreter.py` has it.
// A game is {seed, actions, isReplayable, state, passed, previous}, and never changes.

const MAX_INT = 2 ** 53;
// This many pass-through moves in a row are one too many.
const SETTLE_GUARD = 64;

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

function readRef(state, { scope, name, part }) {
  if (scope === "var") return state.variables.get(name);
  if (scope === "visited") return state.visited.get(name) ?? 0;
  if (scope === "achieved") return state.unlocked.has(name);
  if (scope === "taken") return state.spent.has(choiceKey(name, part));
  return scope === "turn" ? state.turn : state.ending;
}

// A temporary is not kept.
function writeRef(state, { scope, name, part }, value) {
  if (scope === "var") state.variables.set(name, value);
  if (scope === "visited") state.visited.set(name, Number(value));
  if (scope === "taken") state.spent[value ? "add" : "delete"](choiceKey(name, part));
  if (scope === "turn") state.turn = Number(value);
}

const holds = (test, state) => evaluate(test, (ref) => readRef(state, ref));

function clamped(variable, value) {
  if (typeof variable.initial !== "number") return value;
  const [low, high] = [variable.low ?? -MAX_INT, variable.high ?? MAX_INT];
  return value < low ? low : value > high ? high : Number(value);
}

function availability(choice, state) {
  const failed = choice.gates.filter(({ test }) => !holds(test, state));
  return failed.some(({ role }) => role !== "requirements") ? "hidden" : failed.length ? "locked" : "open";
}

// The value that each op gives its reference.
const OPS = {
  Set: ({ value }, read) => evaluate(value, read),
  Add: ({ ref, amount }, read) => evaluate(ref, read) + BigInt(amount),
  Count: ({ ref }, read) => evaluate(ref, read) + 1n,
};

// The index of the link that each exit follows, for those that a game passes through.
const WAYS_THROUGH = {
  Branch: ({ tests }, state) => [...tests.map((test) => holds(test, state)), true].indexOf(true),
  Random: ({ weights }, _, dice) => dice.pick(weights),
};

class Rules {
  constructor(programJson) {
    const { start, blocks, variables, achievements, speakers } = readProgram(programJson);
    Object.assign(this, { startKey: start, blocks, variables, speakers });
    this.achievements = new Map(achievements.map((rule) => [rule.id, rule]));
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
    this.enter(state, this.startKey);
    const passed = this.settle(state, new Dice(seed, "system:start:0"));
    if (!passed) return { rejected: "settle_guard_tripped" };
    return { game: { seed, actions: [], isReplayable: true, state, passed, previous: null } };
  }

  advance(game, choiceId) {
    const previous = game.state;
    const { type, links, choices } = this.exitAt(previous);
    if (type !== "Choose") return { rejected: "session_ended" };
    const way = choices.findIndex(({ id }) => id === choiceId);
    const status = way < 0 ? "hidden" : availability(choices[way], previous);
    if (status !== "open") return { rejected: status === "hidden" ? "unknown_action" : "requirement_unmet" };
    const state = copyState(previous);
    this.follow(state, links[way]);
    const passed = this.settle(state, new Dice(game.seed, `action:${game.actions.length}`));
    if (!passed) return { rejected: "settle_guard_tripped" };
    for (const { id, test } of this.achievements.values()) {
      if (!state.unlocked.has(id) && holds(test, state)) state.unlocked.add(id);
    }
    return { game: { ...game, actions: [...game.actions, choiceId], state, passed, previous } };
  }

  exitAt(state) {
    return this.blocks.get(state.node).exit;
  }

  shownChoices(state) {
    return (this.exitAt(state).choices ?? []).filter((choice) => availability(choice, state) !== "hidden");
  }

  // Gives the state at each block that it passes through, or null if the settle guard trips.
  settle(state, dice) {
    const passed = [];
    while (passed.length < SETTLE_GUARD) {
      const exit = this.exitAt(state);
      if (exit.type === "End") state.ending = exit.ending;
      if (exit.type === "End" || exit.type === "Choose") return passed;
      passed.push(copyState(state));
      this.follow(state, exit.links[WAYS_THROUGH[exit.type](exit, state, dice)]);
    }
    return null;
  }

  follow(state, link) {
    this.run(state, link.ops);
    this.enter(state, link.target);
  }

  enter(state, key) {
    state.node = key;
    this.run(state, this.blocks.get(key).ops);
  }

  run(state, ops) {
    const unclamped = new Map();
    const keyOf = ({ scope, name, part }) => JSON.stringify([scope, name, part]);
    const read = (ref) => unclamped.get(keyOf(ref))?.[1] ?? readRef(state, ref);
    for (const op of ops) unclamped.set(keyOf(op.ref), [op.ref, OPS[op.type](op, read)]);
    for (const [ref, value] of unclamped.values()) {
      writeRef(state, ref, ref.scope === "var" ? clamped(this.variables.get(ref.name), value) : value);
    }
  }
}
