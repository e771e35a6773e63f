import io
import json
import logging
import time
import tracemalloc
from email.message import EmailMessage

import docx
import openpyxl
import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dkfnd import Detector, InputError, Settings
from dkfnd.tools.readers import rows as reader
from dkfnd.tools.readers.documents import read_documents
from dkfnd.tools.readers.items import read_labelled
from dkfnd.tools.readers.rows import KINDS, read_rows, rows_in
from dkfnd.tools.text.dates import period_of, understood
from support import read_json_lines, shared
from support.browser import browser_page

ONE, TWO = "The dam & the mill are gone.", "Nobody was hurt at all."
TWEET = {"id_str": "1", "text": "The dam…", "created_at": "Thu Mar 14 10:00:00 +0000 2024"}
ESCAPED = ONE.replace("&", "&amp;")
REDDIT = {"kind": "t3", "data": {"title": "Look", "selftext": ESCAPED, "created_utc": 1710410400.0}}
TELEGRAM = {"id": 1, "type": "message", "date": "2024-03-14T10:00:00", "text": [ONE[:4], {"text": ONE[4:]}]}


def mail():
    message = EmailMessage()
    message["Subject"], message["Date"] = "Fwd: dam", "Thu, 14 Mar 2024 10:00:00 +0000"
    message.set_content(f"<style>p {{}}</style><p>{ESCAPED[:4]}<b>dam</b>{ESCAPED[7:]}</p>", "html", cte="base64")
    return message.as_string()


