import pytest

from tests.karpenter.builders import TAGS, deny, ec2, named, warn
from tests.support import found, judge

AMIS, SUBNETS = "amiSelectorTerms", "subnetSelectorTerms"
GROUPS, RESERVATIONS = "securityGroupSelectorTerms", "capacityReservationSelectorTerms"
FORM, MIXED, ID, EMPTY = "ec2-term-form", "ec2-term-mixed", "ec2-term-id", "ec2-term-empty"
MULTIPART = (
    'MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="b"\n\n--b\nContent-Type: text/plain\n\nx\n--b\n'
)


@pytest.mark.parametrize(
    ("name", "terms", "expected"),
    named(
        {
            "no subnets": (SUBNETS, None, deny(FORM, "")),
            "no AMIs": (AMIS, [], deny(FORM, "")),
            "an empty list of reservations": (RESERVATIONS, [], deny(FORM, "")),
            "30 terms": (SUBNETS, [TAGS] * 30, []),
            "31 terms": (SUBNETS, [TAGS] * 31, deny(FORM, "")),
            "a field of another list": (SUBNETS, [TAGS, {"name": "pruned"}], deny(FORM, "[1]")),
            "only an owner": (AMIS, [{"owner": "self"}], deny(FORM, "[0]")),
            "the id of another kind": (SUBNETS, [{"id": "sg-1"}, TAGS], deny(FORM, "[0].id")),
            "an empty tag": (SUBNETS, [{"tags": {"a": ""}}], deny(FORM, "[0].tags")),
            "20 tags": (SUBNETS, [{"tags": {str(n): "*" for n in range(20)}}], []),
            "21 tags": (SUBNETS, [{"tags": {str(n): "*" for n in range(21)}}], deny(FORM, "[0].tags")),
            "every term mixes": (GROUPS, [{"name": "a", **TAGS}], deny(FORM, "[0]")),
            "terms mix in different ways": (
                GROUPS,
                [{"id": "sg-1", **TAGS}, {"name": "a", **TAGS}],
                warn(MIXED, "[0]") + warn(MIXED, "[1]"),
            ),
            "one AMI term mixes": (AMIS, [TAGS, {"id": "ami-1", "owner": "self"}], deny(FORM, "[1]")),
            "an alias beside another term": (AMIS, [TAGS, {"alias": "al2023@latest"}], deny(FORM, "[1]")),
            "a parameter with a name": (AMIS, [{"ssmParameter": "/p", "name": "a"}], warn(MIXED, "[0]")),
            "a parameter with an alias": (AMIS, [{"ssmParameter": "/p", "alias": "al2023@latest"}], warn(MIXED, "[0]")),
            "name, owner and tags together": (AMIS, [{"name": "a", "owner": "self", **TAGS}], []),
            "every reservation mixes": (RESERVATIONS, [{"id": "cr-1", **TAGS}], deny(FORM, "[0]")),
            "one reservation mixes": (RESERVATIONS, [{"id": "cr-1", **TAGS}, {"instanceMatchCriteria": "open"}], []),
            "a padded reservation id": (RESERVATIONS, [{"id": "cr-1 "}], deny(FORM, "[0].id")),
            "a short account": (RESERVATIONS, [{"ownerID": "1", **TAGS}], deny(FORM, "[0].ownerID")),
            "unknown criteria": (
                RESERVATIONS,
                [{"instanceMatchCriteria": "any"}],
                deny(FORM, "[0].instanceMatchCriteria"),
            ),
            "two ids in one": (SUBNETS, [{"id": "subnet-1,subnet-2"}], deny(ID, "[0].id")),
            "a dead id beside a live term": (SUBNETS, [{"id": "subnet-1\n"}, TAGS], warn(ID, "[0].id")),
            "a wildcard": (SUBNETS, [{"id": "subnet-1*"}], []),
            "an empty name": (AMIS, [{"name": ""}], warn(EMPTY, "[0]")),
            "an empty name with an owner": (AMIS, [{"name": "", "owner": "self"}], []),
            "a group by name": ("placementGroupSelector", {"name": "a"}, []),
            "an empty group": ("placementGroupSelector", {}, deny(FORM, "")),
            "a group by name and id": ("placementGroupSelector", {"name": "a", "id": "pg-1"}, deny(FORM, "")),
            "a bad group id": ("placementGroupSelector", {"id": "a"}, deny(FORM, ".id")),
        }
    ),
)
def test_selector_terms(name, terms, expected):
    decision = judge(ec2(amiFamily="AL2023", **{name: terms}))
    assert found(decision) == [(severity, rule, f"spec.{name}{below}") for severity, rule, below in expected]


