import pytest
from hypothesis import given
from hypothesis import strategies as st

from dkfnd.tools.text.languages import ByLanguage, country_of, language_of, language_within
from dkfnd.tools.text.names import search_terms
from dkfnd.tools.text.sentences import sentence_spans
from dkfnd.tools.text.words import words


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("ALL CASH MACHINES WILL BE SWITCHED OFF FROM FRIDAY", "en"),
        ("Duane Orrin lost to Che Mills in 2012.", "en"),
        ("Untrue.", "en"),
        ("The word λόγος is Greek, and means more than a word.", "en"),
        ("12 345 😀 https://example.org/hola-amigos-de-la-vida", "en"),
        ("El alcalde fue detenido ayer.", "es"),
        ("Ann Lee nació en Oslo en 1961.", "es"),
        ("L'alcalde va ser detingut ahir per la policia a casa seva.", "ca"),
        ("Der Damm ist gebrochen.", "de"),
        ("यह Viral Video फर्जी है", "hi"),
        ("انهار السد", "ar"),
        ("大坝昨晚倒塌了", "zh"),
        ("ダムが決壊した", "ja"),
        ("Mae'r argae wedi torri ac mae'r pentref dan ddŵr.", "cy"),
    ],
)
def test_a_language_is_named_only_where_it_is_plain(text, language):
    assert language_of(text) == language


def test_a_few_foreign_words_in_an_english_text_are_no_exception():
    assert language_within("Viva la vida loca!", "en") == "en"
    assert language_within("El alcalde de la ciudad fue detenido ayer por la policía en su propia casa.", "en") == "es"
    assert language_within("यह दावा गलत है", "en") == "hi"


@given(st.text(max_size=200))
def test_any_text_has_a_language_of_two_letters_and_its_words_are_its_own(text):
    assert len(language_of(text)) == 2
    assert len(country_of(language_of(text))) == 2
    assert all(word in text.casefold() for word in words(text))


@pytest.mark.parametrize(
    "sentences",
    [
        ["Am 3. Oktober sagte Dr. Müller z. B. nichts.", "„Das ist falsch.“", "Dann ging er."],
        ["El Sr. Pérez dice que EE. UU. lo negó.", "¿Es cierto?", "No lo es."],
        ["هل انهار السد؟", "قال د. أحمد إن السد سليم.", "هذا خبر كاذب."],
        ["बांध टूट गया।", "यह दावा गलत है।"],
        ["「ダムが決壊した。」", "これは誤りだ。"],
    ],
)
def test_sentences_end_by_their_own_languages_rules(sentences):
    text = " ".join(sentences)
    assert [text[slice(*span)] for span in sentence_spans(text)] == sentences


def test_words_keep_their_vowel_signs_and_need_no_spaces():
    assert words("बांध टूटा, 大坝倒塌") == ["बांध", "टूटा", "大坝", "坝倒", "倒塌"]
    assert search_terms("El alcalde de Orrin fue detenido.", language="es") == ("Orrin", "alcalde", "detenido")


def test_each_input_goes_to_its_own_reader_and_keeps_its_place():
    readers = ByLanguage(lambda texts: [t.upper() for t in texts], lambda texts: [t * 2 for t in texts])
    assert readers.each(["a", "b", "c"], [["en"], ["en", "hi"], ["en", "en"]]) == ["A", "bb", "C"]
