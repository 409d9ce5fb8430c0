"""Variables that reach a program through no command line, where any user of the host could read them.

They travel as one line for sh in the variable RAILUP_ENV, which each launcher can pass on by its name.
"""

import shlex
from collections.abc import Mapping

VARIABLE = "RAILUP_ENV"
# Before a program, this gives it the variables. Open MPI 5 would strip a quote from the end of the word.
APPLY = ["sh", "-c", f'eval "unset {VARIABLE}; ${{{VARIABLE}:?did not reach the container}}"; exec "$@";', "sh"]
# Before a program, this sets RAILUP_ENV from standard input. A password that sudo did not need may come first.
RECEIVE = [
    "sh",
    "-c",
    f'while IFS= read -r line; do case $line in {VARIABLE}=*) export "$line"; exec "$@";; esac; done; exit 1',
    "sh",
]


def exports(variables: Mapping[str, str]) -> str:
    pairs = [f"{name}={value}" for name, value in variables.items()]
    return shlex.join(["export", *pairs]) if pairs else ":"


def sent(script: str) -> str:
    """What RECEIVE waits for. The values of railup_env have no line break."""
    return f"{VARIABLE}={script}\n"
