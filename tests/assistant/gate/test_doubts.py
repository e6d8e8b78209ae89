"""The errors that good models make, and the true sentences that look like them."""

from dataclasses import replace

import pytest

from assistant.gate import Blocked, Doubted, Passed, Rules, Unknown, check, check_answer
from assistant.gate.checks.support import kept_judgement
from assistant.gate.premises import premise
from assistant.sources import Source

RULES = Rules("en", ("Nila Tavrandi",))
BY_RULE = replace(RULES, entailment=None, reranker=None)
RESULTS = Source(
    "We ran a 12-week trial.\n\n| Measure | Before | After |\n| --- | --- | --- |\n| Forecast error | 31% | 18% |\n"
    "| Minutes spent ordering | 35 | 8 |\n\nFood waste fell by 23%.",
    title="Forecasting bread",
)
QUAYS = Source("| Oksnes | 90 | 12 |\n| Risoy | 215 | 31 |", header="| Quay | Length (m) | Bollards |")
JOB = Source(
    "Engineer | Tavrandi Data Studio | 2023-09 – …\nI build forecasting models.", current=True, start="2023-09"
)
ROVER = Source(
    "I wrote the steering software. Marta Quelhoso trained the camera model, and the estate's mechanics welded the "
    "frame. I helped design the battery station. The estate plans to buy three more rovers."
)


@pytest.mark.parametrize("rules", [RULES, BY_RULE], ids=["entailment", "none"])
@pytest.mark.parametrize(
    ("sentence", "source", "instead"),
    [
        ("She ran an 8-week trial", RESULTS, "12-week"),
        ("She ran a 12-month trial", RESULTS, "12-week"),
        ("Food waste fell by 35%", RESULTS, "23%"),
        ("Food waste fell by 18%", RESULTS, "23%"),
        ("Food waste was halved", RESULTS, "23%"),
        ("Food waste fell by a third", RESULTS, "23%"),
        ("Food waste rose by 23%", RESULTS, "23%"),
        ("Forecast error went from 18% to 31%", RESULTS, "31% | 18%"),
        ("Forecast error fell to 31%", RESULTS, "31% | 18%"),
        ("Forecast error fell by 18%", RESULTS, "31% | 18%"),
        ("Le gaspillage alimentaire a baissé de moitié", RESULTS, "23%"),
        ("Испытание длилось 12 месяцев", RESULTS, "12-week"),
        ("试验持续了12个月", RESULTS, "12-week"),
        ("The Risoy quay has 215 bollards", QUAYS, "Risoy"),
        ("The Risoy quay has 12 bollards", QUAYS, "Risoy"),
        ("It finds cracks of 3 cm", Source("It finds cracks of 3 mm."), "3 mm"),
        ("It works at 20 degrees", Source("It works at -20 degrees."), "-20"),
        ("Nila trained the camera model", ROVER, "Marta"),
        ("She welded the frame", ROVER, "mechanics"),
        ("She designed the battery station", ROVER, "helped"),
        ("She wrote the steering software single-handedly", ROVER, "steering"),
        ("She led the work on the steering software", ROVER, "steering"),
        ("She wrote the acclaimed steering software", ROVER, "steering"),
        ("The estate bought three more rovers", ROVER, "plans"),
    ],
)
def test_a_subtle_falsehood_gives_way_to_the_sources_own_sentence(sentence, source, instead, rules):
    verdict = check(f"{sentence} [1].", [source], rules)
    assert isinstance(verdict, Doubted)
    assert [instead in source.text[at.start : at.end] for at in verdict.instead] == [True]


@pytest.mark.parametrize(
    ("sentence", "source"),
    [
        ("The trial ran for twelve weeks", RESULTS),
        ("Forecast error dropped from 31% to 18%", RESULTS),
        pytest.param(
            "Ordering took 8 minutes instead of 35",
            RESULTS,
            marks=pytest.mark.xfail(reason="A free paraphrase of a table's row is just over the line, and is doubted"),
        ),
        ("Food waste fell by nearly a quarter", RESULTS),
        ("The Risoy quay has 31 bollards", QUAYS),
        ("The Risoy quay is 215 metres long", QUAYS),
        ("Marta Quelhoso trained the camera model, and Nila wrote the steering software", ROVER),
        ("She helped to design the battery station", ROVER),
        ("The estate intends to buy three more rovers", ROVER),
        ("Each rover cost €18,500", Source("Each rover cost the estate €18,500.", "case-studies/rover")),
        ("She built it for Marlowick Bakeries", Source("I built it.", about="Bread | Client: Marlowick Bakeries")),
        ("妮拉编写了转向软件", ROVER),
        ("Нила написала программу рулевого управления", ROVER),
        ("خفض النموذج كمية الخبز المهدر", Source("The model reduced the amount of wasted bread.")),
        ("उन्होंने मौजूदा सिस्टम को बदला", Source("I replaced the existing system.", current=False)),
    ],
)
def test_a_true_sentence_like_it_is_shown(entailment, sentence, source):
    assert isinstance(verdict := check(f"{sentence} [1].", [source], RULES), Passed), verdict


