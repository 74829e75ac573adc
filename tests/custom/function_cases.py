"""Expressions over Kubernetes' CEL libraries. The live suite asks the API server for the same results."""

import json

# Each of these is true.
TRUE = {
    "ip family": "ip('127.0.0.1').family() == 4 && ip('::1').family() == 6",
    "ip equality": "ip('2001:DB8::0:1') == ip('2001:db8::1') && ip('10.0.0.1') != ip('10.0.0.2')",
    "ip as text": "string(ip('2001:DB8:0:0:1:0:0:1')) == '2001:db8::1:0:0:1' && string(dyn(1)) == '1'",
    "canonical ip": "ip.isCanonical('2001:db8::1') && !ip.isCanonical('2001:DB8::1') && !ip.isCanonical('::0:1')",
    "a loop named ip": "['10.0.0.1'].all(ip, isIP(ip) && ip(ip).family() == 4)",
    "cidr parts": "cidr('10.1.2.3/8').ip() == ip('10.1.2.3') && cidr('::1/64').prefixLength() == 64",
    "masked cidr": "cidr('10.1.2.3/8').masked() == cidr('10.0.0.0/8') && cidr('10.1.2.3/8') != cidr('10.0.0.0/8')",
    "cidr as text": "string(cidr('FD00::1/8')) == 'fd00::1/8'",
    "cidr holds an address": "cidr('10.1.2.3/8').containsIP('10.9.9.9')",
    "cidr lacks an address": "!cidr('10.0.0.0/8').containsIP(ip('11.0.0.0'))",
    "cidr of another family": "!cidr('::/0').containsIP('10.0.0.1') && !cidr('0.0.0.0/0').containsCIDR('::/64')",
    "cidr holds a cidr": "cidr('10.0.0.0/8').containsCIDR('10.1.2.3/8')",
    "cidr lacks a wider one": "!cidr('10.0.0.0/9').containsCIDR(cidr('10.0.0.0/8'))",
    "url query": "url('/?a=1&a=2+3&b&c=%41&d=%z&e;f=1').getQuery() == {'a': ['1', '2 3'], 'b': [''], 'c': ['A']}",
    "url equality": "url('HTTP://a/b') == url('http://a/b') && url('http://a/b') != url('http://a/c')",
    "semver parts": "semver('1.2.3-rc.1').major() == 1 && semver('1.2.3').minor() == 2 && semver('1.2.3').patch() == 3",
    "semver ignores the build": "semver('1.0.0+a') == semver('1.0.0+b') && semver('1.0.0-a') != semver('1.0.0')",
    "semver normalized": "semver('v01.2', true) == semver('1.2.0') && semver('1.0.00-a', true) == semver('1.0.0-a')",
    "semver order": (
        "['1.0.0-2', '1.0.0-10', '1.0.0-a', '1.0.0-a.1', '1.0.0-a.b', '1.0.0-b', '1.0.0', '1.9.0', '1.10.0']"
        ".transformList(i, v, [v, string(i)]).all(a, "
        "semver(a[0]).compareTo(semver('1.0.0-a.1')) == (int(a[1]) < 3 ? -1 : int(a[1]) == 3 ? 0 : 1))"
    ),
    "semver comparisons": "semver('1.10.0').isGreaterThan(semver('1.9.0'))",
    "numbers in a prerelease": "semver('1.0.0-2').isLessThan(semver('1.0.0-10'))",
    "named format": "format.named('dns1123Label').hasValue() && !format.named('other').hasValue()",
    "reasons of a format": "format.named('uuid').value().validate('a').value().all(reason, reason.contains('UUID'))",
    "no reasons": "format.uuid().validate('123e4567-e89b-42d3-a456-426614174000') == optional.none()",
    "format beside the string function": "'%s'.format([format.labelValue().validate('').hasValue()]) == 'false'",
    "transformMap": "{'a': 1, 'b': 2}.transformMap(k, v, k + string(v)) == {'a': 'a1', 'b': 'b2'}",
    "transformMap with a filter": "{'a': 1, 'b': 2}.transformMap(k, v, v > 1, v > 0 ? [v, 1] : []) == {'b': [2, 1]}",
    "transformMap of a list": "['a', 'b'].transformMap(i, v, v) == {0: 'a', 1: 'b'}",
    "transformMap of nothing": "{'a': 1}.transformMap(k, v, false, v).size() == 0",
    "transformMap nested": "{'a': {'b': 1}}.transformMap(k, v, v.transformMap(j, w, k + j)).a.b == 'ab'",
    "transformMap keeps types": "[1].transformMap(i, v, 1.0)[0] + 0.5 == 1.5",
    "transformMap of bytes": "[1].transformMap(i, v, b'a')[0] == b'a'",
    "transformMapEntry": "{'a': 'b'}.transformMapEntry(k, v, {v: k, k: v}) == {'a': 'b', 'b': 'a'}",
    "transformMapEntry with a filter": "[1, 2].transformMapEntry(i, v, i > 0, {v: i}) == {2: 1}",
    "transformList": "{'a': 1}.transformList(k, v, v > 0, k) == ['a'] && {'a': 1}.existsOne(k, v, v == 1)",
    "unwrapOpt": "[optional.of(1), optional.none()].unwrapOpt() == [1] && optional.unwrap([optional.of(2)]) == [2]",
    "first and last": "[1, 2].first().value() == 1 && [1, 2].last().value() == 2",
    "index of bytes": "[b'a', b'b'].indexOf(b'b') == 1",
    "presence in a nested null": "[{'a': null}].all(v, !has(dyn(v).a) || [dyn(v).a].all(w, !has(w.b)))",
    "presence in a string": "!has(object.kind.a) && has(object.metadata.name)",
    "presence in an optional": "[object.?metadata].all(v, has(v.name) && !has(v.other))",
    "exists_one with two names": "[5, 6].exists_one(i, v, i == 0 && v == 5)",
    "optMap after a loop that ends early": "[5, 6].exists(v, v == 5) && optional.of(2).optMap(v, v == 2).value()",
    "presence in null": "!has(oldObject.data) && oldObject.?data.?a.orValue('none') == 'none'",
}

