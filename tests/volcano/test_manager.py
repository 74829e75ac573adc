import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from policies.engine.budget import ADMISSION_STEPS, Budget
from policies.engine.config import ConfigError
from tests.changes import moves, plan_of
from tests.support import ENGINE, engine_with, found, judge, request_for, state_with
from tests.volcano.gangs import named_cases
from tests.volcano.objects import deployment

CONTAINER = "spec.template.spec.containers[0]"
FROM_SECRET = [{"name": "X", "valueFrom": {"secretKeyRef": {"name": "s", "key": "k"}}}]
OLD, NEW, UNKNOWN = "v1.12.2", "v1.15.1", "latest"


def rules(subject, *state, **options):
    findings = found(judge(subject, state, **options))
    return sorted({f"{severity} {rule.removeprefix('volcano.')}" for severity, rule, _ in findings})


@pytest.mark.parametrize(
    ("tag", "args", "expected"),
    [
        pytest.param(NEW, ["--controllers"], ["deny flag-syntax"], id="no value"),
        pytest.param(NEW, ["-controllers=gc-controller"], ["deny flag-syntax"], id="one dash"),
        pytest.param(NEW, ["--controllers gc-controller"], ["deny flag-syntax"], id="value after a space"),
        pytest.param(NEW, ["--controller=gc-controller"], ["deny flag-syntax"], id="singular"),
        pytest.param(NEW, ["--controllers=*", "-job-controller"], ["deny flag-syntax"], id="list split at a comma"),
        pytest.param(
            UNKNOWN, ["--controller=gc-controller"], ["warn flag-syntax"], id="singular on an unknown release"
        ),
        pytest.param(UNKNOWN, ["--feature_gates"], ["deny flag-syntax"], id="gates without a value"),
        pytest.param(NEW, ["-feature-gates", "CSIStorage=true"], ["deny flag-syntax"], id="gates with one dash"),
        pytest.param(NEW, ["--feature-gates CSIStorage=true"], ["deny flag-syntax"], id="gates after a space"),
        pytest.param(
            NEW, ["--controllers", "gc-controller", "--controllers-extra=1", "-v", "4"], [], id="similar flag"
        ),
        pytest.param(
            NEW, ["--controllers", "gc-controller", "job-controller"], ["warn ignored-argument"], id="second value"
        ),
        pytest.param(NEW, ["--master", "--controllers=a,a"], ["warn ignored-argument"], id="taken as a value"),
        pytest.param(NEW, ["--", "--controllers=a,a"], ["warn ignored-argument"], id="after two dashes"),
        pytest.param(NEW, ["--leader-elect", "--controllers=\n"], ["deny list-syntax"], id="only a newline"),
        pytest.param(NEW, ["--controllers=+gc-controller,gc-controller"], ["deny gate-conflict"], id="two signs"),
        pytest.param(
            NEW, ["--controllers=gc-controller,,"], ["deny gate-conflict", "warn ignored-text"], id="two empty items"
        ),
        pytest.param(NEW, ["--controllers=*,*,-sharding-controller"], [], id="two stars"),
        pytest.param(OLD, ["--controllers=*,*"], ["deny star-in-list"], id="two stars on an old release"),
        pytest.param(
            OLD, ["--controllers=*,"], ["deny star-in-list", "warn ignored-text"], id="star and an empty item"
        ),
        pytest.param(OLD, ["--controllers=*", "--controllers="], [], id="star and an empty flag"),
        pytest.param("v1.13.0-alpha.0", ["--controllers=*,-sharding-controller"], [], id="pre-release"),
        pytest.param("v1.9.0", ["--controllers=*,a"], ["deny flag-too-new"], id="list before v1.10"),
        pytest.param("v1.9.0", ["--feature-gates="], ["deny flag-too-new"], id="gates before v1.10"),
        pytest.param("v1.9.0", [], [], id="no flag before v1.10"),
        pytest.param(NEW, ['--controllers=""'], ["deny nothing-starts", "warn ignored-text"], id="one empty item"),
        pytest.param(UNKNOWN, ["--controllers=-job-controller"], ["deny nothing-starts"], id="only a minus"),
        pytest.param(
            UNKNOWN,
            ["--controllers=our-controller"],
            ["warn nothing-starts", "warn unknown-controller"],
            id="private controller",
        ),
        pytest.param(
            OLD,
            ["--controllers=cronjob-controller"],
            ["deny nothing-starts", "warn controller-too-new"],
            id="later controller",
        ),
        pytest.param(
            UNKNOWN, ["--controllers='*'"], ["deny garbled-controller", "deny nothing-starts"], id="quoted star"
        ),
        pytest.param(NEW, ["--controllers=gc-controller, *"], ["deny garbled-controller"], id="space before the star"),
        pytest.param(
            NEW, ["--controllers=gc-controller,-'Job-controller'"], ["deny garbled-controller"], id="quotes and case"
        ),
        pytest.param(NEW, ["--controllers=gc-controller,+*"], ["deny unknown-controller"], id="signed star"),
        pytest.param(
            "v1.16.0", ["--controllers=gc-controller,our-controller"], ["warn unknown-controller"], id="later release"
        ),
        pytest.param(
            NEW, ["--controllers=gc-controller\njob-controller"], ["warn ignored-text"], id="text after a newline"
        ),
        pytest.param(NEW, ["--controllers=gc-controller\n"], [], id="final newline"),
        pytest.param(NEW, ["--controllers=*"], ["warn implicit-controller"], id="star starts sharding"),
        pytest.param(NEW, ["--controllers=*,+sharding-controller"], [], id="sharding by name"),
        pytest.param(NEW, ["--feature-gates=CSIStorage=true, "], ["deny feature-gate-value"], id="blank gate"),
        pytest.param(
            NEW,
            ['--feature-gates="CSIStorage=true"'],
            ["deny feature-gate-name", "deny feature-gate-value"],
            id="quoted gates",
        ),
        pytest.param(UNKNOWN, ["--feature-gates=allalpha=true"], ["deny feature-gate-name"], id="gate in lower case"),
        pytest.param(OLD, ["--feature-gates=CronVolcanoJobSupport=true"], ["deny feature-gate-name"], id="later gate"),
        pytest.param("v1.13.0", ["--feature-gates=CronVolcanoJobSupport=true,AllBeta=0"], [], id="valid gates"),
        pytest.param(NEW, ["--feature-gates=Other=true"], ["warn unknown-feature-gate"], id="unknown gate"),
        pytest.param(
            NEW,
            ["--feature-gates=AllAlpha=false,PriorityClass=true"],
            ["warn job-gate-off"],
            id="job gate off through AllAlpha",
        ),
        pytest.param(
            NEW, ["--feature-gates=VolcanoJobSupport=1,PriorityClass=1,AllAlpha=0"], [], id="job gates on by name"
        ),
        pytest.param(
            NEW, ["--feature-gates=PriorityClass=false", "--feature-gates=PriorityClass=true"], [], id="last value wins"
        ),
        pytest.param(
            NEW,
            ["--feature-gates=PriorityClass=false", "--controllers=gc-controller"],
            [],
            id="job gate off without jobs",
        ),
        pytest.param(NEW, ["--controllers=" + "a," * 1000], ["deny too-many-items"], id="too many items"),
    ],
)
def test_flags(tag, args, expected):
    assert rules(deployment(*args, tag=tag)) == expected


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        pytest.param(
            deployment("--controllers=a,a,$(X)", env=FROM_SECRET), ["warn unreadable-flags"], id="list from a Secret"
        ),
        pytest.param(
            deployment("--controllers=-gc-controller", "$(X)", env=FROM_SECRET),
            ["warn unreadable-flags"],
            id="argument from a Secret",
        ),
        pytest.param(
            deployment("--feature-gates", "$(X)", envFrom=[{"secretRef": {"name": "s"}}]),
            ["warn unreadable-flags"],
            id="gates from envFrom",
        ),
        pytest.param(
            deployment("exec /vc-controller-manager --controllers=a", command=["sh", "-c"]),
            ["warn unreadable-flags"],
            id="shell",
        ),
        pytest.param(
            deployment("--master", "$(X)", "--qps=$(X)", "--controllers=gc-controller", env=FROM_SECRET),
            [],
            id="variable in another flag",
        ),
        pytest.param(
            deployment("--controllers=$(X)", env=[{"name": "X", "value": "gc-controller"}]), [], id="known variable"
        ),
        pytest.param(
            deployment("--controllers=gc-controller,$(X)"), ["deny unknown-controller"], id="undefined variable"
        ),
        pytest.param(
            deployment("--controllers", command=["tini", "--", "/vc-controller-manager"]),
            ["deny flag-syntax"],
            id="behind tini",
        ),
        pytest.param(
            deployment("--controllers", image="ours:1", command=["/bin/vc-controller-manager"]),
            ["deny flag-syntax"],
            id="by command",
        ),
        pytest.param(
            deployment("--controllers", image="ours:1", app="volcano-controller"), ["deny flag-syntax"], id="by label"
        ),
        pytest.param(
            deployment("--controllers=gc-controller", image="ours:v1.0.0", app="volcano-controller"),
            [],
            id="own version numbers",
        ),
    ],
)
def test_containers(subject, expected):
    assert rules(subject) == expected


