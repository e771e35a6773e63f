"""Each step of a check, as it happens."""

from dkfnd import Detector

for event in Detector().stream("The Eiffel Tower was built in 1925."):
    if event.type == "detected":
        print("Claims:", [claim.statement for claim in event.claims or ()])
    elif event.type == "evidence":
        print("Reading:", {passage.title or passage.source for passage in event.evidence or ()})
    elif event.report:
        print("Verdict:", event.report.verdict, "-", event.report.explanation)
