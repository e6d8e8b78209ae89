import random

from records.transfer.career.data_lines import data_lines

KEYS = ["experience", "education", "items", "name", "title", "company", "start", "end", "logo", "phone", 7, None]
VALUES = ["Tidewell", "2019", "- one\n- two", "", " ", None, True, 2021, "https://tidewell.example/", "**x** " * 30]


def test_an_entry_is_one_line_and_its_list_follows():
    job = {"role": "Surveyor", "company": {"name": "Tidewell", "logo": "t.png"}, "startDate": 2021, "did": ["Mapped."]}
    lines = data_lines("story", {"jobs_i_had": None, "experience": [job], "name": "Mara Quill"})
    assert [line.text for line in lines] == [
        "name: Mara Quill",
        "Experience",
        "Surveyor\tcompany: Tidewell\t2021 – ",
        "Mapped.",
    ]


def test_whatever_the_shape_nothing_that_is_switched_off_is_read():
    chance = random.Random(23)

    def grown(depth):
        shape = chance.random() if depth < 5 else 0
        if shape < 0.3:
            return chance.choice(VALUES)
        if shape < 0.45:
            off = chance.choice([{"draft": True}, {"enable": False}, {"published": False}])
            return {"name": "Secret", "experience": [{"title": "Secret"}], **off}
        parts = [grown(depth + 1) for _part in range(chance.randint(0, 4))]
        return parts if shape < 0.7 else {chance.choice(KEYS): part for part in parts}

    read = "\n".join(line.text for _file in range(400) for line in data_lines(chance.choice(KEYS[:3]), grown(0)))
    assert "Tidewell" in read and "Secret" not in read