def test_a_finding_points_at_the_argument_with_the_value():
    subject = deployment(
        "-v=4", "--controllers", "gc-controller", command=["/vc-controller-manager", "--controllers=x"]
    )
    subject["spec"]["template"]["spec"]["containers"][0]["args"][2] += ",gc-controller"
    assert [field for _, _, field in found(judge(subject))] == [f"{CONTAINER}.args[2]", f"{CONTAINER}.command[1]"]


def suggestions(subject):
    messages = [finding.message for finding in judge(subject).findings if finding.severity == "deny"]
    return {message.rpartition("; write ")[2] for message in messages}


@pytest.mark.parametrize(
    ("tag", "argument", "meant"),
    [
        pytest.param(
            OLD,
            "--controllers=*,-job-controller",
            "gc-controller,hyperNode-controller,jobflow-controller,jobtemplate-controller,pg-controller,queue-controller",
            id="star on an old release",
        ),
        pytest.param(NEW, "--controllers=-job-controller", "*,-job-controller,-sharding-controller", id="only a minus"),
        pytest.param(
            NEW, '--controllers="+gc-controller,+pg-controller"', "+gc-controller,+pg-controller", id="quoted list"
        ),
        pytest.param(
            NEW, "--controllers=job-controller, queue-controller", "job-controller,queue-controller", id="space"
        ),
        pytest.param(
            NEW,
            "--controllers=jobs-controler,podgroup-controller,queue",
            "job-controller,pg-controller,queue-controller",
            id="misspelt names",
        ),
        pytest.param(
            NEW,
            "--controllers=+gc-controller,-gc-controller,*",
            "*,-gc-controller,-sharding-controller",
            id="two signs",
        ),
        pytest.param(NEW, "--controllers hypernode-controller", "hyperNode-controller", id="value after a space"),
        pytest.param(OLD, "--controllers=[*]", "*", id="brackets"),
        pytest.param(UNKNOWN, "--controllers=our-controller,our-controller", "our-controller", id="private controller"),
    ],
)
def test_a_denial_gives_the_list_that_was_meant(tag, argument, meant):
    assert suggestions(deployment(argument, tag=tag)) == {f"--controllers={meant}"}


