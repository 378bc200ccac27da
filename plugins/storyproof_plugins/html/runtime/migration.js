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
  return [...rules.blocks].sort(byName).find(([, { exit }]) => exit.type === "End" && exit.ending === ending)?.[0];
}

function fitted(variable, value) {
  if (typeof variable.initial === "number") return Number.isInteger(value) ? clamped(variable, value) : variable.initial;
  return (typeof variable.initial === "boolean" ? [true, false] : variable.values).includes(value) ? value : variable.initial;
}

function carriedVariables(rules, saved, migration) {
  const [renames, valueMaps] = [toMap(migration.variableMap), toMap(migration.valueMap)];
  const old = Object.entries(saved.variables);
  // A renamed variable wins over a removed one whose name it took.
  const values = new Map([
    ...old.filter(([name]) => !renames.has(name)),
    ...old.filter(([name]) => renames.has(name)).map(([name, value]) => [renames.get(name), value]),
  ]);
  const valueOf = (name) => renamer(valueMaps.get(name))(values.get(name));
  return new Map([...rules.variables].map(([name, variable]) => [name, fitted(variable, valueOf(name))]));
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
    node,
    variables: carriedVariables(rules, saved, migration),
    turn: saved.turn,
    visited,
    unlocked: new Set(earned.filter((id) => rules.achievements.has(id))),
    spent: new Set(taken.map(([id, choice]) => choiceKey(renamed(id), choice))),
    ending: null,
  };
}
