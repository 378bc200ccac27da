// The keyboard, and the pause that keeps a repeated press from falling on what nobody has read.

// A little longer than the half second that systems allow a double click.
const PAUSE_MS = 600;
// Presses closer together than this are one burst, and the pause outlasts it.
const BURST_MS = 250;
// A mouse that has moved this far was aimed at something else.
const AIM_PIXELS = 40;

class InputPause {
  constructor() {
    this.endsAt = 0;
    // The press that began the pause, the latest press, and the latest press whose key has come up.
    this.cause = this.press = this.released = null;
    this.pointerTimes = [];
    addEventListener("pointerdown", (event) => this.onPress(event), true);
    addEventListener("keydown", (event) => this.onPress(event), true);
    addEventListener("keyup", () => (this.released = this.press), true);
    addEventListener("click", (event) => this.onClick(event), true);
  }

  // When the player did not bring the change about, no press can have been aimed at the result.
  start({ isExpected = true } = {}) {
    this.cause = isExpected ? this.press : null;
    this.startedAt = performance.now();
    this.endAt(this.startedAt + PAUSE_MS);
  }

  endAt(time) {
    this.endsAt = time;
    clearTimeout(this.timer);
    byId("page").classList.add("paused");
    this.timer = setTimeout(() => byId("page").classList.remove("paused"), Math.ceil(time - performance.now()));
  }

  // Another key, or a mouse in another place. A finger's second tap can land anywhere, so a tap never counts.
  isDeliberate(event) {
    const { cause } = this;
    if (!cause) return false;
    if (event.type === "keydown") {
      return cause.type !== "keydown" || (event.code !== cause.code && this.released === cause);
    }
    if (event.pointerType !== "mouse") return false;
    const distance = Math.hypot(event.clientX - cause.clientX, event.clientY - cause.clientY);
    return cause.type === "keydown" || distance > AIM_PIXELS;
  }

  onPress(event) {
    if (event.repeat && event.key === "Enter") event.preventDefault();
    if (event.repeat || ["Shift", "Control", "Alt", "Meta"].includes(event.key)) return;
    if (event.timeStamp < this.endsAt && this.isDeliberate(event)) this.endAt(0);
    if (event.type === "pointerdown") this.pointerTimes = [event.timeStamp, this.pointerTimes[0]];
    this.press = event;
  }

  // A click counts from when its press began. A system may be set to allow a double click longer than the pause.
  onClick(event) {
    if (!event.target.closest("button")) return;
    const [pressedAt, pressedBefore] = event.detail ? this.pointerTimes : [];
    const isSecondHalf = event.detail === 2 && pressedBefore < this.startedAt;
    if (this.holdsBack(pressedAt ?? event.timeStamp) || isSecondHalf) event.stopPropagation();
  }

  // Once a press is dropped, the presses typed after it are meant for other scenes, so none ends the pause.
  holdsBack(time) {
    if (time >= this.endsAt) return false;
    this.cause = null;
    this.endAt(Math.max(this.endsAt, time + BURST_MS));
    return true;
  }
}

function onKey(event, pause) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const choices = [...document.querySelectorAll(".choice")];
  // By the key's place too, for keyboards whose top row types something else.
  const digit = /^([1-9])$/.exec(event.key) ?? /^Digit([1-9])$/.exec(event.code);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const neighbour = step && choices.includes(event.target) && choices[choices.indexOf(event.target) + step];
  if (digit && !event.repeat && !pause.holdsBack(event.timeStamp)) choices[digit[1] - 1]?.click();
  if (neighbour) {
    event.preventDefault();
    neighbour.focus();
  }
}
