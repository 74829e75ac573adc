"""JUnit XML, with one test case for each object."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from policies.engine.text import printable
from webhook.cli.output.report import Report, Result


def render(report: Report) -> str:
    cases = [_case(result, report.fails(result)) for result in report.results]
    cases += (_case_of_run("inputs", "error", printable(error)) for error in report.input_errors)
    outcome = "failure" if report.fail_on == "warn" else "system-out"
    cases += (_case_of_run("configuration", outcome, message) for message in report.expiry_messages())
    counts = {
        "tests": str(len(cases)),
        "failures": str(sum(case.find("failure") is not None for case in cases)),
        "errors": str(sum(case.find("error") is not None for case in cases)),
    }
    root = Element("testsuites", counts, name="usher")
    suite = SubElement(root, "testsuite", counts, name="usher")
    suite.extend(cases)
    indent(root)
    ascii_only: bytes = tostring(root, encoding="us-ascii")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ascii_only.decode()}'


def _case_of_run(subject: str, outcome: str, message: str) -> Element:
    """For a fault that belongs to no object."""
    case = Element("testcase", name=message, classname=subject)
    SubElement(case, outcome).text = message
    return case


def _case(result: Result, failed: bool) -> Element:
    """XML cannot hold control characters even as references, so all text is made printable."""
    source, findings = result.source, result.decision.findings
    case = Element(
        "testcase", name=result.title + result.built_by, classname=printable(source.file) if source else "cluster"
    )
    if result.path:
        case.set("file", printable(result.path.as_posix()))
    details = "\n".join(
        printable(f"{f'{source.place(finding.field)}: ' if source else ''}{finding.severity} {finding}")
        for finding in findings
    )
    if result.undecided:
        SubElement(case, "error", message=result.errors[0]).text = details
    elif failed:
        SubElement(case, "failure", message=findings[0].message, type=printable(findings[0].rule)).text = details
    elif findings:
        SubElement(case, "system-out").text = details
    return case
