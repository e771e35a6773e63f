import pytest
from hypothesis import given
from hypothesis import strategies as st

from dkfnd import InputError
from dkfnd.tools.readers.triples import read_triples

NAME = st.from_regex(r"[A-Z][a-z0-9]{1,6}( [A-Z][a-z]{1,6}){0,3}", fullmatch=True)


@given(
    triples=st.lists(st.tuples(NAME, NAME, NAME), min_size=1, max_size=6),
    separator=st.sampled_from(["\t", ",", "; "]),
    header=st.sampled_from(
        [[], [("Head", "Relation", "Tail")], [("Facts of the town",), ("head", "relation", "tail")]]
    ),
    newline=st.sampled_from(["\n", "\r\n", "\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_triples_read_the_same_however_they_were_saved(tmp_path, triples, separator, header, newline, encoding):
    (path := tmp_path / "t.tsv").write_bytes(newline.join(map(separator.join, header + triples)).encode(encoding))
    assert [row[1:] for row in read_triples(path)] == triples


def test_ids_may_be_typed_with_spaces(tmp_path):
    (path := tmp_path / "t.tsv").write_text("Q1  P2 Q3\n")
    assert list(read_triples(path)) == [(1, "Q1", "P2", "Q3")]


@pytest.mark.parametrize("row", ["Q1\tP2", "Q1\t\tQ3", "Q1\tP2\tQ3\t-1"])
def test_a_row_that_is_not_a_triple_is_named(tmp_path, row):
    (path := tmp_path / "t.tsv").write_text(f"Q1\tP2\tQ3\n{row}\n")
    with pytest.raises(InputError, match="line 2"):
        list(read_triples(path))


def test_quotation_marks_between_tabs_are_part_of_a_name(tmp_path):
    (path := tmp_path / "t.tsv").write_text('"Weird Al" Yankovic\t"sang"\t"Eat It\n')
    assert list(read_triples(path)) == [(1, '"Weird Al" Yankovic', "sang", '"Eat It')]


def test_a_header_gives_the_order_of_columns(tmp_path):
    (path := tmp_path / "t.tsv").write_text("object\tnote\tpredicate\tsubject\nNorway\t\tis in\tOslo\n")
    assert list(read_triples(path)) == [(2, "Oslo", "is in", "Norway")]
