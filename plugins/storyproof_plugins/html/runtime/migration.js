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

// The block of a step. If the step is gone, a game goes on from its node's own way out.
function blockAt({ blocks }, node, step, mustStop) {
  const [key, wayOut] = [node + INSIDE + step, node + INSIDE];
  if (!step.includes(INSIDE) && blocks.has(key) && (!mustStop || isStop(blocks.get(key).exit))) return key;
  return blocks.has(wayOut) ? wayOut : node;
}

function carriedCalls(rules, saved, renamed) {
  const frames = (saved.calls ?? []).map(([callee, caller, call]) => ({
    callee: renamed(callee),
    resume: blockAt(rules, renamed(caller), call, false),
  }));
  return frames.filter(({ callee, resume }) => rules.blocks.has(callee) && rules.blocks.has(resume));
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
  return {
    ...newState(blockAt(rules, node, saved.step ?? "", true), carriedVariables(rules, saved, migration)),
    turn: saved.turn,
    visited,
    unlocked: new Set(earned.filter((id) => rules.achievements.has(id))),
    spent: new Set(taken.map(([id, choice]) => choiceKey(renamed(id), choice))),
    calls: carriedCalls(rules, saved, renamed),
    memory: carriedMemory(saved, renamed),
  };
}
