// A game as text, and back: under this version of the story, or carried over from the one before.

const SAVE_FORMAT = "storyproof-web-save";
const SAVE_VERSIONS = [1, 2];

// `code` names the page's message for it.
class SaveRefused extends Error {
  constructor(code, detail = "") {
    super(code);
    Object.assign(this, { code, detail });
  }
}

// The lowest that can hold it, so that a page of an earlier release still reads what it can.
function saveVersionOf(actions, snapshots) {
  const isInScene = ({ step, calls, memory }) => step || calls || memory;
  const needsSecond = (saved) => saved && (isInScene(saved) || Object.values(saved.variables).some(Array.isArray));
  return actions.every(isText) && !snapshots.some(needsSecond) ? 1 : 2;
}

function writeSave(edition, game) {
  const [state, previous] = [snapshot(game.state), game.previous && snapshot(game.previous)];
  return JSON.stringify({
    format: SAVE_FORMAT,
    formatVersion: saveVersionOf(game.actions, [state, previous]),
    campaign: edition.book.header.id,
    version: edition.book.header.version,
    packs: edition.packs,
    reskins: edition.reskins,
    seed: game.seed,
    actions: game.actions,
    replayable: game.isReplayable,
    state,
    previous,
  });
}

const isText = (value) => typeof value === "string";
const isCount = (value) => Number.isSafeInteger(value) && value >= 0;
const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isListOf = (test, value) => Array.isArray(value) && value.every(test);
const isRowOf = (...tests) => (row) =>
  Array.isArray(row) && row.length === tests.length && tests.every((test, at) => test(row[at]));
const isAction = (action) => isText(action) || (isTable(action) && isText(action.id) && isTable(action.params));

const canonical = (value) =>
  JSON.stringify(value, (_, each) => (isTable(each) ? Object.fromEntries(Object.entries(each).sort(byName)) : each));

// Earlier releases put the taken choices in a slightly different order.
const snapshotText = (saved) => canonical({ ...saved, takenChoices: sortedRows(saved.takenChoices ?? []) });
const isSnapshotOf = (state, saved) => snapshotText(snapshot(state)) === snapshotText(saved);

function isSnapshot(saved) {
  return (
    isTable(saved) &&
    isText(saved.currentNodeId) &&
    isTable(saved.variables) &&
    isCount(saved.turn) &&
    isTable(saved.visitedCounts) &&
    Object.values(saved.visitedCounts).every(isCount) &&
    isListOf(isText, saved.unlockedAchievements) &&
    isText(saved.endingId ?? "") &&
    isListOf(isRowOf(isText, isText), saved.takenChoices ?? []) &&
    isText(saved.step ?? "") &&
    isListOf(isRowOf(isText, isText, isText), saved.calls ?? []) &&
    (saved.calls ?? []).length <= MAX_CALL_DEPTH &&
    isListOf(isRowOf(isText, isText, isText, isCount), saved.memory ?? [])
  );
}

function parseSave(text) {
  let save;
  try {
    save = JSON.parse(text);
  } catch {
    throw new SaveRefused("save_unreadable");
  }
  if (save?.format !== SAVE_FORMAT) throw new SaveRefused("save_unreadable");
  if (save.formatVersion > Math.max(...SAVE_VERSIONS)) throw new SaveRefused("save_other_version");
  const isWhole =
    SAVE_VERSIONS.includes(save.formatVersion) &&
    [save.campaign, save.version, save.seed].every(isText) &&
    isTable(save.reskins) &&
    isListOf(isAction, save.actions) &&
    isSnapshot(save.state) &&
    (!save.previous || isSnapshot(save.previous));
  if (!isWhole) throw new SaveRefused("save_unreadable");
  return save;
}

// Null if the text is not a save that this page can parse.
function tryToParse(text) {
  try {
    return parseSave(text);
  } catch (error) {
    if (error instanceof SaveRefused) return null;
    throw error;
  }
}

// Of a game or a save. A variable that the host game has set is no progress of the player's.
const movesMade = (game) => game?.actions.filter((action) => !isHostAction(action, HOST_SET)).length;

// A text that cannot be parsed may be a long game in a newer format, so it counts as progress.
const hasProgress = (text) => text !== null && movesMade(tryToParse(text)) !== 0;

// Whether the later save is the earlier one's game, played further.
function continues(laterText, earlierText) {
  const [later, earlier] = [laterText, earlierText].map(tryToParse);
  return (
    Boolean(later && earlier) &&
    later.seed === earlier.seed &&
    later.actions.length > earlier.actions.length &&
    JSON.stringify(earlier.actions) === JSON.stringify(later.actions.slice(0, earlier.actions.length))
  );
}

// Whether the later save continues the earlier one in the same version, so that the earlier one is not needed.
function supersedes(laterText, earlierText) {
  const versionOf = ({ version, reskins }) => canonical([version, reskins]);
  return continues(laterText, earlierText) && versionOf(parseSave(laterText)) === versionOf(parseSave(earlierText));
}

// The last step is played again for the scenes that it went through. Null if it no longer leads to the saved state.
function replayed(rules, { seed, actions, replayable, state, previous }) {
  const last = lastStepIndex(actions);
  const before = last >= 0 && previous && restored(rules, previous);
  let game = last < 0 ? rules.start(seed).game : before && { seed, actions: actions.slice(0, last), state: before };
  for (const action of actions.slice(Math.max(last, 0))) game &&= rules.advance(game, action).game;
  return game && isSnapshotOf(game.state, state) ? { ...game, isReplayable: replayable === true } : null;
}

const reskinIds = (reskins) => Object.keys(reskins).sort().join("+");

// Gives {edition, game, isMigrated}, in the current edition unless the save is of another's game.
function readSave(current, text) {
  const save = parseSave(text);
  const { header, editions } = current.book;
  const edition = [current, ...editions].find((each) => reskinIds(each.reskins) === reskinIds(save.reskins));
  if (save.campaign !== header.id || !edition) throw new SaveRefused("save_other_game");
  const isOtherVersion = save.version !== header.version;
  const migration = isOtherVersion ? migrationFrom(header, save.version) : {};
  if (!migration) {
    throw new SaveRefused("save_other_version", `${save.version.slice(0, 40)} ≠ ${header.version}`);
  }
  if (!isOtherVersion && Object.entries(save.reskins).some(([id, hash]) => hash !== edition.reskins[id])) {
    throw new SaveRefused("save_other_version");
  }
  const again = !isOtherVersion && replayed(edition.rules, save);
  if (again) return { edition, game: again, isMigrated: false };
  const { seed, actions } = save;
  const landed = migrated(edition.rules, save.state, migration, new Dice(seed, `system:migrate:${actions.length}`));
  if (!landed) throw new SaveRefused("save_outdated");
  const isAsSaved = !isOtherVersion && isSnapshotOf(landed.state, save.state);
  const isReplayable = isAsSaved && save.replayable === true;
  const game = { seed, actions, isReplayable, ...landed, previous: null, hasMoved: landed.passed.length > 0 };
  return { edition, game, isMigrated: !isAsSaved };
}
