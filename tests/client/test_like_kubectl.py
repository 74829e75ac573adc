"""usher reaches the same cluster, as the same user, as kubectl would."""

import json
import os
import ssl
import sys

import pytest

from webhook.cluster import api
from webhook.cluster.errors import ClusterError
from webhook.cluster.proxies import proxy_for

EXEC_VERSION = "client.authentication.k8s.io/v1"


async def reached(kubeconfig=None, context=None):
    """The name of the context whose server answered."""
    async with api.Api(kubeconfig, context) as client:
        name = (await client.get("/version"))["path"].split("/")[1]
        assert client.context_name == name
        return name


async def refusal(kubeconfig=None, context=None):
    with pytest.raises(ClusterError) as raised:
        await reached(kubeconfig, context)
    return str(raised.value)


def set_kubeconfig(monkeypatch, *paths):
    monkeypatch.setenv("KUBECONFIG", os.pathsep.join(map(str, paths)))


async def test_the_first_current_context_wins(stub, monkeypatch):
    set_kubeconfig(monkeypatch, stub.kubeconfig("unset", current=""), stub.kubeconfig("a"), stub.kubeconfig("b"))
    assert await reached() == "a"
    assert await reached(context="b") == "b"


async def test_of_two_users_with_one_name_the_first_wins(stub, monkeypatch):
    first = stub.kubeconfig(user={"token": "first"}).rename(stub.folder / "first.yaml")
    set_kubeconfig(monkeypatch, first, stub.kubeconfig(user={"token": "second"}))
    await reached()
    assert stub.seen[0]["Authorization"] == "Bearer first"


async def test_empty_entries_and_empty_or_missing_files_are_passed_over(stub, monkeypatch):
    (stub.folder / "empty").touch()
    (stub.folder / "nulls").write_text("clusters: null\ncontexts:\nusers: [{name: nobody, user: null}]\n")
    others = [stub.folder / name for name in ("empty", "missing", "nulls")]
    set_kubeconfig(monkeypatch, "", *others, stub.kubeconfig(), "")
    assert await reached() == "main"


