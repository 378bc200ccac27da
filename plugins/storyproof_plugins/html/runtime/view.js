// All that a player may see of a game, in the words of one edition, as `narrator.py` has it.

const visitsOf = (state) => ({ scope: "visited", name: nodeOf(state.block), part: "" });

function paragraphOf(edition, say, state, seed) {
  const { text_key: key, speaker, counter, tags } = say;
  // A saved game goes on from here, and this line's commands were carried out before.
  const commands = state.isResumed && counter && readRef(state, counter) ? [] : say.commands;
  return {
    line: key === null ? bareLine("") : edition.filled(key, state, seed, counter ?? visitsOf(state)),
    speaker: speaker === null ? null : edition.line(edition.rules.speakers.get(speaker)),
    id: key ?? "",
    tags,
    commands: commands.map(({ name, args }) => ({ name, args: args.map((arg) => ordinary(valueIn(arg, state))) })),
  };
}

// A joined paragraph belongs to the later scene, so that the scene of a choice is not left empty.
function appendParagraph(scenes, paragraph, runsOn) {
  const { line, tags, commands } = paragraph;
  if (!line.text && !tags.length && !commands.length) return;
  const last = runsOn && scenes.filter((scene) => scene.length).pop()?.pop();
  const joined = last && {
    ...last,
    line: { ...(last.line.text ? last.line : line), text: last.line.text + line.text },
    tags: [...last.tags, ...tags],
    commands: [...last.commands, ...commands],
  };
  scenes[scenes.length - 1].push(joined || paragraph);
}

// The paragraphs of the last step. A new scene starts wherever the story comes to another node.
function scenesOf(edition, { state, passed, hasMoved, seed }) {
  const scenes = [];
  let node = null;
  for (const moment of [...passed, state]) {
    const { lines, recap } = edition.rules.blocks.get(moment.block);
    if (nodeOf(moment.block) !== node || !moment.block.includes(INSIDE)) scenes.push([]);
    node = nodeOf(moment.block);
    for (const say of hasMoved ? lines : [...recap, ...lines]) {
      if (valueIn(say.test, moment)) appendParagraph(scenes, paragraphOf(edition, say, moment, seed), say.runs_on);
    }
  }
  return scenes;
}

// For showing a scene again, since a command is to be carried out only once.
const withoutCommands = (scene) =>
  scene.filter(({ line, tags }) => line.text || tags.length).map((paragraph) => ({ ...paragraph, commands: [] }));

function offersOf(edition, state, seed) {
  const counter = edition.rules.exitAt(state).counter ?? visitsOf(state);
  return edition.rules.shownChoices(state).map((choice) => {
    const offer = { id: choice.id, label: edition.filled(choice.label_key, state, seed, counter), reason: null };
    if (availability(choice, state) === "open") return offer;
    const written = choice.reason_key === null ? null : edition.filled(choice.reason_key, state, seed, counter);
    return { ...offer, reason: written?.text ? written : edition.message("requirement_unmet") };
  });
}

function promptOf(edition, { id, ref, prompt_key: key }, state, seed) {
  const variable = edition.rules.variables.get(ref.name);
  const line = edition.filled(key, state, seed, { scope: "seen", name: key, part: "" });
  const isText = typeof variable.initial === "string";
  const [min, max] = isText ? [1, MAX_ANSWER_LENGTH] : boundsOf(variable);
  return { id, line, type: isText ? "text" : "number", min, max };
}

// An empty set is left out.
function statsOf(edition, state, previous) {
  const { rules } = edition;
  const listed = [...rules.variables].filter(([, variable]) => variable.label_key !== null).sort(byName);
  return listed.flatMap(([name, variable]) => {
    const value = rules.valueOf(name, state);
    if (Array.isArray(value) && !value.length) return [];
    const hasChanged = Boolean(previous) && !same(rules.valueOf(name, previous), value);
    const [label, line] = [edition.line(variable.label_key), edition.valueLine(name, value)];
    return [{ name, label, value: ordinary(value), line, hasChanged }];
  });
}

// What the player last did: the label of a choice, or an answer as it was typed.
function lastMoveOf(edition, { previous, actions, seed }) {
  const action = previous && actions[lastStepIndex(actions)];
  const offer = typeof action === "string" && offersOf(edition, previous, seed).find(({ id }) => id === action);
  return { taken: offer ? offer.label : null, answered: action?.params?.answer ?? null };
}

function viewOf(edition, game) {
  const [{ rules }, { state, previous, seed }] = [edition, game];
  const exit = rules.exitAt(state);
  const scenes = scenesOf(edition, game).map((scene) => (game.isShownAgain ? withoutCommands(scene) : scene));
  return {
    ...lastMoveOf(edition, game),
    passed: scenes.slice(0, -1).filter((scene) => scene.length),
    scene: scenes[scenes.length - 1],
    choices: offersOf(edition, state, seed),
    prompt: exit.type === "Input" ? promptOf(edition, exit, state, seed) : null,
    stats: statsOf(edition, state, previous),
    achievements: [...state.unlocked].map((id) => ({
      id,
      name: edition.filled(rules.achievements.get(id).name_key, state, seed),
      description: edition.filled(rules.achievements.get(id).description_key, state, seed),
      isNew: Boolean(previous) && !previous.unlocked.has(id),
    })),
    ending: exit.type === "End" ? { id: exit.ending, outcome: exit.outcome } : null,
  };
}