_pieces = ["*", ",", ",", "-", "+", '"', "'", " ", "\n", "x", "gc-controller", "Job-controller", "sharding-controller"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(_pieces), max_size=8).map("".join), st.sampled_from([OLD, NEW]))
def test_a_suggested_list_has_no_fault(value, tag):
    for argument in suggestions(deployment(f"--controllers={value}", tag=tag)):
        assert rules(deployment(argument, tag=tag)) == []


@pytest.mark.parametrize(
    ("before", "after", "denied"),
    [
        pytest.param(("*,-gc-controller", OLD), ("*,-gc-controller", "v1.13.0"), False, id="new image"),
        pytest.param(("*,-gc-controller,-pg-controller", OLD), ("-gc-controller,*", OLD), False, id="item dropped"),
        pytest.param(("*,-gc-controller", OLD), ("*,-gc-controller,-pg-controller", OLD), True, id="item added"),
        pytest.param(("gc-controller,x", NEW), ("x,gc-controller,pg-controller", NEW), False, id="reordered"),
        pytest.param(("gc-controller,x", UNKNOWN), ("gc-controller,x", NEW), True, id="release becomes known"),
        pytest.param(
            ("gc-controller,gc-controller", NEW),
            ("gc-controller,gc-controller,gc-controller", NEW),
            True,
            id="third repeat",
        ),
    ],
)
def test_an_update_is_denied_only_for_what_it_adds(before, after, denied):
    old, new = (deployment(f"--controllers={value}", tag=tag) for value, tag in (before, after))
    assert judge(new, old=old).denied == denied


