"""What a token is. Questions (`spaced`), the gate (`Tokens`) and search (`words`) all cut text by these definitions."""

import regex

from records.languages import languages

_SCRIPTS = {found.script for found in languages().values() if found.table("text")["segmenter"] != "spaces"}
_UNSPACED = "".join(rf"\p{{{script}}}" for script in sorted({"Han", *_SCRIPTS}))

UNSPACED = f"[{_UNSPACED}]"  # a character of a script that puts no space between words
LETTER = rf"[^\P{{L}}{_UNSPACED}]|\p{{M}}"  # a letter or an accent of any other script
_NAME_END = r"(?:\+\+|#)(?!\w)"  # C++, C#
_LATIN = r"\p{Latin}[\p{Latin}\p{M}\u00ad]*+(?:\+\+|#(?!\d))?"
_NOT_LATIN = rf"(?:(?!\p{{Latin}})(?:{LETTER}|\u200d))++"
_NUMBER = r"\d++(?:[.,٫٬]\d++|(?<=(?<!\d)\d{1,3})[،'’]\d{3}(?!\d))*+"
# After any other number, raised digits are more likely a footnote's mark.
_POWER = r"(?:10|2)⁻?[⁰¹²³⁴-⁹]{1,2}+"
_SMALL_LABEL = r"(?<=[A-Za-z])[₀-₉]++|(?<=(?<!\p{L})[A-Za-z]{1,2})[²³]"  # CO₂ and m² are also typed CO2 and m2
_MARK = r"[\p{Sc}%٪％.,;:!?()|/—–\n،؛؟।。，、；：！？（）]"
_RARE_MARK = r"[¿¡{}×÷=]|(?<=[0-9x)] ?)[+*^](?= ?[0-9x(])"

# A token is one character of a script without spaces, a word in one alphabet, a number with its separators, or a mark.
TOKEN = regex.compile(f"{UNSPACED}|{_LATIN}|{_NOT_LATIN}|{_POWER}|{_SMALL_LABEL}|{_NUMBER}|{_MARK}")
# A question's arithmetic signs and opening marks are tokens too, since they show a sum to solve or start a clause.
QUESTION_TOKEN = regex.compile(f"{TOKEN.pattern}|{_RARE_MARK}")
# Search keeps letters and digits that touch together, as in "bm25", and leaves unspaced runs to a segmenter.
WORD = regex.compile(rf"{UNSPACED}++|(?:{LETTER}|[^\P{{N}}{_UNSPACED}])++(?:(?<=[a-z]){_NAME_END})?")
