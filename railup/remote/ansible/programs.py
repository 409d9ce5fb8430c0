"""How Ansible's programs are started."""

import os
import shutil
import sys
import sysconfig

from railup import paths

FORKS = 50


def path_of(name: str) -> str:
    return shutil.which(name, path=environment()["PATH"]) or name


def python_running(module: str, name: str) -> list[str]:
    """A command for the module's `main`, as that program. The collector would add a third to Ansible's imports."""
    start = f"import gc, sys; gc.disable(); sys.path[0], sys.argv[0] = {str(paths.IMPORT_ROOT)!r}, {path_of(name)!r}"
    return [sys.executable, "-c", f"{start}; from {module} import main; gc.freeze(); gc.enable(); main()"]


def environment() -> dict[str, str]:
    def before(variable: str, *values: str) -> str:
        return os.pathsep.join(filter(None, [*values, os.environ.get(variable)]))

    return {
        "PATH": before("PATH", sysconfig.get_path("scripts"), os.path.dirname(sys.executable)),
        "ANSIBLE_COLLECTIONS_PATH": before("ANSIBLE_COLLECTIONS_PATH", str(paths.IMPORT_ROOT)),
        "PYTHONPATH": before("PYTHONPATH", str(paths.IMPORT_ROOT)),
        "ANSIBLE_HOST_KEY_CHECKING": "True",  # ansible-runner turns it off unless it is set
        # A prompt that the user's ansible.cfg asks for would wait for ever, unseen.
        **dict.fromkeys(("ANSIBLE_ASK_PASS", "ANSIBLE_ASK_VAULT_PASS", "ANSIBLE_BECOME_ASK_PASS"), "False"),
        "ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED": "True",
        "ANSIBLE_FORKS": os.environ.get("ANSIBLE_FORKS", str(FORKS)),
        "PYTHONWARNINGS": "ignore",  # what Ansible's libraries deprecate is nothing that a user can act on
        "ANSIBLE_NOCOLOR": "True",
        "LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",  # Ansible refuses any other encoding
    }
