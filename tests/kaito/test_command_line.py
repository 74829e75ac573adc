"""Gates, flags and CLOUD_PROVIDER, by release."""

import pytest

from policies.engine.config import ConfigError
from tests.kaito.builders import BYO, KARPENTER, SECRET, classes, declaring, deny, gates, kaito, warn
from tests.karpenter.builders import named
from tests.support import ENGINE, engine_with, found, judge, request_for, state_with

FIRST = "args[0]"
STREAMING = gates("ModelStreaming=true,ModelMirror=true")
NO_PROVISIONING = gates("disableNodeAutoProvisioning=true")
NO_SETS = "enableInferenceSetController=false"


@pytest.mark.parametrize(
    ("deployment", "expected"),
    named(
        {
            **{
                f"malformed {bad!r}": (kaito(gates(bad), tag="nightly"), deny("gate-syntax", FIRST))
                for bad in ("vLLM", "vLLM=", "vLLM=yes", "vLLM=tRue", 'vLLM="true"', "vLLM=on,vLLM=true", " ")
            },
            **{
                f"unknown gate {bad!r}": (kaito(gates(bad)), deny("gate-unknown", FIRST))
                for bad in ("=true", "AllAlpha=false", "Karpenter=false")
            },
            "a later gate, in a separate argument": (
                kaito("--feature-gates", "enableMIG=false", tag="v0.11.0@sha256:0"),
                deny("gate-unknown", "args[1]"),
            ),
            "a gate in its last release": (kaito(gates("Karpenter=true"), tag="0.4.1"), []),
            "a gate after its removal": (kaito(gates("Karpenter=true"), tag="0.4.2"), deny("gate-unknown", FIRST)),
            "an unknown gate of an unknown release": (
                kaito(gates("turbo=true"), tag="0.13.0"),
                warn("gate-unknown", FIRST),
            ),
            "a release before all rules": (kaito(gates("turbo"), tag="0.2.2", cloud=None), []),
            "a gate twice alike": (kaito(gates("vLLM=1,vLLM=true")), []),
            "a gate both on and off": (kaito(gates("vLLM=1,vLLM=0")), warn("given-twice", FIRST)),
            "repeats that agree or are not listed": (kaito("--webhook", "--webhook=1", "--other=a", "--other=b"), []),
            "a flag twice": (kaito("--node-provisioner=bad", BYO), warn("given-twice", "args")),
            "flags after --": (kaito("--", gates("bad")), warn("args-ignored", "args[1]")),
            "a stray last argument": (kaito(BYO, "stray"), []),
            "gates after unlisted flags": (
                kaito("--v", "2", "--unlisted", "a", gates("vLLM")),
                deny("gate-syntax", "args[4]"),
            ),
            "a flag before its release": (kaito(BYO, tag="0.10.0"), deny("flag", FIRST)),
            "a workspace flag on ragengine": (kaito(BYO, role="ragengine"), deny("flag", FIRST)),
            "a common flag on ragengine": (kaito("--kube-client-qps=5", role="ragengine", tag="0.8.0-rc.0"), []),
            "the class list in 0.11.0": (kaito(KARPENTER, declaring(), tag="0.11.0"), deny("flag", "args[1]")),
            **{
                f"bad flag {bad!r}": (kaito(bad), deny("flag", FIRST))
                for bad in (
                    *("--node-provisioner=BYO", "--node-provisioner=", "--default-node-image-family=windows"),
                    *("--feature-gates", "---webhook", "--webhook=yes", "--kube-client-burst=many"),
                )
            },
            "a new provisioner of an unknown release": (
                kaito("--node-provisioner=new", tag="nightly"),
                warn("flag", FIRST),
            ),
            "a padded image family": (kaito("--default-node-image-family= AzureLinux "), []),
            "streaming with the mirror": (kaito(STREAMING), []),
            "streaming without the mirror": (
                kaito(gates("ModelStreaming=true")),
                deny("streaming-needs-mirror", FIRST),
            ),
            "streaming without the mirror on an unknown release": (
                kaito(gates("ModelStreaming=true"), tag="nightly"),
                warn("streaming-needs-mirror", FIRST),
            ),
            "streaming on arc": (kaito(STREAMING, BYO, cloud="arc"), deny("streaming-cloud", FIRST)),
            "the provisioning gate alone": (kaito(NO_PROVISIONING), warn("provisioning-stays-on", FIRST)),
            "the provisioning gate with byo": (kaito(NO_PROVISIONING, BYO), []),
            "the provisioning gate in 0.10.0": (kaito(NO_PROVISIONING, tag="0.10.0"), []),
            **{
                f"idle {idle!r}": (kaito(gates(idle)), warn("gate-inert", FIRST))
                for idle in (
                    "enableAccelerator=true",
                    f"enableMultiRoleInferenceController=true,{NO_SETS}",
                    f"gatewayAPIInferenceExtension=true,{NO_SETS}",
                )
            },
            "the gateway gate with its default controller": (kaito(gates("gatewayAPIInferenceExtension=true")), []),
            "the gateway gate in 0.10.0": (kaito(gates("gatewayAPIInferenceExtension=true"), tag="0.10.0"), []),
            "empty gates on ragengine": (kaito(gates(""), role="ragengine", cloud="aws"), []),
            "gates on ragengine": (kaito(gates("vLLM=1,vLLM=0"), role="ragengine"), warn("ragengine-gates", FIRST)),
            "gpu-provisioner on aws": (kaito(cloud="aws"), warn("provisioner-cloud", "args")),
            "aws before the choice of provisioner": (kaito(cloud="aws", tag="0.10.0"), []),
            "a padded cloud": (kaito(cloud="azure "), deny("cloud-provider", "env[0]")),
            "arc before its release": (kaito(cloud="arc", tag="0.4.4"), deny("cloud-provider", "env[0]")),
            "arc in its first release": (kaito(cloud="arc", tag="0.4.5"), []),
            "a new cloud of an unknown release": (kaito(cloud="gcp", tag="nightly"), warn("cloud-provider", "env[0]")),
            "an empty cloud of an unknown release": (kaito(cloud="", tag="nightly"), deny("cloud-provider", "env[0]")),
            "no cloud and no provisioning in 0.10.0": (
                kaito(NO_PROVISIONING, cloud=None, tag="0.10.0"),
                warn("cloud-provider", "env"),
            ),
            "no cloud with byo": (kaito(NO_PROVISIONING, BYO, cloud=None), deny("cloud-provider", "env")),
            "a cloud from a variable": (kaito(cloud="$(C)", env=[{"name": "C", "value": "azure"}]), []),
            "the same cloud twice": (kaito(env=[{"name": "CLOUD_PROVIDER", "value": "azure"}]), []),
            "a cloud that envFrom may set": (kaito(cloud=None, envFrom=[{"prefix": "CLOUD_"}]), []),
            "envFrom with another prefix": (
                kaito(cloud=None, envFrom=[{"prefix": "APP_"}]),
                deny("cloud-provider", "env"),
            ),
            "env wins over envFrom": (kaito(cloud="gcp", envFrom=[{}]), deny("cloud-provider", "env[0]")),
            "behind a shell": (
                kaito(gates("bad"), command=["sh", "-c"], cloud="gcp"),
                deny("cloud-provider", "env[0]"),
            ),
            "a shell that sets the cloud": (
                kaito("CLOUD_PROVIDER=aws /manager", command=["sh", "-c"], cloud=None),
                warn("cloud-provider", "env"),
            ),
            "an undefined variable": (kaito(gates("$(UNDEFINED)")), deny("gate-syntax", FIRST)),
        }
    ),
)
def test_findings(deployment, expected):
    assert found(judge(deployment)) == expected


