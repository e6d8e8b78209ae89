"""A PDF CV, from its upload in the admin until its review is shown."""

import time
from collections.abc import Iterator
from statistics import median

import httpx2

from benchmarks.figures import Figure
from benchmarks.running_site import running
from tests.invented_files import BOLD, HEADING, PLAIN, drawn_pdf

TARGET_SECONDS, UPLOADS, JOBS_A_PAGE = 3, 5, 6


def _pdf(pages: int, edition: int) -> bytes:
    def job(number: int) -> list[tuple[str, str]]:
        done = f"- Charted harbour {edition} of the northern coast, and trained the crew in reading its tide tables."
        dates = f"March {2025 - number} – June {2026 - number}"
        return [(f"Senior Surveyor, Harbour {number} Ltd", BOLD), (dates, PLAIN), *[(done, PLAIN)] * 5, ("", PLAIN)]

    sheets = [[line for n in range(JOBS_A_PAGE) for line in job(page * JOBS_A_PAGE + n)] for page in range(pages)]
    sheets[0][:0] = [("Mara Quill", "/Bold 20 Tf"), ("mara@quill.example", PLAIN), ("Experience", HEADING)]
    return drawn_pdf(*([(50, 40 + 15 * row, *line) for row, line in enumerate(sheet)] for sheet in sheets))


def _until_review(admin: httpx2.Client, pdf: bytes) -> float:
    began = time.monotonic()
    job = admin.post("/admin/start/", data={"way": "cv"}, files={"file": ("cv.pdf", pdf)}).headers["Location"]
    while admin.get(job, params={"progress": ""}).json():
        time.sleep(0.1)
    if "Harbour 1 Ltd" not in admin.get(job, follow_redirects=True).text:
        raise RuntimeError("The CV's review was not shown")
    return time.monotonic() - began


def cv() -> Iterator[Figure]:
    with running("cv") as stack, stack.admin() as admin:
        for pages in (2, 10):
            first, *later = (_until_review(admin, _pdf(pages, edition)) for edition in range(UPLOADS))
            ours, measure = f"{first:.1f} s; {median(later):.1f} s for later ones", f"A PDF of {pages} pages"
            target = (f"{TARGET_SECONDS} s", first <= TARGET_SECONDS) if pages == 2 else ("", None)
            yield Figure(f"{measure}, from its upload to its review", ours, "", *target)
