import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from records.citations import scholarly_tags
from records.models import Translation
from records.transfer.read.bibliography import citations
from records.transfer.read.latex_words import printed
from records.transfer.report import Invalid, Report


def read(text):
    report = Report()
    found = [citation.front for citation in citations("a.bib", text, report)]
    assert not report.errors
    return found


@pytest.mark.parametrize(
    ("latex", "words"),
    [
        (r"p {\textless} 0.01 in {\textgreater} 2 km", "p < 0.01 in > 2 km"),
        (r"\texttt{riverkit}: hydrographs in {\LaTeX}", "riverkit: hydrographs in LaTeX"),
        (r"\ourtool{} and \ourstyle{Salmo} in {\bf bold} {\sffamily type}", "ourtool and Salmo in bold type"),
        (r"10\textsuperscript{6} g of CO$_2$ at $10^{-3}$ m and 4$^\circ$C", "10⁶ g of CO₂ at 10⁻³ m and 4°C"),
        (r"{\noopsort{a}}\textcolor{red}{Ash} \mbox{falls} \enquote{far}", "Ash falls “far”"),
        (r"\href{https://a.example}{Data} at \url{https://a.example/~b_c}", "Data at https://a.example/~b_c"),
        (r"CO<sub>2</sub> in <i>Salmo</i> \&amp; char", "CO₂ in Salmo & char"),
        (r"From \$5 to $x^2$ at 5% #1", "From $5 to x² at 5% #1"),
    ],
)
def test_no_macro_takes_its_words_away(latex, words):
    assert printed(latex) == words


def test_comments_are_skipped_and_a_percent_sign_in_a_value_is_none():
    found = read("""
% @article{gone, title = {Withdrawn}}
@comment{
@article{old, title = {Rejected}}
}
@article{snow,
  author = {Vell, Omar}, % first author, and = {
  title = "Melt at 5% a day", % was Thaw
  % year = {2019},
  url = {https://a.example/a%20b},
  year = 2020 % in print
}""")
    assert [(one["title"], one["date"], one["link"]) for one in found] == [
        ("Melt at 5% a day", "2020", "https://a.example/a%20b")
    ]


def test_strings_are_joined_with_or_without_spaces():
    [paper] = read("""@string{p = "Proc. "} @string{wic = p#{Water}}
@inproceedings{a, title = "C# "#"rivers", subtitle = {A # b}, booktitle = WIC#" "#2020,
year = 2020, month = "March"}""")
    assert (paper["title"], paper["venue"], paper["date"]) == ("C# rivers: A # b", "Proc. Water 2020", "2020-3")


def test_strings_that_double_without_end_are_refused():
    with pytest.raises(Invalid):
        read("@string{a = {word}}" + "@string{a = a # a}" * 60)


def test_too_many_entries_are_refused_with_the_limit():
    with pytest.raises(Invalid, match="limit of 2000 entries"):
        read("".join(f"@misc{{n{number}, title = {{Weirs}}}}\n" for number in range(2001)))


@pytest.mark.parametrize(("editor", "count"), [("Lund, Pia", 1), ("Lund, Pia and Vell, Omar", 2)])
def test_a_paper_takes_its_year_and_venue_from_its_volume(editor, count):
    found = read(f"""@inproceedings{{a, author = {{Omar Vell}}, title = {{Weirs}}, crossref = {{TIDE}}}}
@proceedings{{tide, editor = {{{editor}}}, title = {{Tides}}, subtitle = {{Part 2}}, year = 2019, doi = {{10.1/v}}}}""")
    assert [found[0][name] for name in ("title", "venue", "date", "doi")] == ["Weirs", "Tides: Part 2", "2019", ""]
    assert len(found) == count and "booktitle = {Tides}" in found[0]["bibtex"]


def test_an_editor_is_no_author(load):
    load({"a.bib": "@book{a, editor = {Lund, Pia and others}, title = {Tides}}"})
    text = Translation.objects.get(title="Tides")
    assert text.record.authors == ["Pia Lund (ed.)", "et al."]
    assert scholarly_tags(text, "") == [("citation_title", "Tides"), ("citation_editor", "Pia Lund")]


def test_addresses_lose_their_escapes():
    first, second = read(r"""@misc{a, title = {A}, doi = {10.1/a{\_}b}, code = {https://a.example/c\#d},
url = {https://a.example/\~{}b\_c?d=1\&e=\%20}} @misc{b, title = {B}, howpublished = {\url{https://b.example/a_b}}}""")
    assert (first["doi"], first["code"]) == ("10.1/a_b", "https://a.example/c#d")
    assert first["link"] == "https://a.example/~b_c?d=1&e=%20"
    assert (second["link"], second["venue"]) == ("https://b.example/a_b", "")


def test_a_lost_comma_is_an_error(errors):
    assert errors({"a.bib": "% A\n@misc{a, title = {A}\n year = {2020}}"}) == {("a.bib", "line 2")}


WORDS = st.lists(st.sampled_from(["ebb", "{B}", "5%", "#", ",", "=", "a@b", '{"}']), min_size=1, max_size=4)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(WORDS, st.sampled_from(["{%s}", '"%s"'])), min_size=1, max_size=3), st.booleans())
def test_a_value_is_read_whole_however_it_is_joined(parts, commented):
    written = ("% a, {\n#" if commented else "#").join(form % " ".join(words) for words, form in parts)
    [paper] = read(f"@misc{{a, title = {{A}}, topic = {written}, year = 2020}}")
    assert (paper["topic"], paper["date"]) == ("".join(" ".join(words) for words, _ in parts), "2020")
