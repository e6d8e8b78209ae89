"""Small invented sites in the layouts of common themes."""

from tests.records.transfer.sites import page, picture

PDF = b"%PDF-1.4\n%%EOF\n"
PROSE = (
    "I have measured the tides of the northern estuary every morning since the spring of 2019, whatever the weather."
)
BIBTEX = r"""
@string{jt = "Journal of Tides"}
@Article{vell2021,
  title = {Ebb \& Flow at 5\% in {T}roms{\o}},
  author = {Vell, Omar and M{\"u}ller, J{\'e}r{\^o}me and van der Berg, Ana},
  journal = jt, year = 2021, month = mar, volume = {7}, pages = {11--19},
  doi = {https://doi.org/10.1234/ebb.7}, pdf = {ebb.pdf}, code = {https://example.org/ebb},
  abstract = {We measured the ebb.}, selected = {true}, file = {/home/omar/ebb.pdf}
}
"""
AL_FOLIO = {
    "_config.yml": """
title: blank
first_name: Omar
last_name: Vell
url: https://omar.example
permalink: /blog/:year/:title/
include: [_pages]
exclude: [_posts/old]
collections: {news: {output: true}, projects: {output: true}, books: {output: false}}
scholar: {bibliography: papers.bib}
""",
    "_data/socials.yml": """
email: omar@omar.example
github_username: ovell
orcid_id: 0000-0001
scholar_userid: qc6CJjYAAAAJ
""",
    "_data/cv.yml": """
- title: General Information
  type: map
  contents: [{name: Full Name, value: Omar Vell}, {name: Date of Birth, value: 1990-02-03}]
- title: Education
  type: time_table
  contents: [{title: PhD, institution: Aldermoor, year: 2019}]
- title: Experience
  type: time_table
  contents: [{title: Surveyor, institution: Tidewell, year: 2020 - present, description: [Mapped the **bay**.]}]
- {title: Sea shanties, type: list, contents: [Haul away]}
""",
    "_pages/about.md": page(
        "permalink: /\nsubtitle: Surveyor of <b>tides</b>\nprofile: {image: me.png}",
        f"{PROSE} See [my papers](/publications/) and [a post]({{% post_url 2021-03-14-ebb %}}).",
    ),
    "_pages/publications.md": page(
        "title: papers\npermalink: /publications/\nnav: true\nnav_order: 2", "{% bibliography %}"
    ),
    "_pages/cv.md": page("title: cv\nlayout: cv\npermalink: /cv/\nnav: true\nnav_order: 1\ncv_pdf: cv.pdf", ""),
    "_pages/shed.md": page("title: My shed\npermalink: /shed/", f"{PROSE} [Gone](/nowhere/)"),
    "_bibliography/papers.bib": BIBTEX,
    "_bibliography/reading.bib": "@book{x, title={Not mine}, author={Other, Ann}}",
    "_news/one.md": page("date: 2024-05-01\ninline: true", "The **gauge** is back."),
    "_posts/2021-03-14-ebb.md": page("title: Ebb\nmood: salty"),
    "_posts/old/2015-01-01-diary.md": page("title: Diary"),
    "_posts/undated.md": page("title: Undated"),
    "_books/novel.md": page("title: A novel"),
    "_projects/1_project.md": page("title: project 1", "Lorem ipsum dolor sit amet."),
    "assets/img/me.png": picture(),
    "assets/pdf/ebb.pdf": PDF,
    "assets/pdf/cv.pdf": PDF + b"% cv",
}
ACADEMICPAGES = {
    "_config.yml": """
name: &name Omar Vell
url: https://omar.example
include: [_pages]
author: {name: *name, avatar: me.png, bio: Surveyor of tides, github: ovell, twitter: academicpages}
collections: {talks: {output: true, permalink: "/:collection/:path/"}, publications: {output: true}}
""",
    "_data/navigation.yml": "main:\n- {title: Lectures, url: /talks/}\n- {title: Lab, url: 'https://lab.example/'}",
    "_data/cv.json": {"basics": {"name": "Your Sidebar Name"}, "education": [{"institution": "GitHub University"}]},
    "_pages/about.md": page("permalink: /\nredirect_from: [/about.html]", PROSE),
    "_pages/talks.html": page(
        "title: Talks\npermalink: /talks/",
        f"<p>{PROSE}</p><h2>Invited</h2>\n{{% for post in site.talks %}}{{% include one.html %}}{{% endfor %}}",
    ),
    "_talks/2999-01-02-quay.md": page("title: On quays\ntype: Keynote\nvenue: Port Days\nlocation: Brest"),
    "_talks/2020-01-02-quay.md": page("title: On piers\nvenue: Port Days\nslidesurl: https://omar.example/files/s.pdf"),
    "_publications/2020-ebb.md": page(
        "title: Ebb\npermalink: /publication/ebb\ndate: 2020-03-01\nvenue: <i>Tides</i> 7\nauthors: Vell, O., Quill, A."
        "\npaperurl: https://doi.org/10.1234/ebb"
    ),
    "images/me.png": picture(),
    "files/s.pdf": PDF,
}
HUGO_BLOX = {
    "config/_default/hugo.yaml": (
        "baseURL: https://omar.example/site/\npermalinks: {event: '/talk/:slug/'}\nignoreFiles: ['_cache/']"
    ),
    "config/_default/menus.yaml": (
        "main:\n- {name: Papers, url: '#publications', weight: 2}\n- {name: Now, url: now/, weight: 1}"
    ),
    "content/_index.md": page(
        "sections:\n- {block: markdown, content: {title: Aims, text: Chart it all.}}\n- block: hero", ""
    ),
    "content/authors/admin/_index.md": page(
        """title: Omar Vell
role: Surveyor
superuser: true
profiles: [{icon: at-symbol, url: 'mailto:omar@omar.example'}, {icon: brands/github, url: 'https://github.com/ovell'}]
education: [{area: PhD Geodesy, institution: Aldermoor, date_start: 2016-01-01, date_end: 2019-12-31}]
work: [{position: Surveyor, company_name: Tidewell, date_start: 2020-01-01, date_end: ''}]
skills: [{name: Field, items: [{name: Sonar, percent: 80}]}]
interests: [Tides]""",
        PROSE,
    ),
    "content/authors/admin/avatar.png": picture(),
    "content/publication/ebb/index.md": page(
        "title: Ebb\nauthors: [admin, Ada Quill]\ndate: 2999-01-01\npublishDate: 2020-01-01\npublication: In *Tides*"
        "\nabstract: We measured it.\nurl_pdf: ebb.pdf\nurl_code: https://example.org/ebb",
        "",
    ),
    "content/publication/ebb/ebb.pdf": PDF,
    "content/publication/ebb/cite.bib": "@article{ebb, title={Ebb}}",
    "content/event/quay/index.md": page("title: On Quays!\nevent: Port Days\ndate: 2020-01-02"),
    "content/now.md": page("title: Now", f'{PROSE} [Ebb]({{{{< relref "/publication/ebb" >}}}})'),
    "content/post/_cache/old.md": page("title: Old"),
}
ASTRO = {
    "astro.config.mjs": (
        "export default {site: 'https://omar.example', redirects: {'/old/[...slug]': '/notes/[...slug]'}}"
    ),
    "src/consts.ts": "export const SITE = {author: 'Omar Vell'};\nexport const NAV = [{label: 'Me', href: '/about'}];",
    "src/pages/notes/[...slug].astro": "---\nconst all = await getCollection('blog');\n---\n<Content />",
    "src/pages/about.astro": (
        f'---\nconst n = 3;\n---\n<Layout title="About">\n  <p>{PROSE}</p>\n  <p>Of {{n}}.</p>\n</Layout>'
    ),
    "src/content/blog/Low Water.mdx": page("title: Low water\npubDate: 11/1/23"),
    "src/content/blog/_ideas/next.md": page("title: Next"),
    "src/content/diary/monday.md": page("title: Monday"),
}