@pytest.mark.parametrize(
    ("spec", "expected"),
    named(
        {
            **{
                f"bad alias {bad!r}": ({"alias": bad}, deny("ec2-alias", "spec.amiSelectorTerms[0].alias"))
                for bad in ("al2", "al2@", "al2@a@b", "ubuntu@latest", "windows2022@v1", "al2@" + "1" * 27)
            },
            "the longest alias": ({"alias": "al2@" + "1" * 26, "amiFamily": "AL2"}, []),
            "Custom with an alias": ({"amiFamily": "Custom"}, []),
            "another family than the alias": ({"amiFamily": "AL2"}, deny("ec2-ami-family", "spec.amiFamily")),
            "a family in lower case": ({"amiFamily": "al2023"}, deny("ec2-ami-family", "spec.amiFamily")),
            "no family and no alias": ({AMIS: [TAGS]}, deny("ec2-ami-family", "spec.amiFamily")),
        }
    ),
)
def test_image_family(spec, expected):
    assert found(judge(ec2(**spec))) == expected


def test_class_without_spec_gets_one_finding():
    assert found(judge(ec2() | {"spec": None})) == deny("ec2-spec", "spec")


@pytest.mark.parametrize(
    ("kubelet", "field"),
    named(
        {
            "an unknown signal": ({"evictionHard": {"memory.free": "1%"}}, "evictionHard[memory.free]"),
            **{
                f"bad threshold {bad!r}": (
                    {"evictionMinimumReclaim": {"pid.available": bad}},
                    "evictionMinimumReclaim[pid.available]",
                )
                for bad in (5, "-1", "100.1%", "%", "5 %", "1GB", "")
            },
            "not a mapping": ({"evictionHard": "5%"}, "evictionHard"),
            "a grace period alone": (
                {"evictionSoftGracePeriod": {"pid.available": "1m"}},
                "evictionSoftGracePeriod[pid.available]",
            ),
            "a negative grace period": (
                {"evictionSoft": {"pid.available": "1"}, "evictionSoftGracePeriod": {"pid.available": "-1m"}},
                "evictionSoftGracePeriod[pid.available]",
            ),
            "an unknown resource": ({"kubeReserved": {"gpu": "1"}}, "kubeReserved[gpu]"),
            "a negative reservation": ({"systemReserved": {"cpu": "-1"}}, "systemReserved[cpu]"),
            "a percentage above 100": ({"imageGCLowThresholdPercent": 101}, "imageGCLowThresholdPercent"),
            "equal thresholds": (
                {"imageGCHighThresholdPercent": 50, "imageGCLowThresholdPercent": 50},
                "imageGCHighThresholdPercent",
            ),
            **{
                f"negative {name!r}": ({name: -1}, name)
                for name in ("maxPods", "podsPerCore", "evictionMaxPodGracePeriod")
            },
            "taints": ({"registerWithTaints": []}, "registerWithTaints"),
            "expressions": (
                {"maxPods": "vcpus * 8", "kubeReserved": {"memory": "max_pods * 11"}, "podsPerCore": 0},
                None,
            ),
            "nulls and unknown settings": (
                {"imageGCLowThresholdPercent": 90, "evictionHard": None, "anythingElse": {}},
                None,
            ),
        }
    ),
)
def test_kubelet(kubelet, field):
    assert found(judge(ec2(kubelet=kubelet))) == (deny("ec2-kubelet", f"spec.kubelet.{field}") if field else [])


