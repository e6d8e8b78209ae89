// Where the chat stands. On this site's pages it is in the document. The widget fills this in before it loads the panel.

export const place = {
  root: document,
  server: "", // the origin that a path belongs to, if it is not the page's
  dir: document.dir,
  settings: null,
  hidesText: () => false, // whether the panel, though it stands beside the page, lies over its text
};
