"use strict";

const { comparison, exercises } = JSON.parse(document.getElementById("data").textContent);
const labels = exercises[0].labels;
const statusElement = document.getElementById("status");
const learnerInput = document.getElementById("learner");

// Answer comparison, by the rules that gf-grade uses.

const rewrites = comparison.rewrites.map(([pattern, replacement]) => [new RegExp(pattern, "gu"), replacement]);
const accents = new RegExp(comparison.accents, "gu");
const normalizeAnswer = (answer) => rewrites.reduce((text, rule) => text.replace(...rule), answer.normalize(comparison.form));
const toLowerCase = (text) => text.toLowerCase();
const stripAccents = (text) => text.replace(accents, "");

function classifyAnswer(typed, accepted, ignoreCase) {
  const isEqualBy = (fold) => accepted.some((answer) => fold(normalizeAnswer(answer)) === fold(normalizeAnswer(typed)));
  if (!normalizeAnswer(typed)) return "missing";
  if (isEqualBy((text) => text)) return "correct";
  if (isEqualBy(toLowerCase)) return ignoreCase ? "correct" : "case";
  if (isEqualBy(stripAccents)) return "accent";
  if (isEqualBy((text) => toLowerCase(stripAccents(text)))) return ignoreCase ? "accent" : "accent+case";
  return "wrong";
}

function createElement(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// An item is worth one point: a blank, or a whole bundle.

let itemCount = 0;

class Item {
  constructor(exercise, index, input) {
    Object.assign(this, { exercise, index, input, ...exercise.items[index] });
    this.blank = input.closest(".blank");
    this.word = input.closest(".word");
    this.id = `mark-${itemCount++}`;
    input.addEventListener("input", () => this.clearResult());
  }

  get answers() {
    return [{ gap: this.index + 1, answer: this.input.value }];
  }

  get result() {
    return classifyAnswer(this.input.value, this.accepted, this.exercise.ignoreCase);
  }

  get solution() {
    const [stem, tail] = [this.input.previousSibling, this.input.nextSibling].map((node) => node?.textContent ?? "");
    return this.solutions.map((answer) => (this.word ? stem + answer + tail : answer)).join(" / ");
  }

  clearResult() {
    this.feedback?.remove();
    delete this.blank.dataset.result;
    this.input.removeAttribute("aria-invalid");
    this.input.removeAttribute("aria-describedby");
  }

  showResult(withSolution) {
    this.clearResult();
    const { result } = this;
    const message = result.split("+").map((kind) => this.exercise.labels[kind]).join(", ");
    const isNearMiss = /accent|case/.test(result);
    const icon = createElement("span", result === "correct" ? "✓" : "✗");
    icon.setAttribute("aria-hidden", "true");
    this.feedback = Object.assign(createElement("span", "", "mark"), { id: this.id });
    this.feedback.append(icon, createElement("span", message, isNearMiss && !withSolution ? "" : "visually-hidden"));
    if (withSolution && result !== "correct") this.feedback.append(createElement("ins", this.solution));
    (this.word ?? this.input).after(this.feedback);
    this.blank.dataset.result = this.feedback.dataset.result = result;
    this.input.setAttribute("aria-invalid", result !== "correct");
    this.input.setAttribute("aria-describedby", this.id);
    return result === "correct";
  }
}

// A bundle shows one more sentence each time that an answer is locked, and is marked on the last answer alone.
class Bundle extends Item {
  locked = [];

  constructor(exercise, section) {
    super(exercise, 0, section.querySelector("input"));
    this.sentences = section.querySelectorAll("li");
    this.button = section.querySelector("button");
    this.step = section.querySelector(".step");
    section.querySelector("form").addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.isFinished) this.lockAnswer();
      this.input.focus();
    });
    this.showStep();
  }

  get isFinished() {
    return this.locked.length === this.sentences.length;
  }

  get answers() {
    const pending = !this.isFinished && this.input.value ? [this.input.value] : [];
    return [...this.locked, ...pending].map((answer, index) => ({ shown: index + 1, answer }));
  }

  lockAnswer() {
    const sentence = this.sentences[this.locked.length];
    this.locked.push(this.input.value);
    if (this.isFinished) {
      this.input.readOnly = this.button.hidden = this.step.hidden = true;
      return;
    }
    sentence.append(createElement("span", this.input.value.trim() || "–", "locked"));
    this.sentences[this.locked.length].classList.remove("unrevealed");
    this.input.select();
    this.showStep();
  }

  showStep() {
    const shown = this.locked.length + 1;
    this.step.textContent = `${shown} / ${this.sentences.length}`;
    if (shown === this.sentences.length) this.button.textContent = this.exercise.labels.finish;
  }

  showResult(withSolution) {
    if (this.locked.length === this.sentences.length - 1 && this.input.value) this.lockAnswer();
    return this.isFinished && super.showResult(withSolution);
  }
}

const items = [...document.querySelectorAll(".exercise")].flatMap((section, exerciseIndex) =>
  section.matches(".bundle")
    ? new Bundle(exercises[exerciseIndex], section)
    : [...section.querySelectorAll("input, select")].map((input, index) => new Item(exercises[exerciseIndex], index, input)),
);

// Toolbar actions.

function checkAnswers(withSolutions) {
  const score = items.filter((item) => item.showResult(withSolutions)).length;
  statusElement.textContent = labels.score.replace("{0}", score).replace("{1}", items.length);
  document.getElementById("solve").hidden = score === items.length;
}

function saveAnswers() {
  const name = learnerInput.value.trim();
  statusElement.textContent = name ? "" : labels.need_name;
  if (!name) return learnerInput.focus();
  const lines = items.flatMap(({ exercise, answers }) =>
    answers.map((answer) => JSON.stringify({ learner: name, exercise: exercise.id, sheet: exercise.sheet, ...answer }) + "\n"),
  );
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(lines, { type: "application/x-ndjson" }));
  link.download = `${document.title.slice(0, 60)} - ${name.slice(0, 60)}.jsonl`;
  link.click();
}

document.getElementById("check")?.addEventListener("click", () => checkAnswers(false));
document.getElementById("solve")?.addEventListener("click", () => checkAnswers(true));
document.getElementById("save").addEventListener("click", saveAnswers);
document.getElementById("print").addEventListener("click", () => window.print());

// Keyboard: Enter focuses the next input, and a letter button inserts into the input that last had focus.

let activeInput = null;

items.forEach(({ input }, index) => {
  input.addEventListener("focus", () => (activeInput = input.matches("input") ? input : null));
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || input.form) return;
    event.preventDefault();
    (items[index + 1]?.input ?? document.querySelector("#check, #save")).focus();
  });
});

document.getElementById("letters")?.addEventListener("click", ({ target }) => {
  if (!target.matches("button") || !activeInput || activeInput.readOnly) return;
  activeInput.setRangeText(target.textContent, activeInput.selectionStart, activeInput.selectionEnd, "end");
  activeInput.dispatchEvent(new Event("input"));
  activeInput.focus();
});
