"""The settings' types. Generated from the argument specs by: python tools/settings_types.py"""

from typing import Literal, Protocol, overload

from typing_extensions import TypedDict

from railup.model import setting_values as values


class Settings(TypedDict):
    """A host's settings: the defaults, under what it has stored, under what the run gives it."""

    railup_accept_out: str
    railup_accept_provider: str | None
    railup_accept_restart: bool
    railup_accept_tester: str | None
    railup_accept_title: str | None
    railup_ainic_key_fingerprint: str | None
    railup_ainic_mirror: str
    railup_allow_busy: bool
    railup_allow_reboot: bool
    railup_allow_restart: bool
    railup_amd_driver_version: str | None
    railup_amd_keep_numa_balancing: bool
    railup_amd_key_fingerprint: str | None
    railup_amd_mirror: str
    railup_amd_newest_kernel: str | None
    railup_apps: dict[str, str | values.AddedApp] | None
    railup_batch: str
    railup_broadcom_key_fingerprint: str | None
    railup_broadcom_mirror: str
    railup_build_packages: list[str]
    railup_burn_in_duration: str
    railup_burn_in_image: str | None
    railup_burn_in_level: int
    railup_burn_in_max_temp: int | None
    railup_cdi_image: str | None
    railup_cluster: str
    railup_cluster_address: str | None
    railup_cluster_id: str | None
    railup_cluster_interface: str | None
    railup_cluster_network: str | None
    railup_container_flags: list[str]
    railup_container_mounts: list[str]
    railup_cpu_count: int | None
    railup_cpu_model: str | None
    railup_disable_acs: bool | None
    railup_disk_count: int | None
    railup_disk_gb: int | None
    railup_doca_key_fingerprint: str | None
    railup_doca_mirror: str
    railup_docker_daemon: values.DaemonJson
    railup_docker_key_fingerprint: str | None
    railup_docker_mirror: str
    railup_docker_version: str | None
    railup_efa_mirror: str
    railup_env: dict[str, values.Variable]
    railup_gpu: str
    railup_gpu_count: int | None
    railup_gpu_model: str | None
    railup_gpu_packages: list[str]
    railup_host_count: int | None
    railup_hosts: str | None
    railup_image: str | None
    railup_image_apt_mirror: str | None
    railup_image_base: str | None
    railup_image_builder: str | None
    railup_image_container: str | None
    railup_image_files: dict[str, values.ImageFile]
    railup_image_gpu: str
    railup_image_gpu_targets: list[str]
    railup_image_mpi: str
    railup_image_mpi_mirror: str
    railup_image_mpi_version: str | None
    railup_image_name: str | None
    railup_image_nccl_version: str | None
    railup_image_nic: str
    railup_image_nic_version: str | None
    railup_image_packages: list[str]
    railup_image_rebuild: bool
    railup_image_registry: str | None
    railup_image_repository: str | None
    railup_image_sharing: str
    railup_image_source: str | None
    railup_image_steps: list[str]
    railup_image_tests_mirror: str
    railup_image_tests_version: str | None
    railup_kubernetes_backoff_limit: int
    railup_kubernetes_gpu_resource: str | None
    railup_kubernetes_labels: dict[str, object]
    railup_kubernetes_namespace: str | None
    railup_kubernetes_node_selector: dict[str, object]
    railup_kubernetes_pull_secret: str | None
    railup_kubernetes_queue: str | None
    railup_kubernetes_rdma_count: int | None
    railup_kubernetes_rdma_resource: str | None
    railup_kubernetes_requests: dict[str, object]
    railup_kubernetes_resources: dict[str, str | int]
    railup_kubernetes_ssh_port: int
    railup_kubernetes_volume_claims: list[str]
    railup_lock_wait: int
    railup_max_failed: int
    railup_memory_gb: int | None
    railup_min_busbw: float | None
    railup_min_free_gb: int | None
    railup_mlnx_ofed_mirror: str
    railup_mpirun_args: str | None
    railup_nic: str
    railup_nic_driver: str | None
    railup_nic_driver_version: str | None
    railup_nic_file: str | None
    railup_nic_file_sha256: str | None
    railup_nic_packages: list[str]
    railup_no_proxy: list[str]
    railup_nvidia_branch: str | None
    railup_nvidia_docker2: bool
    railup_nvidia_gpudirect: str
    railup_nvidia_key_fingerprint: str | None
    railup_nvidia_last_branch_before_turing: int
    railup_nvidia_last_proprietary_branch: int
    railup_nvidia_mirror: str
    railup_nvidia_modules: str
    railup_nvidia_source: str
    railup_os_like: str | None
    railup_package_overrides: dict[str, str]
    railup_pass_percent: int
    railup_peer_percent: int
    railup_privileged: bool
    railup_proxy: str | None
    railup_purge: bool
    railup_rail_addresses: list[str]
    railup_rail_count: int | None
    railup_rail_gbps: float | None
    railup_rail_manager: str | None
    railup_rail_mtu: int | None
    railup_rail_network: str | None
    railup_rail_qos: dict[str, object]
    railup_rail_rollback_seconds: int
    railup_rail_subnets: list[str]
    railup_rails: list[str]
    railup_readmit: list[str]
    railup_reboot_timeout: int
    railup_registry_logins: dict[str, values.RegistryLogin]
    railup_release: list[str]
    railup_remove: list[str]
    railup_repositories: dict[str, values.RepositoryOverride]
    railup_required_stacks: list[str]
    railup_retests: int
    railup_rotate_keys: list[str]
    railup_set_aside: dict[str, str]
    railup_shm_gb: int
    railup_single_host_busbw: float | None
    railup_skip_checks: list[str]
    railup_slurm_account: str | None
    railup_slurm_cdi_device: str | None
    railup_slurm_cdi_folders: list[str]
    railup_slurm_constraint: str | None
    railup_slurm_container_args: list[str]
    railup_slurm_cpus: int | None
    railup_slurm_image: str | None
    railup_slurm_image_folder: str
    railup_slurm_memory: str | None
    railup_slurm_mpi: str | None
    railup_slurm_nodelist: str | None
    railup_slurm_nodes: int | None
    railup_slurm_partition: str | None
    railup_slurm_requeue: bool
    railup_slurm_runtime: str
    railup_slurm_sbatch_args: list[str]
    railup_slurm_setup: str | None
    railup_softroce_interface: str | None
    railup_softroce_interfaces: list[str] | None
    railup_ssh_port: int
    railup_subnet_manager: bool | None
    railup_toolkit_key_fingerprint: str | None
    railup_toolkit_mirror: str
    railup_toolkit_version: str | None
    railup_torchrun_port: int | None
    railup_traffic_class: int | None
    railup_waive: list[str]
    railup_warn_percent: int
    railup_work_folder: str
    railup_xid_hours: int


