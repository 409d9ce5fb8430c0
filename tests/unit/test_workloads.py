import os
import re
import subprocess
from dataclasses import replace
from types import SimpleNamespace

import pytest
from support.controller import Controller
from support.workload_records import workload_record

from railup import settings, state
from railup.errors import InputError, RailupError
from railup.flows.run.selection import Flags, resolve
from railup.flows.workloads.find import FoundWorkloads
from railup.inputs.job import Mount, parse_env, parse_mounts
from railup.inputs.quantities import parse_duration
from railup.workloads import catalogue, launch, offers, records
from railup.workloads.logs import Cursor
from railup.workloads.offers import CandidateHost
from railup.workloads.order import WorkloadOrder, in_words

HELD = {"workload": {"id": "wl-1", "submitted_by": "a@b", "team": "t", "deadline": "12:00", "max_runtime": 60}}


def offer(host, vendor, *holders, load=0, **given):
    return CandidateHost(host, host, "10.0.0.1", settings.effective({}, given), "own:1", vendor, list(holders), load)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["workload-run", "--gpus", "9"], "from 0 to 8"),
        (["workload-run", "--max-runtime", "0"], "above zero"),
        (["workload-run", "--command", "a", "--", "b"], "given twice"),
        (["run"], "No command"),
        (["workload-logs", "--id", "../x"], "no workload has"),
    ],
)
def test_bad_input_is_refused_before_any_host_is_asked(tmp_path, arguments, said):
    finding = Controller(tmp_path)(*arguments, status=2).finding("bad-input")
    assert said in f"{finding['evidence']} {finding['fix']}"


@pytest.mark.parametrize(
    "given",
    [
        {"app": "a", "image": "b"},
        {"team": " "},
        {"user": "a b"},
        {"workdir": "here"},
        {"env": {"NVIDIA_VISIBLE_DEVICES": "all"}},
        {"mounts": [Mount("/a", "/railup/home")]},
    ],
)
def test_an_order_that_cannot_be_kept_is_refused(given):
    with pytest.raises(InputError):
        WorkloadOrder("workload", **given)


def test_mounts_and_variables():
    assert parse_mounts(["/a b:/c/:RO", "/d", "/e:ro", "/d"]) == [
        Mount("/a b", "/c", True),
        Mount("/d", "/d"),
        Mount("/e", "/e", True),
    ]
    assert parse_env(["A=b=c ", "B=", "_=\n"]) == {"A": "b=c ", "B": "", "_": "\n"}


@pytest.mark.parametrize("texts", [["data:/d"], ["/a:b"], ["/a:/b:z"], ["/a://"], [""], ["/a:/c", "/b:/c/"]])
def test_bad_mounts(texts):
    with pytest.raises(InputError):
        parse_mounts(texts)


@pytest.mark.parametrize("text", ["A", "=b", "1A=b", "A B=c", "A=" + "x" * 200_000], ids=range(5))
def test_bad_variables(text):
    with pytest.raises(InputError):
        parse_env([text])


@pytest.mark.parametrize("text", ["1h", "1h30m", "45s", "1m0.5s", "8784h"])
def test_a_time_is_shown_as_it_can_be_typed(text):
    assert in_words(parse_duration(text, "--x")) == text


def test_pytorch_follows_the_hosts_gpus_and_a_version_may_be_cut_short():
    apps = catalogue.load(None)
    assert "rocm" in catalogue.choose("PyTorch", apps, "amd", None).image
    assert "cuda" in catalogue.choose("pytorch", apps, "nvidia", None).image
    assert str(catalogue.choose("pytorch-rocm:1.12", apps, "nvidia", None)) == "pytorch-rocm:1.12.1"
    with pytest.raises(InputError, match=r"no version 1\.1\. .*1\.12\.1"):
        catalogue.choose("pytorch:1.1", apps, "amd", None)
    with pytest.raises(InputError, match="Did you mean pytorch"):
        catalogue.choose("pytroch", apps, "amd", None)


def test_users_add_applications_and_versions_and_the_highest_is_the_default():
    added = {"pytorch-cuda": {"versions": {"2.100": "new:1"}}, "mine": "my/image"}
    apps = catalogue.load(settings.checked({"railup_apps": added}, "here")["railup_apps"])
    assert catalogue.choose("pytorch", apps, "nvidia", None) == catalogue.App(
        "pytorch-cuda", "2.100", "new:1", "nvidia"
    )
    assert "2.9.1" in catalogue.choose("pytorch:2.9", apps, "nvidia", None).image
    assert catalogue.choose("mine", apps, None, None).image == "my/image"


@pytest.mark.parametrize(
    "app", [None, "a b", {}, {"versions": {}}, {"versions": {2.1: "a"}}, {"image": "a", "gpu": "x"}, {"imag": "a"}]
)
def test_a_bad_application_is_refused(app):
    with pytest.raises(InputError, match="railup_apps"):
        settings.checked({"railup_apps": {"mine": app}}, "here")


def test_the_fullest_host_that_has_room_comes_first():
    hosts = [offer("idle", "amd", None, None, None), offer("half", "amd", HELD, None, None), offer("full", "amd", HELD)]
    assert [one.host for one in offers.ranked(2, hosts)] == ["half", "idle"]
    assert offers.gpus_wanted(WorkloadOrder("workload"), hosts) == 1
    assert offers.ranked(0, [offer("a", None, load=2), offer("b", None, load=1)])[0].host == "b"


