"""NVIDIA's boards of GPUs, and what each can do."""

from railup.stacks.nvidia import tables
from railup.stacks.traits import PCIE_3, PCIE_4, PCIE_5, Boards

# With the superchips.
SXM_MODULES = (
    *("20b0", "20b2", "20f3", "2324", "2329", "232c", "2330", "2335"),
    *("2901", "2941", "3182", "31c2", "31c3"),
)
BUSBW = {
    **dict.fromkeys(("20b0", "20b2"), 235),  # A100
    "20f3": 157,  # A800
    "2324": 164,  # H800
    **dict.fromkeys(("2330", "2335", "2329", "232c"), 370),  # H100, H200 and H20
    "2901": 647,  # B200
}
BOARDS = Boards(
    modules=SXM_MODULES, on_chip=tables.ON_THE_CHIP, switch_class="0680", switches="NVSwitches", busbw=BUSBW
)
PCIE_LINKS = {"7.": PCIE_3, "8.": PCIE_4, "9.": PCIE_5}
