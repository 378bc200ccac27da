// Where the page keeps a game. If the browser refuses, the tab's history holds it, which lasts through a reload.

class Shelf {
  constructor(campaignId) {
    this.prefix = `storyproof/${campaignId}/`;
    this.inTab = history.state?.shelf instanceof Map ? history.state.shelf : new Map();
  }

  get(name) {
    const key = this.prefix + name;
    try {
      return this.inTab.get(key) ?? localStorage.getItem(key);
    } catch {
      return null;
    }
  }

  // False if it will not outlast the tab.
  set(name, text) {
    const key = this.prefix + name;
    try {
      localStorage.setItem(key, text);
      if (this.inTab.delete(key)) this.keepInHistory();
      return true;
    } catch {
      this.inTab.set(key, text);
      this.keepInHistory();
      return false;
    }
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