def test_with_no_free_gpu_it_says_who_has_them_and_until_when():
    process = {"process": {"pid": 7, "program": "python", "user": "someone"}}
    with pytest.raises(RailupError) as raised:
        offers.ranked(2, [offer("g1", "amd", HELD, HELD, process, None)])
    lines = raised.value.finding.evidence.splitlines()
    assert lines[1] == "g1: GPU 0, 1: wl-1 of a@b, team t, until 12:00."
    assert lines[2].startswith("g1: GPU 2: python (process 7 of someone)")


def test_only_hosts_that_suit_the_order_are_considered():
    hosts = [offer("a", "amd", None, None), offer("n", "nvidia", None)]
    assert [one.host for one in offers.able(WorkloadOrder("workload", app="pytorch-cuda"), 1, hosts)] == ["n"]
    with pytest.raises(InputError, match="built for nvidia"):
        offers.able(WorkloadOrder("workload", app="pytorch-cuda"), 2, hosts)
    with pytest.raises(InputError, match="no host has more than 2"):
        offers.able(WorkloadOrder("workload"), 3, hosts)


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([("finished", 0, "2"), ("running", None, None)], ("running", None)),
        ([("failed", 143, "2"), ("failed", 3, "1")], ("failed", 3)),
        ([("failed", 1, "1"), ("timed-out", 137, "2")], ("timed-out", 137)),
        ([("finished", 0, "1"), ("failed", 1, "2")], ("failed", 1)),
    ],
)
def test_a_job_is_told_by_what_went_wrong_first(parts, expected):
    summary = records.summary(
        {
            f"h{rank}": workload_record(rank=rank, status=status, exit_code=code, ended=ended, gpus=[0])
            for rank, (status, code, ended) in enumerate(parts)
        }
    )
    assert (summary["status"], summary["exit_code"], summary["gpus"]) == (*expected, 2)


@pytest.mark.parametrize("whole_lines", [False, True])
@pytest.mark.parametrize("size", [1, 2, 5, 100])
def test_the_token_is_hidden_wherever_the_log_is_cut(size, whole_lines):
    log, cursor = b"aab ?token=aabc\n\xffaabcaabc aab", Cursor(b"aabc", whole_lines)
    pieces = [cursor.advance(log[start : start + size], False) for start in range(0, len(log), size)]
    assert b"".join(pieces) + cursor.advance(b"", True) == b"aab ?token=[token]\n\xff[token][token] aab"
    assert not whole_lines or all(piece.endswith(b"\n") for piece in pieces if piece)


def test_the_newest_record_says_which_hosts_are_set_aside():
    stale = replace(offer("a", None), generation=1, aside={"b": "released since"})
    fresh = replace(offer("b", None), generation=2, aside={"a": "it flaps"})
    kept, [finding] = offers.in_service([stale, fresh])
    assert (kept, finding.id, finding.host) == ([fresh], "set-aside", "a")
    with pytest.raises(InputError, match="it flaps"):
        offers.in_service([replace(fresh, member="a")])


def test_a_slurm_node_is_passed_over_for_gpus_unless_there_is_consent():
    node, plain = replace(offer("node", "amd", None), runs_slurm=True), offer("plain", "amd", None)
    consenting = replace(offer("node", "amd", None, railup_allow_busy=True), runs_slurm=True)
    assert offers.clear_of_slurm(1, [node, plain, consenting]) == [plain, consenting]
    assert offers.clear_of_slurm(0, [node]) == [node]
    with pytest.raises(RailupError, match="Slurm node"):
        offers.clear_of_slurm(1, [node])


def test_a_part_on_a_member_that_was_not_asked_is_an_error():
    jobs = {"job-1": [SimpleNamespace(record={"members": ["a", "b", "c"], "rank": 0})]}
    [missing] = FoundWorkloads("c", jobs, [], unheard={"b", "d"}).missing_from("job-1")
    assert (missing.severity, "a part on b, which" in missing.evidence) == ("error", True)
    assert FoundWorkloads("c", jobs, [], unheard={"d"}).missing_from("job-1") == []


def test_workloads_are_watched_on_a_host_that_is_set_aside(tmp_path, monkeypatch):
    monkeypatch.setenv("RAILUP_HOME", str(tmp_path))
    hosts = {name: state.KnownHost(standing="member") for name in "ab"}
    state.save_cluster(state.KnownCluster("default", hosts=hosts, aside={"b": "it flaps"}))
    assert [resolve(Flags(), verb).hosts for verb in ("use", "watch")] == [["a"], ["a", "b"]]


def test_the_scripts_around_a_command_leave_its_variables_alone(tmp_path):
    for name, text in launch.scripts(WorkloadOrder("workload", 'echo "$command $stopping"')).items():
        (tmp_path / name).write_text(text)
    command, env = ["sh", "entry.sh", "sh", "./command.sh"], os.environ | {"command": "a", "stopping": "b"}
    assert subprocess.check_output(command, cwd=tmp_path, env=env) == b"a b\n"


def test_the_scripts_in_a_container_name_their_variables_as_railups():
    files = [*launch.INSIDE.glob("*.sh"), *launch.INSIDE.parents[1].glob("exports/scripts/*.sh")]
    texts = [re.sub(r"(?m)^ *#.*", "", file.read_text()) for file in files if file.name != "lacks.sh"]
    names = {name for text in texts for name in re.findall(r"(?:\$\{?|\$\(\(|for (?=\w+ in))([a-z]\w*)", text)}
    assert "railup_token" in names
    assert [name for name in names if not name.startswith("railup_")] == []
