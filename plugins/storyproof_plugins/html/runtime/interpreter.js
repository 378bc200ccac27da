// How a story plays, as `interpreter.py` and `rules.py` have it.
// A game is {seed, actions, isReplayable, state, previous, passed, hasMoved, isShownAgain}, and never changes.
// The last four tell of the last step. Setting a variable is no step, so the scene before it still shows.
// An action is a choice's id, or {id, params}.

const MAX_CALL_DEPTH = 16;
const [HOST_SET, HOST_ENTER] = ["@set", "@enter"];

const isHostAction = (action, id) => action?.id === id && Object.keys(action.params).length > 0;
// The index of the action that made the last step, or -1.
const lastStepIndex = (actions) => actions.map((action) => isHostAction(action, HOST_SET)).lastIndexOf(false);
const isStop = ({ type }) => ["Choose", "Input", "End"].includes(type);

function availability(choice, state) {
  const failed = choice.gates.filter(({ test }) => !valueIn(test, state));
  return failed.some(({ role }) => role !== "requirements") ? "hidden" : failed.length ? "locked" : "open";
}

// The value that each op gives its reference.
const OPS = {
  Set: ({ value }, read) => evaluate(value, read),
  Add: ({ ref, amount }, read) => evaluate(ref, read) + BigInt(amount),
  Count: ({ ref }, read) => evaluate(ref, read) + 1n,
};

// The link that each exit follows, for those that a game passes through. A call and a return also change the calls.
const WAYS_THROUGH = {
  Branch: ({ links, tests }, state) => links.find((_, way) => way === tests.length || valueIn(tests[way], state)),
  Random({ links, weights, tests }, state, dice) {
    const now = weights.map((weight, way) => (!tests.length || valueIn(tests[way], state) ? weight : 0));
    return links[now.some(Boolean) ? dice.pick(now) : now.length];
  },
  Call({ links: [link], resume }, state) {
    const depth = state.calls.findIndex(({ callee }) => callee === link.target);
    state.calls = depth < 0 ? [...state.calls, { callee: link.target, resume }] : state.calls.slice(0, depth + 1);
    return link;
  },
  Return({ links: [link] }, state) {
    const frame = state.calls[state.calls.length - 1];
    state.calls = state.calls.slice(0, -1);
    return frame ? { target: frame.resume, ops: [] } : link;
  },
};

class Rules {
  constructor(programJson) {
    const program = readProgram(programJson);
    const { blocks, variables, speakers, phrases, entries } = program;
    Object.assign(this, { blocks, variables, speakers, phrases, entries });
    Object.assign(this, { startKey: program.start, textTests: program.text_tests, settleGuard: program.settle_guard });
    // A named value is no part of a state.
    this.stored = [...variables].filter(([, variable]) => variable.formula === null);
    this.achievements = new Map(program.achievements.map((rule) => [rule.id, rule]));
  }

  // Both `start` and `advance` give {game}, or {rejected} with the reason's code.
  start(seed) {
    const initial = this.stored.map(([name, variable]) => [name, clamped(variable, variable.initial)]);
    const state = newState(this.startKey, new Map(initial));
    this.enter(state, this.startKey);
    const passed = this.settle(state, new Dice(seed, "system:start:0"));
    if (!passed) return { rejected: "settle_guard_tripped" };
    const hasMoved = passed.length > 0;
    return { game: { seed, actions: [], isReplayable: true, state, previous: null, passed, hasMoved } };
  }

  advance(before, action) {
    const { seed, actions, isReplayable, state: previous } = before;
    const state = copyState(previous);
    const game = { seed, actions: [...actions, action], isReplayable, state, previous };
    if (isHostAction(action, HOST_SET)) {
      const rejected = this.setByHost(state, action.params);
      return rejected ? { rejected } : { game: { ...before, actions: game.actions, state, isShownAgain: before.hasMoved } };
    }
    const isEntry = isHostAction(action, HOST_ENTER);
    const rejected = isEntry ? this.enterByHost(state, action.params) : this.answer(state, action);
    if (rejected) return { rejected };
    const passed = this.settle(state, new Dice(seed, `action:${actions.length}`));
    if (!passed) return { rejected: "settle_guard_tripped" };
    for (const { id, test } of this.achievements.values()) {
      if (!state.unlocked.has(id) && valueIn(test, state)) state.unlocked.add(id);
    }
    return { game: { ...game, passed, hasMoved: !isEntry || passed.length > 0 } };
  }

