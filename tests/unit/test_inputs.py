import pytest

from railup import settings
from railup.errors import InputError
from railup.inputs.foreign import checked_inventory, checked_ssh_config
from railup.inputs.hosts import MAX_HOSTS, HostSpec, parse_hosts
from railup.inputs.quantities import parse_count, parse_duration, parse_size
from railup.inputs.vars_file import read_vars


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a,b", ["a", "b"]),
        (" a , b,,a\n", ["a", "b"]),
        ("gpu[08-10]", ["gpu08", "gpu09", "gpu10"]),
        ("gpu[1,3-4],x", ["gpu1", "gpu3", "gpu4", "x"]),
        ("r[1-2]n[01:02]", ["r1n01", "r1n02", "r2n01", "r2n02"]),
        ("10.0.0.[1-2]", ["10.0.0.1", "10.0.0.2"]),
        ("FD00::1,[fd00::2]", ["fd00::1", "fd00::2"]),
        ("gpu[01 \N{EN DASH} 02, 05]", ["gpu01", "gpu02", "gpu05"]),
        ("\u201ca\u201d, 'b', c\u200b, ssh://d", ["a", "b", "c", "d"]),
        ("# rack 1\na slots=8\nb slots=8", ["a", "b"]),
    ],
)
def test_host_lists(text, names):
    assert [spec.name for spec in parse_hosts(text)] == names


def test_user_and_port():
    assert parse_hosts("ops@a:2200,ops@[fd00::1]:22") == [HostSpec("a", "ops", 2200), HostSpec("fd00::1", "ops", 22)]