@pytest.mark.parametrize(
    ("alias", "name", "value", "warns"),
    named(
        {
            "podsPerCore on AL2": ("al2", "podsPerCore", 2, False),
            "podsPerCore on Bottlerocket": ("bottlerocket", "podsPerCore", 2, True),
            "one address on Windows": ("windows2022", "clusterDNS", ["a"], False),
            "two addresses on Windows": ("windows2022", "clusterDNS", ["a", "b"], True),
            "another setting on AL2": ("al2", "evictionMinimumReclaim", {}, True),
            "another setting on AL2023": ("al2023", "serializeImagePulls", False, False),
        }
    ),
)
def test_kubelet_by_family(alias, name, value, warns):
    decision = judge(ec2(alias=f"{alias}@latest", kubelet={name: value}))
    assert found(decision) == warn("ec2-kubelet-family", f"spec.kubelet.{name}") * warns


BROKEN, SUSPECT = deny("ec2-user-data", "spec.userData"), warn("ec2-user-data-suspect", "spec.userData")
USER_DATA = {
    "toml": ("bottlerocket", "[settings.kubernetes]\nregistry-qps = 3", []),
    "repeated toml key": ("bottlerocket", "a = 1\na = 2", BROKEN),
    "long toml": ("bottlerocket", "#" * 20_000, []),
    "deep toml": ("bottlerocket", "a = " + "[" * 9000, []),
    "endless toml key": ("bottlerocket", "a." * 30_000 + "a = 1", []),
    "16 KiB": ("al2", "#" * 16_384, []),
    "more bytes than characters": ("windows2022", "é" * 8193, BROKEN),
    "no closing delimiter": ("al2", MULTIPART, []),
    "CRLF": ("al2023", MULTIPART.replace("\n", "\r\n"), []),
    "folded header": ("al2", "MIME-Version: 1.0\ncontent-type: Multipart/Mixed;\n boundary=b\n\n", []),
    "type only in a part": ("al2", "MIME-Version: 1.0\n\nContent-Type: multipart/mixed; boundary=b\n", BROKEN),
    "no boundary": ("al2", "Content-Type: multipart/mixed\n\n", BROKEN),
    "trimmed": ("al2", "\n Content-Type: text/plain\n\n", BROKEN),
    "lower case is a script": ("al2", "content-type: text/plain\n", []),
    "blank line first": ("al2023", "\n" + MULTIPART, deny("ec2-mime", "spec.userData")),
    "script": ("al2023", "#!/bin/bash\nset -e\necho a: b\n", []),
    "script that is a mapping": ("al2023", "#!/bin/bash\necho ready: yes\n", SUSPECT),
    "cloud-config": ("al2023", "#cloud-config\nruncmd: [kind, NodeConfig]\nx: {kind: NodeConfig}", SUSPECT),
    "NodeConfig": ("al2023", "---\nspec: {a: [1]}\nkind: NodeConfig\n---\nb: 1", []),
    "deep yaml": ("al2023", "a: " + "[" * 16_000, []),
    "powershell tag": ("windows2019", "<PowerShell>x</PowerShell>", SUSPECT),
    "powershell": ("windows2019", "Write-Host a", []),
}


@pytest.mark.parametrize(("alias", "text", "expected"), USER_DATA.values(), ids=USER_DATA)
def test_user_data(alias, text, expected):
    assert found(judge(ec2(alias=f"{alias}@latest", userData=text))) == expected


def test_messages_never_quote_user_data():
    (finding,) = judge(ec2(alias="bottlerocket@latest", userData="[hunter2]\n[hunter2]")).findings
    assert "hunter2" not in finding.message


def test_update_is_denied_only_for_a_new_fault():
    bad, worse = {"id": "nothing"}, {"id": "other"}
    old = ec2(subnetSelectorTerms=[bad])
    assert judge(ec2(subnetSelectorTerms=[TAGS, bad]), old=old).verdict == "warn"
    assert judge(ec2(subnetSelectorTerms=[bad, worse]), old=old).denied
    assert judge(ec2(subnetSelectorTerms=[bad], securityGroupSelectorTerms=[bad]), old=old).denied