EXPORTS = {
    "tweets.js": "window.YTD.tweets.part0 = " + json.dumps([{"tweet": {**TWEET, "full_text": ESCAPED}}]),
    "stream.jsonl": json.dumps({**TWEET, "retweeted_status": {"extended_tweet": {"full_text": ESCAPED}}}),
    "result.json": json.dumps({"chats": {"list": [{"name": "A", "messages": [{**TELEGRAM, "text": ""}, TELEGRAM]}]}}),
    "reddit.json": json.dumps({"kind": "Listing", "data": {"children": [REDDIT]}}),
    "android.txt": f"3/14/24, 9:59\u202fAM - Ann joined\n3/14/24, 10:00\u202fAM - Ann: {ONE}\n"
    "3/4/24, 1:00 PM - B: <Media>",
    "_chat.txt": f"[14.03.24, 10:00:01] Ann: {ONE}\r\n\u200e[14.03.24, 10:00:02] Bo: \u200eimage omitted\r\n",
    "pasted.txt": f"Family chat\n14/03/2024,\xa010:00 – Ann: {ONE}\n14/03/2024, 10:01 – Bo left",
    "library.csv": f"id,creation_time,content_type,text\n7,2024-03-14T10:00:00+00:00,photo,{ONE}",
    "crowd.csv": f"Message,Content,Post Created,Image Text\n,Native Video,2024-03-14 10:00:00 EST,{ONE}",
    "news.atom": f"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><updated>2024-03-14T10:00:00Z</updated>
        <summary>The dam</summary><content type="html"><![CDATA[<p>{ESCAPED}</p>]]></content></entry></feed>""",
    "mail.eml": mail(),
    "inbox.mbox": f"From ann@example.org Thu Mar 14 10:00:00 2024\n{mail()}",
    "both.csv": f"text,claim,date\nA long article about the dam,{ONE},14 de marzo de 2024",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_each_post_whole_with_its_date(tmp_path, name):
    (path := tmp_path / name).write_bytes(EXPORTS[name].encode())
    found = [(row.fields["text"], period_of(understood(str(row.fields["date"]))).first) for row in read_rows(path)]
    assert [(text, day.isoformat()) for text, day in found] == [(ONE, "2024-03-14")]


@given(st.sampled_from(sorted(EXPORTS)), st.integers(0, 300), st.integers(0, 20), st.binary(max_size=6))
def test_a_damaged_export_is_read_or_refused_by_name(name, start, length, noise):
    data = EXPORTS[name].encode()
    try:
        rows = list(rows_in(data[:start] + noise + data[start + length :], name, name[name.index(".") :]))
    except InputError as error:
        assert name in str(error)  # noqa: PT017 - refusing is only one of two right outcomes
    else:
        assert all(row.place for row in rows)


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_that_is_not_what_its_name_says_is_never_a_crash(kind):
    try:
        assert all(row.place for row in rows_in(b"\x01\x02 no such file", "odd", kind))
    except InputError as error:
        assert "odd" in str(error)  # noqa: PT017


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ru_cp1251.csv", "Вода в кране"),
        ("pl_cp1250.csv", "Łódź"),
        ("zh_gbk.csv", "自来水有毒"),
        ("mail.eml", "Tap water"),
    ],
)
def test_other_encodings_give_the_right_letters(name, text):
    assert next(read_rows(shared(f"cases/files/{name}"))).fields["text"].startswith(text)


def test_a_file_cut_in_a_letter_is_refused_and_not_garbled():
    with pytest.raises(InputError, match="cut short"):
        rows_in('{"text": "It’s the café in Zürich"}\n{"text": "It’'.encode()[:-1], "a", ".jsonl")


@pytest.mark.parametrize(
    ("name", "table", "options"),
    [
        ("fake_or_real.csv", f"text,Outcome\n{ONE},fake\n{TWO},real", {"columns": "label=Outcome"}),
        ("posts_real.csv", f"text,Outcome\n{ONE},fake\n{TWO},real", {"columns": "label=Outcome"}),
        ("a.csv", f"text,is_fake\n{ONE},True\n{TWO},False", {}),
        ("a.csv", f"text,label\n{ONE},0\n{TWO},1", {"fake_label": "0"}),
        (
            "a.tsv",
            f"pants-fire\t{ONE}\ttweet\ntrue\t{TWO}\tad",
            {"columns": "text=2,label=1", "fake_label": "pants fire"},
        ),
    ],
)
def test_labels_mean_what_the_table_or_the_user_says(tmp_path, name, table, options):
    (path := tmp_path / name).write_text(table)
    found = read_labelled(path, Settings.of(**options).layout)
    assert [(example.item.text, example.label) for _, example in found] == [(ONE, "fake"), (TWO, "real")]


def test_a_row_of_data_is_never_a_header():
    with pytest.raises(InputError, match="text=2"):
        rows_in(f"1,{ONE},fake,post\n2,{TWO},real,article".encode(), "a", ".csv")


def test_a_short_post_counts_beside_a_title():
    assert next(rows_in(b"Title,Message\nHealth,Bleach cures flu", "a", ".csv")).fields["text"] == "Bleach cures flu"


def test_a_list_may_mix_claims_and_links_with_notes():
    rows = rows_in(f"{ONE}\nhttps://a.example/1 - from Ann\nUrgent: (https://a.example/2)".encode(), "a", ".txt")
    assert [row.fields for row in rows] == [
        {"text": ONE},
        {"url": "https://a.example/1"},
        {"url": "https://a.example/2"},
    ]


def test_a_batch_reads_a_claim_on_each_line_and_says_which_columns_it_read(dkfnd, tmp_path):
    (tmp_path / "a.txt").write_text(f"{ONE}\n{TWO}\n")
    (tmp_path / "b.csv").write_text(f"Message,Likes\n{ONE},3\n")
    told = [
        dkfnd("batch", tmp_path / n, "--search", "none", "--out", tmp_path / f"{n}.jsonl").err
        for n in ("a.txt", "b.csv")
    ]
    assert [report["headline"] for report in read_json_lines(tmp_path / "a.txt.jsonl")] == [ONE, TWO]
    assert "text from “Message”. Other columns: Likes" in told[1]


def test_every_sheet_and_file_that_is_left_out_is_named(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("dkfnd"), "propagate", True)
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.create_sheet("Tuesday").append(["Was gesagt"])
    book.save(tmp_path / "a.xlsx")
    (tmp_path / "b.mp4").touch()
    assert [*read_rows(tmp_path / "a.xlsx"), *read_rows(tmp_path)] == []
    assert all(name in caplog.text for name in ("Tuesday", "a.xlsx, b.mp4"))


def test_a_date_that_is_not_understood_is_named():
    reports = Detector(search="none").check_many([{"text": ONE, "date": date} for date in (1710410400, "soon")])
    assert [(report.date, len(report.notes)) for report in reports] == [("2024-03-14", 0), ("", 1)]


def test_pdf_and_word_files_are_items_and_documents(tmp_path):
    with browser_page() as page:
        page.set_content(f"<p>{ESCAPED}</p>")
        page.pdf(path=tmp_path / "a.pdf")
    document = docx.Document()
    document.add_paragraph(ONE)
    document.add_table(1, 1).cell(0, 0).text = TWO
    document.save(tmp_path / "b.docx")
    assert [row.fields["text"] for row in read_rows(tmp_path)] == [ONE, f"{ONE}\n\n{TWO}"]
    assert [(one.title, one.text[: len(ONE)]) for one in read_documents(tmp_path)] == [("a", ONE), ("b", ONE)]


@pytest.mark.parametrize(("pages", "password", "cause"), [(1, "", "scan"), (1, "x", "password"), (1001, "", "pages")])
def test_a_pdf_that_cannot_be_read_is_refused_by_name(pages, password, cause):
    writer = pypdf.PdfWriter()
    for _ in range(pages):
        writer.add_blank_page(10, 10)
    if password:
        writer.encrypt(password)
    writer.write(file := io.BytesIO())
    with pytest.raises(InputError, match=cause):
        rows_in(file.getvalue(), "a.pdf")


def test_broken_quotation_marks_cost_time_in_proportion():
    started = time.process_time()
    assert len(list(rows_in(b"text,note\n" + b'a 12","b\n' * 30_000, "a", ".csv"))) == 30_000
    assert time.process_time() - started < 10


@pytest.mark.parametrize(
    ("name", "header", "row"), [("a.jsonl", "", '{{"text": "{}"}}\n'), ("a.csv", "text\n", "{}\n")]
)
def test_a_large_file_is_streamed(tmp_path, monkeypatch, name, header, row):
    monkeypatch.setattr(reader, "_READ_WHOLE", 1000)
    (path := tmp_path / name).write_text(header + row.format("word " * 2000) * 4000 + row.format("café"), "utf-8")
    tracemalloc.start()
    *_, last = (row.fields["text"][:9] for row in read_rows(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (last, peak < path.stat().st_size) == ("café", True)
