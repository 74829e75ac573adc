"""JUnit XML, with one test case for each object."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from policies.engine.text import printable
from webhook.cli.output.report import Report, Result


def render(report: Report) -> str:
    counts = {
        "tests": str(len(report.results)),
        "failures": str(sum(report.fails(result) and not result.undecided for result in report.results)),
        "errors": str(sum(result.undecided for result in report.results)),
    }
    root = Element("testsuites", counts, name="usher")
    suite = SubElement(root, "testsuite", counts, name="usher")
    suite.extend([_case(result, report.fails(result)) for result in report.results])
    indent(root)
    ascii_only: bytes = tostring(root, encoding="us-ascii")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ascii_only.decode()}'


def _case(result: Result, failed: bool) -> Element:
    """XML cannot hold control characters even as references, so all text is made printable."""
    source, findings = result.source, result.decision.findings
    case = Element("testcase", name=result.title, classname=printable(source.file) if source else "cluster")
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
