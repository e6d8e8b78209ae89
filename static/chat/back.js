// While the chat covers the page it has a history entry of its own, so that Back closes it and stays on the page.

const MARK = "vouchfolioChat";
const PATIENCE_MS = 1000; // a frame may be forbidden to go back, and then no event comes

export const onChatEntry = () => Boolean(history.state?.[MARK]);

// Returns a function to call after opening or closing. It resolves once the history agrees with `covers()`.
export function followHistory({ covers, open, close }) {
  let stepping = null; // a step back that we asked for
  let arrived = null;

  async function settle() {
    await stepping;
    // A host page's router keeps its own state there.
    if (covers() && !onChatEntry()) history.pushState({ ...history.state, [MARK]: true }, "");
    if (covers() || !onChatEntry()) return;
    stepping ??= new Promise((resolve) => {
      const done = () => {
        clearTimeout(timer);
        stepping = arrived = null;
        resolve();
      };
      const timer = setTimeout(done, PATIENCE_MS);
      arrived = () => setTimeout(done); // the browser restores the scroll position after the event
      history.back();
    });
    await stepping;
  }

  let address = location.href;
  addEventListener("popstate", (event) => {
    // The page has not changed, and a router that heard of this would load it again.
    if (arrived || (covers() && location.href === address)) event.stopImmediatePropagation();
    if (arrived) arrived();
    else if (onChatEntry()) open();
    else if (covers()) close();
  }, { capture: true });

  return () => {
    address = location.href;
    return settle();
  };
}
