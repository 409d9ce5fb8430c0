"""A torch.distributed collective that checks its results, and prints the table of nccl-tests.

It runs as each rank, with RANK, WORLD_SIZE, LOCAL_RANK, MASTER_ADDR and MASTER_PORT set. The status is 1 if any value
was wrong. PyTorch gives no choice between in place and out of place, so the table's halves are two equal passes.
"""

# ruff: noqa: UP006, UP035

import argparse
import os
import socket
import sys
import time
from collections import namedtuple
from typing import Any, Iterator, List, Tuple

import torch  # type: ignore[import-not-found]
import torch.distributed as dist  # type: ignore[import-not-found]

PERIOD = 251  # a prime, so that a block which lands at the wrong offset shows
BLOCK = PERIOD << 14
RANK, RANKS = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])

# `given` and `expected` list (tensor, base, slope); such a tensor's values are base + slope * (index % PERIOD).
Case = namedtuple("Case", "count call given expected bus_factor")


def own(rank: int) -> int:
    """Small whole numbers, whose sums are exact in a float in any order."""
    return rank % PERIOD + 1


def case_of(name: str, count: int, device: Any) -> Case:
    """As in nccl-tests, a rank's part of the message is a multiple of 16 bytes."""
    part, total = count // RANKS // 4 * 4, sum(map(own, range(RANKS)))
    whole = torch.zeros(count if name in ("all_reduce", "broadcast") else part * RANKS, device=device)
    filled, share = [(whole, own(RANK), 1)], (RANKS - 1) / RANKS
    if name == "all_reduce":
        return Case(count, lambda: dist.all_reduce(whole), filled, [(whole, total, RANKS)], 2 * share)
    if name == "broadcast":
        return Case(count, lambda: dist.broadcast(whole, 0), filled, [(whole, own(0), 1)], 1)
    other = torch.zeros(part * RANKS if name == "alltoall" else part, device=device)
    pieces = list(enumerate(whole.view(RANKS, part)))
    from_each = [(piece, own(rank), 1) for rank, piece in pieces]
    if name == "all_gather":
        gather = getattr(dist, "all_gather_single", None) or dist.all_gather_into_tensor
        return Case(part, lambda: gather(whole, other), [(other, own(RANK), 1)], from_each, share)
    if name == "reduce_scatter":
        scatter = getattr(dist, "reduce_scatter_single", None) or dist.reduce_scatter_tensor
        given = [(piece, own(RANK) + own(rank), 1) for rank, piece in pieces]
        return Case(part, lambda: scatter(other, whole), given, [(other, total + RANKS * own(RANK), RANKS)], share)
    given = [(piece, own(RANK), own(rank)) for rank, piece in enumerate(other.view(RANKS, part))]
    expected = [(piece, own(rank), own(RANK)) for rank, piece in pieces]
    return Case(part, lambda: dist.all_to_all_single(whole, other), given, expected, share)


def blocks(parts: List[Any]) -> Iterator[Tuple[Any, Any]]:
    """Each block of each tensor, with the values that it is meant to hold."""
    for tensor, base, slope in parts:
        pattern = (torch.arange(min(BLOCK, len(tensor)), device=tensor.device) % PERIOD).float() * slope + base
        for block in tensor.split(BLOCK):
            yield block, pattern[: len(block)]


def over_ranks(value: float, operation: Any, device: Any) -> float:
    tensor = torch.tensor([value], dtype=torch.float64, device=device)
    dist.all_reduce(tensor, operation)
    return float(tensor.item())