@pytest.mark.parametrize(
    ("args", "replicas", "warns"),
    [
        pytest.param([], 1, True, id="both run"),
        pytest.param([], 0, False, id="scaled to zero"),
        pytest.param(["--controllers=gc-controller"], 1, False, id="left out"),
    ],
)
def test_the_standalone_controller_conflicts_only_while_both_run(args, replicas, warns):
    standalone = deployment(name="hn", image="vc-hypernode-controller-manager", replicas=replicas)
    assert rules(deployment(*args), standalone) == (["warn two-hypernode-controllers"] if warns else [])


def test_the_configuration_adds_names_and_releases():
    added = {"v1.16": {"offByDefault": ["new-controller"], "gates": ["New"]}, "v1.12": {"controllers": ["back"]}}
    engine = engine_with({"families": {"volcano": {"controllers": ["ours"], "gates": ["Ours"], "releases": added}}})
    subject = deployment("--controllers=ours,back,new-controller", "--feature-gates=Ours=1,New=1", tag="v1.16.0")
    decision = judge(subject, engine=engine)
    assert (found(decision), decision.facts) == ([], {"enabled": ["back", "new-controller", "ours"]})
    assert "new-controller" not in judge(deployment(tag="v1.16.0"), engine=engine).facts["enabled"]
    assert rules(deployment("--controllers=ours,x", tag="v1.16.0"), engine=engine) == ["deny unknown-controller"]
    assert rules(deployment("--feature-gates=New=1"), engine=engine) == ["deny feature-gate-name"]


@pytest.mark.parametrize(
    "section",
    [
        pytest.param({"releases": {"1.16": {}}}, id="release without v"),
        pytest.param({"controllers": ["a,b"]}, id="comma in a name"),
        pytest.param({"gate": []}, id="unknown key"),
    ],
)
def test_bad_settings_are_refused(section):
    with pytest.raises(ConfigError):
        engine_with({"families": {"volcano": section}})


def annotated(subject, value):
    return {**subject, "metadata": {**subject["metadata"], "annotations": {"kube-usher/enabled": value}}}


@pytest.mark.parametrize(
    ("subject", "annotations"),
    [
        pytest.param(
            deployment("--controllers=pg-controller,gc-controller"),
            {"kube-usher/enabled": "gc-controller,pg-controller"},
            id="known",
        ),
        pytest.param(deployment("--controllers=$(X)", env=FROM_SECRET), {}, id="from a Secret"),
        pytest.param(deployment("--feature-gates=CSIStorage"), {}, id="exits"),
    ],
)
def test_the_annotation_holds_the_fact_or_is_removed(subject, annotations):
    result = ENGINE.mutate(request_for(annotated(subject, "stale")), state_with([]))
    assert result.document["metadata"]["annotations"] == annotations


@pytest.mark.parametrize(("value", "expected"), [("gc-controller", []), ("x", ["volcano.stale-annotation"])])
def test_the_audit_reports_a_stale_annotation(value, expected):
    request = request_for(annotated(deployment("--controllers=gc-controller"), value), origin="audit")
    assert [finding.rule for finding in ENGINE.validate(request, state_with([])).findings] == expected


