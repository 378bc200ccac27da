// Where a saved game goes on, when its step is gone or has nothing left to offer, as `resuming.py` has it.

// The blocks that a block can lead to, itself first. A call is stepped over.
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
  const isRead = ({ text_key, counter }) =>
    text_key !== null && readRef(state, counter ?? visits) >= Math.max(readRef(state, visits), 1);
  const read = blocksAhead(rules, node).filter((key) => rules.blocks.get(key).lines.some(isRead));
  const remaining = read.map((key) => blocksAhead(rules, key).length);
  return read[remaining.indexOf(Math.min(...remaining))] ?? node;
}

// The block that passes a group of choices over if none of them can be taken, or else the group's own.
function gateBefore(rules, stop) {
  const isGate = ({ type, tests, links }) => type === "Branch" && tests.length > 0 && links[0].target === stop;
  return blocksAhead(rules, nodeOf(stop)).find((key) => isGate(rules.blocks.get(key).exit)) ?? stop;
}

const mayReturn = (rules, start) =>
  blocksAhead(rules, start, true).some((key) => rules.blocks.get(key).exit.type === "Return");