def measure(case: Case, warmups: int, iterations: int, device: Any) -> Tuple[float, int]:
    """The slowest rank's seconds for one call, and the wrong values on all ranks."""
    for _ in range(warmups):
        case.call()
    over_ranks(0, dist.ReduceOp.MAX, device)  # every rank starts together
    start = time.perf_counter()
    for _ in range(iterations):
        case.call()
    if device.type == "cuda":
        torch.cuda.synchronize()
    seconds = (time.perf_counter() - start) / iterations
    for tensor, _, _ in case.expected:
        tensor.zero_()
    for block, values in blocks(case.given):
        block.copy_(values)
    case.call()
    wrong = sum(int((block != values).sum()) for block, values in blocks(case.expected))
    return over_ranks(seconds, dist.ReduceOp.MAX, device), int(over_ranks(wrong, dist.ReduceOp.SUM, device))


def say(text: str) -> None:
    if RANK == 0:
        print(text, flush=True)


def say_ranks(device: Any) -> None:
    card = "0 [cpu] CPU"
    if device.type == "cuda":
        gpu = torch.cuda.get_device_properties(device)
        bus: List[Any] = [getattr(gpu, f"pci_{part}_id", None) for part in ("domain", "bus", "device")]
        card = f"{device.index} [{'gpu' if None in bus else '{:04x}:{:02x}:{:02x}'.format(*bus)}] {gpu.name}"
    host = socket.gethostname().partition(".")[0]
    line = f"#  Rank {RANK:2} Group  0 Pid {os.getpid():6} on {host:>10} device  {card}"
    text = torch.tensor(list(line.encode()[:256].ljust(256)), dtype=torch.uint8, device=device)
    texts = [torch.empty_like(text) for _ in range(RANKS)]
    dist.all_gather(texts, text)
    say("\n".join(bytes(text.tolist()).decode(errors="replace").rstrip() for text in texts))


def run(options: Any, device: Any) -> int:
    name, size, all_wrong, figures = options.collective, options.b, 0, []
    say(f"# railup-torch {name} PyTorch {torch.__version__} backend {options.backend} iters: {options.n}\n#")
    say_ranks(device)
    say(f"#\n#{'':44}{'out-of-place':33}in-place")
    say("#       size       count   type redop root" + "      time   algbw   busbw #wrong" * 2)
    say("#        (B)  (elements)                  " + "      (us)  (GB/s)  (GB/s)       " * 2)
    while size <= options.e:
        case = case_of(name, size // 4, device)
        sent = 4 * case.count * (1 if name in ("all_reduce", "broadcast") else RANKS)
        redop, root = "sum" if "reduce" in name else "none", 0 if name == "broadcast" else -1
        row = f"{sent:12} {case.count:11} {'float':>6} {redop:>5} {root:4}"
        for _ in range(2):
            seconds, wrong = measure(case, options.w, options.n, device) if sent else (0.0, 0)
            algbw = sent / seconds / 1e9 if sent else 0.0
            figures.append(algbw * case.bus_factor)
            row += f" {seconds * 1e6:9.1f} {algbw:7.4f} {figures[-1]:7.4f} {wrong:6}"
            all_wrong += wrong
        say(row)
        del case
        size *= options.f
    say(f"# Out of bounds values : {all_wrong} {'FAILED' if all_wrong else 'OK'}")
    say(f"# Avg bus bandwidth    : {sum(figures) / len(figures):g}")
    return all_wrong


def main() -> None:
    parser = argparse.ArgumentParser(prog="railup-torch")
    for flag in "befnw":
        parser.add_argument(f"-{flag}", type=int, required=True)
    parser.add_argument("--collective", required=True)
    parser.add_argument("--backend", choices=["nccl", "gloo"], required=True)
    options, device = parser.parse_args(), torch.device("cpu")
    if options.backend == "nccl":
        if not torch.cuda.is_available():
            sys.exit(f"railup-torch: PyTorch {torch.__version__} finds no GPU in this container")
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
        torch.cuda.set_device(device)
    dist.init_process_group(options.backend)
    wrong = run(options, device)
    over_ranks(0, dist.ReduceOp.MAX, device)  # a rank that failed sooner could cut the table short
    dist.destroy_process_group()
    sys.exit(1 if wrong else 0)


if __name__ == "__main__":
    main()