async def test_an_empty_variable_means_the_file_at_home(stub, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", "")
    (stub.folder / ".kube").mkdir()
    stub.kubeconfig(cluster={"certificate-authority": "../ca.crt"}).rename(stub.folder / ".kube" / "config")
    assert await reached() == "main"


async def test_renewed_credentials_are_of_the_same_context(stub, monkeypatch):
    set_kubeconfig(monkeypatch, stub.kubeconfig("a"), stub.kubeconfig("b"))
    monkeypatch.setattr(api, "CALL_SECONDS", 0)
    async with api.Api(None) as client:
        stub.kubeconfig("a", current="b", user={"token": "renewed"})
        stub.answers = [(401, {})]
        with pytest.raises(ClusterError):
            await client.get("/version")
        assert await client.get("/version") == {"path": "/a/version"}
    assert stub.seen[-1]["Authorization"] == "Bearer renewed"


UNUSABLE = {
    "no current context": ({"current": ""}, "no current-context"),
    "a misspelt context": ({"current": "mian"}, 'did you mean "main"'),
    "no server": ({"cluster": {"server": ""}}, "no server"),
    "a server without a scheme": ({"cluster": {"server": "127.0.0.1"}}, "https://"),
    "a SOCKS proxy": ({"cluster": {"proxy-url": "socks5://me:secret@127.0.0.1:1"}}, '"socks5" proxy'),
    "an unknown auth-provider": ({"user": {"auth-provider": {"name": "other"}}}, '"other" is not supported'),
    "groups without a user": ({"user": {"as-groups": ["a"]}}, "as-groups"),
    "a missing token file": ({"user": {"tokenFile": "absent"}}, "absent"),
    "a token of two lines": ({"user": {"token": "secret\nmore"}}, "line break"),
    "a user that is text": ({"user": "secret"}, "users[0].user"),
    "exec without a command": ({"user": {"exec": {"apiVersion": EXEC_VERSION}}}, "command"),
}


@pytest.mark.parametrize(("fields", "words"), UNUSABLE.values(), ids=UNUSABLE)
async def test_what_cannot_be_used_is_named(stub, fields, words):
    message = await refusal(stub.kubeconfig(**fields))
    assert words in message
    assert "secret" not in message
    assert not stub.seen


async def test_a_syntax_error_does_not_quote_the_file(stub):
    (stub.folder / "broken").write_text("users: [{token: secret")
    assert "secret" not in await refusal(stub.folder / "broken")


async def test_a_token_file_may_end_in_a_newline_and_beats_the_token(stub):
    (stub.folder / "token").write_text("from-file\n")
    await reached(stub.kubeconfig(user={"tokenFile": "token"}))
    await reached(stub.kubeconfig(user={"tokenFile": "token", "token": "older"}))
    assert [headers["Authorization"] for headers in stub.seen] == ["Bearer from-file"] * 2


async def test_netrc_plays_no_part(stub):
    (stub.folder / ".netrc").touch(0o600)
    (stub.folder / ".netrc").write_text("default login me password other\n")
    await reached(stub.kubeconfig())
    await reached(stub.kubeconfig(user={"client-certificate": "tls.crt", "client-key": "tls.key"}))
    assert [headers.get("Authorization") for headers in stub.seen] == ["Bearer secret", None]


async def test_it_acts_as_the_user_and_groups_that_the_kubeconfig_names(stub):
    await reached(stub.kubeconfig(user={"token": "secret", "as": "reader", "as-groups": ["a", "b"]}))
    assert (stub.seen[0]["Impersonate-User"], stub.seen[0].getall("Impersonate-Group")) == ("reader", ["a", "b"])


async def test_certificates_need_no_key_identifiers(stub, monkeypatch):
    def as_in_python_3_13(*arguments, create=ssl.create_default_context, **options):
        context = create(*arguments, **options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)
    assert await reached(stub.kubeconfig()) == "main"
    assert "certificate verify failed" in await refusal(stub.kubeconfig(cluster={"tls-server-name": "other.test"}))


async def test_a_429_is_retried(stub):
    stub.answers = [(429, {"Retry-After": "0"})] * 3
    assert await reached(stub.kubeconfig()) == "main"


@pytest.mark.parametrize(
    ("method", "status", "wait", "tries"),
    [
        pytest.param("GET", 429, "0", 11, id="ten retries"),
        pytest.param("GET", 429, "600", 1, id="too long a wait"),
        pytest.param("GET", 403, "0", 1, id="another status"),
        pytest.param("PUT", 429, "0", 11, id="a write"),
        pytest.param("PUT", 429, "5", 1, id="a write that would outlast its deadline"),
    ],
)
async def test_retries_end(stub, method, status, wait, tries):
    stub.answers = [(status, {"Retry-After": wait})] * 20
    async with api.Api(stub.kubeconfig()) as client:
        with pytest.raises(ClusterError) as raised:
            await (client.get("/version") if method == "GET" else client.write(method, "/version", {}))
    assert (raised.value.status, raised.value.retry_after, len(stub.seen)) == (status, int(wait), tries)


def with_plugin(stub, code="", status=None, **settings):
    """A kubeconfig whose plugin runs `code`, and then gives `status`."""
    answer = {"apiVersion": EXEC_VERSION, "kind": "ExecCredential", "status": status or {"token": "from-plugin"}}
    script = stub.folder / "plugin"
    script.write_text(f"#!{sys.executable} -S\nimport os, sys\n{code}\nprint({json.dumps(answer)!r})\n")
    script.chmod(0o700)
    return stub.kubeconfig(user={"exec": {"apiVersion": EXEC_VERSION, "command": "./plugin", **settings}})


async def test_a_plugin_prompts_on_standard_error(stub, capfd):
    code = "print(sys.argv[1], os.environ['CODE'], file=sys.stderr)"
    await reached(with_plugin(stub, code, args=["enter"], env=[{"name": "CODE", "value": "ABCD"}]))
    assert tuple(capfd.readouterr()) == ("", "enter ABCD\n")
    assert stub.seen[0]["Authorization"] == "Bearer from-plugin"


async def test_a_plugin_is_told_of_the_cluster_if_it_asks(stub, capfd):
    code = "print(os.environ['KUBERNETES_EXEC_INFO'], file=sys.stderr)"
    await reached(with_plugin(stub, code, provideClusterInfo=True, interactiveMode="Never"))
    spec = json.loads(capfd.readouterr().err)["spec"]
    assert (spec["interactive"], sorted(spec["cluster"])) == (False, ["certificate-authority-data", "server"])


async def test_a_plugin_may_give_a_certificate(stub):
    certificate, key = ((stub.folder / name).read_text() for name in ("tls.crt", "tls.key"))
    await reached(with_plugin(stub, status={"clientCertificateData": certificate, "clientKeyData": key}))
    assert stub.certificates[0]["subject"] == ((("commonName", "tls"),),)


FAILING_PLUGINS = {
    "it fails": ({"code": "sys.exit(3)"}, "exit status 3"),
    "it prints something else": ({"code": "print('secret')"}, "did not print an ExecCredential"),
    "it gives nothing": ({"status": {"other": "secret"}}, "neither a token"),
    "it has another version": ({"apiVersion": f"{EXEC_VERSION}beta1"}, "answered in"),
    "it is missing": ({"command": "./absent", "installHint": "Ask\nyour team."}, "not installed. Ask your team."),
}


@pytest.mark.parametrize(("fields", "words"), FAILING_PLUGINS.values(), ids=FAILING_PLUGINS)
async def test_a_failing_plugin_is_named(stub, fields, words):
    message = await refusal(with_plugin(stub, **fields))
    assert words in message
    assert "secret" not in message


async def test_the_environment_names_the_proxy(stub, proxy, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", f"me:secret@{proxy.address}")
    path = stub.kubeconfig(cluster={"server": "https://api.test/main"})
    assert await reached(path) == "main"
    assert proxy.requests[0].startswith("CONNECT api.test:443")
    assert "Proxy-Authorization: Basic" in proxy.requests[0]
    proxy.refuses = True
    assert (await refusal(path)).endswith("the proxy answered HTTP 407")


async def test_an_exempt_server_is_reached_directly_unless_the_kubeconfig_names_a_proxy(stub, proxy, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", f"http://{proxy.address}")
    monkeypatch.setenv("NO_PROXY", "127.0.0.0/8")
    await reached(stub.kubeconfig())
    assert not proxy.requests
    await reached(stub.kubeconfig(cluster={"proxy-url": f"http://{proxy.address}"}))
    assert len(proxy.requests) == 1


EXEMPTIONS = {
    "inside a CIDR": ("10.1.2.3:6443", "other.test, 10.0.0.0/8", True),
    "outside a CIDR": ("11.1.2.3", "10.0.0.0/8", False),
    "an IPv6 CIDR": ("[fd00::1]", "10.0.0.0/8,fd00::/8", True),
    "a name is in no CIDR": ("api.test", "0.0.0.0/0", False),
    "a broken CIDR": ("10.1.2.3", "10.0.0.0/99", False),
    "an address": ("10.1.2.3", "10.1.2.3", True),
    "an IPv6 address with its port": ("[fd00::1]:6443", "[fd00::1]:6443", True),
    "an address is not a suffix": ("10.1.2.3", "2.3", False),
    "a domain": ("API.test", "api.TEST", True),
    "a subdomain": ("eu.api.test", "api.test", True),
    "a part of a label": ("myapi.test", "api.test", False),
    "a leading dot takes subdomains": ("eu.api.test", ".api.test", True),
    "a leading dot leaves out the domain": ("api.test", ".api.test", False),
    "a star and a dot": ("eu.api.test", "*.api.test", True),
    "the default port": ("api.test", "api.test:443", True),
    "another port": ("api.test", "api.test:6443", False),
    "everything": ("api.test", "*", True),
    "loopback always": ("127.0.0.1", "", True),
    "localhost always": ("localhost", "", True),
}


@pytest.mark.parametrize(("host", "no_proxy", "direct"), EXEMPTIONS.values(), ids=EXEMPTIONS)
def test_no_proxy(host, no_proxy, direct):
    environment = {"https_proxy": "http://proxy.test", "NO_PROXY": no_proxy}
    assert proxy_for(f"https://{host}", environment) == (None if direct else "http://proxy.test")
