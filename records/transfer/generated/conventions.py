"""Where themes keep each fact. To read another theme, add its names here."""

# A path starts at `site` (the settings), `author` (the owner's own file), `home` or `about` (their front matter),
# `data` (a data file), or `code` (the strings in Astro's scripts). The first that holds a value counts.
_AUTHORS = (
    "author",
    "site.author",
    "site.params.author",
    "site.owner",
    "site.params.profile",
    "data.profile",
    "data.author",
)
PERSON = {
    "name": (
        *(
            "author.name.display",
            *(f"{place}.name" for place in _AUTHORS),
            "author.title",
            "site.author",
            "site.params.author",
        ),
        *("site.social.name", "site.params.profileMode.title", "code.author", "code.AUTHOR_NAME", "code.SITE_AUTHOR"),
    ),
    "label": (
        *("author.role", *(f"{place}.{key}" for place in _AUTHORS for key in ("headline", "position", "tagline"))),
        *("home.subtitle", "site.params.profileMode.subtitle", "site.params.info", "site.position", "site.tagline"),
    ),
    "summary": (
        *(f"{place}.{key}" for place in _AUTHORS for key in ("bio", "description")),
        *(
            "site.params.homeInfoParams.content",
            "site.params.homeIntroContent",
            "site.description",
            "site.params.description",
        ),
        *("site.params.info.description", "code.bio", "code.SITE_DESCRIPTION", "code.description", "code.desc"),
    ),
    "image": (
        *(f"{place}.{key}" for place in _AUTHORS for key in ("avatar", "image", "photo")),
        *("home.profile.image", "about.profile.image", "site.avatar", "site.params.avatar", "site.params.avatarURL"),
        *("site.params.profileMode.imageUrl", "site.params.sidebar.avatar.src", "code.avatar"),
    ),
    "email": (
        *(f"{place}.email" for place in _AUTHORS),
        *(
            "data.socials.email",
            "site.email",
            "site.social.email",
            "site.params.email",
            "site.params.social.email",
            "code.email",
            "contact.email",
        ),
    ),
    "location": (*(f"{place}.location" for place in _AUTHORS), "site.location", "site.params.location"),
    "x-organisation": ("author.organizations.name", "author.affiliations.name", "site.author.employer"),
    "x-file": ("data.socials.cv_pdf", "cv.cv_pdf", "site.author.cv", "site.cv_pdf"),
}
# These name the owner only if they read like a person's name.
PERHAPS_NAMES = (
    "site.name",
    "site.title",
    "home.title",
    "site.params.copyright.holder",
    "code.SITE_TITLE",
    "code.name",
    "code.title",
)
# Tables of handles by network, and lists of links.
PROFILES = (
    *_AUTHORS,
    *(f"{place}.{key}" for place in _AUTHORS for key in ("social", "profiles", "links", "socialNetworks")),
    *(
        "data.socials",
        "data.social",
        "site",
        "site.social",
        "site.social.links",
        "site.social_links",
        "site.footer-links",
    ),
    *("site.minima.social_links", "site.params", "site.params.social", "site.params.socialIcons", "site.menu.social"),
)
AUTHOR_FILES = ("authors/me", "authors/admin")  # among the data files
PORTRAITS = (
    r"(?:(?:assets|static|public|src|images|img|media)/)++"
    r"(?:authors/me|avatar|profile|portrait|headshot|me)\.(?:jpe?g|png|webp)"
)
CV_FILES = r"(?:^|[/_ -])(?:cv|resume|résumé|curriculum)[^/]*\.pdf"
# By the key, less an ending such as "_username": the network's name, and the address of a profile there.
NETWORKS = {
    "github": ("GitHub", "https://github.com/{}"),
    "gitlab": ("GitLab", "https://gitlab.com/{}"),
    "codeberg": ("Codeberg", "https://codeberg.org/{}"),
    "bitbucket": ("Bitbucket", "https://bitbucket.org/{}"),
    "linkedin": ("LinkedIn", "https://www.linkedin.com/in/{}"),
    "twitter": ("X", "https://x.com/{}"),
    "x": ("X", "https://x.com/{}"),
    "bluesky": ("Bluesky", "https://bsky.app/profile/{}"),
    "mastodon": ("Mastodon", "https://{}"),
    "instagram": ("Instagram", "https://www.instagram.com/{}"),
    "facebook": ("Facebook", "https://www.facebook.com/{}"),
    "youtube": ("YouTube", "https://www.youtube.com/@{}"),
    "medium": ("Medium", "https://medium.com/@{}"),
    "telegram": ("Telegram", "https://t.me/{}"),
    "keybase": ("Keybase", "https://keybase.io/{}"),
    "kaggle": ("Kaggle", "https://www.kaggle.com/{}"),
    "dribbble": ("Dribbble", "https://dribbble.com/{}"),
    "stackoverflow": ("Stack Overflow", "https://stackoverflow.com/users/{}"),
    "scholar": ("Google Scholar", "https://scholar.google.com/citations?user={}"),
    "googlescholar": ("Google Scholar", "https://scholar.google.com/citations?user={}"),
    "orcid": ("ORCID", "https://orcid.org/{}"),
    "researchgate": ("ResearchGate", "https://www.researchgate.net/profile/{}"),
    "semanticscholar": ("Semantic Scholar", "https://www.semanticscholar.org/author/{}"),
    "scopus": ("Scopus", "https://www.scopus.com/authid/detail.uri?authorId={}"),
    "dblp": ("dblp", "https://dblp.org/pid/{}"),
    "arxiv": ("arXiv", "https://arxiv.org/a/{}"),
    "pubmed": ("PubMed", "https://pubmed.ncbi.nlm.nih.gov/?term={}"),
    "hal": ("HAL", "https://cv.hal.science/{}"),
}
# What goes with a paper, a talk or a project: the link's name, by its key less "url".
MATERIALS = {
    **{name.lower(): name for name in ("PDF", "Code", "Slides", "Poster", "Video", "Dataset", "Paper", "Preprint")},
    **{name.lower(): name for name in ("Website", "Project", "Source", "Blog", "Demo", "GitHub", "arXiv")},
    **{"html": "Paper", "supp": "Supplement", "repo": "Code", "repository": "Code", "external": "Website"},
}

