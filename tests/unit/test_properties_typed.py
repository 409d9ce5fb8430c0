"""What people type: a clean form and its spellings agree, and anything else is refused or harmless."""

import ipaddress
import json
import re
import shlex
from contextlib import suppress

import yaml
from hypothesis import example, given
from hypothesis import strategies as st
from support.damage import damaged, json_values, noise

from railup import settings
from railup.errors import InputError
from railup.inputs import foreign, job, quantities
from railup.inputs.hosts import HostSpec, check_login, check_name, parse_hosts
from railup.inputs.text import read_text, stream_text
from railup.inputs.vars_file import read_vars
from railup.workloads.order import parse_id

names = st.builds("{}{}".format, st.sampled_from(["gpu", "r1-n", "a.example.com-", "_x"]), st.integers(0, 999))
addresses = st.ip_addresses().map(str)
specs = st.builds(
    HostSpec, names | addresses, st.sampled_from([None, "ops", "a.b@corp"]), st.none() | st.integers(400, 65535)
)
host_lists = st.lists(specs, min_size=1, max_size=5, unique_by=lambda spec: spec.name)
encodings = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
line_ends = st.sampled_from(["\n", "\r\n", "\r"])
gaps = st.sampled_from(["", " ", "  ", "\xa0"])
cases = st.sampled_from([str.lower, str.upper, str.title])
HOSTFILE = "# rack 1\ngpu[01-03,7] slots=8\nops@10.0.0.4:2200, [fd00::1]:22\nb:8\nc port=2201 user=x\n"
VARS = """\
railup_docker_version: 28.10  # pinned
railup_rails: &rails [mlx5_0, "mlx5_1"]
railup_waive: *rails
railup_env:
  NCCL_DEBUG: INFO
  NCCL_IB_TC: 106
railup_docker_daemon: {<<: {debug: yes}, mtu: !!int 9000}
"""


def written(spec):
    host = f"[{spec.name}]" if ":" in spec.name and spec.port else spec.name
    return (f"{spec.user}@" if spec.user else "") + host + (f":{spec.port}" if spec.port else "")


def saved(folder, text, encoding="utf-8", line_end="\n"):
    (folder / "file").write_bytes(text.replace("\n", line_end).encode(encoding))
    return str(folder / "file")


@given(host_lists, st.sampled_from([",", " ", ", ", ";", "\n", " ,\t", "\xa0", "\uff0c"]))
def test_any_separator_and_any_repeat_give_the_same_hosts(hosts, separator):
    assert parse_hosts(separator.join(map(written, hosts + hosts[::-1]))) == hosts


@given(host_lists, encodings, line_ends, st.sampled_from(["", " ", " slots=8", "\tslots = 8 max_slots=8 # spare"]))
def test_a_host_file_gives_the_same_hosts_however_it_is_saved(tmp_path, hosts, encoding, line_end, rest):
    text = "# hosts\n\n" + "".join(f"{written(spec)}{rest}\n" for spec in hosts)
    assert parse_hosts("@" + saved(tmp_path, text, encoding, line_end)) == hosts


@given(st.lists(st.tuples(st.integers(0, 120), st.integers(0, 12)), min_size=1, max_size=4), st.integers(1, 4))
def test_a_slurm_range_names_its_numbers(spans, width):
    text = ",".join(f"{first:0{width}}" + f"-{first + more:0{width}}" * bool(more) for first, more in spans)
    wanted = dict.fromkeys(f"g{n:0{width}}-ib" for first, more in spans for n in range(first, first + more + 1))
    assert [spec.name for spec in parse_hosts(f"g[{text}]-ib")] == list(wanted)


@given(st.ip_addresses(v=6), cases)
def test_every_spelling_of_an_ipv6_address_is_one_host(address, case):
    assert parse_hosts(f"{case(address.exploded)},[{address}]") == [HostSpec(str(ipaddress.ip_address(address)))]


@given(damaged(HOSTFILE, "a,b[1-2]", "-oProxyCommand=x", "ops@a:22"), st.booleans())
def test_an_accepted_host_is_no_option_command_or_template(tmp_path, text, in_file):
    with suppress(InputError):
        hosts = parse_hosts("@" + saved(tmp_path, text) if in_file else text.lstrip("@").replace("/", ""))
        assert hosts
        for word in (word for spec in hosts for word in (spec.name, spec.user, spec.address) if word):
            assert shlex.quote(word) == word
            assert not word.startswith("-")


@given(damaged("gpu01", "10.0.0.1", "fd00::1", "ops"), st.sampled_from(["name", "address", "user"]))
def test_an_accepted_login_is_no_option_command_or_template(text, part):
    login = {"name": "a", "address": "", "user": "", "port": ""} | {part: text}
    with suppress(InputError):
        check_login(**login)
        assert not re.search(r"^-|[\s;&|<>(){}`'\"*?\0]|\$.", text)
        assert check_name(login["name"]) == login["name"]


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r"), max_size=10), encodings, line_ends)
def test_text_survives_any_encoding(tmp_path, text, encoding, line_end):
    text = f"# a first line of plain letters, as such files have\n{text}"
    path = saved(tmp_path, text, encoding, line_end)
    assert read_text(path, "file") == text
    assert "".join(stream_text(path, "file")) == text.replace("\n", line_end)


