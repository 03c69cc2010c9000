from pathlib import Path

from harness.audit.findings import audit_findings
from harness.claims.study import read_claim_file


def test_the_printed_numbers_of_the_distance_paper_show_its_three_faults():
    _, file = read_claim_file(Path(__file__).parents[2] / "claims/distance-metrics.yaml")
    found = {(each.kind, each.status, *each.entries) for each in audit_findings(file.audit)}
    assert found >= {
        ("two-values", "inconsistent", "relu2-table-2", "relu2-discussion"),
        ("effect", "inconsistent", "relu-against-abs"),
        ("repeated", "suspect", "relu2-against-relu", "relu2-against-relu2-neg"),
    }
    # The second -17.33 is the true one, and every p follows from its t.
    assert ("effect", "inconsistent", "relu2-against-relu2-neg") not in found
    assert {status for kind, status, *_ in found if kind == "p-value"} == {"consistent"}