@pytest.mark.parametrize(
    "deployment",
    named(
        {
            "gates from a Secret": kaito(gates("$(SECRET)"), env=[SECRET]),
            "gates from envFrom": kaito(gates("$(ANY)"), envFrom=[{}]),
            "a whole argument": kaito(gates("turbo=true"), "$(SECRET)", env=[SECRET]),
            "hidden gates and no cloud in 0.10.0": kaito(gates("$(SECRET)"), env=[SECRET], cloud=None, tag="0.10.0"),
            "the provisioner": kaito("--node-provisioner=$(SECRET)", classes("bad"), env=[SECRET], cloud="aws"),
        }
    ),
)
def test_hidden_value_leads_to_no_denial_and_no_fact(deployment):
    decision = judge(deployment)
    assert not decision.denied
    assert decision.facts == {}


def test_update_is_denied_only_for_what_it_breaks():
    broken = gates("ensureNodeClass=true")
    assert judge(kaito(BYO, broken, replicas=0), old=kaito(broken)).verdict == "warn"
    assert judge(kaito(broken), old=kaito(broken, tag="0.10.0")).denied
    assert judge(kaito(broken), old=kaito(broken, tag="nightly")).denied
    assert judge(kaito(broken + ",turbo=true"), old=kaito(broken)).denied