class GivenSettings(TypedDict, total=False):
    """Only those that someone gave, once they are checked. None stands for `back to the default`."""

    railup_accept_out: str | None
    railup_accept_provider: str | None
    railup_accept_restart: bool | None
    railup_accept_tester: str | None
    railup_accept_title: str | None
    railup_ainic_key_fingerprint: str | None
    railup_ainic_mirror: str | None
    railup_allow_busy: bool | None
    railup_allow_reboot: bool | None
    railup_allow_restart: bool | None
    railup_amd_driver_version: str | None
    railup_amd_keep_numa_balancing: bool | None
    railup_amd_key_fingerprint: str | None
    railup_amd_mirror: str | None
    railup_amd_newest_kernel: str | None
    railup_apps: dict[str, str | values.AddedApp] | None
    railup_batch: str | None
    railup_broadcom_key_fingerprint: str | None
    railup_broadcom_mirror: str | None
    railup_build_packages: list[str] | None
    railup_burn_in_duration: str | None
    railup_burn_in_image: str | None
    railup_burn_in_level: int | None
    railup_burn_in_max_temp: int | None
    railup_cdi_image: str | None
    railup_cluster: str | None
    railup_cluster_address: str | None
    railup_cluster_id: str | None
    railup_cluster_interface: str | None
    railup_cluster_network: str | None
    railup_container_flags: list[str] | None
    railup_container_mounts: list[str] | None
    railup_cpu_count: int | None
    railup_cpu_model: str | None
    railup_disable_acs: bool | None
    railup_disk_count: int | None
    railup_disk_gb: int | None
    railup_doca_key_fingerprint: str | None
    railup_doca_mirror: str | None
    railup_docker_daemon: values.DaemonJson | None
    railup_docker_key_fingerprint: str | None
    railup_docker_mirror: str | None
    railup_docker_version: str | None
    railup_efa_mirror: str | None
    railup_env: dict[str, values.Variable] | None
    railup_gpu: str | None
    railup_gpu_count: int | None
    railup_gpu_model: str | None
    railup_gpu_packages: list[str] | None
    railup_host_count: int | None
    railup_hosts: str | None
    railup_image: str | None
    railup_image_apt_mirror: str | None
    railup_image_base: str | None
    railup_image_builder: str | None
    railup_image_container: str | None
    railup_image_files: dict[str, values.ImageFile] | None
    railup_image_gpu: str | None
    railup_image_gpu_targets: list[str] | None
    railup_image_mpi: str | None
    railup_image_mpi_mirror: str | None
    railup_image_mpi_version: str | None
    railup_image_name: str | None
    railup_image_nccl_version: str | None
    railup_image_nic: str | None
    railup_image_nic_version: str | None
    railup_image_packages: list[str] | None
    railup_image_rebuild: bool | None
    railup_image_registry: str | None
    railup_image_repository: str | None
    railup_image_sharing: str | None
    railup_image_source: str | None
    railup_image_steps: list[str] | None
    railup_image_tests_mirror: str | None
    railup_image_tests_version: str | None
    railup_kubernetes_backoff_limit: int | None
    railup_kubernetes_gpu_resource: str | None
    railup_kubernetes_labels: dict[str, object] | None
    railup_kubernetes_namespace: str | None
    railup_kubernetes_node_selector: dict[str, object] | None
    railup_kubernetes_pull_secret: str | None
    railup_kubernetes_queue: str | None
    railup_kubernetes_rdma_count: int | None
    railup_kubernetes_rdma_resource: str | None
    railup_kubernetes_requests: dict[str, object] | None
    railup_kubernetes_resources: dict[str, str | int] | None
    railup_kubernetes_ssh_port: int | None
    railup_kubernetes_volume_claims: list[str] | None
    railup_lock_wait: int | None
    railup_max_failed: int | None
    railup_memory_gb: int | None
    railup_min_busbw: float | None
    railup_min_free_gb: int | None
    railup_mlnx_ofed_mirror: str | None
    railup_mpirun_args: str | None
    railup_nic: str | None
    railup_nic_driver: str | None
    railup_nic_driver_version: str | None
    railup_nic_file: str | None
    railup_nic_file_sha256: str | None
    railup_nic_packages: list[str] | None
    railup_no_proxy: list[str] | None
    railup_nvidia_branch: str | None
    railup_nvidia_docker2: bool | None
    railup_nvidia_gpudirect: str | None
    railup_nvidia_key_fingerprint: str | None
    railup_nvidia_last_branch_before_turing: int | None
    railup_nvidia_last_proprietary_branch: int | None
    railup_nvidia_mirror: str | None
    railup_nvidia_modules: str | None
    railup_nvidia_source: str | None
    railup_os_like: str | None
    railup_package_overrides: dict[str, str] | None
    railup_pass_percent: int | None
    railup_peer_percent: int | None
    railup_privileged: bool | None
    railup_proxy: str | None
    railup_purge: bool | None
    railup_rail_addresses: list[str] | None
    railup_rail_count: int | None
    railup_rail_gbps: float | None
    railup_rail_manager: str | None
    railup_rail_mtu: int | None
    railup_rail_network: str | None
    railup_rail_qos: dict[str, object] | None
    railup_rail_rollback_seconds: int | None
    railup_rail_subnets: list[str] | None
    railup_rails: list[str] | None
    railup_readmit: list[str] | None
    railup_reboot_timeout: int | None
    railup_registry_logins: dict[str, values.RegistryLogin] | None
    railup_release: list[str] | None
    railup_remove: list[str] | None
    railup_repositories: dict[str, values.RepositoryOverride] | None
    railup_required_stacks: list[str] | None
    railup_retests: int | None
    railup_rotate_keys: list[str] | None
    railup_set_aside: dict[str, str] | None
    railup_shm_gb: int | None
    railup_single_host_busbw: float | None
    railup_skip_checks: list[str] | None
    railup_slurm_account: str | None
    railup_slurm_cdi_device: str | None
    railup_slurm_cdi_folders: list[str] | None
    railup_slurm_constraint: str | None
    railup_slurm_container_args: list[str] | None
    railup_slurm_cpus: int | None
    railup_slurm_image: str | None
    railup_slurm_image_folder: str | None
    railup_slurm_memory: str | None
    railup_slurm_mpi: str | None
    railup_slurm_nodelist: str | None
    railup_slurm_nodes: int | None
    railup_slurm_partition: str | None
    railup_slurm_requeue: bool | None
    railup_slurm_runtime: str | None
    railup_slurm_sbatch_args: list[str] | None
    railup_slurm_setup: str | None
    railup_softroce_interface: str | None
    railup_softroce_interfaces: list[str] | None
    railup_ssh_port: int | None
    railup_subnet_manager: bool | None
    railup_toolkit_key_fingerprint: str | None
    railup_toolkit_mirror: str | None
    railup_toolkit_version: str | None
    railup_torchrun_port: int | None
    railup_traffic_class: int | None
    railup_waive: list[str] | None
    railup_warn_percent: int | None
    railup_work_folder: str | None
    railup_xid_hours: int | None


