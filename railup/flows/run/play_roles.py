"""Which roles of a play share a plan, and with which settings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final, get_args

from railup import settings
from railup.errors import InputError
from railup.model.play import RoleEntry
from railup.model.scope import Consent, Scope, ScopedRole
from railup.model.setting_values import RegistryLogin
from railup.model.settings import GivenSettings
from railup.plan.host import DRIVER_ROLES, ROLE_ORDER
from railup.remote.ansible.play import RoleInPlay, RunningPlay
from railup.settings import given

DRIVERS: Final = "drivers"
PREFLIGHT: Final = "preflight"
SCOPED: list[ScopedRole] = [role for part in get_args(ScopedRole) for role in get_args(part)]
IN_ORDER: list[ScopedRole] = sorted(SCOPED, key=[*ROLE_ORDER, "proof"].index)
CONSENTS = tuple(Consent.__annotations__)
# Each is an order for one plan.
NOT_KEPT = (*CONSENTS, "railup_purge", "railup_release", "railup_remove", "railup_rotate_keys", "railup_set_aside")
# These read the hosts for themselves, so no plan outlasts them.
APART = (PREFLIGHT, "survey", "teardown", "standing", "cdi", "benchmark")
NOT_OF_PROVISION = tuple(role for role in APART if role != PREFLIGHT)


@dataclass(frozen=True)
class Past:
    """What the play has done to a host so far."""

    done: Sequence[str] = ()
    planned: RoleEntry | None = None  # the entry for which its plan was made
    is_current: bool = False  # the plan's lock holds, and nothing but its own roles has changed the host
    has_new_drivers: bool = False
    has_new_rails: bool = False
    preflight: RoleEntry | None = None  # the last time that it entered that role, in any play


def chosen_by_tags(play: RunningPlay) -> list[str]:
    """The parts of the playbook `provision` that --tags and --skip-tags leave."""
    return [role for role in (PREFLIGHT, *IN_ORDER) if play.would_run([role, *[DRIVERS] * (role in DRIVER_ROLES)])]


def scope_of_playbook(chosen: Sequence[str], own: GivenSettings) -> Scope | None:
    roles = [role for role in IN_ORDER if role in chosen]
    return dict.fromkeys(roles, _consent(own)) if 0 < len(roles) < len(IN_ORDER) else None


def enter(play: RunningPlay, host: str, past: Past, batch: int) -> RoleEntry | None:
    """None if the host is not to get the role that is running. `batch` is how many hosts run with it."""
    if not (roles := _sharing_a_plan(play.roles_from_here(host))):
        return None
    name, planned = roles[0].name, past.planned if _counts(past.planned, play) else None
    seen = {role.name: given.given_to(host, role.variables, GivenSettings()) for role in roles}
    if name not in APART and past.preflight and past.preflight["play"] != play.id and _counts(past.preflight, play):
        usual, earlier = play.outside_the_play(host), past.preflight["seen"][PREFLIGHT]
        seen = {role.name: seen[role.name] | _inherited(role, usual, earlier) for role in roles}
    is_planned = bool(planned and planned["is_check"] == play.is_check and _serves(planned, name, seen[name], past))
    merged = _merged(host, roles, seen)
    if planned:  # another host may need a new plan, even if this one does not
        merged = _with_applied(host, merged, name, planned, past.done) | _kept(merged, roles, planned)
        seen = {role: own for role, own in planned["seen"].items() if role == PREFLIGHT} | seen
    if play.max_fail_percentage is not None:
        merged.setdefault("railup_max_failed", int(batch * play.max_fail_percentage / 100))
    scope = {
        part: _consent(seen.get(PREFLIGHT, {}) | seen[role.name])
        for role in roles
        for part in _parts(role.name)
        if part == role.name or not play.skips([part])
    }
    return RoleEntry(
        play=play.id,
        turn=play.task_id,
        role=name,
        rounds=_rounds(name),
        is_check=play.is_check,
        is_planned=is_planned,
        done=list(past.done),
        roles=[role.name for role in roles],
        scope=scope if any(_parts(role.name) for role in roles) else None,
        settings=settings.as_given(merged),
        seen=seen,
    )


def logins(play: RunningPlay, host: str) -> dict[str, RegistryLogin]:
    """The first role tries the registries for all, and a login may be a later one's parameter."""
    listed = (given.logins(role.variables, GivenSettings()) for role in _sharing_a_plan(play.roles_from_here(host)))
    return {registry: login for own in listed for registry, login in own.items()}


def _parts(role: str) -> list[ScopedRole]:
    return [part for part in IN_ORDER if part == role or (role == DRIVERS and part in DRIVER_ROLES)]


