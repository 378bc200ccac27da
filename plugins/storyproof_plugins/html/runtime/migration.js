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

function carriedMemory(saved, renamed) {
  const kept = (saved.memory ?? []).filter(([scope]) => scope === "seen" || scope === "picked");
  const keyOf = (scope, name, part) => refKey({ scope, name: scope === "picked" ? renamed(name) : name, part });
  return new Map(kept.map(([scope, name, part, count]) => [keyOf(scope, name, part), count]));
}

// All but where it stands.
function carried(rules, saved, migration) {
  const [renamed, visited] = [renamer(migration.nodeMap), new Map()];
  for (const [old, count] of Object.entries(saved.visitedCounts)) {
    if (rules.blocks.has(renamed(old))) visited.set(renamed(old), (visited.get(renamed(old)) ?? 0) + count);
  }
  const earned = saved.unlockedAchievements.map(renamer(migration.achievementMap));
  const taken = (saved.takenChoices ?? []).filter(([id]) => rules.blocks.has(renamed(id)));
  return {
    ...newState(rules.startKey, carriedVariables(rules, saved, migration)),
    turn: saved.turn,
    visited,
    unlocked: new Set(earned.filter((id) => rules.achievements.has(id))),
    spent: new Set(taken.map(([id, choice]) => choiceKey(renamed(id), choice))),
    memory: carriedMemory(saved, renamed),
  };
}

// The key of the block that a snapshot names. A node with no steps is its own way out.
function blockKey({ blocks }, node, label) {
  const key = node + INSIDE + label;
  return label === FIRST_BLOCK || !(label || blocks.has(key)) ? node : key;
}

// At the very blocks that it names, or null if one of them is gone.
function restored(rules, saved) {
  const block = blockKey(rules, saved.currentNodeId, saved.step ?? "");
  const calls = (saved.calls ?? []).map(([callee, caller, call]) => ({ callee, resume: blockKey(rules, caller, call) }));
  const isWhole = [block, ...calls.map(({ resume }) => resume)].every((key) => rules.blocks.has(key));
  return isWhole ? { ...carried(rules, saved, {}), block, calls } : null;
}

// The block of a step after an edit. A label that is only a number means nothing by then.
function survivingBlock(rules, state, node, label) {
  const key = blockKey(rules, node, label);
  return !label.includes(INSIDE) && rules.blocks.has(key) ? key : lastRead(rules, state, node);
}

// Null if the game could return to a node that is gone.
function survivingCalls(rules, state, saved, renamed) {
  const hasCaller = ([, caller]) => rules.blocks.has(renamed(caller));
  const calls = saved.filter(hasCaller).map(([callee, caller, call]) => ({
    callee: renamed(callee),
    resume: survivingBlock(rules, state, renamed(caller), call),
  }));
  const isStranded = saved.length > 0 && !hasCaller(saved[0]);
  return isStranded && mayReturn(rules, calls[0]?.resume ?? state.block) ? null : calls;
}

// Gives {state, passed}, or null if the game cannot go on in this story.
function migrated(rules, saved, migration, dice) {
  const [state, node] = [carried(rules, saved, migration), landing(rules, saved, migration)];
  if (node === undefined) return null;
  if (!state.visited.has(node)) state.visited.set(node, 1);
  state.block = survivingBlock(rules, state, node, saved.step ?? "");
  const isClosed = rules.exitAt(state).choices?.every((choice) => availability(choice, state) !== "open");
  if (saved.step && isClosed) state.block = gateBefore(rules, state.block);
  state.calls = survivingCalls(rules, state, saved.calls ?? [], renamer(migration.nodeMap));
  // The place where it stood may be an ending by now, or one that is passed through.
  const passed = state.calls && rules.settle(state, dice);
  if (passed?.length) passed[0].isResumed = true;
  return passed && { state, passed };
}
