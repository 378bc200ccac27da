// A saved state in today's story. What the story no longer has is left behind, and what is new starts afresh.

function migrationFrom({ migration }, version) {
  const withEarlier = (each) => [each, ...(each.earlier ?? []).flatMap(withEarlier)];
  return migration && withEarlier(migration).find((each) => each.fromVersion === version);
}

function renamer(names) {
  const map = toMap(names);
  return (name) => map.get(name) ?? name;
}

function landing(rules, saved, migration) {
  const node = renamer(migration.nodeMap)(saved.currentNodeId);
  if (rules.blocks.has(node)) return node;
  const ending = renamer(migration.endingMap)(saved.endingId);
  const found = [...rules.blocks].sort(byName).find(([, { exit }]) => exit.type === "End" && exit.ending === ending);
  return found && nodeOf(found[0]);
}

function fitted(variable, saved, renamed) {
  const value = Array.isArray(saved) ? clamped(variable, saved.map(renamed)) : renamed(saved);
  return clamped(variable, accepts(variable, value) ? value : variable.initial);
}

function carriedVariables(rules, saved, migration) {
  const [renames, valueMaps] = [toMap(migration.variableMap), toMap(migration.valueMap)];
  const old = Object.entries(saved.variables);
  // A renamed variable wins over a removed one whose name it took.
  const values = new Map([
    ...old.filter(([name]) => !renames.has(name)),
    ...old.filter(([name]) => renames.has(name)).map(([name, value]) => [renames.get(name), value]),
  ]);
  const valueOf = (name, variable) => fitted(variable, values.get(name), renamer(valueMaps.get(name)));
  return new Map(rules.stored.map(([name, variable]) => [name, valueOf(name, variable)]));
}

// The blocks that a block can lead to, itself first. A call is stepped over. This is as `resuming.py` has it.
function blocksAhead({ blocks }, start, leavesNode = false) {
  const keys = new Set([start]);
  for (const key of keys) {
    const { exit } = blocks.get(key);
    const targets = exit.type === "Call" ? [exit.resume] : exit.links.map(({ target }) => target);
    for (const target of targets) if (leavesNode || target.includes(INSIDE)) keys.add(target);
  }
  return [...keys];
}

// The block of the last line that the player has read in this visit to a node.
function lastRead(rules, state, node) {
  const visits = { scope: "visited", name: node, part: "" };
  const least = Math.max(readRef(state, visits), 1);
  const isRead = (say) => say.text_key !== null && readRef(state, say.counter ?? visits) >= least;
  const read = blocksAhead(rules, node).filter((key) => rules.blocks.get(key).lines.some(isRead));
  const sizes = read.map((key) => blocksAhead(rules, key).length);
  return read[sizes.indexOf(Math.min(...sizes))] ?? node;
}

// The block of a step after an edit. A label that is only a number means nothing by then.
function survivingBlock(rules, state, node, label) {
  const key = node + INSIDE + label;
  if (!label.includes(INSIDE) && rules.blocks.has(key)) return key;
  return label ? lastRead(rules, state, node) : node;
}

// A group of choices is passed over if none of them can be taken any more.
function blockToGoOnFrom(rules, state) {
  const { choices } = rules.exitAt(state);
  if (!choices || choices.some((choice) => availability(choice, state) === "open")) return state.block;
  const isGate = ({ exit }) => exit.type === "Branch" && exit.tests.length && exit.links[0].target === state.block;
  return blocksAhead(rules, nodeOf(state.block)).find((key) => isGate(rules.blocks.get(key))) ?? state.block;
}

// Null if the game could return to a node that is gone.
function carriedCalls(rules, state, calls, renamed) {
  const isKept = ([, caller]) => rules.blocks.has(renamed(caller));
  const frames = calls.filter(isKept).map(([callee, caller, call]) => ({
    callee: renamed(callee),
    resume: survivingBlock(rules, state, renamed(caller), call),
  }));
  if (!calls.length || isKept(calls[0])) return frames;
  const ahead = blocksAhead(rules, frames[0]?.resume ?? state.block, true);
  return ahead.some((key) => rules.blocks.get(key).exit.type === "Return") ? null : frames;
}

function carriedMemory(saved, renamed) {
  const kept = (saved.memory ?? []).filter(([scope]) => scope === "seen" || scope === "picked");
  const keyOf = (scope, name, part) => refKey({ scope, name: scope === "picked" ? renamed(name) : name, part });
  return new Map(kept.map(([scope, name, part, count]) => [keyOf(scope, name, part), count]));
}

// Null if the place where it stood is gone. The state is not yet settled.
function carried(rules, saved, migration) {
  const node = landing(rules, saved, migration);
  if (node === undefined) return null;
  const [renamed, visited] = [renamer(migration.nodeMap), new Map()];
  for (const [old, count] of Object.entries(saved.visitedCounts)) {
    if (rules.blocks.has(renamed(old))) visited.set(renamed(old), (visited.get(renamed(old)) ?? 0) + count);
  }
  if (!visited.has(node)) visited.set(node, 1);
  const earned = saved.unlockedAchievements.map(renamer(migration.achievementMap));
  const taken = (saved.takenChoices ?? []).filter(([id]) => rules.blocks.has(renamed(id)));
  const state = {
    ...newState(node, carriedVariables(rules, saved, migration)),
    turn: saved.turn,
    visited,
    unlocked: new Set(earned.filter((id) => rules.achievements.has(id))),
    spent: new Set(taken.map(([id, choice]) => choiceKey(renamed(id), choice))),
    memory: carriedMemory(saved, renamed),
  };
  state.block = survivingBlock(rules, state, node, saved.step ?? "");
  if (saved.step) state.block = blockToGoOnFrom(rules, state);
  state.calls = carriedCalls(rules, state, saved.calls ?? [], renamed);
  return state.calls && state;
}
