const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function filter(facet, name) {
  for (const item of all("[data-facets]")) item.hidden = !!facet && !item.dataset.facets.split(" ").includes(facet);
  for (const group of all("[data-group]")) group.hidden = !!facet && all("[data-facets]", group).every((item) => item.hidden);
  for (const tile of all(".tile")) tile.setAttribute("aria-pressed", tile.dataset.filter === facet);
  Object.assign(document.getElementById("unfilter"), { hidden: !facet, textContent: `Only ${name} ×` });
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
function reveal(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  if (!target?.closest("[hidden]")) return;
  filter("");
  target.scrollIntoView();
}

addEventListener("click", ({ target }) => {
  const control = target.closest("[data-filter], .copy, a");
  if (control?.matches(".copy")) copy(control);
  else if (control?.matches("a")) reveal(control.hash);
  else if (control) filter(control.ariaPressed === "true" ? "" : control.dataset.filter, control.lastChild.textContent);
});
addEventListener("hashchange", () => reveal(location.hash));

let unfolded = [];
addEventListener("beforeprint", () => (unfolded = all("details:not([open])")).forEach((part) => (part.open = true)));
addEventListener("afterprint", () => unfolded.forEach((part) => (part.open = false)));
