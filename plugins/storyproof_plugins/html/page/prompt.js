// The field in which a player types an answer.

// The zero of each script's digits that a keyboard may type: Arabic, Persian, Devanagari, Bengali, Thai and full-width.
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];

function withPlainDigits(text) {
  const plainDigit = (digit) => {
    const code = digit.codePointAt(0);
    const zero = ZEROS.find((start) => start <= code && code < start + 10);
    return zero ? code - zero : digit;
  };
  return text.replace(/\p{Nd}/gu, plainDigit).replace(/[−－]/g, "-").trim();
}

function rangeText({ min, max }) {
  const [hasLow, hasHigh] = [min > -MAX_INT, max < MAX_INT];
  return hasLow && hasHigh ? `${min} … ${max}` : hasLow ? `≥ ${min}` : hasHigh ? `≤ ${max}` : "";
}

// What kind of answer the prompt takes.
function hintElements(edition, prompt) {
  const range = prompt.type === "number" && rangeText(prompt);
  const limits = range && plain("bdi", "", { text: `(${range})`, locale: "", direction: "ltr" });
  return [pageWords(edition, `${prompt.type}_hint`), limits && " ", limits];
}

class AnswerField {
  // `send` is given the action. It calls `refuse` if the story does not take the answer.
  constructor(send, pause) {
    Object.assign(this, { input: byId("answer"), prompt: null, isRefused: false });
    // Enter clicks this button. The form is never submitted, which a frame's sandbox may forbid.
    byId("send").onclick = (event) => {
      event.preventDefault();
      const { id, type } = this.prompt;
      send({ id, params: { answer: type === "number" ? withPlainDigits(this.input.value) : this.input.value } });
    };
    byId("prompt").onsubmit = (event) => event.preventDefault();
    this.input.oninput = () => this.isRefused && this.setRefused(false);
    this.pause = pause;
  }

  // What has been typed stays, as it should through a change of language.
  draw(edition, prompt) {
    Object.assign(this, { edition, prompt });
    byId("prompt").hidden = !prompt;
    if (!prompt) return;
    const [words, isNumeric] = [prose("span", "label", prompt.line), prompt.type === "number"];
    fill(byId("prompt-text"), words.length ? words : hintElements(edition, prompt));
    fill(byId("hint"), isNumeric && words.length ? hintElements(edition, prompt) : []);
    // A phone's keypad may have no minus sign.
    this.input.inputMode = isNumeric && prompt.min >= 0 ? "numeric" : "text";
    this.setRefused(this.isRefused);
  }

  clear() {
    this.input.value = "";
    this.isRefused = false;
  }

  refuse() {
    this.setRefused(true);
    this.input.focus();
  }

  setRefused(isRefused) {
    const { edition, prompt } = this;
    this.isRefused = isRefused;
    this.input.setAttribute("aria-invalid", String(isRefused));
    const why = [plain("bdi", "", edition.message("invalid_answer")), " ", ...hintElements(edition, prompt)];
    fill(byId("refusal"), isRefused ? why : []);
    byId("hint").hidden = isRefused;
  }

  // A player who starts to type need not reach the field first. A space still scrolls.
  onKey(event) {
    const isCharacter = /^\S$/u.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
    if (isCharacter && event.target !== this.input && !this.pause.holdsBack(event.timeStamp)) this.input.focus();
  }
}
