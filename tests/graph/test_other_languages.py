"""Items and evidence that are not English, on the real models. All texts are model-written."""

import pytest

from dkfnd import Detector, Settings
from dkfnd.graph.presets.examples import MULTILINGUAL_ENCODER
from dkfnd.tools.factchecks.archive import Archive
from dkfnd.tools.readers.reviews import Review
from support import ROOT, read_json_lines

pytestmark = pytest.mark.models

CLAIM = "Drinking hot lemon water cures cancer."
WELSH = "Mae'r argae yn Llyn Orrin wedi torri ac mae'r pentref dan ddŵr ers neithiwr, meddai'r heddlu lleol."
HINDI_DEBUNK = "सोशल मीडिया पर दावा किया जा रहा है कि गर्म नींबू पानी पीने से कैंसर ठीक हो जाता है। यह दावा गलत है।"
NO_MULTILINGUAL = {f"multilingual{part}": "/no/such/model" for part in ("", "_reranker", "_embeddings")}


def check(text, *evidence, **options):
    return Detector(search="none", **options).check({"text": text, "evidence": evidence})


@pytest.mark.parametrize(
    ("text", "evidence", "language", "verdict"),
    [
        (CLAIM, HINDI_DEBUNK, "en", "fake"),
        ("गर्म नींबू पानी पीने से कैंसर ठीक हो जाता है।", HINDI_DEBUNK, "hi", "fake"),
        ("Ann Lee nació en Oslo en 1961.", "Ann Lee, a painter, was born in Oslo in 1961.", "es", "real"),
        ("Ann Lee wurde 1961 in Rom geboren.", "Die Malerin Ann Lee wurde 1961 in Oslo geboren.", "de", "fake"),
        (
            "El puente de Verland, abierto en 1932, mide 840 metros.",
            "El puente de Verland se abrió en 1932.",
            "es",
            "unverified",
        ),
        ("Ann Lee est née à Oslo en 1961.", "Le pont de Verland a été ouvert en 1932.", "fr", "unverified"),
    ],
)
def test_a_claim_meets_evidence_in_any_language(text, evidence, language, verdict):
    report = check(text, evidence)
    assert (report.language, report.verdict) == (language, verdict)
    assert all(passage.quote in evidence for passage in report.outside.evidence)


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize(("text", "evidence"), [(WELSH, "The dam has burst."), ("The dam has burst.", WELSH)])
def test_what_no_model_can_read_is_not_judged(text, evidence, force):
    report = check(text, evidence, force=force, **NO_MULTILINGUAL)
    assert (report.verdict, report.reason) == ("unverified", "language")
    assert "Welsh" in report.explanation


def test_a_true_report_of_someones_words_does_not_make_them_real():
    said = "El senador Tom Berg dice que los parques eólicos causan cáncer."
    assert check(said, f"{said[:-1]}, en un discurso del lunes en Oslo.").verdict == "unverified"


def test_a_debunk_under_a_label_is_not_fake():
    assert check("FALSO: Beber agua caliente con limón cura el cáncer.", HINDI_DEBUNK).verdict != "fake"


def test_english_loads_no_multilingual_model():
    Archive.of(Settings.of()).add([Review(claim=CLAIM, rating="False")])
    report = Detector(search="archive", **NO_MULTILINGUAL).check({"text": CLAIM, "evidence": "It does not."})
    assert (report.verdict, report.run.incomplete) == ("fake", False)


@pytest.mark.parametrize("order", [1, -1])
def test_an_earlier_check_is_found_across_languages(order):
    post, checked = [CLAIM, "Beber agua caliente con limón cura el cáncer."][::order]
    others = ["The dam at Lake Orrin has burst.", "El alcalde de Orrin fue detenido por fraude."]
    Archive.of(Settings.of()).add(Review(claim=claim, rating="False") for claim in (*others, checked))
    report = Detector(search="archive").check(post)
    assert (report.earlier_checks[0].claim, report.verdict, report.reason) == (checked, "fake", "fact_checked")


def test_a_note_on_a_link_and_a_follow_up_are_understood():
    detector = Detector(search="none")
    assert detector.parts.readers.topics("¿Cuáles son las fuentes?") == "sources"
    assert detector.parts.readers.topics("El alcalde fue detenido ayer por fraude.") == "new"
    report = detector.check("¿Esto es verdad o no? Mira http://127.0.0.1:9/nota")
    assert report.url == "http://127.0.0.1:9/nota"


def test_a_bank_chooses_its_encoder_by_its_language(warm):
    rows = read_json_lines(ROOT / "tools/resemblance/background/other_languages.jsonl")[20:60]
    bank = [{**row, "label": "fake" if row["style"] == "dubious" else "real"} for row in rows]
    report = Detector(examples=bank[1:], search="none", force=True).check(bank[0])
    assert (report.run.models["encoder"], report.verdict) == (MULTILINGUAL_ENCODER, bank[0]["label"])
    english = Detector(examples=ROOT / "app/demo/examples.jsonl", search="none").check(bank[0])
    assert (english.verdict, "cannot read" in english.explanation) == ("unverified", True)