  // This and the next two change the state, or else give the code of a rejection.
  answer(state, action) {
    const { id, params } = typeof action === "string" ? { id: action, params: {} } : action;
    const exit = this.exitAt(state);
    if (exit.type === "Choose") {
      const way = exit.choices.findIndex((choice) => choice.id === id);
      const status = way < 0 ? "hidden" : availability(exit.choices[way], state);
      if (status !== "open") return status === "hidden" ? "unknown_action" : "requirement_unmet";
      this.follow(state, exit.links[way]);
      return null;
    }
    if (exit.type !== "Input") return "session_ended";
    if (id !== exit.id) return "unknown_action";
    const value = answerFor(this.variables.get(exit.ref.name), params.answer);
    if (value === null) return "invalid_answer";
    const [{ target, ops }] = exit.links;
    this.follow(state, { target, ops: [{ type: "Set", ref: exit.ref, value: { type: "Constant", value } }, ...ops] });
    return null;
  }

  enterByHost(state, { node }) {
    if (!this.entries.includes(node)) return "unknown_action";
    Object.assign(state, { calls: [], ending: null });
    this.enter(state, node);
    return null;
  }

  setByHost(state, { name, value }) {
    const variable = this.variables.get(name);
    if (!variable?.is_set_by_game) return "unknown_action";
    if (!accepts(variable, value)) return "invalid_answer";
    state.variables.set(name, clamped(variable, value));
    return null;
  }

  exitAt(state) {
    return this.blocks.get(state.block).exit;
  }

  shownChoices(state) {
    return (this.exitAt(state).choices ?? []).filter((choice) => availability(choice, state) !== "hidden");
  }

  // A variable or a named value. A number is a BigInt, because a named value is never clamped.
  valueOf(name, state) {
    const { formula } = this.variables.get(name);
    return formula ? valueIn(formula, state) : exact(state.variables.get(name));
  }

  // Gives the state at each block that it passes through, or null if the settle guard trips.
  settle(state, dice) {
    const passed = [];
    let room = this.settleGuard;
    for (let exit = this.exitAt(state); !isStop(exit); exit = this.exitAt(state)) {
      // A scene has many blocks with no lines, and nothing reads more of those than the key.
      passed.push(this.blocks.get(state.block).lines.length ? copyState(state) : { block: state.block });
      const link = WAYS_THROUGH[exit.type](exit, state, dice);
      if (!link.target.includes(INSIDE)) room--;
      if (!room || state.calls.length > MAX_CALL_DEPTH) return null;
      this.follow(state, link);
    }
    state.ending = this.exitAt(state).ending ?? null;
    return passed;
  }

  follow(state, link) {
    this.run(state, link.ops);
    this.enter(state, link.target);
  }

  enter(state, key) {
    state.block = key;
    this.run(state, this.blocks.get(key).ops);
  }

  run(state, ops) {
    const unclamped = new Map();
    const read = (ref) => unclamped.get(refKey(ref))?.[1] ?? readRef(state, ref);
    for (const op of ops) unclamped.set(refKey(op.ref), [op.ref, OPS[op.type](op, read)]);
    for (const [ref, value] of unclamped.values()) {
      writeRef(state, ref, ref.scope === "var" ? this.storedValue(state, ref, value) : value);
    }
  }

  // An op sets one member of a set, and the state holds the whole set.
  storedValue(state, { name, part }, value) {
    if (!part) return clamped(this.variables.get(name), value);
    const others = state.variables.get(name).filter((member) => member !== part);
    return clamped(this.variables.get(name), value ? [...others, part] : others);
  }
}
