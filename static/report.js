// Keeps the results current. Without this file the page shows the figures as they were when it was opened.
const results = document.getElementById("results");
const status = document.getElementById("live");
const EVERY = 1000;

// Changes only what differs, so that the focus, a selection and every scroll position stay where they are.
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeName !== fresh.nodeName || old.nodeType !== Node.ELEMENT_NODE || old.nodeName === "svg") {
    return old.replaceWith(fresh);
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  morphChildren(old, fresh);
}

function morphChildren(old, fresh) {
  const wanted = new Set([...fresh.children].map((child) => child.id));
  for (const child of [...old.children]) if (child.id && !wanted.has(child.id)) child.remove();
  let here = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    const known = child.id && [...old.children].some((each) => each.id === child.id);
    while (known && here && here.id !== child.id) here = dropped(here);
    if (here && (here.id || "") === (child.id || "")) {
      const next = here.nextSibling;
      morph(here, child);
      here = next;
    } else {
      old.insertBefore(child, here);
    }
  }
  while (here) here = dropped(here);
}

function dropped(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function show(html) {
  // Not every browser holds the reader's place when something above it grows.
  const anchor = scrollY > 0 && [...results.children].find((child) => child.getBoundingClientRect().top >= 0);
  const top = anchor && anchor.getBoundingClientRect().top;
  const fresh = new DOMParser().parseFromString(html, "text/html").body;
  // The study's state and some buttons stand outside the results.
  for (const part of fresh.querySelectorAll("[data-outside]")) {
    part.remove();
    const old = document.getElementById(part.id);
    if (old) morph(old, part);
  }
  morphChildren(results, fresh);
  if (anchor?.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - top);
}

function say(text, lost = false) {
  if (status.textContent !== text) status.textContent = text;
  status.classList.toggle("lost", lost);
}

async function poll() {
  if (document.hidden) return setTimeout(poll, EVERY);
  try {
    const address = new URL(results.dataset.news, location);
    address.searchParams.set("seen", results.dataset.version);
    const response = await fetch(address, { signal: AbortSignal.timeout(60_000) });
    if (response.redirected || response.status === 404) return say("No longer live. Reload the page.", true);
    if (!response.ok) throw new Error(response.statusText);
    if (response.status === 200) {
      show(await response.text());
      results.dataset.version = response.headers.get("Results-Version");
    }
    if (response.status === 200 || response.headers.get("Results-Fresh") === "1") say("Live");
    setTimeout(poll, EVERY);
  } catch {
    say("Reconnecting…", true);
    setTimeout(poll, 3 * EVERY);
  }
}

if (!status.textContent) say("Live");
setTimeout(poll, EVERY);