@given(st.sampled_from([b"", b"\x1f\x8b\x08", b"\xff\xfe", b"\xef\xbb\xbf", b"a[1:"]), st.binary(max_size=30))
def test_any_bytes_are_read_or_refused(tmp_path, start, data):
    (tmp_path / "file").write_bytes(start + data)
    for read in (
        lambda path: read_text(path, "file"),
        lambda path: "".join(stream_text(path, "file")),
        foreign.checked_inventory,
        foreign.checked_ssh_config,
    ):
        with suppress(InputError):
            assert isinstance(read(str(tmp_path / "file")), str)


@given(st.integers(0, 99999), st.integers(1, 4), st.sampled_from(["", "B", "iB", "i", "bytes"]), gaps, cases)
def test_sizes(number, power, ending, gap, case):
    size = number << 10 * power
    assert quantities.parse_size(case(f"{number}{gap}{' KMGT'[power]}{ending}"), "") == size
    assert quantities.parse_size(f"{number}.5{' KMGT'[power]}", "") == size + 2 ** (10 * power - 1)
    assert quantities.parse_size(f"{number:,}", "") == quantities.parse_count(f"{number:_}", "", 0, 99999) == number


@given(st.integers(0, 300), st.integers(0, 23), st.integers(0, 59), st.integers(1, 59), gaps, cases)
def test_durations(d, h, m, s, gap, case):
    spellings = (
        case(f"{d}d{gap}{h}h{gap}{m}m{gap}{s}s"),
        case(f"{d}{gap}days, {h}{gap}hours, {m}{gap}min and {s}{gap}sec"),
        f"{d}-{h:02}:{m:02}:{s:02}",
        f"{d * 24 + h}:{m:02}:{s:02}",
    )
    assert {quantities.parse_duration(text, "") for text in spellings} == {((d * 24 + h) * 60 + m) * 60 + s}


@given(damaged("64K", "1.5 GiB", "1h30m", "2-01:30:00", "350 GB/s", "1,024", "wl-3fa9c1d2", "team/app:1"))
def test_a_damaged_flag_is_refused_or_in_range(text):
    for parse, fits in (
        (quantities.parse_size, lambda size: isinstance(size, int) and size >= 0),
        (quantities.parse_duration, lambda seconds: 0 < seconds <= quantities.MAX_SECONDS),
        (quantities.parse_bandwidth, lambda rate: 0 < rate < 1e6),
        (lambda text, flag: quantities.parse_count(text, flag, 1, 2000), lambda count: 1 <= count <= 2000),
        (lambda text, flag: quantities.parse_choice(text, flag, ["64k", "x"]), lambda word: word in ("64k", "x")),
        (lambda text, _: parse_id(text), lambda id: shlex.quote(id) == id),
        (lambda text, _: job.parse_image(text), lambda name: shlex.quote(name) == name and name[0] != "-"),
    ):
        with suppress(InputError):
            assert fits(parse(text, "--flag"))


@given(damaged("/data:/data:ro", "/my data:/a/../b", "/x"))
def test_a_mount_is_absolute_and_reads_back_as_it_prints(text):
    try:
        [mount] = job.parse_mounts([text])
    except InputError:
        return
    assert (mount.source[0], mount.target[0]) == ("/", "/")
    assert mount.target != "/"
    assert job.parse_mounts([str(mount)]) == [mount]


@given(st.sampled_from(["A", "_b1"]), noise)
def test_a_variable_and_a_command_stay_as_typed(name, text):
    assert job.parse_env([f"{name}=old", f"{name}={text}"]) == {name: text}
    assert job.parse_command(f"echo {text}") == f"echo {text}"


@given(st.lists(st.sampled_from(["0", "1", "04", "10", "20", "100", "007"]), min_size=1, max_size=3).map(".".join))
def test_a_version_stays_as_written(tmp_path, version):
    found = read_vars(saved(tmp_path, f"railup_nic_driver_version: {version}\n"))
    assert settings.checked(found, "") == {"railup_nic_driver_version": version}


@given(encodings, line_ends, st.sampled_from([yaml.safe_dump, json.dumps]))
def test_settings_are_the_same_however_they_are_saved(tmp_path, encoding, line_end, dump):
    clean = read_vars(saved(tmp_path, VARS))
    assert clean["railup_docker_daemon"] == {"debug": True, "mtu": 9000}
    assert read_vars(saved(tmp_path, dump(clean), encoding, line_end)) == clean


@example("railup_docker_daemon: {a: 1, 2: b}")
@given(damaged(VARS))
def test_a_damaged_settings_file_is_refused_or_can_be_stored(tmp_path, text):
    try:
        found = settings.checked(read_vars(saved(tmp_path, text)), "")
    except InputError:
        return
    stored = json.dumps(found, sort_keys=True, allow_nan=False)
    assert json.dumps(settings.checked(json.loads(stored), ""), sort_keys=True) == stored


@example(" ")
@given(json_values)
def test_every_setting_refuses_a_value_or_gives_one_that_it_takes_again(value):
    for name in settings.catalogue():
        try:
            found = settings.checked({name: value}, "")
        except InputError as refusal:
            assert name in refusal.finding.evidence  # noqa: PT017
        else:
            assert settings.checked(json.loads(json.dumps(found, allow_nan=False)), "") == found
