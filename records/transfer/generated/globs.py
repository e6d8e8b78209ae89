"""The path patterns of Hugo and Astro: `*`, `**`, `?`, `[a-z]` and `{a,b}`."""

import regex

PATTERN_SECONDS = 0.1  # for one of the site's own patterns
_PIECE = regex.compile(r"\*\*/|\*\*|\[[!^]?+[^\]]++\]|\\.|.", regex.S)
_SIGNS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", "}": ")"}


def glob_matches(pattern: str, path: str) -> bool | None:
    """Whatever the case. None for a pattern that we cannot read."""
    pieces, depth = [], 0
    for piece in _PIECE.findall(pattern):
        depth += (piece == "{") - (piece == "}")
        if piece[0] == "[" and piece[1:]:
            pieces.append(regex.sub(r"^\[!", "[^", piece))
        else:
            pieces.append("|" if piece == "," and depth else _SIGNS.get(piece) or regex.escape(piece[-1]))
    if regex.search(r"[?*+@!]\(|\$\{|\{\d++\.\.", pattern):
        return None
    try:
        return bool(regex.fullmatch("".join(pieces), path, regex.I, timeout=PATTERN_SECONDS))
    except (regex.error, TimeoutError):
        return None