# These are true in Kubernetes, and the CEL package cannot evaluate them.
UNSUPPORTED = {
    "transformMap of times": "['1m'].transformMap(i, v, duration(v))[0] > duration('1s')",
    "an optional field of a string": "object.kind.?a.orValue(1) == 1",
    "greatest time": "[duration('1s'), duration('1m')].max() == duration('1m')",
    "sum of times": "[duration('1s'), duration('1m')].sum() == duration('61s')",
}

# Each of these fails with an error.
FAILING = {
    "no ip": "ip('10.0.0.256').family() == 4",
    "canonical form of no ip": "ip.isCanonical('a')",
    "no cidr": "cidr('10.0.0.0').prefixLength() == 0",
    "cidr and no address": "cidr('10.0.0.0/8').containsIP('a')",
    "no url": "url('a/b').getHost() == ''",
    "no semver": "semver('1.0').major() == 1",
    "two entries for one key": "[1, 2].transformMapEntry(i, v, {'a': v}).size() == 1",
    "an error in transformMap": "[0].transformMap(i, v, 1 / v).size() == 1",
    "least of nothing": "[1].filter(v, false).min() == 0",
}

_ADDRESSES = [
    *("0.0.0.0", "127.0.0.2", "10.0.0.1", "8.8.8.8", "169.254.1.1", "224.0.0.1", "224.0.1.1", "255.255.255.255"),
    *("240.0.0.1", "::", "::1", "fe80::1", "febf::1", "fec0::1", "ff02::1", "ff12::1", "ff05::1", "fd00::1"),
    *("::1.2.3.4", "64:ff9b::1.2.3.4", "1:0:2:3:4:5:6:7", "1:0:0:2:0:0:0:3"),
]
_NOT_QUITE_ADDRESSES = [
    *("", "1.2.3", "1.2.3.4.5", "01.2.3.4", "1.2.3.4 ", "1", "::ffff:1.2.3.4", "::ffff:102:304", "::ffff:0:0"),
    *("fe80::1%eth0", "[::1]", "1::2::3", "00001::", "1:2:3:4:5:6:7::", "1:2:3:4::5:6:7:8", "1.2.3.4/8", "１.2.3.4"),  # noqa: RUF001
]
_CIDRS = [
    *("10.0.0.0/8", "10.0.0.1/8", "0.0.0.0/0", "10.0.0.0/33", "10.0.0.0/08", "10.0.0.0/+8", "10.0.0.0/", "10.0.0.0"),
    *("10.0.0.0/255.0.0.0", "::/128", "::/129", "::ffff:1.2.3.4/128", "fe80::1%a/64"),
]
_URLS = [
    *("https://example.com", "https://user:p%41@Example.com:8443/a b/c?d=e#f", "/path", "//host/path", "///path", "*"),
    *("mailto:me@example.com", "https://[::1]:80/", "https://[fe80::1%25en0]/", "https://a:/", "http:/a", "a:", "h://"),
    *("https://a/%2F%41", "https://a/é%2F", "https://é.test/(a)*[b]", "https://a/b#c", "https://a/{b}(c)", "/a?%z"),
]
_NOT_QUITE_URLS = [
    *("", "example.com", "../a", ":a", "1a://b", "https://a b/", "https://a:b/", "https://a/%z", "https://a#b"),
    *("https://[::1/", "https://[::1]a/", "https://a%41/", "https://u^@a/", "https://a/\n", "https://a/#%z", " /a"),
]
_VERSIONS = [
    *("1.2.3", "v1.2.3", "1.2", "1", "01.2.3", "1.2.3-01", "1.2.3-0a", "1.2.3-", "1.2.3+", "1.2.3+01", "1.2.3-a..b"),
    *("1.2.3-a-b+c-d.e", "1.2.3+a+b", "1.2.3.4", "1.2-a", "1-a.2.3", " 1.2.3", "", "1..3", "1.2.3-é", "1.2.-a"),
    *("18446744073709551615.0.0", "18446744073709551616.0.0", "00.00.00"),
]
_NAMES = [
    "a",
    "1a",
    "A",
    "a-",
    "-",
    "--",
    "a--",
    "a.b",
    "a.-",
    "_-",
    "a_b",
    "a/b",
    "a.b/C",
    "/a",
    "",
    "a" * 63,
    "a" * 64,
]
_NAME_FORMATS = [
    *("dns1123Label", "dns1123LabelPrefix", "dns1035Label", "dns1035LabelPrefix", "dns1123Subdomain"),
    *("dns1123SubdomainPrefix", "qualifiedName", "labelValue"),
]
_CLASSES = ("isUnspecified", "isLoopback", "isLinkLocalUnicast", "isLinkLocalMulticast", "isGlobalUnicast")
_URL_PARTS = ("getScheme", "getHost", "getHostname", "getPort", "getEscapedPath")


