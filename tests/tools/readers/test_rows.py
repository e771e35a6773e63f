import csv
import datetime
import gzip
import io
import json

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from dkfnd import InputError
from dkfnd.tools.readers import text as text_reader
from dkfnd.tools.readers.items import as_bank, read_labelled
from dkfnd.tools.readers.rows import read_rows
from support import write_rows


def read_examples(path):
    return as_bank(read_labelled(path), path.name)


CELL = st.text('abc éü’,;|"\t\n', max_size=30).map(lambda text: f"Story {text} end")


def passes_for_rows(text):
    """Whether each line of this cell, with a label after it, has the two cells of a row."""
    return "\n" in text and all(line.count("\t") == 1 for line in f"{text}\tfake".split("\n"))


def letters(cells):
    return [letter for cell in cells for letter in cell if letter.isalpha()]


@example(texts=["Story\ta\nend"], separator="\t", encoding="utf-8", newline="\n", header=("text", "label"), above=[])
@given(
    texts=st.lists(CELL, min_size=1, max_size=5),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    newline=st.sampled_from(["\n", "\r\n"]),
    header=st.sampled_from([("text", "label"), ("Body", " LABEL ")]),
    above=st.sampled_from([[], [["Hoaxes, March"], []]]),
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, texts, separator, encoding, newline, header, above):
    table = io.StringIO()
    rows = [*above, header, *([text, "fake"] for text in texts), ["", ""]]
    csv.writer(table, delimiter=separator, lineterminator=newline).writerows(rows)
    (path := tmp_path / "items.csv").write_bytes(table.getvalue().encode(encoding))
    found = list(read_rows(path))
    if separator == "\t" and any(map(passes_for_rows, texts)):
        assert len(found) > len(texts)
        assert letters(cell for row in found for cell in row.cells.values()) == letters(f"{t}fake" for t in texts)
    else:
        assert [row.fields for row in found] == [{"text": text, "label": "fake"} for text in texts]


def test_between_tabs_a_quoted_cell_is_rows_only_if_each_of_its_lines_is_a_whole_row(tmp_path):
    """Such a cell is written byte for byte like rows with two stray quotation marks, which are far more common."""
    (path := tmp_path / "items.tsv").write_text('id\ttext\n1\t"One\n2\ttwo"\n3\t"Three\tand\nfour"\n')
    assert [row.fields for row in read_rows(path)] == [
        {"id": "1", "text": '"One'},
        {"id": "2", "text": 'two"'},
        {"id": "3", "text": "Three\tand\nfour"},
    ]


@given(st.lists(st.text(min_size=1), min_size=1, max_size=5), st.booleans())
def test_json_lines_keep_every_text(tmp_path, texts, escaped):
    lines = [json.dumps({"text": text}, ensure_ascii=escaped) for text in texts]
    (path := tmp_path / "items.jsonl.gz").write_bytes(gzip.compress("\n\n".join(lines).encode()))
    assert [row.fields["text"] for row in read_rows(path)] == texts


def test_windows_1252_is_read(tmp_path):
    (path := tmp_path / "items.csv").write_bytes("text\nThe café’s “free” crêpes\n".encode("cp1252"))
    assert [row.fields["text"] for row in read_rows(path)] == ["The café’s “free” crêpes"]


def test_utf_8_is_not_taken_for_windows_1252(tmp_path):
    text = "They sold land for ₹25lak to feed the poor (UTC−06:00)"
    (path := tmp_path / "items.csv").write_text(f"text\n{text}\n", encoding="utf-8")
    assert [row.fields["text"] for row in read_rows(path)] == [text]


def test_a_broken_json_document_is_one_problem(tmp_path):
    (path := tmp_path / "item.json").write_text('{\n  "title": "a",\n  "text": "b",\n}')
    (row,) = read_rows(path)
    assert "not valid JSON" in row.problem


def test_a_bad_line_is_named_and_the_rest_are_read(tmp_path):
    (path := tmp_path / "items.jsonl").write_text('{"text": "a"}\n\n{"text": \n7\n' + "[" * 10**5 + '\n{"Title": "b"}')
    rows = list(read_rows(path))
    assert [row.place for row in rows if row.problem] == ["line 3", "line 4", "line 5"]
    assert [row.fields for row in rows if not row.problem] == [{"text": "a"}, {"title": "b"}]


def test_an_unquoted_separator_is_not_misread(tmp_path):
    (path := tmp_path / "items.csv").write_text('text,label\n"two\nlines",real\nOne, two,fake\n')
    bad = list(read_rows(path))[1]
    assert bad.place == "line 4"
    assert "more cells" in bad.problem


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2\n", "no header"),
        ("text,Text\n1,2\n", "two columns"),
    ],
)
def test_an_ambiguous_table_is_refused_with_its_cause(tmp_path, content, cause):
    (path := tmp_path / "items.csv").write_text(content)
    with pytest.raises(InputError, match=cause):
        list(read_rows(path))


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(text_reader, "MAX_FILE_BYTES", 2**20)
    (path := tmp_path / "items.jsonl.gz").write_bytes(gzip.compress(b" " * 2**21))
    with pytest.raises(InputError, match="over 1 MiB"):
        read_rows(path)