# fmt: off
SettingName = Literal[
    "railup_accept_out", "railup_accept_provider", "railup_accept_restart", "railup_accept_tester",
    "railup_accept_title", "railup_ainic_key_fingerprint", "railup_ainic_mirror", "railup_allow_busy",
    "railup_allow_reboot", "railup_allow_restart", "railup_amd_driver_version", "railup_amd_keep_numa_balancing",
    "railup_amd_key_fingerprint", "railup_amd_mirror", "railup_amd_newest_kernel", "railup_apps", "railup_batch",
    "railup_broadcom_key_fingerprint", "railup_broadcom_mirror", "railup_build_packages", "railup_burn_in_duration",
    "railup_burn_in_image", "railup_burn_in_level", "railup_burn_in_max_temp", "railup_cdi_image", "railup_cluster",
    "railup_cluster_address", "railup_cluster_id", "railup_cluster_interface", "railup_cluster_network",
    "railup_container_flags", "railup_container_mounts", "railup_cpu_count", "railup_cpu_model", "railup_disable_acs",
    "railup_disk_count", "railup_disk_gb", "railup_doca_key_fingerprint", "railup_doca_mirror", "railup_docker_daemon",
    "railup_docker_key_fingerprint", "railup_docker_mirror", "railup_docker_version", "railup_efa_mirror", "railup_env",
    "railup_gpu", "railup_gpu_count", "railup_gpu_model", "railup_gpu_packages", "railup_host_count", "railup_hosts",
    "railup_image", "railup_image_apt_mirror", "railup_image_base", "railup_image_builder", "railup_image_container",
    "railup_image_files", "railup_image_gpu", "railup_image_gpu_targets", "railup_image_mpi", "railup_image_mpi_mirror",
    "railup_image_mpi_version", "railup_image_name", "railup_image_nccl_version", "railup_image_nic",
    "railup_image_nic_version", "railup_image_packages", "railup_image_rebuild", "railup_image_registry",
    "railup_image_repository", "railup_image_sharing", "railup_image_source", "railup_image_steps",
    "railup_image_tests_mirror", "railup_image_tests_version", "railup_kubernetes_backoff_limit",
    "railup_kubernetes_gpu_resource", "railup_kubernetes_labels", "railup_kubernetes_namespace",
    "railup_kubernetes_node_selector", "railup_kubernetes_pull_secret", "railup_kubernetes_queue",
    "railup_kubernetes_rdma_count", "railup_kubernetes_rdma_resource", "railup_kubernetes_requests",
    "railup_kubernetes_resources", "railup_kubernetes_ssh_port", "railup_kubernetes_volume_claims", "railup_lock_wait",
    "railup_max_failed", "railup_memory_gb", "railup_min_busbw", "railup_min_free_gb", "railup_mlnx_ofed_mirror",
    "railup_mpirun_args", "railup_nic", "railup_nic_driver", "railup_nic_driver_version", "railup_nic_file",
    "railup_nic_file_sha256", "railup_nic_packages", "railup_no_proxy", "railup_nvidia_branch", "railup_nvidia_docker2",
    "railup_nvidia_gpudirect", "railup_nvidia_key_fingerprint", "railup_nvidia_last_branch_before_turing",
    "railup_nvidia_last_proprietary_branch", "railup_nvidia_mirror", "railup_nvidia_modules", "railup_nvidia_source",
    "railup_os_like", "railup_package_overrides", "railup_pass_percent", "railup_peer_percent", "railup_privileged",
    "railup_proxy", "railup_purge", "railup_rail_addresses", "railup_rail_count", "railup_rail_gbps",
    "railup_rail_manager", "railup_rail_mtu", "railup_rail_network", "railup_rail_qos", "railup_rail_rollback_seconds",
    "railup_rail_subnets", "railup_rails", "railup_readmit", "railup_reboot_timeout", "railup_registry_logins",
    "railup_release", "railup_remove", "railup_repositories", "railup_required_stacks", "railup_retests",
    "railup_rotate_keys", "railup_set_aside", "railup_shm_gb", "railup_single_host_busbw", "railup_skip_checks",
    "railup_slurm_account", "railup_slurm_cdi_device", "railup_slurm_cdi_folders", "railup_slurm_constraint",
    "railup_slurm_container_args", "railup_slurm_cpus", "railup_slurm_image", "railup_slurm_image_folder",
    "railup_slurm_memory", "railup_slurm_mpi", "railup_slurm_nodelist", "railup_slurm_nodes", "railup_slurm_partition",
    "railup_slurm_requeue", "railup_slurm_runtime", "railup_slurm_sbatch_args", "railup_slurm_setup",
    "railup_softroce_interface", "railup_softroce_interfaces", "railup_ssh_port", "railup_subnet_manager",
    "railup_toolkit_key_fingerprint", "railup_toolkit_mirror", "railup_toolkit_version", "railup_torchrun_port",
    "railup_traffic_class", "railup_waive", "railup_warn_percent", "railup_work_folder", "railup_xid_hours",
]