def test_the_preview_says_what_an_update_starts_and_stops():
    decision = judge(deployment("--controllers=gc-controller"), old=deployment("--controllers=pg-controller"))
    assert decision.preview == "1 controller: gc-controller; starts gc-controller; stops pg-controller"


def test_explain_says_why_each_controller_starts_or_not():
    (grid,) = judge(deployment("--controllers=+gc-controller", tag=OLD)).explanation
    rows = {name: rest for name, *rest in grid.rows}
    assert rows["gc-controller"] == ["yes", "the list has +gc-controller"]
    assert rows["job-controller"] == ["no", "not in the list"]
    assert rows["cronjob-controller"] == ["no", "first in v1.13"]


@pytest.mark.parametrize(
    ("script", "warns"),
    [
        pytest.param("umask 077; /vc-controller-manager -v=2 >> /var/log/volcano-controllers.log", False, id="plain"),
        pytest.param("/vc-controller-manager --feature_gates=a=1", True, id="flag"),
        pytest.param('/vc-controller-manager "$@"', True, id="variable"),
        pytest.param("/vc-controller-manager `cat /flags`", True, id="command"),
    ],
)
def test_a_script_is_reported_only_if_it_could_set_a_flag(script, warns):
    assert rules(deployment(script, command=["sh", "-c"])) == (["warn unreadable-flags"] if warns else [])


def test_a_plan_shows_what_stops():
    change = [deployment("--controllers=gc-controller,pg-controller")], [deployment("--controllers=gc-controller")]
    assert moves(plan_of(*change)) == {
        "Deployment/volcano-system/volcano-controllers": (["gc-controller", "pg-controller"], ["gc-controller"])
    }


def test_a_plan_shows_the_conflict_that_a_new_standalone_controller_brings():
    standalone = deployment(name="hn", image="vc-hypernode-controller-manager")
    (dependent,) = plan_of([deployment()], [standalone]).dependents
    assert [finding.rule for finding in dependent.new] == ["volcano.two-hypernode-controllers"]


@pytest.mark.parametrize(
    "args",
    [
        pytest.param(["-v"] * 45_000, id="many arguments"),
        pytest.param(["--feature-gates=" + "A=x," * 900 + "a" * 500_000], id="many faults in a long argument"),
    ],
)
def test_a_costly_command_line_is_left_unchecked_at_admission(args):
    request = request_for(deployment(*args), budget=Budget(ADMISSION_STEPS))
    assert "volcano.feature-gate-value" in dict(ENGINE.validate(request, state_with([])).unchecked)


UPDATES = {
    "second dash, misspelt name stays": ("-controllers=gc-controler", "--controllers=gc-controler", "warn"),
    "name corrected, one dash stays": ("-controllers=gc-controler", "-controllers=gc-controller", "warn"),
    "second dash, bad gate stays": ("-feature-gates=CSIStorage=yes", "--feature-gates=CSIStorage=yes", "warn"),
    "equals sign, only signs stay": ("--controllers -gc-controller", "--controllers=-gc-controller", "warn"),
    "quote removed, repeat stays": ('--controllers="*,-x,-x', "--controllers=*,-x,-x", "warn"),
    "name corrected, quote stays": ('--controllers="gc-controler', '--controllers="gc-controller', "warn"),
    "quotes removed, space stays": ('--controllers="*, -gc-controller"', "--controllers=*, -gc-controller", "warn"),
    "repair with a new misspelling": ("-controllers=gc-controller", "--controllers=gc-controler", "deny"),
    "repair with a new repeat": ("-controllers=gc-controller", "--controllers=gc-controller,gc-controller", "deny"),
    "quotes added": ("--controllers=*, -gc-controller", '--controllers="*,-gc-controller"', "deny"),
}


@pytest.mark.parametrize(("old", "new", "verdict"), named_cases(UPDATES))
def test_a_repair_is_not_denied_for_what_the_mended_fault_hid(old, new, verdict):
    assert judge(deployment(new), old=deployment(old)).verdict == verdict
