"""The assistant's view of the site: each text without the owner's fee, private details and never-say names.

`redact` makes the view when a text is indexed, and `as_redacted` reads it. Whatever answers a question is built from
that view, so it has never seen the list, and a right guess at a name is like any name that the site lacks.
"""

from content.redaction.cutting import ELIDED, Redacted, as_redacted, redact, with_changes
from content.redaction.unsayable import PRIVATE, Unsayable, current_unsayable, never_say
from content.redaction.what_was_taken import Losses, losses, takings

__all__ = [
    "ELIDED",
    "PRIVATE",
    "Losses",
    "Redacted",
    "Unsayable",
    "as_redacted",
    "current_unsayable",
    "losses",
    "never_say",
    "redact",
    "takings",
    "with_changes",
]
