from config.web import shelves


def test_a_full_shelf_drops_what_was_used_least_lately_and_a_giant_is_not_kept():
    size = shelves.LARGEST["large"]
    keys = [f"page-{number}" for number in range(shelves.SHELF_BYTES // size + 1)]
    for key in keys:
        shelves.keep(key, key, size)
        assert shelves.kept(keys[0]) == keys[0]
    assert [key for key in keys if not shelves.kept(key)] == [keys[1]]
    shelves.keep("giant", "giant", size + 1)
    assert shelves.kept("giant") is None
