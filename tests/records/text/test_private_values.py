import pytest

from records.languages import languages
from records.text.dates import format_partial
from records.text.private_values import private_values


def wrong(values, private, ordinary):
    return [text for text in private if not values.found_in(text)], list(filter(values.found_in, ordinary))


@pytest.mark.parametrize("between", ["; ", " / ", " ", "\n", " or ", " (home), "])
def test_each_phone_number_of_a_field_is_found_in_any_form(between):
    values = private_values(phones=[between.join(["+44 (0)20 7946 0958", "0912 345 6789", "+45 32 12 34 56"])])
    private = ["Ring 020 7946 0958.", "tel:+442079460958", "(020) 7946-0958", "on 7946 0958", "0044 20.79.46.09.58"]
    private += [
        "۰۹۱۲-۳۴۵-۶۷۸۹",
        "+98 912 345 67 89",
        "电话９１２３４５６７８９。",
        "Room 4, 32123456",
        "wa.me/4532123456",
    ]
    ordinary = ["020 7946 0959", "79,460,958 rows", "460958 rows", "2019-2021", "1234567 and 2021-03-15", "32 of 56"]
    assert wrong(values, private, ordinary) == ([], [])


def test_a_number_typed_without_its_codes_is_found_with_them():
    assert wrong(private_values(phones=["555-0132"]), ["+1 (415) 555 0132"], ["555 0133", "555"]) == ([], [])


@pytest.mark.parametrize(
    ("address", "private", "ordinary"),
    [
        (
            "Flat 2, 27 Quillfeather Lane, Headingley",
            ["At 27 Quillfeather Lane.", "on Quillfeather Ln", "maps?q=27+quillfeather+lane"],
            ["Headingley is leafy.", "Flat 2 of the block", "27 sensors in one lane", "Quillfeather Press"],
        ),
        (
            "12 High Street Otley",
            ["12 High St.", "on High Street"],
            ["high street shops", "12 high-risk cases", "Otley"],
        ),
        ("Lindenstraße 5, Kreuzberg", ["Lindenstr. 5", "in der Linden-Strasse"], ["5 Linden in Kreuzberg"]),
        ("Calle Mayor, 12, 3º B, Centro", ["en la calle Mayor 12", "C/ Mayor"], ["el mayor de 12 del centro"]),
        ("12 rue de la Paix Paris", ["au 12, rue de la Paix"], ["12 rue de la Gare", "la paix à Paris"]),
        ("ул. Ленина, д. 5, кв. 12", ["на улице Ленина", "ул. Ленина, 5"], ["5 книг Ленина", "кв. 12"]),
        ("تهران، خیابان ولیعصر، کوچهٔ یاس، پلاک ۵", ["در کوچه یاس", "خیابان ولیعصر"], ["پلاک ۵ در تهران"]),
        ("15 شارع النخيل، الزمالك", ["في شارع النخيل"], ["15 نخلة في الزمالك"]),
        ("14 गुलमोहर मार्ग, हौज़ ख़ास", ["गुलमोहर मार्ग पर"], ["हौज़ ख़ास में 14 दुकानें"]),
        ("北京市朝阳区建国路88号", ["工作室在建国路88号。"], ["朝阳区有88家店。"]),
        ("Kerkstraat 12 Centrum", ["Kerkstraat 12"], ["12 shops in the Centrum"]),
        ("Via Roma, 12, Trastevere", ["via Roma 12"], ["Roma and Trastevere"]),
        ("Leeds", [], ["I live in Leeds."]),
    ],
)
def test_a_street_is_found_without_the_rest_of_its_address(address, private, ordinary):
    assert wrong(private_values(addresses=[address]), private, ordinary) == ([], [])


@pytest.mark.parametrize("typed", ["1987-04-12", "12 April 1987", "۱۳۶۶/۰۱/۲۳", "12. April 1987"])
def test_a_birth_date_is_found_in_every_language_and_calendar(typed):
    private = [f"— {format_partial('1987-04-12', lang)}." for lang in languages()]
    private += ["April 12th, 1987", "the 12th of Apr. 1987", "12/04/1987", "4/12/1987", "12.04.87", "1987/4/12"]
    private += ["19870412", "1366/1/23", "12 نيسان 1987", "۱۲ آوریل ۱۹۸۷", "生于一九八七年四月十二日", "12-Apr-1987"]
    ordinary = ["in 1987", "April 1987", "12 April 2021", "13 April 1987", "4 December 1987", "1987-12-04"]
    ordinary += ["12 April", "12 of 1987 rows", "version 1.12.04.87", "۲۴ فروردین ۱۳۶۶"]
    assert wrong(private_values(births=[typed]), private, ordinary) == ([], [])


def test_a_postal_code_that_could_be_any_figure_is_left():
    values = private_values(codes=["LS99 9ZZ", "2021", "10115"])
    assert wrong(values, ["ls999zz"], ["In 2021 it had 10115 rows."]) == ([], [])
