"""One invented person's site and career, in every form that the importers read, at any size.

The sentences are those of benchmarks/sites, shuffled, so that the text is prose and no two passages are the same.
"""

import csv
import json
import random
import shutil
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path

from records.text.sentences import sentence_spans
from tests.invented_files import BOLD, HEADING, PLAIN, drawn_pdf, paragraph, word_file

SITES = Path(__file__).parent / "sites"
PERSON = SITES / "backend"
ARTICLES, JOBS = 50, 8  # at the usual size
LISTING = "```sql\nSELECT day, sum(total) FROM orders GROUP BY day;\n```"
_GENERATORS = {
    "Jekyll": ("_config.yml", "title: Notes\n", "_posts/{date}-{slug}.md"),
    "Hugo": ("hugo.toml", 'title = "Notes"\n', "content/posts/{slug}.md"),
    "Astro": ("astro.config.mjs", "export default {}\n", "src/pages/posts/{slug}.md"),
}


@cache
def _sentences() -> list[str]:
    lines = (line for file in sorted(SITES.glob("*/site/*/*.md")) for line in file.read_text().splitlines())
    prose = [line for line in lines if len(line) > 120 and line.isascii() and line[0].isalpha() and ": " not in line]
    return [line[start:end] for line in prose if "](" not in line for start, end in sentence_spans(line, "en")]


@dataclass(frozen=True)
class _Post:
    slug: str
    title: str
    date: str
    sections: list[str]

    def markdown(self) -> str:
        body = "\n\n".join(f"## Part {number}\n\n{text}" for number, text in enumerate(self.sections, 1))
        return f"---\ntitle: {json.dumps(self.title)}\ndate: {self.date}\ntags: [notes]\n---\n{body}\n\n{LISTING}\n"

    def html(self, onward: str) -> str:
        body = "".join(f"<h2>Part {n}</h2><p>{escape(text)}</p>" for n, text in enumerate(self.sections, 1))
        head = f'<html lang="en"><title>{escape(self.title)}</title><nav><a href="{onward}">Next</a></nav>'
        return f"{head}<main><h1>{escape(self.title)}</h1>{body}</main>"


def _write(file: Path, content: str | bytes) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return file


class Exports:
    def __init__(self, folder: Path, times: int) -> None:
        self._folder, self._times, self._chance = folder, times, random.Random(times)
        self._jobs = [
            {"name": f"Harbour {n} Ltd", "position": "Senior Surveyor", "summary": self._prose(1)[:110]}
            | {"startDate": f"{2024 - n // 2}-0{7 - n % 2 * 6}", "endDate": f"{2024 - n // 2}-{12 - n % 2 * 6:02}"}
            for n in range(JOBS * times)
        ]

    def _prose(self, sentences: int) -> str:
        return " ".join(self._chance.sample(_sentences(), sentences))

    def _posts(self, name: str) -> list[_Post]:
        def post(n: int) -> _Post:
            title, date = " ".join(self._prose(1).split()[:6]), f"{2010 + n % 15}-0{1 + n % 9}-1{n % 10}"
            return _Post(f"{name}-{n}", title, date, [self._prose(5) for _ in range(6)])

        return [post(n) for n in range(ARTICLES * self._times)]

    def site(self) -> Path:
        folder = shutil.copytree(PERSON / "site", self._folder / "site")
        for post in self._posts("notes"):
            _write(folder / "articles" / f"{post.slug}.md", post.markdown())
        return folder

    def pages(self) -> dict[str, str]:
        """A built site, by address."""
        posts = self._posts("built")
        paths = ["/", *(f"/posts/{post.slug}/" for post in posts[1:])]
        return {path: post.html(paths[n - 1]) for n, (path, post) in enumerate(zip(paths, posts, strict=True))}

    def _sources(self, generator: str) -> Path:
        folder, (settings, text, place) = self._folder / generator, _GENERATORS[generator]
        _write(folder / settings, text)
        for post in self._posts(generator.lower()):
            _write(folder / place.format(date=post.date, slug=post.slug), post.markdown())
        return folder

    def _built(self) -> Path:
        for path, page in self.pages().items():
            _write(self._folder / f"built{path}index.html", page)
        return self._folder / "built"

    def _bibliography(self) -> Path:
        entries = (
            f'@article{{paper{n}, title={{Tides of bay {n}}}, author={{Okonvale, Tobias and M{{\\"u}}ller, Eva}},'
            f" journal={{Coastal Notes}}, year={1990 + n % 35}, doi={{10.1000/{n}}}}}\n"
            for n in range(ARTICLES * self._times)
        )
        return _write(self._folder / "papers.bib", "".join(entries))

    def _linkedin(self) -> Path:
        file = _write(self._folder / "linkedin" / "Positions.csv", "")
        with file.open("w", newline="") as out:
            rows = csv.writer(out)
            rows.writerow(["Company Name", "Title", "Description", "Started On", "Finished On"])
            rows.writerows(job.values() for job in self._jobs)
        return file.parent

    def _resumes(self) -> dict[str, Path]:
        basics = {"name": "Tobias Okonvale"}
        items = [
            {"id": job["name"], "visible": True, "company": job["name"], "position": job["position"]}
            | {"date": f"{job['startDate']} - {job['endDate']}", "summary": f"<p>{escape(job['summary'])}</p>"}
            for job in self._jobs
        ]
        sections = {"experience": {"id": "experience", "name": "Experience", "visible": True, "items": items}}
        reactive = {"basics": basics, "sections": sections, "metadata": {"layout": [[["experience"], []]]}}
        return {
            "JSON Resume": _write(self._folder / "resume.json", json.dumps({"basics": basics, "work": self._jobs})),
            "Reactive Resume": _write(self._folder / "reactive.json", json.dumps(reactive)),
        }

    def _documents(self) -> dict[str, Path]:
        lines = [("Tobias Okonvale", "/Bold 20 Tf"), ("tobias@example.org", PLAIN), ("Experience", HEADING)]
        for job in self._jobs:
            dates = f"{job['startDate']} – {job['endDate']}"
            lines += [(f"{job['position']}, {job['name']}", BOLD), (dates, PLAIN), (f"- {job['summary']}", PLAIN)]
        sheets = (lines[start : start + 33] for start in range(0, len(lines), 33))
        pdf = drawn_pdf(*([(50, 40 + 20 * row, *line) for row, line in enumerate(sheet)] for sheet in sheets))
        word = word_file("".join(paragraph(escape(text), "" if look == PLAIN else "<w:b/>") for text, look in lines))
        marks = {PLAIN: "", BOLD: "### ", HEADING: "## "}
        markdown = "\n\n".join(marks.get(look, "# ") + text for text, look in lines)
        forms = {"A PDF CV": ("cv.pdf", pdf), "A Word CV": ("cv.docx", word), "A Markdown CV": ("cv.md", markdown)}
        return {form: _write(self._folder / name, content) for form, (name, content) in forms.items()}

    def others(self) -> dict[str, list[str]]:
        """The arguments of `import_site` for each form but the site folder and the live site."""
        sources = {name: self._sources(name) for name in _GENERATORS}
        paths = {**sources, "BibTeX": self._bibliography(), "LinkedIn": self._linkedin(), **self._resumes()}
        return {
            "A built site": [str(self._built()), "--published-at", "https://example.org"],
            **{name: [str(path)] for name, path in (paths | self._documents()).items()},
        }
