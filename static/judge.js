// Conveniences only: every page works without them, and the server checks every answer.

// Each document has its own address, so that Back returns to it. Giving it here spares the judge a redirect, and the
// cookie tells the server so.
const address = document.getElementById("answer")?.dataset.address;
if (address) {
  history.replaceState(null, "", address);
  document.cookie = `scripted=1; path=${location.pathname}; samesite=lax`;
}

// "None of these" and ticks exclude each other, and a starred phrase is a ticked one.
document.addEventListener("change", ({ target }) => {
  const set = (selector, checked) => document.querySelectorAll(selector).forEach((box) => (box.checked = checked));
  const [, prefix = "", name] = target.name.match(/^(c\d-)?(.*)/);
  const [phrase, star, none] = ["phrase", "indispensable", "none"].map((each) => `[name=${prefix}${each}]`);
  if (name === "none" && target.checked) set(`${phrase}, ${star}`, false);
  if (name === "phrase" && !target.checked) set(`${star}[value="${target.value}"]`, false);
  if (name === "indispensable" && target.checked) set(`${phrase}[value="${target.value}"]`, true);
  if (["phrase", "indispensable"].includes(name) && target.checked) set(none, false);
});

// One key gives a rating and moves on to the next scale. Outside the form, it goes to the first scale without a rating.
document.addEventListener("keydown", (event) => {
  if (!document.getElementById("keys") || event.ctrlKey || event.altKey || event.metaKey || event.repeat) return;
  if (document.querySelector(":is(.meaning:popover-open)")) return;
  const scales = [...document.querySelectorAll(".scale:not(details:not([open]) *)")];
  const outside = !event.target.closest("#answer :not(#error)");
  const row = event.target.closest(".about, .find")?.closest(".grid .rated");
  const scale = event.target.closest(".scale") ?? row?.querySelector(".scale") ?? (outside && scales.find((each) => !each.querySelector(":checked")));
  const place = scale ? scale.dataset.keys.split(" ").findIndex((keys) => [...keys].includes(event.key.toLowerCase())) : -1;
  if (place < 0) return;
  event.preventDefault();
  scale.querySelectorAll("input")[place].click();
  const next = scales[scales.indexOf(scale) + 1];
  const field = next?.querySelector(":checked") ?? next?.querySelector("input") ?? document.querySelector("#query, #answer textarea, .actions button");
  field.focus({ preventScroll: true });
  field.scrollIntoView({ block: "nearest" });
});

// Subjects are found while the judge types. Those that they tick are kept above the search box.
const [query, added, found] = ["query", "added", "found"].map((id) => document.getElementById(id));
const isAdded = (label) => [...added.querySelectorAll(":checked")].some((box) => box.value === label);
function addSubject(label) {
  added.insertAdjacentHTML("beforeend", '<label class="choice"><input type="checkbox" name="missing" checked><bdi></bdi></label>');
  const [box, text] = added.lastChild.children;
  box.value = text.textContent = label;
}
let latest, pause;
async function search() {
  clearTimeout(pause);
  const body = new URLSearchParams([...new FormData(query.form), ["action", "search"], ["results_only", "1"]]);
  const request = (latest = fetch(query.form.getAttribute("action"), { method: "POST", body }));
  const results = await request.then((response) => response.ok && response.text()).catch(() => false);
  if (request !== latest) return;
  found.querySelectorAll(":checked").forEach((box) => addSubject(box.value));
  if (results) found.innerHTML = results;
  else found.textContent = found.dataset.failure;
  // The server does not know what was ticked while it searched.
  for (const box of found.querySelectorAll("[name=missing]")) if (isAdded(box.value)) box.parentElement.remove();
}
query?.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(search, 150);
});
query?.form.addEventListener("submit", (event) => {
  if (event.submitter?.value !== "search") return;
  event.preventDefault();
  search();
});

// Jumping between a long text and the answer returns to where the judge was in each.
const positions = {};
document.querySelectorAll(".jump a").forEach((link) =>
  link.addEventListener("click", (event) => {
    const answering = document.getElementById("answer").getBoundingClientRect().top < innerHeight / 2;
    const here = answering ? "#answer" : "#text";
    positions[here] = scrollY;
    if (link.hash !== here && link.hash in positions) {
      event.preventDefault();
      scrollTo(0, positions[link.hash]);
      document.querySelector(link.hash).focus({ preventScroll: true });
    }
  }),
);

// A phrase's link lights up all its occurrences. Pressing it again, or pressing one of them, goes to the next.
let sought, turn;
function show(number) {
  turn = number === sought ? turn + 1 : 0;
  sought = number;
  document.querySelectorAll(".found").forEach((piece) => piece.classList.remove("found", "current"));
  document.querySelectorAll(`[data-inside~="${number}"]`).forEach((piece) => piece.classList.add("found"));
  const starts = document.querySelectorAll(`[data-begins~="${number}"]`);
  starts[turn % starts.length].classList.add("current");
  starts[turn % starts.length].scrollIntoView({ block: "center" });
}
document.addEventListener("click", (event) => {
  const link = event.target.closest("a.find");
  if (link) {
    event.preventDefault();
    positions["#answer"] = scrollY;
    show(link.hash.replace("#at-", ""));
    // Beside the text, the page stays where it was, and only the text's own box scrolls.
    if (getComputedStyle(document.getElementById("text")).position === "sticky") scrollTo(0, positions["#answer"]);
  } else if (event.target.closest(".found")) show(sought);
});

// An unsent answer is kept in the browser as a draft, under its judge and document. It is removed when the judge has
// moved on: to a later round, or past a document, which adds to their progress.
const { judge, withdrawn } = document.body.dataset;
const [round, progress] = [document.body.dataset.round, document.body.dataset.progress].map(Number);
const form = document.querySelector("form[data-draft]");
const fields = () => [...form.querySelectorAll("[type=checkbox], [type=radio], textarea")];
const ownKey = form && `draft ${judge} ${form.dataset.draft}`;
const isText = (field) => field.type === "textarea";
const choiceOf = (field) => `${field.name}=${field.value}`;

function saveDraft() {
  const chosen = fields().filter((field) => field.checked).map(choiceOf);
  const texts = Object.fromEntries(fields().filter(isText).map((field) => [field.name, field.value]));
  localStorage.setItem(ownKey, JSON.stringify({ round, progress, chosen, texts }));
}
function restoreDraft({ chosen, texts }) {
  const offered = fields().map(choiceOf);
  for (const choice of new Set(chosen)) if (choice.startsWith("missing=") && !offered.includes(choice)) addSubject(choice.slice(8));
  for (const field of fields()) {
    if (isText(field)) field.value = texts[field.name] ?? "";
    else field.checked = chosen.includes(choiceOf(field));
  }
  if (chosen.length) form.querySelector("details")?.setAttribute("open", "");
  saveDraft();
}
for (const key of Object.keys(localStorage).filter((key) => key.startsWith(`draft ${judge} `))) {
  const draft = JSON.parse(localStorage.getItem(key));
  const movedOn = draft.round < round || (draft.round === round && draft.progress < progress);
  if (key === ownKey) restoreDraft(draft);
  else if (withdrawn || movedOn) localStorage.removeItem(key);
}
if (form) for (const type of ["input", "change"]) document.addEventListener(type, saveDraft);