def test_labels_are_read_in_their_usual_spellings(tmp_path):
    spellings = ["FAKE", " False", 1, False, "Real.", "true", "0", True]
    rows = [{"text": f"Story {number}", "label": label} for number, label in enumerate(spellings)]
    examples = read_examples(write_rows(tmp_path / "bank.jsonl", rows))
    assert [example.label for example in examples] == ["fake"] * 4 + ["real"] * 4


@pytest.mark.parametrize(
    ("labelled", "cause"),
    [
        ([("a", "fake"), ("b", "fake")], r"no real examples \(line 1 to line 2"),
        ([("a", "fake"), ("b", "satire")], "line 2: unknown label 'satire'"),
        ([("a", "fake"), ("b", None)], "line 2: no label"),
        ([("a", "fake"), ("b", "real"), ("A", "real")], "line 1 and line 3"),
    ],
)
def test_unusable_examples_are_refused_by_row(tmp_path, labelled, cause):
    path = write_rows(tmp_path / "bank.jsonl", [{"text": text, "label": label} for text, label in labelled])
    with pytest.raises(InputError, match=cause):
        read_examples(path)


def test_a_broken_quotation_mark_costs_one_row_and_no_fragment_is_judged(tmp_path):
    (path := tmp_path / "items.csv").write_text(
        'id,text\n1,"open\n2,"next"\n3,"a "stray" mark\nand its rest"\n4,last\n'
    )
    rows = list(read_rows(path))
    assert [row.place for row in rows if row.problem] == ["line 2", "line 4", "line 5"]
    assert [row.fields["text"] for row in rows if not row.problem] == ["next", "last"]


@given(st.lists(CELL, min_size=1, max_size=4), st.booleans())
@settings(max_examples=15)
def test_a_workbook_reads_like_a_table(tmp_path, texts, titled):
    book, day = openpyxl.Workbook(), datetime.date(2020, 3, 4)
    book.active.append(["Notes on this file"])
    sheet = book.create_sheet("Posts")
    for row in [
        *[["Hoaxes, March"], []] * titled,
        ["HEADLINE", "Date", "Desk"],
        [],
        *([t, day, 7] for t in texts),
    ]:
        sheet.append(row)
    book.save(path := tmp_path / "items.xlsx")
    assert [(row.fields, row.cells["Desk"]) for row in read_rows(path)] == [
        ({"title": t, "date": day}, 7) for t in texts
    ]


@given(
    st.binary(max_size=200), st.sampled_from(["csv", "xlsx", "json", "txt", "html"]), st.sampled_from([b"", b"text\n"])
)
def test_any_bytes_are_read_or_refused_by_name(tmp_path, data, suffix, header):
    (path := tmp_path / f"items.{suffix}").write_bytes(header + data)
    try:
        rows = list(read_rows(path))
    except InputError as error:
        assert path.name in str(error)  # noqa: PT017 - refusing is only one of two right outcomes
    else:
        assert all(row.place for row in rows)


def test_a_list_of_links_may_have_a_heading_bullets_and_a_slip(tmp_path):
    lines = ["Morning links", "", "- https://a.example/1", "# later", "2. www.b.example/2,", "ask Ann", "c.example/3"]
    for name in ("links.txt", "links.csv"):
        (path := tmp_path / name).write_text("\r\n".join(lines))
        found = [row.problem or row.fields["url"] for row in read_rows(path)]
        assert found == ["https://a.example/1", "www.b.example/2", "it is not a link", "c.example/3"]


def test_an_article_with_a_word_like_a_header_stays_one_text(tmp_path):
    (path := tmp_path / "story.txt").write_text(text := "Story\nThe dam burst.\nLink\nhttps://a.example/1\nIt is gone.")
    assert [row.fields for row in read_rows(path)] == [{"text": text}]


def test_a_named_column_is_the_only_one_for_its_field(tmp_path):
    (path := tmp_path / "items.csv").write_text("Was gesagt,text\nOne story,a remark\n,another remark\n")
    assert [row.fields for row in read_rows(path, {"text": "was GESAGT"})] == [{"text": "One story"}, {}]


def test_a_folder_gives_an_item_a_file_and_labels_by_subfolder(tmp_path):
    for name in ("fake/a.txt", "Real/b.md", "Real/b_files/frame.html", ".hidden.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"The story {name}")
    assert {(e.item.id, e.label) for e in read_examples(tmp_path)} == {("fake/a.txt", "fake"), ("Real/b.md", "real")}


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.tsv", 'id\ttext\n1\t"He said it\n2\tsecond\n3\tit is 5"\n', ['"He said it', "second", 'it is 5"']),
        ("a.tsv", 'id\ttext\n1\t"Fake" says Lee\n', ['"Fake" says Lee']),
        ("a.json", '{"title": "Export", "items": [{"text": "One"}, {"text": "Two"}]}', ["One", "Two"]),
        ("a.csv", "headline,story\nFlood,The dam burst at night\n", ["The dam burst at night"]),
    ],
)
def test_no_text_is_lost_to_a_files_habits(tmp_path, name, content, texts):
    (path := tmp_path / name).write_text(content)
    assert [row.fields["text"] for row in read_rows(path)] == texts
