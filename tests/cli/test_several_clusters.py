"""Taking folders for different clusters neither causes a denial nor hides one in silence."""

from tests.cli.shelves import shelf


def verdicts(results):
    return {(each["file"], each["name"]): each["verdict"] for each in results if each["verdict"] != "allow"}


def two_clusters(write, root="repo/clusters", names=("prod", "staging")):
    for name in names:
        write(f"{root}/{name}/a.yaml", shelf("a", name))


def test_a_third_cluster_need_not_share_a_name_with_the_others(results, write):
    two_clusters(write)
    write("repo/clusters/dev/b.yaml", shelf("b", "prod"))
    assert verdicts(results("check", "repo")) == {}


def test_a_base_beside_the_clusters_belongs_to_each(results, write):
    two_clusters(write)
    write("repo/clusters/base/b.yaml", shelf("b", "staging"))
    denied = {("repo/clusters/base/b.yaml", "b"): "deny", ("repo/clusters/staging/a.yaml", "a"): "deny"}
    assert verdicts(results("check", "repo")) == denied


def test_a_cluster_is_known_by_its_name_in_other_trees(results, write):
    two_clusters(write)
    for name in ("prod", "staging"):
        write(f"repo/infra/{name}/b.yaml", shelf(f"b-{name}", "same"))
    assert verdicts(results("check", "repo")) == {}


def test_copies_in_the_docs_do_not_split_the_other_folders(results, write):
    two_clusters(write, "repo", ("docs", "examples"))
    write("repo/racks/b.yaml", shelf("b", "same"))
    write("repo/spines/c.yaml", shelf("c", "same"))
    assert set(verdicts(results("check", "repo"))) == {("repo/racks/b.yaml", "b"), ("repo/spines/c.yaml", "c")}


def test_a_conflict_between_the_folders_is_reported_as_not_checked(usher, write):
    two_clusters(write)
    write("repo/clusters/staging/b.yaml", shelf("b", "same"))
    write("repo/clusters/prod/c.yaml", shelf("c", "same"))
    done = usher("check", "repo")
    assert done.exit_code == 0
    assert "not checked on 2 objects: shelf.taken" in done.stderr


def test_a_stored_object_that_another_folder_changes_causes_no_denial(results, write):
    two_clusters(write, "repo", ("east", "west"))
    write("state.yaml", shelf("giver", "moved", "kept"))
    write("repo/east/giver.yaml", shelf("giver", "kept"))
    write("repo/west/taker.yaml", shelf("taker", "moved"))
    assert "deny" not in verdicts(results("check", "repo", "--state", "state.yaml")).values()


def test_renaming_a_cluster_deletes_nothing(results, write):
    two_clusters(write, "base")
    two_clusters(write, "repo", ("production", "staging"))
    assert [each["operation"] for each in results("check", "repo", "--base", "base")] == ["UPDATE", "UPDATE"]
