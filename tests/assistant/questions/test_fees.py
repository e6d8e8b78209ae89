from pathlib import Path

import pytest

import records
from records.fees import states_fee

OWN_FEES = [
    "My day rate is £850, excluding VAT.",
    "I charge nine hundred pounds a day.",
    "**Hourly rate:** 120",
    "My salary there was USD 95,000.",
    "دستمزد روزانهٔ من ۸۵۰ پوند است.",
    "برای هر جلسه دو میلیون تومان می‌گیرم.",
    "أجري اليومي ٥٠٠ دولار.",
    "我的日薪是三千元。",
    "मेरी फ़ीस पाँच हज़ार रुपये है।",
    "Mi tarifa es de 400 € al día.",
    "Cobro 60 euros la hora.",
    "Minha diária é R$ 1.500.",
    "Моя ставка — 5000 руб. в час.",
    "Mein Tagessatz beträgt achthundert Euro.",
    "Mon TJM est de 650 HT.",
]
OTHER_MONEY = [
    "I cut the bill from £41,000 to £17,500.",
    "| Monthly warehouse bill | £42,000 | £17,500 |",
    "The median salary in the survey was $61,000.",
    "The audit costs 4500.",
    "| Audit | 4,500 |",
    "Packages from 5k.",
    "هزینهٔ کارگاه بیست میلیون تومان است.",
    "每场工作坊两万元。",
    "Das Projekt sparte 30.000 Euro.",
    "Le forfait est de deux mille euros.",
]
NO_MONEY = [
    "The audit takes 3 weeks and covers up to 40 pipelines.",
    "My rate limiter allows 600 requests per minute.",
    "It usually cuts costs by 30%.",
    "The price includes 2 workshops.",
    "| Started | 2021 |",
    "کارگاه دو روز طول می‌کشد و تا ۱۲ نفر جا دارد.",
    "我整理了三千条元数据。",
    "",
]


@pytest.mark.parametrize("text", OWN_FEES)
def test_the_owners_fee_is_found_on_any_page(text):
    assert states_fee(text, service=True)
    assert states_fee(text, service=False)


@pytest.mark.parametrize("text", OTHER_MONEY)
def test_other_money_counts_only_on_a_services_page(text):
    assert states_fee(text, service=True)
    assert not states_fee(text, service=False)


@pytest.mark.parametrize("text", NO_MONEY)
def test_other_figures_stay(text):
    assert not states_fee(text, service=True)
    assert not states_fee(text, service=False)


def test_the_demo_site_loses_only_its_two_fee_lines():
    pages = (Path(records.__file__).parent / "demo").glob("*/*.md")
    cut = [
        page.name
        for page in sorted(pages)
        for line in page.read_text(encoding="utf-8").splitlines()
        if states_fee(line, service=page.parent.name == "services")
    ]
    assert cut == ["data-platform-audit.fa.md", "data-platform-audit.md"]