def _is_valid(name):
    return f"!format.{name}().validate(v).hasValue()"


# An expression over `v`, and the texts to give it.
SWEEPS = {
    "isIP": ("isIP(v)", _ADDRESSES + _NOT_QUITE_ADDRESSES),
    "string of ip": ("ip(v)", _ADDRESSES),
    **{name: (f"ip(v).{name}()", _ADDRESSES) for name in _CLASSES},
    "isCIDR": ("isCIDR(v)", _CIDRS),
    "isURL": ("isURL(v)", _URLS + _NOT_QUITE_URLS),
    **{name: (f"url(v).{name}()", _URLS) for name in _URL_PARTS},
    "isSemver": ("isSemver(v)", _VERSIONS),
    "isSemver, normalized": ("isSemver(v, true)", _VERSIONS),
    **{name: (_is_valid(name), _NAMES) for name in _NAME_FORMATS},
    "uri": (_is_valid("uri"), _URLS + _NOT_QUITE_URLS),
    "uuid": (_is_valid("uuid"), ["123e4567-e89b-42d3-a456-426614174000", "123E4567E89B42D3A456426614174000", "12", ""]),
    "byte": (_is_valid("byte"), ["dXNoZXI=", "dXNoZXI", "YQ==", "Y Q==", "-_-_", ""]),
    "date": (_is_valid("date"), ["2030-01-31", "2030-02-30", "2030-1-3", "20300131", ""]),
    "datetime": (
        _is_valid("datetime"),
        ["2030-01-31T18:00:00Z", "2030-01-31t18:00:00.5+01:00", "2030-01-31T24:00:00Z", ""],
    ),
}


def sweep_validation(name):
    """A validation that always fails, with all the results as its message."""
    expression, texts = SWEEPS[name]
    results = f"{json.dumps(texts)}.map(v, string({expression})).join('|')"
    return {"expression": "false", "messageExpression": f"'<' + {results} + '>'"}


def sweep_results(name, message):
    results = message[message.index("<") + 1 : message.rindex(">")].split("|")
    return dict(zip(SWEEPS[name][1], results, strict=True))
