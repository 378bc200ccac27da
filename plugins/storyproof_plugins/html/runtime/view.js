// All that a player may see of a game, in the words of one edition.

function sceneOf(edition, state) {
  const { blocks, speakers } = edition.rules;
  return blocks
    .get(state.node)
    .lines.filter(({ test }) => holds(test, state))
    .map(({ text_key, speaker }) => ({
      line: edition.filled(text_key, state),
      speaker: speaker === null ? null : edition.line(speakers.get(speaker)),
    }))
    .filter((paragraph) => paragraph.line.text);
}

function offerOf(edition, choice, state) {
  const offer = { id: choice.id, label: edition.filled(choice.label_key, state), reason: null };
  if (availability(choice, state) === "open") return offer;
  const key = choice.reason_key;
  const written = typeof key === "string" ? edition.filled(key, state) : null;
  return { ...offer, reason: written?.text ? written : edition.message("requirement_unmet") };
}

// By code point, as the engine sorts. JavaScript's own order is by UTF-16 unit.
function byName([a], [b]) {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

function viewOf(edition, { state, passed, previous, actions }) {
  const { rules } = edition;
  const exit = rules.exitAt(state);
  const taken = previous && rules.shownChoices(previous).find((each) => each.id === actions[actions.length - 1]);
  return {
    taken: taken && edition.filled(taken.label_key, previous),
    passed: passed.map((each) => sceneOf(edition, each)).filter((scene) => scene.length),
    scene: sceneOf(edition, state),
    choices: rules.shownChoices(state).map((choice) => offerOf(edition, choice, state)),
    stats: [...rules.variables]
      .filter(([, variable]) => variable.label_key !== null)
      .sort(byName)
      .map(([name, variable]) => ({
        name,
        label: edition.line(variable.label_key),
        value: state.variables.get(name),
        line: edition.valueLine(name, state),
        hasChanged: Boolean(previous) && previous.variables.get(name) !== state.variables.get(name),
      })),
    achievements: [...state.unlocked].map((id) => ({
      id,
      name: edition.filled(rules.achievements.get(id).name_key, state),
      description: edition.filled(rules.achievements.get(id).description_key, state),
      isNew: Boolean(previous) && !previous.unlocked.has(id),
    })),
    ending: exit.type === "End" ? { id: exit.ending, outcome: exit.outcome } : null,
  };
}
