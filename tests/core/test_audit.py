"""The audit of printed numbers, against statcheck's and scrutiny's answers and SciPy."""

import numpy as np
import pytest
from scipy import stats

from harness.audit.findings import audit_findings
from harness.claims.printed import AuditEntry
from harness.claims.study import read_claim_file
from harness.cli import main
from tests.project import ROOT, SLEEP_A, SLEEP_B


def audited(*entries):
    return audit_findings([AuditEntry(id=f"e{n}", **entry) for n, entry in enumerate(entries)])


@pytest.mark.parametrize(
    ("test", "status", "flips"),
    [
        ("t(28) = 2.20, p = .03", "inconsistent", False),
        ("t(28) = 2.2, p = .03", "consistent", False),
        ("t(28) = \u22122.2, p = .03", "consistent", False),
        ("t(28) = 1.20, p = .03", "inconsistent", True),
        ("F(2,28) = 2.20, p = .15", "inconsistent", False),
        ("F(2, 28) = 2.20, p = .13", "consistent", False),
        ("t(28) = 2.20, ns", "inconsistent", True),
        ("t(28) = 1.20, n.s.", "consistent", False),
        ("t(28) = 2.20, p < .01", "inconsistent", False),
        ("t(28) = 1.20, p < .05", "inconsistent", True),
        ("t(28) = 2.20, p > .05", "inconsistent", True),
        ("t(38) = -17.33, p < 0.001", "consistent", False),
    ],
)
def test_p_values(test, status, flips):
    (finding,) = audited({"test": test})
    assert (finding.status, finding.changes_decision) == (status, flips)


@pytest.mark.parametrize(
    ("statistic", "p"),
    [
        ("z = 1.960", 2 * stats.norm.sf(1.96)),
        ("\u03c7\u00b2(3, N = 90) = 7.100", stats.chi2.sf(7.1, 3)),
        (f"r(8) = {stats.pearsonr(SLEEP_A, SLEEP_B)[0]:.4f}", stats.pearsonr(SLEEP_A, SLEEP_B)[1]),
        ("t(17.776) = -1.8608", 0.07939),
    ],
)
def test_each_statistic_fits_its_own_p_and_no_other(statistic, p):
    assert audited({"test": f"{statistic}, p = {p:.3f}"})[0].status == "consistent"
    assert audited({"test": f"{statistic}, p = {p + 0.003:.3f}"})[0].status == "inconsistent"


def test_a_one_tailed_p_fits_only_when_declared():
    test = "t(28) = 2.20, p = .018"
    assert [audited({"test": test, "tails": tails})[0].status for tails in (1, 2)] == [
        "consistent",
        "inconsistent",
    ]


@pytest.mark.parametrize(
    ("entry", "status"),
    [
        ({"value": "5.19", "n": 28, "whole_numbers": True}, "inconsistent"),
        ({"value": "5.19", "n": 32, "whole_numbers": True}, "consistent"),
        ({"value": "91.1%", "percent_of": 872}, "consistent"),
        ({"value": "91.10", "percent_of": 872}, "inconsistent"),
        ({"value": "91.10", "percent_of": 872, "n": 5}, "consistent"),
    ],
)
def test_values_that_no_count_can_give(entry, status):
    assert audited({"quantity": "q", **entry})[0].status == status


@pytest.mark.parametrize("ddof", [0, 1])
@pytest.mark.parametrize(
    ("test", "statuses"),
    [
        ("t(18) = -1.86, d = 0.83", ["consistent", "consistent"]),
        ("t(18) = -1.86, d = 0.60", ["inconsistent", "consistent"]),
        ("t(18) = -2.50", ["inconsistent"]),
        ("t(9) = -4.06", ["unchecked"]),
    ],
)
def test_t_and_d_against_means_with_either_form_of_sd(ddof, test, statuses):
    groups = [
        {
            "quantity": name,
            "value": f"{np.mean(v):.2f}",
            "sd": f"{np.std(v, ddof=ddof):.2f}",
            "n": 10,
        }
        for name, v in {"A": SLEEP_A, "B": SLEEP_B}.items()
    ]
    assert [f.status for f in audited(*groups, {"test": test, "compares": ("A", "B")})] == statuses


@pytest.mark.parametrize(
    ("other", "status"),
    [("95.6", "consistent"), ("95.65", "inconsistent"), ("95.7", "inconsistent")],
)
def test_two_values_differ_only_beyond_rounding(other, status):
    (finding,) = audited({"quantity": "q", "value": "95.64"}, {"quantity": "q", "value": other})
    assert finding.status == status


def test_the_slips_of_the_first_paper_are_found():
    file = read_claim_file(ROOT / "claims" / "distance-metrics.yaml")[1]
    found = [(f.kind, f.text) for f in audit_findings(file.audit) if f.status != "consistent"]
    assert any(kind == "two-values" and "47.20" in text and "56.31" in text for kind, text in found)
    assert any(
        kind == "effect" and "t = 1.14" in text and "fits none" in text for kind, text in found
    )
    assert any(kind == "repeated" and "17.33" in text for kind, text in found)


def test_an_audit_needs_no_experiment(project, capsys):
    project.write({}, audit=[{"id": "main", "test": "t(28) = 1.20, p = .03"}])
    assert main(["audit", "paper.yaml"]) == 1
    assert "changes the decision" in capsys.readouterr().out
    assert project.run().papers[0].audit[0].changes_decision
    project.write({}, audit=[{"id": "main", "test": "t(28) = 1.20, q = .03"}])
    assert main(["audit", "paper.yaml"]) == 2


def test_no_number_is_read_short():
    from harness.claims.printed import find_tests

    text = "t(38) = 5.1, p = 9.7 \u00d7 10^-6; chi2(3) = 1,234.5; z = 4.4, p = 1 \\times 10^{-5}"
    found = [(test.kind, test.p and float(test.p.exact)) for test in find_tests(text)]
    assert found == [("t", 9.7e-6), ("z", None)]
