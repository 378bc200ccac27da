// Where the page keeps a game. If the browser refuses, the tab's history holds it, which lasts through a reload.

class Shelf {
  constructor(campaignId) {
    this.prefix = `storyproof/${campaignId}/`;
    this.inTab = history.state?.shelf instanceof Map ? history.state.shelf : new Map();
  }

  get(name) {
    return this.inTab.get(this.prefix + name) ?? this.getShared(name);
  }

  // What the browser has, which every tab sees.
  getShared(name) {
    try {
      return localStorage.getItem(this.prefix + name);
    } catch {
      return null;
    }
  }

  names() {
    const keys = new Set(this.inTab.keys());
    try {
      for (const key of Object.keys(localStorage)) keys.add(key);
    } catch {
      // Storage is blocked, so the tab has all that there is.
    }
    return [...keys].filter((key) => key.startsWith(this.prefix)).map((key) => key.slice(this.prefix.length));
  }

  // False if it will not outlast the tab.
  set(name, text) {
    if (this.setShared(name, text)) return true;
    this.setInTab(name, text);
    return false;
  }

  // False if the browser refuses, and then nothing has changed.
  setShared(name, text) {
    try {
      localStorage.setItem(this.prefix + name, text);
    } catch {
      return false;
    }
    if (this.inTab.delete(this.prefix + name)) this.keepInHistory();
    return true;
  }

  setInTab(name, text) {
    this.inTab.set(this.prefix + name, text);
    this.keepInHistory();
  }

  // Leaves any other text that has taken the name.
  remove(name, text) {
    const key = this.prefix + name;
    if (this.getShared(name) === text) localStorage.removeItem(key);
    if (this.inTab.get(key) === text && this.inTab.delete(key)) this.keepInHistory();
  }

  keepInHistory() {
    try {
      history.replaceState({ shelf: this.inTab }, "");
    } catch {
      // Then it lasts as long as the page.
    }
  }
}

// Now and then Chromium gives a local file an empty storage, if it asks before the browser has answered it once.
function storageReady() {
  return new Promise((resolve) => {
    setTimeout(resolve, 2000);
    Promise.resolve(navigator.storage?.persisted?.()).then(resolve, resolve);
  });
}

function download(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

const MAX_SAVE_BYTES = 50 * 1000 * 1000;

// Empty if it cannot be read. Unlike `file.text()`, a FileReader heeds the byte-order mark of UTF-16.
function textOfFile(file) {
  if (file.size > MAX_SAVE_BYTES) return Promise.resolve("");
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result ?? "");
    reader.readAsText(file);
  });
}
