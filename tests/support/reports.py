"""A report to present."""

from dkfnd.report import Inside, JudgedClaim, JudgedEvidence, Outside, Report, Run


def report_on(text="The dam burst.", url="https://a.example/dam", basis="evidence"):
    passage = JudgedEvidence(quote=f"The dam stands, engineers said. {text}", url=url, title=text, stance="refutes")
    claim = JudgedClaim(text=text, statement=text, central=True, stance="refuted", explanation=text, evidence=[passage])
    opinion = {"verdict": "fake", "p_fake": 0.9, "explanation": f"{text} It stands."}
    return Report(
        id="1",
        headline=text,
        basis=basis,
        **opinion,
        inside=Inside(verdict="unverified", explanation="No examples."),
        outside=Outside(**opinion, claims=[claim], evidence=[passage]),
        notes=[text],
        run=Run(preset="default", models={}),
    )
