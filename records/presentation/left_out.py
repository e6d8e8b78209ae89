"""A page joins the menu by itself, unless its item was deleted or pointed elsewhere."""

from collections.abc import Iterable

from records import deletions
from records.models import LISTS, QUESTIONS, Kind, MenuItem, Record, Translation
from records.presentation.own_lists import own_lists


def own_pages() -> set[str]:
    free = Record.objects.filter(kind=Kind.PAGE).values_list("slug", flat=True)
    lists = set(own_lists(Translation.objects.all()))
    return {f"{name}/" for name in (*LISTS.values(), "cv", QUESTIONS, "contact", *free)} | lists


def _key(target: str) -> str:
    return deletions.key_of(MenuItem._meta.model_name, target)


def left_out(targets: Iterable[str]) -> set[str]:
    """Of pages that have no item, those that once had one."""
    keys = {_key(target): target for target in targets}
    return {keys[key] for key in deletions.Deletion.objects.filter(key__in=keys).values_list("key", flat=True)}


def follow_page(old: str, new: str) -> None:
    """A page with a new address keeps its place in the menu, or out of it."""
    if MenuItem.objects.filter(target=new).exists():
        return
    if not MenuItem.objects.filter(target=old).update(target=new) and left_out([old]):
        deletions.remember([_key(new)])
