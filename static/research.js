// Conveniences only: every page works without this file.
for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const field = document.getElementById(button.dataset.copy);
    field.select();
    // The clipboard API is missing over plain HTTP, as on an office network.
    await (navigator.clipboard?.writeText(field.value) ?? document.execCommand("copy"));
    button.textContent = "Copied";
  });
}

for (const input of document.querySelectorAll("[data-max-bytes]")) {
  input.addEventListener("change", () => {
    const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
    input.setCustomValidity(bytes > input.dataset.maxBytes || input.files.length > 500 ? input.dataset.tooLarge : "");
    input.reportValidity();
  });
}

// A double click would send a file, or start a job, twice. The pause must end by itself, because not every browser
// tells a page that its Stop button was pressed.
for (const form of document.querySelectorAll("form[method=post]")) {
  form.addEventListener("submit", (event) => {
    if (form.ariaBusy === "true") return event.preventDefault();
    form.ariaBusy = "true";
    setTimeout(() => (form.ariaBusy = null), 2000);
  });
}

// The browser cannot point at a wrong value inside a folded group.
document.addEventListener("invalid", (event) => event.target.closest("details")?.setAttribute("open", ""), true);

for (const box of document.querySelectorAll("[data-poll]")) {
  const poll = async () => {
    const news = await fetch(box.dataset.poll).then((response) => response.json()).catch(() => ({}));
    if (news.go) return location.replace(news.go);
    if (news.html) box.innerHTML = news.html;
    setTimeout(poll, 1000);
  };
  setTimeout(poll, 500);
}

// One after another, so that a long list of studies keeps at most one of the server's threads busy.
(async () => {
  for (const place of document.querySelectorAll("[data-fetch]")) {
    const response = await fetch(place.dataset.fetch).catch(() => null);
    if (response?.ok && !response.redirected) place.innerHTML = await response.text();
  }
})();
