// What one tab keeps between pages. Where storage is blocked or full, it is simply forgotten.

export function remember(name, value) {
  try {
    sessionStorage.setItem(`vouchfolio.${name}`, JSON.stringify(value));
  } catch {}
}

export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`vouchfolio.${name}`));
  } catch {
    return null;
  }
}
