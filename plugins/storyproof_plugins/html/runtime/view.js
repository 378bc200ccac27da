// All that a player may see of a game, in the words of one edition.

function sceneOf(edition, state) {
  const { nodes, cast } = edition.rules;
  const node = nodes.get(state.node);
  return [{ textKey: node.textKey }, ...(node.passages ?? [])]
    .filter((passage) => holds(passage.when, state))
    .map(({ textKey, speaker }) => ({
      line: edition.filled(textKey, state),
      speaker: cast.has(speaker) ? edition.line(cast.get(speaker).nameKey) : null,
    }))
    .filter((paragraph) => paragraph.line.text);
}

function offerOf(edition, choice, state) {
  const offer = { id: choice.id, label: edition.filled(choice.labelKey, state), reason: null };
  if (holds(choice.requirements, state)) return offer;
  const key = choice.requirementFailKey;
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
  const node = rules.nodes.get(state.node);
  const taken = previous && rules.shownChoices(previous).find((each) => each.id === actions[actions.length - 1]);
  return {
    taken: taken && edition.filled(taken.labelKey, previous),
    passed: passed.map((each) => sceneOf(edition, each)).filter((scene) => scene.length),
    scene: sceneOf(edition, state),
    choices: rules.shownChoices(state).map((choice) => offerOf(edition, choice, state)),
    stats: [...rules.variables]
      .filter(([, variable]) => variable.visible)
      .sort(byName)
      .map(([name, variable]) => ({
        name,
        label: edition.line(variable.labelKey),
        value: state.variables.get(name),
        line: edition.valueLine(name, state),
        hasChanged: Boolean(previous) && previous.variables.get(name) !== state.variables.get(name),
      })),
    achievements: [...state.unlocked].map((id) => ({
      id,
      name: edition.filled(rules.achievements.get(id).nameKey, state),
      description: edition.filled(rules.achievements.get(id).descriptionKey, state),
      isNew: Boolean(previous) && !previous.unlocked.has(id),
    })),
    ending: node.kind === "ending" ? { id: node.endingId, outcome: node.outcome ?? "neutral" } : null,
  };
}
