import random

import pytest

from records.text.table_rows import cells, header_at, table_rows


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("shape", ["| {} | {} |", "{} | {}", "> |{}|{}|"])
def test_each_row_knows_its_own_tables_header(shape, newline):
    lines = [("Quay", "Length"), (":--", "--:"), ("Risoy", "215"), (), ("A", "B"), ("-", "-"), (r"x \| y", "")]
    text = newline.join(shape.format(*line) if line else "" for line in lines) + newline * 2 + "a | b"
    rows = list(table_rows(text))
    assert [(cells(row.header), cells(text[row.start : row.end])[0]) for row in rows] == [
        (["Quay", "Length"], "Risoy"),
        (["A", "B"], r"x \| y"),
    ]
    assert header_at(0, rows) == header_at(len(text) - 1, rows) == ""


def test_any_text_gives_rows_that_lie_inside_it():
    chance = random.Random(3)
    for _ in range(2000):
        text = "".join(chance.choices(["|", "| --- |", "\n", "\r", "a", " ", "\\", ">", "-"], k=chance.randint(0, 20)))
        for row in table_rows(text, chance.choice(["", "| a |"])):
            assert "|" in text[row.start : row.end] and header_at(row.start, [row]) == row.header
            assert all(cell in text for cell in cells(text[row.start : row.end]))
