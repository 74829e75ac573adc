"""The scheduler, one cluster and one step at a time, on raw documents. The fast code is compared with this."""

import math
from fractions import Fraction

from policies.kube.quantity import UNIT, parse
from tests.fleet.builders import PREFERRED_KEY, REQUIRED_KEY, RESOURCES


class CycleError(Exception):
    pass


def observed(cluster, name):
    if name.startswith(RESOURCES):
        parts = name.removeprefix(RESOURCES).split("-")
        if len(parts) != 2:
            raise CycleError
        text = cluster["status"]["resourceUsage"]["capacity" if parts[0] == "total" else parts[0]].get(parts[1])
    else:
        text = cluster["status"]["properties"].get(name, {}).get("value")
    if text is not None and parse(text) is None:
        raise CycleError
    return None if text is None else parse(text)


def labels_match(term, cluster):
    labels, selector = cluster["metadata"]["labels"], term.get("labelSelector", {})
    results = [labels.get(key) == value for key, value in selector.get("matchLabels", {}).items()]
    for item in selector.get("matchExpressions", []):
        present, among = item["key"] in labels, labels.get(item["key"]) in item["values"]
        outcomes = {"In": among, "NotIn": not among, "Exists": present, "DoesNotExist": not present}
        if item["operator"] not in outcomes:
            raise CycleError
        results.append(outcomes[item["operator"]])
    return all(results)


def term_matches(term, cluster):
    if not labels_match(term, cluster):
        return False
    for item in term.get("propertySelector", {}).get("matchExpressions", []):
        have = observed(cluster, item["name"])
        if have is None:
            return False
        if len(item["values"]) != 1 or (want := parse(item["values"][0])) is None:
            raise CycleError
        signs = {"Gt": ">", "Ge": ">=", "Eq": "=", "Ne": "<>", "Lt": "<", "Le": "<="}
        if item["operator"] not in signs:
            raise CycleError
        if ("<" if have < want else ">" if have > want else "=") not in signs[item["operator"]]:
            return False
    return True


def tolerates(toleration, taint):
    if toleration.get("operator") == "Exists":
        return toleration.get("key", "") in ("", taint["key"])
    return (toleration["key"], toleration.get("value", "")) == (taint["key"], taint.get("value", ""))


def qualified(policy, fleet):
    terms = policy["affinity"]["clusterAffinity"][REQUIRED_KEY]["clusterSelectorTerms"]
    return [
        cluster
        for cluster in fleet
        if (not terms or any(term_matches(term, cluster) for term in terms))
        and all(any(tolerates(item, taint) for item in policy["tolerations"]) for taint in cluster["spec"]["taints"])
    ]


def affinity_score(policy, cluster, fleet):
    score = 0
    for item in policy["affinity"]["clusterAffinity"][PREFERRED_KEY]:
        share = 1
        if sorter := item["preference"].get("propertySorter"):
            values = [value / UNIT for other in fleet if (value := observed(other, sorter["name"])) is not None]
            own = observed(cluster, sorter["name"])
            if own is None or min(values) == max(values):
                continue
            share = (own / UNIT - min(values)) / (max(values) - min(values))
            share = share if sorter["sortOrder"] == "Descending" else 1 - share
        if labels_match(item["preference"], cluster):
            points = Fraction(item["weight"] * share)
            score += math.floor(abs(points) + Fraction(1, 2)) * (1 if points > 0 else -1)
    return score


def topology_score(policy, cluster, picked, fleet):
    """None if a constraint filters the cluster out."""
    score = 0
    for constraint in policy["topologySpreadConstraints"]:
        key = constraint["topologyKey"]
        if key not in cluster["metadata"]["labels"]:
            continue
        domains = {other["metadata"]["labels"].get(key) for other in fleet} - {None}
        before, after = (_skew(key, domains, picks) for picks in (picked, [*picked, cluster]))
        # A lone domain is always at the largest count, which the scheduler takes for a rise.
        after += len(domains) == 1
        if after <= constraint["maxSkew"]:
            score -= after - before
        elif constraint["whenUnsatisfiable"] == "DoNotSchedule":
            return None
        else:
            score -= 1000
    return score


def _skew(key, domains, picks):
    counts = [sum(pick["metadata"]["labels"].get(key) == domain for pick in picks) for domain in domains]
    return max(counts) - min(counts)


def has_joined(cluster):
    return cluster["status"]["agentStatus"][0]["conditions"][0]["status"] == "True"


def pick(policy, fleet):
    left = [item for item in qualified(policy, fleet) if has_joined(item)]
    picked = []
    # The sorters read the whole fleet before any cluster is scored, even if none passes.
    for cluster in fleet if policy["numberOfClusters"] else ():
        affinity_score(policy, cluster, fleet)
    while len(picked) < policy["numberOfClusters"]:
        ranks = [
            (topology, affinity_score(policy, cluster, fleet), cluster["metadata"]["name"], i)
            for i, cluster in enumerate(left)
            if (topology := topology_score(policy, cluster, picked, fleet)) is not None
        ]
        if not ranks:
            break
        picked.append(left.pop(max(ranks)[-1]))
    return picked
