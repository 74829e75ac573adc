import pytest

from tests.cli.shelves import ShelfReview, shelf


def test_lines_grids_trees_facts_and_findings_are_shown(usher, write):
    done = usher("explain", write("in.yaml", shelf("a", "Emma", "Ulysses", complaint="too tall")))
    lines = [" ".join(line.split()) for line in done.stdout.splitlines() if "───" not in line]
    assert done.exit_code == 1
    assert lines == [
        "Shelf default/a: deny",
        "made of oak",
        *("Books", "Book Letters", "Emma 4", "Ulysses 7"),
        *("a", "├── Emma", "└── Ulysses"),
        'wood: "oak"',
        *("in.yaml:9: deny Shelf default/a [shelf.complaint]", "spec.complaint: too tall"),
    ]


def test_users_text_is_neither_markup_nor_control(usher, write):
    done = usher("explain", write("in.yaml", shelf("a", "[/red]:smile:\x1b", wood="[/red]:smile:\x1b")))
    assert done.stdout.count(r"[/red]:smile:\x1b") == 3


@pytest.fixture
def state(write):
    places = [("a", "default"), ("a", "east"), ("b", "east"), ("c", "east"), ("c", "west")]
    return write("state.yaml", *(shelf(name, name + place, namespace=place) for name, place in places))


@pytest.mark.parametrize(
    ("argument", "title"),
    [
        ("Shelf/a", "default/a"),
        ("shelves.example.com/a", "default/a"),
        ("shelf/east/a", "east/a"),
        ("shelves/b", "east/b"),
    ],
)
def test_a_stored_object_is_found_by_name(usher, state, argument, title):
    done = usher("explain", argument, "--state", state)
    assert (done.exit_code, done.stdout.splitlines()[0]) == (0, f"Shelf {title}: allow")


@pytest.mark.parametrize(
    ("argument", "said"),
    [
        ("shelf/c", "in each of east, west"),
        ("shelf/aa", 'did you mean "a"'),
        ("shelf/west/a", 'no Shelf "a" in the namespace "west"'),
        ("shelv/a", 'no kind "shelv"; did you mean'),
        ("shelf/a.yaml", "No such file"),
    ],
)
def test_a_name_that_fits_no_single_object_is_an_error(usher, state, argument, said):
    done = usher("explain", argument, "--state", state)
    assert done.exit_code == 2
    assert said in done.stderr


def test_a_name_needs_a_state_and_a_file_wins_over_it(usher, write):
    assert "give --state or --cluster" in usher("explain", "shelf/a").stderr
    assert usher("explain", write("shelf/a", shelf("b", "x"))).stdout.startswith("Shelf default/b")


def test_a_bug_in_an_explanation_is_an_error(usher, write, monkeypatch):
    monkeypatch.setattr(ShelfReview, "explain", lambda _: 1 / 0)
    done = usher("explain", write("in.yaml", shelf("a", "x")))
    assert done.exit_code == 2
    assert "ShelfReview.explain failed" in done.stderr
