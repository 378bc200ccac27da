// The game around the story, if there is one: what it hears, and what it may ask for.

// Each is [type, detail]. A paragraph's commands come before its tags.
function hostEventsOf({ passed, scene }) {
  return [...passed.flat(), ...scene].flatMap(({ id, commands, tags }) => [
    ...commands.map(({ name, args }) => ["command", { name, args, line: id }]),
    ...tags.map((tag) => {
      const [name, ...value] = tag.split(":");
      return ["tag", { name, value: value.length ? value.join(":") : null, line: id }];
    }),
  ]);
}

class Host {
  // `send` is given the action, and gives the code of a rejection or null.
  constructor(send) {
    this.waiting = [];
    this.isTelling = false;
    // Only a script can reach these. Nothing that a player types or presses leads here.
    window.storyproof = Object.freeze({
      set: (name, value) => send({ id: HOST_SET, params: { name, value: Array.isArray(value) ? [...value] : value } }),
      enter: (node) => send({ id: HOST_ENTER, params: { node } }),
    });
  }

  // A listener may move the story on, and the events of that step then wait for the earlier ones.
  tell(events) {
    this.waiting.push(...events);
    if (this.isTelling) return;
    this.isTelling = true;
    while (this.waiting.length) {
      const [type, detail] = this.waiting.shift();
      // A page of the same origin can listen on its frame before the story has loaded.
      for (const target of [document, window.frameElement]) {
        target?.dispatchEvent(new CustomEvent(`storyproof:${type}`, { detail, bubbles: true }));
      }
    }
    this.isTelling = false;
  }
}
