import shutil
import subprocess
import sys

import pytest

from records.languages import FOLDER, language, load, load_folder
from records.languages.file_format import LanguageFileError

SMALLEST = """
[locale]
name = "Italiano"
english_name = "Italian"
order = 11
direction = "ltr"
script = "Latin"
locale = "it"
django = "it"
digits = "0123456789"
calendar = "gregorian"

[text]
segmenter = "spaces"
stemmer = "italian"
shortest_word = 3
stop_words = "il la"
"""
FIRST_FORMAT = """
# Kept as it is.
[refusals]
terms = "tariffa|quanto ~ (costa)"

[promises]
availability = ["libera", "^ è|sarà (ancora) disponibile|in_ferie $"]

[first_person]
forms = ["io", '{verbs}\\b']
verbs = "sono ho"
"""


def italian(folder, more=""):
    path = folder / "it.toml"
    path.write_text(f"format = 2\n{SMALLEST}{more}")
    return path


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("[refusal]", "[refusal]: There is no such table. Did you mean `refusals`?"),
        ('[refusals]\nterm = "x"', "[refusals] term: There is no such key. Did you mean `terms`?"),
        ('[time]\nnwo = "x"', "[time] nwo: There is no such key."),
        ('[promises]\nfee = ["gratis"]', "[promises] fee: It must be a string of patterns"),
        ('[promises]\nfee = "è|sarà gratis"', "[promises] fee: In `è|sarà gratis`: Brackets"),
        ('[refusals]\nterms = "{sua} tariffa"', "[refusals] terms: In `{sua} tariffa`: `{sua}` is not in"),
        ('[fees]\namount = "[€] #"', "[fees] amount: In `[€] #`: `[€]` cannot match here"),
        ('[phrases.lists]\na = "x|{b}"\nb = "{a}"', "[phrases.lists] a: `{a}` contains itself"),
        ('[follow_ups]\nposition = "primo"', "[phrases.lists] first: It is missing"),
        ('[first_person]\nforms_regex = ["(io"]', "[first_person] forms_regex: In `(io`"),
        ('[first_person]\nforms_regex = ["{verbs}"]', "[first_person] forms_regex: `{verbs}` is not a key"),
        ('[numbers]\nscales = "mille"', "[numbers] scales: `mille` must be written"),
        ('[numbers]\ncompounds = "yes"', "[numbers] compounds: It must be true or false"),
        ('[site]\nresults = "{numero}"', "[site] results: The English text has no {numero}"),
        ("[site", "is not valid TOML"),
    ],
)
def test_a_fault_is_reported_with_its_file_and_key(tmp_path, more, message):
    with pytest.raises(LanguageFileError) as raised:
        load(path := italian(tmp_path, more), language("en"))
    assert str(raised.value).startswith(str(path))
    assert message in str(raised.value)


def test_a_file_that_passed_is_checked_again_after_an_edit(tmp_path):
    shutil.copy(FOLDER / "en.toml", tmp_path)
    path = italian(tmp_path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))  # as Notepad saves it
    for _ in range(2):
        assert [found.name for found in load_folder(tmp_path)] == ["English", "Italiano"]
    italian(tmp_path, "[refusal]")
    for _ in range(2):
        with pytest.raises(LanguageFileError):
            load_folder(tmp_path)


def test_a_file_of_the_first_format_is_refused_until_it_is_converted(tmp_path):
    (path := tmp_path / "it.toml").write_text(SMALLEST + FIRST_FORMAT)
    with pytest.raises(LanguageFileError, match=r"-m records\.languages\.first_format"):
        load(path, language("en"))
    for _ in range(2):
        command = [sys.executable, "-m", "records.languages.first_format", path]
        subprocess.run(command, check=True, cwd=FOLDER.parents[1])
    tables = load(path, language("en")).tables
    assert tables["refusals"]["terms"] == "(tariffa|quanto ~~ costa)"
    assert tables["promises"]["availability"] == "^^(è|sarà) (ancora)? (disponibile|in ferie) $$\nlibera\n"
    assert tables["first_person"] == {"forms_regex": ["io", r"{verbs_regex}\b"], "verbs_regex": "sono ho"}
    assert "# Kept as it is." in path.read_text()
    assert (tmp_path / "it.toml.old").read_text() == SMALLEST + FIRST_FORMAT