def _sharing_a_plan(roles: Iterable[RoleInPlay]) -> list[RoleInPlay]:
    """A role that comes a second time begins a new plan."""
    found: list[RoleInPlay] = []
    for role in roles:
        taken = {part for earlier in found for part in _parts(earlier.name)}
        if found and (role.name in APART or taken.intersection(_parts(role.name))):
            break
        if not found or _parts(role.name):
            found.append(role)
        if found[0].name in NOT_OF_PROVISION:
            break
    return found


def _counts(earlier: RoleEntry | None, play: RunningPlay) -> bool:
    """What a role was given in check mode is never applied for real."""
    return bool(earlier and (play.is_check or not earlier["is_check"]))


def _inherited(role: RoleInPlay, usual: Mapping[str, object], earlier: GivenSettings) -> GivenSettings:
    """What `preflight` was given holds in later plays too, unless they name another cluster.

    It goes before the host's `usual` variables, as it did in its own play, and after those of the role's play.
    """
    own = {name: value for name, value in role.variables.items() if name not in usual or usual[name] != value}
    cluster = settings.cluster_named(earlier.get("railup_cluster"))
    if own.get("railup_cluster", cluster) != cluster:
        return GivenSettings()
    left_out = {*NOT_KEPT, "railup_hosts"}.difference(CONSENTS).union(own)
    return settings.as_given({name: value for name, value in earlier.items() if name not in left_out})


def _serves(planned: RoleEntry, role: str, seen: GivenSettings, past: Past) -> bool:
    """Whether the role was foreseen just as it now is. Later roles must see what drivers and rails bring."""
    if not past.is_current or planned["seen"].get(role) != seen:
        return False
    applied = list(past.done[len(planned["done"]) :])
    is_its_turn = [*applied, role] == planned["roles"][: len(applied) + 1]
    return is_its_turn and (role in DRIVER_ROLES or not past.has_new_drivers) and not past.has_new_rails


def _merged(host: str, roles: list[RoleInPlay], seen: Mapping[str, GivenSettings]) -> dict[str, Any]:
    """A role's parameter goes before what the whole play is given. Consent stays each role's own."""
    merged: dict[str, Any] = {}
    for name in dict.fromkeys(name for own in seen.values() for name in own):
        seeing = [role for role in (roles[:1] if name in CONSENTS else roles) if name in seen[role.name]]
        deciding = [role for role in seeing if name in role.parameters] or seeing
        values = {role.name: dict(seen[role.name])[name] for role in deciding}
        for role, value in values.items():
            if merged.setdefault(name, value) != value:
                first = f"{settings.shown(name, merged[name])} for the role {deciding[0].name}"
                cause = f"{name} is {first} and {settings.shown(name, value)} for {role}, on {host}."
                raise InputError(cause, "A play's roles share one plan. Give both one value, or a play each.")
    return merged


def _with_applied(
    host: str, merged: dict[str, Any], role: str, planned: RoleEntry, done: Sequence[str]
) -> dict[str, Any]:
    """A new plan keeps the settings of the roles that have run, as it is too late for other values."""
    earlier, kept = dict(planned["settings"]), dict[str, object]()
    for applied in {part for name in done for part in _parts(name)} - {*_parts(role), "proof"}:
        for name in settings.role_specs()[applied].options:
            was = earlier.get(name)
            is_as_before = any(dict(own).get(name) == merged.get(name) for own in planned["seen"].values())
            if name in merged and merged[name] != was and not is_as_before:
                cause = f"{name} is now {settings.shown(name, merged[name])} for {host}, but {applied} has already run."
                raise InputError(cause, f"Set it before railup.cluster.{applied}, or run that role again with it.")
            kept |= {name: was} if name in earlier and name not in NOT_KEPT else {}
    return merged | kept


def _kept(merged: Mapping[str, object], roles: list[RoleInPlay], planned: RoleEntry) -> dict[str, object]:
    """The earlier plan's settings, such as the cluster's name, unless the coming roles have a new value."""
    return {
        name: value
        for name, value in planned["settings"].items()
        if name not in NOT_KEPT
        and not any(name in role.parameters for role in roles)
        and (name not in merged or any(dict(own).get(name) == merged[name] for own in planned["seen"].values()))
    }


def _consent(own: GivenSettings) -> Consent:
    restart, reboot = own.get("railup_allow_restart"), own.get("railup_allow_reboot")
    return Consent(railup_allow_restart=bool(restart), railup_allow_reboot=bool(reboot))


def _rounds(role: str) -> list[str]:
    """With none, the role runs on every host. `container` sees to its image's check and its record if need be."""
    if role in DRIVER_ROLES:
        return [DRIVERS]
    if role == "container":
        return ["image", "ssh_trust", role]
    return [role] if role in ROLE_ORDER else []
