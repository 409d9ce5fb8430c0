"""Become root on a host, by whichever method Ansible would use there."""

from dataclasses import dataclass, field

from railup.remote.host.messages import PREFIX
from railup.remote.session import Lost, Message, Prompted, Session, start_python

ANY_PROMPT = r"(?i)password.*:"
BEGUN = "BECOME-SUCCESS"  # what a method's command prints once it has succeeded


@dataclass(frozen=True)
class Become:
    command: str  # `start_python`, as the method's plugin wraps it
    prompt: str = ANY_PROMPT  # a pattern
    password: str | None = field(default=None, repr=False)
    is_usual: bool = True  # plain sudo, where Ansible can do no more than railup


class NotRoot(Lost):
    """The login is there, and cannot become root."""


class WrongPassword(Exception):
    """It was refused, or there is none to give. The session has ended; the text is what the host said."""


def script(python: str | None, become: Become | None) -> str:
    """For a session. It tells the login's `uid`, and starts Python as root, or else as the login user."""
    # Refusals are told apart by their English.
    as_root = f'[ "$u" = 0 ] || {{ (export LANGUAGE=C; {become.command}) && exit; }}; ' if become else ""
    return f"""u=$(id -u); echo; echo '{PREFIX}{{"uid": '"$u}}"; {as_root}{start_python(python)}"""


def greeting(session: Session, become: Become | None) -> Message:
    """Python's. The password is given only if it is asked for, and only once: more tries could lock the account."""
    answers = [become.password] if become and become.password else []
    while True:
        try:
            return session.receive(prompt=become.prompt if become else None)
        except Prompted:
            if not answers:
                break
            session.send(answers.pop())
    session.end_input()
    session.receive()
    session.close()
    raise WrongPassword("\n".join(session.said))
