import json

import pytest
from kubernetes_asyncio.config import incluster_config

from webhook.cluster import api
from webhook.cluster import client as client_module
from webhook.cluster.errors import ClusterError

CONFIG_MAPS = "/api/v1/namespaces/default/configmaps"


async def test_in_a_pod_it_uses_the_mounted_service_account(bare_plane, tmp_path, monkeypatch):
    bare_plane.kubectl("create", "serviceaccount", "mounted")
    (tmp_path / "token").write_text(bare_plane.kubectl("create", "token", "mounted").stdout.strip())
    (tmp_path / "namespace").write_text("home")
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(bare_plane.port))
    monkeypatch.setattr(incluster_config, "SERVICE_TOKEN_FILENAME", str(tmp_path / "token"))
    monkeypatch.setattr(incluster_config, "SERVICE_CERT_FILENAME", str(bare_plane.folder / "pki" / "ca.crt"))
    monkeypatch.setattr(client_module, "_POD_NAMESPACE", tmp_path / "namespace")
    async with api.Api(api.IN_CLUSTER) as client:
        assert client.namespace == "home"
        with pytest.raises(ClusterError, match="system:serviceaccount:default:mounted"):
            await client.get(CONFIG_MAPS)


async def test_after_a_401_the_kubeconfig_is_read_again(bare_plane, monkeypatch):
    async with api.Api(bare_plane.write_kubeconfig("rotating", "expired")) as client:
        bare_plane.write_kubeconfig("rotating", bare_plane.token)
        monkeypatch.setattr(api, "CALL_SECONDS", 0)
        with pytest.raises(ClusterError, match="Unauthorized"):
            await client.get(CONFIG_MAPS)
        assert (await client.get(CONFIG_MAPS))["kind"] == "ConfigMapList"


async def test_a_replica_that_no_longer_leads_cannot_write(bare_plane):
    leads = [True]
    async with api.Api(bare_plane.kubeconfig) as client:
        fenced = client.fenced(lambda: bool(leads))
        await fenced.write("POST", CONFIG_MAPS, {"metadata": {"name": "during"}})
        leads.clear()
        with pytest.raises(ClusterError):
            await fenced.write("POST", CONFIG_MAPS, {"metadata": {"name": "after"}})
        assert [item["metadata"]["name"] for item in (await fenced.get(CONFIG_MAPS))["items"]] == ["during"]


async def test_it_acts_as_the_same_user_as_kubectl(bare_plane, tmp_path):
    config = json.loads(bare_plane.kubeconfig.read_text())
    acting = {"as": "reader", "as-uid": "7", "as-groups": ["a", "b"], "as-user-extra": {"example.com/why": ["x", "y"]}}
    config["users"][0]["user"] |= acting
    path = tmp_path / "config"
    path.write_text(json.dumps(config))
    expected = json.loads(bare_plane.kubectl("auth", "whoami", "-o", "json", f"--kubeconfig={path}").stdout)["status"]
    async with api.Api(path) as client:
        review = await client.write("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", {})
    assert review["status"] == expected
    assert expected["userInfo"]["groups"][:2] == ["a", "b"]