def test_annotation_and_preview_follow_the_gates():
    old, new, state = kaito(), kaito(gates("vLLM=false"), BYO), state_with([])
    annotated = ENGINE.mutate(request_for(new, old), state).document
    assert annotated["metadata"]["annotations"] == {
        "kube-usher/enabled": "disableNodeAutoProvisioning,enableInferenceSetController"
    }
    assert not ENGINE.mutate(request_for(annotated, old), state).patch
    assert judge(new, old=old).preview.endswith("; turns on disableNodeAutoProvisioning; turns off vLLM")
    assert not ENGINE.validate(request_for(annotated, origin="audit"), state).findings
    stale = request_for(kaito(metadata=annotated["metadata"]), origin="audit")
    assert [finding.rule for finding in ENGINE.validate(stale, state).findings] == ["kaito.stale-annotation"]


def test_explanation_says_why_each_gate_is_on_or_off():
    *_, grid = judge(kaito(gates("enableMIG=true,disableNodeAutoProvisioning=true"))).explanation
    rows = {name: rest for name, *rest in grid.rows}
    assert rows["vLLM"] == ["on", "the default"]
    assert rows["disableNodeAutoProvisioning"] == ["off", "follows --node-provisioner=azure-gpu-provisioner"]
    assert "--node-provisioner=byo" in rows["enableMIG"][1]


def test_configuration_adds_gates_and_releases():
    releases = {
        "v0.13.0": {"gates": {"turbo": True}, "removedGates": ["vLLM"]},
        "private": {"like": "0.10.0"},
        "0.11.0": {"gates": {"backport": False}},
    }
    engine = engine_with({"families": {"kaito": {"gates": {"ours": False}, "releases": releases}}})
    assert judge(kaito(gates("ours=true"), tag="0.13.0"), engine=engine).facts == {
        "enabled": ["enableInferenceSetController", "ours", "turbo"]
    }
    for deployment, expected in (
        (kaito(gates("vLLM=true"), tag="0.13.0"), deny("gate-unknown", FIRST)),
        (kaito(gates("ensureNodeClass=true"), BYO, tag="private"), deny("flag", "args[1]")),
        (kaito(gates("backport=true,enableMIG=false"), tag="0.11.0"), deny("gate-unknown", FIRST)),
        (kaito(gates("backport=true"), tag="0.11.0"), []),
    ):
        assert found(judge(deployment, engine=engine)) == expected


@pytest.mark.parametrize(
    "section",
    named(
        {
            "like an unknown release": {"releases": {"a": {"like": "9.9"}}},
            "a gate's name": {"gates": {"a=b": True}},
            "an unknown key": {"gate": {}},
        }
    ),
)
def test_bad_configuration_is_refused(section):
    with pytest.raises(ConfigError, match=r"families\.kaito"):
        engine_with({"families": {"kaito": section}})
