// Confirmation dialogs, keyboard shortcuts, and the refresh of the elements marked data-live.
"use strict";

document.addEventListener("submit", (event) => {
  const message = event.target.dataset.confirm;
  if (message && !confirm(message)) event.preventDefault();
});

document.addEventListener("click", (event) => {
  if (event.target.matches("[data-back]")) history.back();
  for (const menu of document.querySelectorAll(".menu[open]")) {
    menu.open = menu.contains(event.target);
  }
});

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu[open]");
  const search = document.querySelector("[role=search] input");
  if (event.key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  } else if (event.key === "/" && search && !event.target.matches("input, select")) {
    event.preventDefault();
    search.select();
  }
});

function isInUse(element) {
  const selection = getSelection();
  return (
    element.querySelector("details[open], :focus-visible, :active") ||
    (!selection.isCollapsed && selection.containsNode(element, true))
  );
}

async function refreshLiveElements() {
  const response = await fetch(location.href);
  if (!response.ok) throw new Error(response.statusText);
  const latestDocument = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const current of document.querySelectorAll("[data-live]")) {
    const next = latestDocument.getElementById(current.id);
    if (next && !next.isEqualNode(current) && !isInUse(current)) current.replaceWith(next);
  }
  document.dispatchEvent(new Event("refreshed"));
}

async function startRefreshLoop() {
  const offline = document.getElementById("offline");
  let elapsedMillis = 0;
  while (document.querySelector("[data-live]")) {
    // Poll less often when responses are slow.
    await new Promise((resolve) => setTimeout(resolve, Math.max(2000, Math.min(30000, 5 * elapsedMillis))));
    if (document.hidden) continue;
    const start = performance.now();
    offline.hidden = await refreshLiveElements().then(() => true, () => false);
    elapsedMillis = performance.now() - start;
  }
}

startRefreshLoop();
