// The browser's history. Going back to an entry brings back its scroll position and its focus.

const leftPlaces = new Map();
let shownEntry = null;

// Notes where the reader was in the entry that they have left. Returns their earlier place in this one, if any.
function enterEntry(view, hasCase) {
  const left = shownEntry;
  // Such an entry holds only a case, which is opened over the entry before it.
  const isOverlay = hasCase && left !== null && !left.hasCase && left.view === view;
  if (!history.state) history.replaceState({ key: Math.random(), isOverlay }, "");
  const { key } = history.state, hasMoved = left === null || left.key !== key;
  if (hasMoved && left) leftPlaces.set(left.key, { scroll: window.scrollY, focus: document.activeElement });
  shownEntry = { key, view, hasCase };
  return hasMoved ? leftPlaces.get(key) || history.state.place : null;
}

function returnTo({ scroll, focus }) {
  if (focus && focus.isConnected) focus.focus({ preventScroll: true });
  window.scrollTo(0, scroll);
}

function keepPlaces() {
  history.scrollRestoration = "manual";
  window.addEventListener("beforeunload", () =>
    history.replaceState({ ...history.state, place: { scroll: window.scrollY } }, ""));
  // Not every browser gives a link the focus when it is clicked.
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("a");
    if (link) link.focus({ preventScroll: true });
  });
}
