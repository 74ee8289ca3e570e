const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// The address holds the whole view: the filter in ?only=, and the claim after #.
function show() {
  const wanted = new URLSearchParams(location.search).get("only");
  const tile = all(".tile").find((tile) => tile.dataset.filter === wanted);
  const facet = tile?.dataset.filter ?? "";
  for (const item of all("[data-facets]")) item.hidden = !!facet && !item.dataset.facets.split(" ").includes(facet);
  for (const group of all("[data-group]")) group.hidden = !!facet && all("[data-facets]", group).every((item) => item.hidden);
  for (const tile of all(".tile")) tile.setAttribute("aria-pressed", tile.dataset.filter === facet);
  for (const button of all("#unfilter")) Object.assign(button, { hidden: !facet, textContent: `Only ${tile?.lastChild.textContent} ×` });
}

function filter(facet, hash = "") {
  history.replaceState(null, "", location.pathname + (facet ? `?only=${facet}` : "") + hash);
  show();
}

async function copy(button) {
  const code = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    // A page served over plain HTTP has no clipboard.
    getSelection().selectAllChildren(code);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

// A link must reach its target even when the filter hides it.
function arrive() {
  show();
  // Unlike decodeURIComponent, this never throws.
  const target = document.getElementById(new URLSearchParams(`id=${location.hash.slice(1)}`).get("id") || null);
  if (target?.closest("[hidden]")) filter("", location.hash);
  target?.scrollIntoView();
}

addEventListener("click", ({ target }) => {
  const control = target.closest("[data-filter], .copy");
  if (control?.matches(".copy")) copy(control);
  else if (control) filter(control.getAttribute("aria-pressed") === "true" ? "" : control.dataset.filter);
});
addEventListener("popstate", arrive);
arrive();

let unfolded = [];
addEventListener("beforeprint", () => (unfolded = all("details:not([open])")).forEach((part) => (part.open = true)));
addEventListener("afterprint", () => unfolded.forEach((part) => (part.open = false)));
