"use strict";
// The page works without this. It adds search as you type, a copy button, and refreshing in place.
const form = document.querySelector("form");
const isLive = "live" in document.body.dataset;
const refreshSeconds = 30;
let lastTouched = 0;

function filterCards() {
  const words = form ? form.q.value.toLowerCase().split(/\s+/).filter(Boolean) : [];
  for (const card of document.querySelectorAll(".cards li")) {
    const text = words.length ? card.textContent.toLowerCase() : "";
    card.hidden = !words.every((word) => text.includes(word));
  }
  for (const hour of document.querySelectorAll(".hour")) hour.hidden = !hour.querySelector("li:not([hidden])");
}

// A wall display follows the clock, but never while somebody is reading.
function followNow() {
  const marker = document.getElementById("now");
  const isFarDown = marker && marker.getBoundingClientRect().top + scrollY > innerHeight * 0.7;
  if (isFarDown && !location.hash && Date.now() - lastTouched > 300_000) marker.scrollIntoView();
}

async function refresh() {
  try {
    const reply = await fetch(location.href, { cache: "no-cache", signal: AbortSignal.timeout(20_000) });
    if (!reply.ok) throw new Error(reply.statusText);
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("main");
    const main = document.querySelector("main");
    const focused = main.contains(document.activeElement) && document.activeElement.getAttribute("href");
    if (main.querySelector(".undated[open]")) fresh.querySelector(".undated")?.setAttribute("open", "");
    main.replaceWith(fresh);
    [...fresh.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
    filterCards();
    followNow();
  } catch {
    document.getElementById("offline").hidden = false;
  }
}

for (const button of document.querySelectorAll(".copy")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const address = button.previousElementSibling;
    address.select();
    // The clipboard API is missing over plain http.
    if (navigator.clipboard) await navigator.clipboard.writeText(address.value);
    else document.execCommand("copy");
    button.textContent = "Copied";
  });
}

if (form) {
  form.hidden = false;
  form.addEventListener("input", filterCards);
  if (!isLive) form.addEventListener("submit", (event) => event.preventDefault());
}
for (const kind of ["wheel", "touchstart", "keydown", "pointerdown"]) {
  addEventListener(kind, () => (lastTouched = Date.now()), { passive: true });
}
if (isLive) setInterval(refresh, refreshSeconds * 1000);
followNow();