# Keys and data files that are no part of a CV, though a CV may have such a heading, or they have dates.
NO_SECTIONS = r"social|link|nav|menu|^(?:cv|author|media|misc|other|blog|post|comment)s?$"
# Data files that hold jobs and degrees in one list.
TIMELINES = r"(?:career[-_]?)?(?:timeline|journey)|history"
# The generator's own settings, which say nothing of the owner.
MACHINERY = ("languages", "collections", "defaults")
# An entry's fields, by the record's name for each.
CV_FIELDS = {
    "title": (
        "position",
        "role",
        "degree",
        "studyType",
        "course",
        "title",
        "language",
        "name",
        "label",
        "bullet",
        "area",
    ),
    "organisation": (
        *("company", "company_name", "institution", "organization", "organisation", "employer", "school", "awarder"),
        *("issuer", "provider", "publisher", "journal", "publication", "venue", "funder", "name"),
    ),
    "subtitle": ("area", "field", "level", "fluency", "department"),
    "location": ("location",),
    "summary": ("summary", "description", "maindescription", "subtitle", "reference", "detail"),
    "highlights": ("highlights", "description", "courses"),
    "tags": ("keywords", "tags", "details", "items"),
    "score": ("score", "gpa", "grade"),
    "authors": ("authors",),
    "doi": ("doi",),
    "url": ("url", "link", "company_url", "institution_url", "certificate_url", "organization_url"),
    "start": ("start_date", "date_start", "start", "start_year", "from"),
    "end": ("end_date", "date_end", "end", "end_year", "to"),
    "date": ("date", "release_date", "year", "years", "dates", "period"),
}
# Hugo Blox builds a page of blocks. Those with entries of their own, by the heading that says what they are.
BLOCKS = {
    "experience": "experience",
    "accomplishments": "certificates",
    "skills": "skills",
    "features": "",
    "featurette": "",
}
LIST_BLOCKS = r"about|biography|^resume-|collection|pages|portfolio|featured|contact|tag_cloud"  # they show other files
PROSE_BLOCKS = ("markdown", "blank", "custom")
# A page that lists these is the section that shows them here.
LIST_NAMES = {
    "resume": "cv",
    "experience": "cv",
    "year-archive": "articles",
    "archive": "articles",
    "archives": "articles",
}
FEEDS = ("feed.xml", "index.xml", "atom.xml", "rss.xml", "feed")
