from click.testing import CliRunner

from tests.support import ENGINE, ROOT
from webhook.cli import main


def words(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_every_rule_and_mutation_is_listed(usher):
    listed = [line.split()[0] for line in usher("rules").stdout.splitlines() if line]
    assert ENGINE.rule_ids.issubset(listed)
    assert (listed.count("object.field-type"), listed.count("shelf.default-wood")) == (1, 1)


def test_one_rule_is_shown_in_full(usher, write):
    done = usher("rules", "shelf.empty", "--config", write("usher.yaml", {"rules": {"shelf.*": "warn"}}))
    assert words(done.stdout) == [
        "shelf.empty",
        "A shelf has no <books> | none at all.",
        "",
        "Default mode: deny",
        "Configured mode: warn",
        "Kinds: Shelf",
        "Operations: CREATE, UPDATE",
        "Caught upstream: schema",
    ]
    assert {"Needs every: Shelf", "Caught upstream: no"} < {*words(usher("rules", "shelf.floating").stdout)}


def test_a_family_or_a_glob_narrows_the_list(usher):
    assert usher("rules", "shelf").stdout == usher("rules", "shel*").stdout
    assert "object.field-type" not in usher("rules", "shelf").stdout


def test_an_id_that_is_not_there_is_an_error(usher, write):
    done = usher("rules", "shelf.emty")
    assert (done.exit_code, done.stderr) == (2, 'error: there is no rule "shelf.emty"; did you mean "shelf.empty"?\n')
    config = write("usher.yaml", {"families": {"shelf": {"enabled": False}}})
    assert "turns off" in usher("rules", "shelf.empty", "--config", config).stderr


def test_markdown_keeps_a_summary_inside_its_cell(usher):
    row = r"| `shelf.empty` | deny | Shelf | A shelf has no &lt;books> \| none at all. | schema |"
    assert row in usher("rules", "-o", "markdown").stdout.splitlines()


def test_the_rule_reference_is_current():
    printed = CliRunner().invoke(main.usher, ["rules", "-o", "markdown"]).stdout
    assert (ROOT / "docs" / "rules.md").read_text() == printed, "run: usher rules -o markdown > docs/rules.md"