class RunSettings(Protocol):
    """The settings of several hosts as one. Reading one on which they differ is refused."""

    @overload
    def __getitem__(self, name: Literal[
        "railup_accept_restart", "railup_allow_busy", "railup_allow_reboot", "railup_allow_restart",
        "railup_amd_keep_numa_balancing", "railup_image_rebuild", "railup_nvidia_docker2", "railup_privileged",
        "railup_purge", "railup_slurm_requeue",
    ], /) -> bool: ...
    @overload
    def __getitem__(self, name: Literal[
        "railup_disable_acs", "railup_subnet_manager",
    ], /) -> bool | None: ...
    @overload
    def __getitem__(self, name: Literal[
        "railup_kubernetes_labels", "railup_kubernetes_node_selector", "railup_kubernetes_requests", "railup_rail_qos",
    ], /) -> dict[str, object]: ...
    @overload
    def __getitem__(self, name: Literal[
        "railup_kubernetes_resources",
    ], /) -> dict[str, str | int]: ...
    @overload
    def __getitem__(self, name: Literal[
        "railup_apps",
    ], /) -> dict[str, str | values.AddedApp] | None: ...
    @overload
    def __getitem__(self, name: Literal[
        "railup_package_overrides", "railup_set_aside",
    ], /) -> dict[str, str]: ...
    @overload
    def __getitem__(self, name: Literal[
        "railup_image_files",
    ], /) -> dict[str, values.ImageFile]: ...
    @overload
    def __getitem__(self, name: Literal[
        "railup_registry_logins",
    ], /) -> dict[str, values.RegistryLogin]: ...
    @overload
    def __getitem__(self, name: Literal[
        "railup_repositories",
    ], /) -> dict[str, values.RepositoryOverride]: ...
    @overload
    def __getitem__(self, name: Literal[
        "railup_env",
    ], /) -> dict[str, values.Variable]: ...
    @overload
    def __getitem__(self, name: Literal[
        "railup_min_busbw", "railup_rail_gbps", "railup_single_host_busbw",
    ], /) -> float | None: ...
    @overload
    def __getitem__(self, name: Literal[
        "railup_burn_in_level", "railup_kubernetes_backoff_limit", "railup_kubernetes_ssh_port", "railup_lock_wait",
        "railup_max_failed", "railup_nvidia_last_branch_before_turing", "railup_nvidia_last_proprietary_branch",
        "railup_pass_percent", "railup_peer_percent", "railup_rail_rollback_seconds", "railup_reboot_timeout",
        "railup_retests", "railup_shm_gb", "railup_ssh_port", "railup_warn_percent", "railup_xid_hours",
    ], /) -> int: ...
    @overload
    def __getitem__(self, name: Literal[
        "railup_burn_in_max_temp", "railup_cpu_count", "railup_disk_count", "railup_disk_gb", "railup_gpu_count",
        "railup_host_count", "railup_kubernetes_rdma_count", "railup_memory_gb", "railup_min_free_gb",
        "railup_rail_count", "railup_rail_mtu", "railup_slurm_cpus", "railup_slurm_nodes", "railup_torchrun_port",
        "railup_traffic_class",
    ], /) -> int | None: ...
    @overload
    def __getitem__(self, name: Literal[
        "railup_build_packages", "railup_container_flags", "railup_container_mounts", "railup_gpu_packages",
        "railup_image_gpu_targets", "railup_image_packages", "railup_image_steps", "railup_kubernetes_volume_claims",
        "railup_nic_packages", "railup_no_proxy", "railup_rail_addresses", "railup_rail_subnets", "railup_rails",
        "railup_readmit", "railup_release", "railup_remove", "railup_required_stacks", "railup_rotate_keys",
        "railup_skip_checks", "railup_slurm_cdi_folders", "railup_slurm_container_args", "railup_slurm_sbatch_args",
        "railup_waive",
    ], /) -> list[str]: ...
    @overload
    def __getitem__(self, name: Literal[
        "railup_softroce_interfaces",
    ], /) -> list[str] | None: ...
    @overload
    def __getitem__(self, name: Literal[
        "railup_accept_out", "railup_ainic_mirror", "railup_amd_mirror", "railup_batch", "railup_broadcom_mirror",
        "railup_burn_in_duration", "railup_cluster", "railup_doca_mirror", "railup_docker_mirror", "railup_efa_mirror",
        "railup_gpu", "railup_image_gpu", "railup_image_mpi", "railup_image_mpi_mirror", "railup_image_nic",
        "railup_image_sharing", "railup_image_tests_mirror", "railup_mlnx_ofed_mirror", "railup_nic",
        "railup_nvidia_gpudirect", "railup_nvidia_mirror", "railup_nvidia_modules", "railup_nvidia_source",
        "railup_slurm_image_folder", "railup_slurm_runtime", "railup_toolkit_mirror", "railup_work_folder",
    ], /) -> str: ...
    @overload
    def __getitem__(self, name: Literal[
        "railup_accept_provider", "railup_accept_tester", "railup_accept_title", "railup_ainic_key_fingerprint",
        "railup_amd_driver_version", "railup_amd_key_fingerprint", "railup_amd_newest_kernel",
        "railup_broadcom_key_fingerprint", "railup_burn_in_image", "railup_cdi_image", "railup_cluster_address",
        "railup_cluster_id", "railup_cluster_interface", "railup_cluster_network", "railup_cpu_model",
        "railup_doca_key_fingerprint", "railup_docker_key_fingerprint", "railup_docker_version", "railup_gpu_model",
        "railup_hosts", "railup_image", "railup_image_apt_mirror", "railup_image_base", "railup_image_builder",
        "railup_image_container", "railup_image_mpi_version", "railup_image_name", "railup_image_nccl_version",
        "railup_image_nic_version", "railup_image_registry", "railup_image_repository", "railup_image_source",
        "railup_image_tests_version", "railup_kubernetes_gpu_resource", "railup_kubernetes_namespace",
        "railup_kubernetes_pull_secret", "railup_kubernetes_queue", "railup_kubernetes_rdma_resource",
        "railup_mpirun_args", "railup_nic_driver", "railup_nic_driver_version", "railup_nic_file",
        "railup_nic_file_sha256", "railup_nvidia_branch", "railup_nvidia_key_fingerprint", "railup_os_like",
        "railup_proxy", "railup_rail_manager", "railup_rail_network", "railup_slurm_account", "railup_slurm_cdi_device",
        "railup_slurm_constraint", "railup_slurm_image", "railup_slurm_memory", "railup_slurm_mpi",
        "railup_slurm_nodelist", "railup_slurm_partition", "railup_slurm_setup", "railup_softroce_interface",
        "railup_toolkit_key_fingerprint", "railup_toolkit_version",
    ], /) -> str | None: ...
    @overload
    def __getitem__(self, name: Literal[
        "railup_docker_daemon",
    ], /) -> values.DaemonJson: ...
# fmt: on


HostOrRunSettings = Settings | RunSettings
