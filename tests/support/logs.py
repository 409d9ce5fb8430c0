"""Constructed logs, in the formats of NCCL, nccl-tests and their launchers."""

from railup.explain.table import TableReader

SIZES = [1 << power for power in range(20, 25)]
UNITS = "#        (B)    (elements)                               (us)  (GB/s)  (GB/s)            (us)  (GB/s)  (GB/s)"
HALF = "     time   algbw   busbw"
FOOTER = ["# Out of bounds values : 0 OK", "# Avg bus bandwidth    : 30.25 ", "#"]
# Each form's column names, what follows a row's type, and what follows each half's figures.
FORMS = {
    "2.13": (f"   redop    root{HALF} #wrong{HALF} #wrong", "     sum      -1", ["      0"] * 2),
    "2.10": (f"   redop{HALF}  error{HALF}  error", "     sum", ["  5e-07"] * 2),
    "2.10 all_gather": (f"{HALF}  error{HALF}  error", "", ["  0e+00"] * 2),
    "2.10 broadcast": (f"    root{HALF}  error{HALF}  error", "       0", ["  0e+00"] * 2),
    "2.10 reduce": (f"   redop    root{HALF}  error{HALF}  error", "     sum       0", ["  1e-06"] * 2),
    "alltoall": (f"   redop    root{HALF} #wrong{HALF} #wrong", "    none      -1", ["      0", "    N/A"]),
    "time stamps": (
        f"   redop    root{HALF} #wrong{HALF} #wrong  timestamp",
        "     sum      -1",
        ["      0", "      0  2026-03-02 09:00:01"],
    ),
    "each iteration": (
        "   redop    root" + f"{HALF} #wrong   i_min   i_max   i_p99   i_cv%" * 2,
        "     sum      -1",
        ["      0   100.1   900.2   800.3    1.25"] * 2,
    ),
    "rccl with its algorithm": (
        f"   redop    root{HALF} #wrong{HALF} #wrong    algo   proto nchannels",
        "     sum      -1",
        ["      0", "      0    RING  SIMPLE        64"],
    ),
}


def parse_table(text):
    reader = TableReader()
    for line in text.splitlines():
        reader.feed(line)
    return reader.table


def info(text, host="gpu-a", pid=71):
    return f"{host}:{pid}:{pid + 20} [0] NCCL INFO {text}"


def warn(text, host="gpu-a"):
    return f"{host}:71:91 [0] misc/file.cc:123 NCCL WARN {text}"


def ranks(*hosts, pid=71):
    return [
        f"#  Rank {rank:2} Group  0 Pid {pid + rank:6} on {host:>10} device  0 [0000:1b:00] NVIDIA H100 80GB HBM3"
        for rank, host in enumerate(hosts)
    ]


def columns(form="2.13"):
    return [f"#       size         count      type{FORMS[form][0]}", UNITS]


def rows(form="2.13"):
    """Bus bandwidth is 10, 20 ... 50 out of place, and 0.5 more in place."""
    _, middle, ends = FORMS[form]
    return [
        f"{size:12} {size // 4:13}     float{middle}"
        + "".join(f" {size / busbw / 1e3:8.2f} {busbw:7.2f} {busbw:7.2f}{end}" for busbw, end in halves)
        for number, size in enumerate(SIZES, 1)
        if (halves := zip((10.0 * number, 10.0 * number + 0.5), ends, strict=True))
    ]


def start(
    network="IB", found="NET/IB : Using [0]mlx5_0:1/RoCE [1]mlx5_1:1/RoCE [RO]; OOB eth0:10.0.0.1<0>", way="/GDRDMA"
):
    """Two hosts find their network, and connect."""
    return [
        info(text, host, 71 + rank)
        for rank, host in enumerate(("gpu-a", "gpu-b"))
        for text in (
            "Bootstrap : Using eth0:172.17.0.2<0>",
            "NCCL version 2.27.5+cuda12.9",
            found,
            f"Using network {network}",
            f"Channel 00/0 : {1 - rank}[0] -> {rank}[0] [receive] via NET/{network}/0{way}",
            f"Channel 00/0 : {rank}[0] -> {1 - rank}[0] [send] via NET/{network}/1{way}",
            f"ncclCommInitRank comm 0x5f rank {rank} nranks 2 cudaDev 0 nvmlDev 0 busId 1b000 - Init COMPLETE",
        )
    ]


def over_tcp():
    return start("Socket", "NET/Socket : Using [0]ibp24s0:10.0.0.1<0>", "")


def run(said=None, form="2.13"):
    """A whole run on two hosts."""
    return [*ranks("gpu-a", "gpu-b"), *(start() if said is None else said), *columns(form), *rows(form), *FOOTER]
