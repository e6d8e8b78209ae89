"""Which questions a chat model is spared. In doubt it reads the site, since our own reading may be what is wrong."""

from collections.abc import Sequence

from assistant.answering.candidates import Scene
from assistant.answering.choose import SURE_ENOUGH_TO_STOP, Weighed
from assistant.answering.from_search import about_the_owner
from assistant.answering.replies import Fact, Reply


def _off_the_subject(weighed: Sequence[Weighed], scene: Scene) -> bool:
    """Search found no evidence, nothing in the question points to the owner, and no other reply is even related."""
    searches = [one.candidate for one in weighed if one.candidate.retrieval]
    if not searches or any(one.retrieval.supported or about_the_owner(one.query) for one in searches if one.retrieval):
        return False
    found = (one for one in weighed if one.candidate.reply.found)
    return all(one.probability < scene.asked.site.related_threshold for one in found)


def needs_no_model(reply: Reply, weighed: Sequence[Weighed], scene: Scene) -> bool:
    if not scene.records.entries or _off_the_subject(weighed, scene):
        return True
    if not weighed or reply is not weighed[0].candidate.reply:
        return False
    if reply.fixed and reply.found:  # a courtesy, or how to get in touch
        return True
    computed = any(isinstance(line, Fact) and line.cited and not line.lead_in for line in reply.lines)
    named = all(subject.named for subject in weighed[0].candidate.query.wanted)
    return (computed or (reply.fixed and named)) and weighed[0].probability >= SURE_ENOUGH_TO_STOP