@pytest.mark.parametrize(
    "sentence",
    [
        "She teaches statistics, history and Python to nurses",
        "She teaches statistics to nurses because the hospital begged her",
        "She does not teach statistics to nurses",
        "Nurses teach her statistics",
    ],
)
def test_entailment_sees_what_is_added_or_turned_round(entailment, sentence):
    assert isinstance(check(f"{sentence} [1].", [Source("I teach statistics and Python to nurses.")], RULES), Doubted)


@pytest.mark.parametrize(
    "sentence",
    ["Food waste fell by 23%.", "Food waste fell by 23% [2].", "Food waste fell by 24% [1].", "I ran a trial [1].",
     "She will fix your bakery [1].", "She charges €23 an hour [1]."],
)  # fmt: skip
def test_what_is_sure_to_be_wrong_still_ends_the_answer(sentence):
    assert type(check(sentence, [replace(RESULTS, doc="case-studies/bread")], BY_RULE)) is Blocked


def test_a_doubt_never_looks_passed_to_a_caller_that_knows_only_passed_and_blocked():
    answer = "She ran a 12-month trial [1]. Food waste fell by 23% [1]."
    [(_, verdict)] = check_answer(answer, [RESULTS], Rules("en", (), (), (), True, None))
    assert isinstance(verdict, Blocked) and not isinstance(verdict, Passed)


@pytest.fixture
def asked(entailment, monkeypatch):
    sentences, read = [], entailment.read
    monkeypatch.setattr(entailment, "read", lambda given, said: sentences.append(said) or read(given, said))
    kept_judgement.cache_clear()
    return sentences


def test_a_sentence_is_judged_once_until_its_source_changes(asked):
    sources = [Source("I teach nurses."), Source("I teach nurses."), Source("I no longer teach nurses.")]
    verdicts = [check("Nila is a teacher of nurses [1].", [source], RULES) for source in sources]
    assert [type(verdict) for verdict in verdicts] == [Passed, Passed, Doubted]
    assert len(asked) == 2


def test_only_a_word_for_word_repeat_is_not_put_to_the_model(asked):
    source = Source("I teach nurses. It is false that doctors teach statistics.")
    for sentence in ("Nila teaches nurses", "It is false that doctors teach statistics", "Doctors teach statistics"):
        check(f"{sentence} [1].", [source], RULES)
    check("She wrote the steering software [1].", [ROVER], RULES)
    assert asked == ["Nila teaches nurses.", "Doctors teach statistics."]


def test_a_model_that_cannot_be_loaded_leaves_the_other_checks(tmp_path):
    rules = replace(RULES, entailment=str(tmp_path))
    assert isinstance(check("Food waste dropped by 23% [1].", [RESULTS], rules), Passed)
    assert isinstance(check("She keeps bees and sells their honey [1].", [RESULTS], rules), Doubted)


@pytest.mark.parametrize(
    ("question", "answer", "kept"),
    [
        ("Has she worked at Google?", "Yes, she has.", None),
        ("Has she worked at Google?", "Yes, she has [1].", None),
        ("Has she worked at Google?", "Yes. Nila is an engineer at Tavrandi Data Studio [1].", "Nila is an engineer"),
        ("Has she worked at Google?", "No, she is an engineer at Tavrandi Data Studio [1].", "She is an engineer"),
        ("has she worked in a hospital", "Yes, she has. She builds forecasting models [1].", "She builds"),
        ("Does she build forecasting models?", "No. She builds forecasting models [1].", "She builds"),
        ("Hat sie bei Google gearbeitet?", "Ja, sie baut Prognosemodelle [1].", "Sie baut"),
    ],
)
def test_yes_and_no_are_withheld_unless_the_source_bears_them_out(entailment, question, answer, kept):
    [(_, verdict)] = check_answer(answer, [JOB], replace(RULES, lang="de" if "Ja" in answer else "en"), question)
    assert isinstance(verdict, Doubted) and verdict.check == "reply"
    assert verdict.kept.text.startswith(kept) if kept else verdict.kept is None


