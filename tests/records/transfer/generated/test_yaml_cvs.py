import pytest

from records.models import Kind, Record
from tests.records.transfer.sites import page, text, warned

SITE = {"_config.yml": "title: Jo Bloggs\nauthor: Jo Bloggs"}
GRANTS = [{"years": "2021", "funder": "Fernwood Trust", "detail": "Research grant"}]
SERVICE = [{"title": "Reviewer", "institution": "Tide Letters", "year": "2020"}]


def test_an_award_keeps_its_year_and_a_grant_is_reported_and_is_no_award(load):
    awards = [{"year": "2023", "award": "Best talk", "detail": "At a conference"}]
    home = page("", "Hello. {{ site.data.awards }} {{ site.data.grants }}")
    data = {"_data/awards.yml": awards, "_data/grants.yml": GRANTS, "_data/social.yml": [{"name": "Mastodon"}]}
    said, award = warned(load(SITE | data | {"index.md": home}, accept=True)), text(kind=Kind.AWARD)
    assert (award.title, award.record.date, award.summary, award.draft) == (
        "Best talk",
        "2023",
        "At a conference",
        False,
    )
    assert "_data/grants.yml: grants: The site has no such section" in said and "social" not in said


@pytest.mark.parametrize(
    "shape",
    [
        lambda sections: sections,
        lambda sections: {"cv": {"sections": sections}},
        lambda sections: [{"title": title, "contents": contents} for title, contents in sections.items()],
    ],
    ids=["at the top", "RenderCV", "al-folio"],
)
def test_no_section_of_a_cv_file_vanishes_silently(load, shape):
    sections = {"Academic service": SERVICE, "Funding": GRANTS, "Sea time": GRANTS}
    said = warned(load(SITE | {"_data/cv.yml": shape(sections), "cv.md": page("title: CV\nlayout: cv")}))
    assert text(kind=Kind.VOLUNTEER).organisation == "Tide Letters" and not Record.objects.filter(kind=Kind.AWARD)
    assert "Funding: The site has no such section" in said and "Sea time: The site has no such section" in said


def test_a_section_with_unknown_keys_is_reported(load):
    said = warned(load(SITE | {"_data/cv.yml": {"service": [{"what": "Reviewer"}]}, "cv.md": page("title: CV")}))
    assert "_data/cv.yml: service: Its entries were not understood" in said
