"""Why sudo or sudo-rs did not let the login user become root, and what mends that."""

import re

from railup.login_faults import Fault

USUAL_FIX = "Give the login user sudo without a password, set ansible_become_password, or log in as root."
OTHER_METHOD_FIX = "Check the host's ansible_become settings: the method must work with no terminal. Or log in as root."
# What sudo, sudo-rs, the shell or Ansible says, and the fix. The first match wins.
REFUSALS = (
    (
        r"must have a tty to run sudo",
        "The host's sudoers has `requiretty`. Add `Defaults:{user} !requiretty` with `visudo`, or log in as root.",
    ),
    (r"\bsudo\W{1,4}(command not found|not found|No such file)", "Install sudo on the host, or log in as root."),
    (
        r'"no new privileges" flag',
        "Start the host's sshd without NoNewPrivileges (in a container, no-new-privileges), or log in as root.",
    ),
    (
        r"have the setuid bit set|effective uid is not",
        "As root, reinstall sudo: it must be setuid root, on a file system without `nosuid`. Or log in as root.",
    ),
    (
        r"is your account locked|(Account|password) (is )?expired|PAM account management error",
        "Unlock or renew the account {user} on the host (`chage -l {user}` shows its dates), or log in as root.",
    ),
    (
        r"incorrect (sudo password|password attempt|authentication attempt)|Sorry, try again|Authentication failed, t",
        "sudo refused the password of {user}. Correct ansible_become_password, ANSIBLE_BECOME_PASS or what you typed.",
    ),
    (
        r"no valid sudoers sources|sudoers\S* is (world writable|owned by)|sudoers\S*: syntax error"
        r"|sudo(-rs)?: invalid configuration",
        "As root, run `visudo -c` on the host, and mend the files that it names.",
    ),
    (
        r"not in the sudoers file|not allowed to (run sudo|execute)|may not run \S+ on|I'm afraid I can't do that",
        "railup runs any command as root. Add `{user} ALL=(ALL) NOPASSWD: ALL` with `visudo`, or log in as root.",
    ),
    (r"^sudo: .*No space left on device", "sudo cannot write its log. Free some space on the host."),
    (r"password is required|authentication is required|interaction (is )?required|Missing sudo password", USUAL_FIX),
    (r"^sudo(-rs)?:|^\[sudo|sudoers|privilege escalation|become password", USUAL_FIX),
)
# sudo says the first and goes on. The others are OpenSSH's, where a connection takes no further session.
_HARMLESS = re.compile(r"^(sudo: unable to resolve host|mux_client_request_session:|ControlSocket ).*$", re.M)


def refusal_in(said: str, user: str | None) -> Fault | None:
    """None if sudo is not to blame."""
    said = _HARMLESS.sub("", said)
    for pattern, fix in REFUSALS:
        if re.search(pattern, said, re.I | re.M):
            return _fault(said, fix.format(user=user or "USER"))
    return None


def why_not_root(said: str, user: str | None) -> Fault:
    """Where it is known that the login was refused, by sudo or by another become method."""
    return refusal_in(said, user) or _fault(said, OTHER_METHOD_FIX)


def _fault(said: str, fix: str) -> Fault:
    said = re.sub(r"execute '.{100,}' as ", "execute '...' as ", said)  # a long command would crowd out the cause
    return Fault("sudo-failed", f"The login user cannot become root: {' '.join(said.split())[-400:]}", fix)
