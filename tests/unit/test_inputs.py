import pytest

from railup.errors import InputError
from railup.inputs.hosts import HostSpec, parse_hosts
from railup.inputs.quantities import parse_count, parse_duration, parse_size
from railup.inputs.vars_file import read_vars
from railup.plan import settings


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


@pytest.mark.parametrize("text", ["", "abc", "-1", "1e9", "1,5", "²"])
def test_refused_quantities(text):
    for parse in (parse_size, parse_duration, lambda text, flag: parse_count(text, flag, 0, 9)):
        with pytest.raises(InputError, match="--flag"):
            parse(text, "--flag")


def test_a_version_keeps_its_final_zero(tmp_path):
    (tmp_path / "v").write_text("railup_docker_version: 28.10\n")
    assert settings.checked(read_vars(str(tmp_path / "v")), "") == {"railup_docker_version": "28.10"}


@pytest.mark.parametrize(("text", "said"), [("a: 1\na: 2", "line 2.*twice"), ("- a", "by name"), ("a: [", "YAML")])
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