def test_two_ports_of_one_address_are_two_hosts():
    assert parse_hosts("gw:2201,gw:2202") == [
        HostSpec("gw-2201", None, 2201, "gw"),
        HostSpec("gw-2202", None, 2202, "gw"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_host_files(tmp_path, encoding):
    file = tmp_path / "my hosts"
    file.write_bytes("# rack 1\r\na slots=8 max_slots=8\r\n\r\nb:8  # MPICH\r\nc:2200\r\n".encode(encoding))
    assert parse_hosts(f"@{file}") == [HostSpec("a"), HostSpec("b"), HostSpec("c", None, 2200)]


@pytest.mark.parametrize(
    ("text", "hosts"),
    [
        ("a slots=8 port=2200 username=ops", [HostSpec("a", "ops", 2200)]),
        ("a:4 binding=user:0,2 ifhn=10.0.0.1\nb:4 user=ops", [HostSpec("a"), HostSpec("b", "ops")]),
        ("a slots=8, b slots=8", [HostSpec("a"), HostSpec("b")]),
        ("HOSTNAMES\na\n\ufeffb", [HostSpec("a"), HostSpec("b")]),
        ("10.0.0.1 10.0.0.2", [HostSpec("10.0.0.1"), HostSpec("10.0.0.2")]),
        ("a\n" * 200_000, [HostSpec("a")]),
    ],
    ids=["Open MPI", "MPICH", "one line", "sinfo", "addresses", "PBS"],
)
def test_hostfiles_of_other_tools(tmp_path, text, hosts):
    (tmp_path / "f").write_text(text)
    assert parse_hosts(f"@{tmp_path}/f") == hosts


def test_files_and_names_mix_whatever_the_files_are_called(tmp_path):
    (tmp_path / "rack 1").write_text("a")
    (tmp_path / "rack,2").write_text("c")
    found = parse_hosts(f"x, @{tmp_path}/rack 1,ops@b,@{tmp_path}/rack,2")
    assert [spec.name for spec in found] == ["x", "a", "b", "c"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a\n10.0.0.1 gpu01 gpu01.example", "line 2 has an address and then a name"),
        ("a:64", "could be a count of slots or a port.*a slots=64"),
        ("a 8", "slots=8"),
        ("Name;IP\na;10.0.0.1", "table of several columns"),
        ("[gpu]\na", "--inventory"),
        ("all:\n  hosts:", "--inventory"),
        ("a ansible_host=b", "ansible_host=.*--inventory"),
        ("10.0.0.[01-02]", "leading zeros"),
        ("10.0.0.0/24", "as a range"),
        ("gpu{01..08}", r"gpu\[01-08\]"),
        ("fe80::1%eth0", "zone"),
        ("root:hunter2@a", "^(?!.*hunter2).*holds a password"),
        ("PK\3\4\0\0 a spreadsheet, as a file of text", "not UTF-8"),
        ("$ANSIBLE_VAULT;1.1;AES256\n3132", "encrypted with Vault"),
    ],
)
def test_a_refused_host_file_names_the_cause(tmp_path, text, said):
    (tmp_path / "f").write_text(text)
    with pytest.raises(InputError, match=said):
        parse_hosts(f"@{tmp_path}/f")


def test_a_file_without_its_at_sign_is_not_taken_for_a_host(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("hosts.txt", "gpu01"):
        (tmp_path / name).touch()
    assert parse_hosts("gpu01") == [HostSpec("gpu01")]
    with pytest.raises(InputError, match=r"--hosts @hosts\.txt"):
        parse_hosts("hosts.txt")


def test_the_limit_of_hosts():
    assert len(parse_hosts(f"g[1-{MAX_HOSTS}]")) == MAX_HOSTS
    for text in (f"g[1-{MAX_HOSTS}],x", "g" + "[1-9]" * 30, "g[1-" + "9" * 5000 + "]"):
        with pytest.raises(InputError, match=f"more than {MAX_HOSTS} hosts"):
            parse_hosts(text)


@pytest.mark.parametrize("text", ["[" * 100_000, "g" + "[1]" * 30_000, "a@" * 50_000, "g" + "[1,1]" * 300], ids=len)
def test_text_that_could_take_for_ever_is_refused(text):
    with pytest.raises(InputError):
        parse_hosts(text)


@pytest.mark.parametrize(
    "read", [lambda path: parse_hosts(f"@{path}"), read_vars, checked_inventory, checked_ssh_config]
)
def test_a_file_without_end_is_refused(read):
    with pytest.raises(InputError, match=r"is over \d+ MiB"):
        read("/dev/zero")


@pytest.mark.parametrize(
    "text",
    [
        "",
        " , ",
        "-oProxyCommand=x",
        "a$(id)",
        "{{a}}",
        "a:0",
        "a:99999",
        "g[3-1]",
        "g[1-999999]",
        "10.0.0.300",
        "@/none",
        "x@a,y@a",
    ],
)
def test_refused_host_lists(text):
    with pytest.raises(InputError):
        parse_hosts(text)


def test_quantities():
    assert [parse_size(text, "") for text in ("8", "64K", "1.5 MiB", "8gb")] == [8, 65536, 1572864, 8 << 30]
    assert [parse_duration(text, "") for text in ("90", "10 min", "1h30m", "0:02:00")] == [90, 600, 5400, 120]


def test_more_spellings_of_quantities():
    assert {parse_size(text, "") for text in (".5G", "512 megabytes", "536,870,912", "536870912 B")} == {1 << 29}
    assert [parse_duration(text, "") for text in ("500ms", "1w", "1-12", "1-00:30")] == [0.5, 604800, 129600, 88200]


def test_ambiguous_quantities_are_not_guessed():
    with pytest.raises(InputError, match="1h30m or 1m30s"):
        parse_duration("1:30", "--flag")
    with pytest.raises(InputError, match="not a size"):
        parse_size("1.024", "--flag")


@pytest.mark.parametrize("text", ["", "abc", "-1", "1e9", "1,5", "²"])
def test_refused_quantities(text):
    for parse in (parse_size, parse_duration, lambda text, flag: parse_count(text, flag, 0, 9)):
        with pytest.raises(InputError, match="--flag"):
            parse(text, "--flag")


def test_a_version_keeps_its_final_zero(tmp_path):
    (tmp_path / "v").write_text("railup_docker_version: 28.10\n")
    assert settings.checked(read_vars(str(tmp_path / "v")), "") == {"railup_docker_version": "28.10"}


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("gpu: NVIDIA", "nvidia"),
        ("nic_driver: MLNX_OFED", "mlnx-ofed"),
        ("cluster: 007", "007"),
        ("ssh_port: '2299'", 2299),
        ("ssh_port: 0222", 222),
        ("traffic_class: 0x6a", 106),
        ("privileged: Yes", True),
        ("lock_wait: 5 min", 300),
        ("xid_hours: 2d", 48),
        ("shm_gb: 64 GiB", 64),
        ("pass_percent: 75%", 75),
        ("min_busbw: 350.5 GB/s", 350.5),
        ("rails: mlx5_0, mlx5_1,", ["mlx5_0", "mlx5_1"]),
        ("env: {A: 24.10, B: 1:30}", {"A": "24.10", "B": "1:30"}),
    ],
)
def test_settings_as_they_are_written(tmp_path, line, value):
    (tmp_path / "v").write_text(f"railup_{line}")
    assert list(settings.checked(read_vars(str(tmp_path / "v")), "").values()) == [value]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a: 1\na: 2", "line 2.*twice"),
        ("- a", "by name"),
        ("a: [", "YAML"),
        ("a:\n\tb: 1", "line 2.*not tabs"),
        ("```yaml\na: 1", "code fence"),
        ("a=1\nb=2", "with a colon"),
        ("a: 1\nb:2\nc: 3", "space after the colon"),
        ("a: !vault |\n  x", "inventory only"),
        ("a: &a [*a]", "aliases"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "aliases"),
        ("a: " + "[" * 900, "nested too deeply"),
    ],
    ids=lambda value: value[:12],
)
def test_refused_settings_files(tmp_path, text, said):
    (tmp_path / "v").write_text(text)
    with pytest.raises(InputError, match=said):
        read_vars(str(tmp_path / "v"))


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"railup_ssh_prot": 1}, "Did you mean railup_ssh_port"),
        ({"railup_ssh_port": 70000}, "1 to 65535"),
        ({"railup_ssh_port": True}, "1 to 65535"),
        ({"railup_docker_version": 28.1}, "quotes"),
        ({"railup_env": {"A": 24.1}}, "quotes"),
        ({"railup_cluster": False}, "truth value False.*quotes"),
        ({"RAILUP-SSH-PORT": 1}, "Did you mean railup_ssh_port"),
        ({"ansible_user": "ops"}, "inventory"),
        ({"railup_min_busbw": "400 Gb/s"}, "GB/s"),
        ({"railup_shm_gb": "512M"}, "whole number"),
        ({"railup_env": {"HF TOKEN": "hunter2"}}, "^(?!.*hunter2).*HF TOKEN"),
        ({"railup_registry_logins": "me:hunter2"}, "^(?!.*hunter2)"),
        ({"railup_image_base": "debian:12\nRUN id"}, "image's name"),
        ({"railup_cluster": "../x"}, "letters"),
        ({"railup_cluster_network": "10.0.0.0/33"}, "CIDR"),
        ({"railup_docker_daemon": "x"}, "mapping"),
        ({"railup_docker_mirror": "ftp://me:secret@x"}, r"ftp://\*\*\*@x"),
    ],
)
def test_refused_settings(given, said):
    with pytest.raises(InputError, match=said):
        settings.checked(given, "here")


def test_every_default_is_a_valid_setting():
    defaults = settings.effective({}, {})
    assert settings.checked(defaults, "") == defaults


def test_a_hosts_record_grants_no_consent_and_keeps_a_later_railups_settings():
    stored = {"railup_allow_reboot": True, "railup_cluster": "other", "railup_ssh_port": "22", "railup_later": [1]}
    assert settings.from_host(stored) == {"railup_ssh_port": 22, "railup_later": [1]}