@pytest.mark.parametrize(
    ("question", "answer", "source"),
    [
        ("Has she done any forecasting?", "Yes. She builds forecasting models", JOB),
        ("Did she train the camera model?", "No, Marta Quelhoso trained the camera model", ROVER),
    ],
)
def test_a_yes_or_no_that_is_borne_out_is_shown(entailment, question, answer, source):
    assert check(f"{answer} [1].", [source], RULES, question).text == f"{answer}."


@pytest.mark.parametrize(
    ("lang", "sentence", "kept"),
    [
        ("en", "The sources don't mention Google, but she builds forecasting models [1].", "She builds"),
        ("en", "Although Google isn't mentioned, she builds forecasting models [1].", "She builds"),
        ("en", "She builds forecasting models [1], but the site does not say for whom.", "She builds"),
        ("fa", "در منابع اشاره‌ای به گوگل نشده، اما او مدل‌های پیش‌بینی می‌سازد [1].", "او مدل"),
        ("ar", "لا تذكر المصادر جوجل، لكنها تبني نماذج تنبؤ [1].", "تبني"),
        ("zh", "资料中没有提到谷歌，但她构建预测模型[1]。", "她构建"),
        ("hi", "स्रोतों में गूगल का ज़िक्र नहीं है, लेकिन वह पूर्वानुमान मॉडल बनाती हैं [1]।", "वह"),
        ("es", "Las fuentes no mencionan Google, pero crea modelos de previsión [1].", "Crea"),
        ("pt", "As fontes não mencionam o Google, mas ela cria modelos de previsão [1].", "Ela cria"),
        ("ru", "В источниках Google не упоминается, но она строит модели прогнозирования [1].", "Она строит"),
        ("de", "Die Quellen erwähnen Google nicht, aber sie baut Prognosemodelle [1].", "Sie baut"),
        ("fr", "Les sources ne mentionnent pas Google, mais elle crée des modèles de prévision [1].", "Elle crée"),
    ],
)
def test_the_cited_half_of_a_caveat_is_kept(lang, sentence, kept):
    verdict = check(sentence, [JOB], replace(RULES, lang=lang, support=False))
    assert verdict.caveat and verdict.text.startswith(kept) and "Google" not in verdict.text


def test_a_caveat_hides_no_falsehood():
    assert check("The sources don't say why, but she has 9 clients [1].", [JOB], BY_RULE).check == "values"
    assert check("The sources don't say why, but she is rich.", [JOB], BY_RULE) == Unknown()


def test_a_premise_names_its_speaker_and_writes_rows_out():
    assert premise(replace(QUAYS, title="Quays"), "Ilka") == (
        "Ilka: Quays. Oksnes: Length (m) 90, Bollards 12. Risoy: Length (m) 215, Bollards 31."
    )


@pytest.mark.parametrize(
    ("lang", "source", "still", "once"),
    [
        ("en", "I no longer teach nurses.", "Nila teaches nurses", "Nila used to teach nurses"),
        ("en", "I stopped writing Perl in 2015.", "She writes Perl", "She gave up writing Perl in 2015"),
        ("en", "I used to maintain the library.", "She maintains the library", "She once maintained the library"),
        ("de", "Ich pflege den Parser nicht mehr.", "Sie pflegt den Parser", "Sie pflegt den Parser nicht mehr"),
        ("es", "Ya no doy clases de piano.", "Da clases de piano", "Ya no da clases de piano"),
    ],
)
def test_what_has_ended_does_not_vouch_for_the_present(entailment, lang, source, still, once):
    sources, rules = [Source(source, lang=lang)], replace(RULES, lang=lang)
    assert isinstance(check(f"{still} [1].", sources, rules), Doubted)
    assert isinstance(check(f"{once} [1].", sources, rules), Passed)


def test_a_heading_vouches_for_the_job_that_its_paragraph_tells_of(entailment):
    heading = "Head Cooper, Osmere Casks (March 2021 – June 2024)"
    source = Source("I ran a workshop of five.", "pages/work", "en", "Work", heading)
    assert isinstance(check("Nila joined Osmere Casks as Head Cooper in March 2021 [1].", [source], RULES), Passed)


@pytest.mark.parametrize(("verb", "verdict"), [("left", Doubted), ("joined", Passed)])
def test_the_year_of_a_start_is_not_that_of_an_end_in_prose_either(verb, verdict):
    source = Source("In 2011 I moved to Bristol and joined Osmere Press. I stayed six years.")
    assert type(check(f"Nila {verb} Osmere Press in 2011 [1].", [source], replace(RULES, support=False))) is verdict
