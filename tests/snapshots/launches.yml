# Rewrite with: pytest tests/unit/test_snapshots.py --rewrite-snapshots
benchmark plain mpirun:
  shown:
    h1: [mpirun, --allow-run-as-root, --map-by, slot, --bind-to, none, --mca, railup_run, railup-mark, --mca, prte_railup_run, railup-mark, -np, '2', -H, 'localhost:1,10.0.0.2:1', env, RAILUP_RUN=railup-mark,
      OMPI_MCA_pml=ob1, 'OMPI_MCA_btl=^openib,ofi,uct', OMPI_MCA_btl_tcp_if_include=eth0, OMPI_MCA_mpi_yield_when_idle=1, NCCL_BUFFSIZE=8388608, timeout, --foreground, --signal=KILL, '610', railup-allreduce,
      -b, '8', -e, '33554432', -f, '2', -n, '10', -w, '1']
  started:
    h1:
      command: [mpirun, -x, RAILUP_ENV, --allow-run-as-root, --map-by, slot, --bind-to, none, --mca, railup_run, railup-mark, --mca, prte_railup_run, railup-mark, -np, '2', -H, 'localhost:1,10.0.0.2:1',
        env, RAILUP_RUN=railup-mark, OMPI_MCA_pml=ob1, 'OMPI_MCA_btl=^openib,ofi,uct', OMPI_MCA_btl_tcp_if_include=eth0, OMPI_MCA_mpi_yield_when_idle=1, sh, -c, &benchmark-plain-mpirun-command-26 'eval
          "unset RAILUP_ENV; ${RAILUP_ENV:?did not reach the container}"; exec "$@";', sh, timeout, --foreground, --signal=KILL, '610', railup-allreduce, -b, '8', -e, '33554432', -f, '2', -n, '10', -w,
        '1']
      private: case ${SSH_CONNECTION% *} in *) export NCCL_BUFFSIZE=8388608;; esac
benchmark plain torchrun:
  shown:
    h1:
    - env
    - RAILUP_RUN=railup-mark
    - GLOO_SOCKET_IFNAME=eth0
    - NCCL_BUFFSIZE=8388608
    - python3
    - -m
    - torch.distributed.run
    - --nnodes=2
    - --node_rank=0
    - --nproc_per_node=1
    - --master_addr=10.0.0.1
    - --master_port=24542
    - --max_restarts=0
    - --no_python
    - --
    - timeout
    - --foreground
    - --signal=KILL
    - '610'
    - python3
    - -c
    - &benchmark-plain-torchrun-h1-21 |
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
    - -b
    - '8'
    - -e
    - '33554432'
    - -f
    - '2'
    - -n
    - '10'
    - -w
    - '1'
    - --collective
    - all_reduce
    - --backend
    - gloo
    h2:
    - env
    - RAILUP_RUN=railup-mark
    - GLOO_SOCKET_IFNAME=eth0
    - NCCL_BUFFSIZE=8388608
    - python3
    - -m
    - torch.distributed.run
    - --nnodes=2
    - --node_rank=1
    - --nproc_per_node=1
    - --master_addr=10.0.0.1
    - --master_port=24542
    - --max_restarts=0
    - --no_python
    - --
    - timeout
    - --foreground
    - --signal=KILL
    - '610'
    - python3
    - -c
    - *benchmark-plain-torchrun-h1-21
    - -b
    - '8'
    - -e
    - '33554432'
    - -f
    - '2'
    - -n
    - '10'
    - -w
    - '1'
    - --collective
    - all_reduce
    - --backend
    - gloo
  started:
    h1:
      command:
      - env
      - RAILUP_RUN=railup-mark
      - GLOO_SOCKET_IFNAME=eth0
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - python3
      - -m
      - torch.distributed.run
      - --nnodes=2
      - --node_rank=0
      - --nproc_per_node=1
      - --master_addr=10.0.0.1
      - --master_port=24542
      - --max_restarts=0
      - --no_python
      - --
      - timeout
      - --foreground
      - --signal=KILL
      - '610'
      - python3
      - -c
      - *benchmark-plain-torchrun-h1-21
      - -b
      - '8'
      - -e
      - '33554432'
      - -f
      - '2'
      - -n
      - '10'
      - -w
      - '1'
      - --collective
      - all_reduce
      - --backend
      - gloo
      private: export NCCL_BUFFSIZE=8388608
    h2:
      command:
      - env
      - RAILUP_RUN=railup-mark
      - GLOO_SOCKET_IFNAME=eth0
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - python3
      - -m
      - torch.distributed.run
      - --nnodes=2
      - --node_rank=1
      - --nproc_per_node=1
      - --master_addr=10.0.0.1
      - --master_port=24542
      - --max_restarts=0
      - --no_python
      - --
      - timeout
      - --foreground
      - --signal=KILL
      - '610'
      - python3
      - -c
      - *benchmark-plain-torchrun-h1-21
      - -b
      - '8'
      - -e
      - '33554432'
      - -f
      - '2'
      - -n
      - '10'
      - -w
      - '1'
      - --collective
      - all_reduce
      - --backend
      - gloo
      private: export NCCL_BUFFSIZE=8388608
benchmark plain slurm:
  shown:
    h1:
    - bash
    - -c
    - &benchmark-plain-slurm-h1-2 |-
      image_source=docker://site/image:1
      image="$HOME"/.railup/images/site-image-1-ef05d910.sif
      container_flags=()
      with_gpus=true
      cdi_request=()
      cdi_program=
      site_files=()
      entry=()

      convert_image() {
          $(where_is apptainer) build "$1" "$image_source"
      }

      # On each node: Apptainer has --device from 1.5. An older one gets the same files through --bind.
      in_apptainer() {
          local flags=() variables=() has_device=false found line python path
          if [ ${#cdi_request[@]} -gt 0 ]; then
              case $(apptainer exec --help) in *"--device "*) has_device=true ;; esac
              python=$(command -v python3 || echo /usr/libexec/platform-python)
              found=$("$python" -c "$cdi_program" "$has_device" "${cdi_request[@]}") || return 1
              while IFS= read -r line; do
                  case $line in
                      -*) flags+=("$line") ;;
                      ?*) variables+=("$line") ;;
                  esac
              done <<<"$found"
              [ ! -d /dev/infiniband ] || flags+=(--bind=/dev/infiniband)
          fi
          for path in "${site_files[@]}"; do
              if [ -r "$path" ]; then
                  [[ " ${flags[*]} " == *" --bind=$path:$path:ro "* ]] || flags+=("--bind=$path:$path:ro")
              elif [ "${SLURM_LOCALID:-0}${APPTAINER_SILENT:-}" = 0 ]; then
                  echo "railup: $(uname -n) has no $path that this user can read, so the job runs without it." >&2
              fi
          done
          if $with_gpus && [ -e /dev/nvidiactl ]; then
              flags+=(--nv)
          elif $with_gpus && [ -e /dev/kfd ]; then
              # --rocm would put the host's libraries over the image's. The binds serve sites with a minimal /dev.
              flags+=(--bind=/dev/kfd)
              [ ! -d /dev/dri ] || flags+=(--bind=/dev/dri)
          fi
          # Apptainer's own --env would let a shell read the values.
          exec apptainer exec "${flags[@]}" "${container_flags[@]}" "$image" env "${variables[@]}" "$@"
      }

      srun_container() {
          local options=() known
          while [ "$1" != -- ]; do options+=("$1"); shift; done
          known=$(declare -p image site_files container_flags with_gpus cdi_request cdi_program; declare -f in_apptainer)
          srun --export=ALL "${options[@]}" bash -c "$known"'; in_apptainer "$@"' bash "${entry[@]}" "${@:2}"
      }

      # A login host may lack what the nodes have.
      where_is() {
          command -v "$1" >/dev/null || echo srun --overlap --mpi=none --nodes=1 --ntasks=1 --export=ALL
          echo "$1"
      }

      on_each_node() {
          srun --overlap --mpi=none --ntasks="$SLURM_JOB_NUM_NODES" --ntasks-per-node=1 --export=ALL "$@"
      }

      # An image is converted once, and later jobs find the file. Remove it to take up a tag that has moved.
      prepare_image() {
          [ -n "$image_source" ] || return 0
          local draft=${image%/*}/draft-$SLURM_JOB_ID-${image##*/} is_same='[ "$(stat -Lc %s.%Y "$1")" = "$2" ]' stamp
          if [ ! -e "$image" ]; then
              echo "Converting $image_source to $image" >&2
              mkdir -p "${image%/*}" && convert_image "$draft" >&2 && mv "$draft" "$image" || {
                  rm -f "$draft"
                  echo "railup: $image_source could not be converted." >&2
                  return 1
              }
          fi
          stamp=$(stat -Lc %s.%Y "$image")
          on_each_node sh -c "$is_same" sh "$image" "$stamp" 2>/dev/null && return
          echo "Copying $image to the nodes, which do not share its folder" >&2
          on_each_node mkdir -p "${image%/*}" &&
              sbcast --force --preserve --jobid="$SLURM_JOB_ID" "$image" "$draft" &&
              on_each_node sh -c 'mv -f "$3" "$1" 2>/dev/null; '"$is_same" sh "$image" "$stamp" "$draft" && return
          on_each_node rm -f "$draft"
          echo "railup: the nodes cannot keep $image. Name another railup_slurm_image_folder." >&2
          return 1
      }

      srun_container --mpi="$(srun --mpi=list 2>&1 | grep -q pmix && echo pmix || echo none)" "$@"
    - bash
    - --jobid=7
    - --overlap
    - --cpu-bind=none
    - --ntasks=2
    - --nodes=2
    - --ntasks-per-node=1
    - --nodelist=h1,h2
    - --overcommit
    - --kill-on-bad-exit=1
    - --
    - env
    - PMIX_MCA_gds=hash
    - PMIX_MCA_psec=^munge
    - OMPI_MCA_btl_vader_single_copy_mechanism=none
    - OMPI_MCA_smsc=^cma
    - UCX_POSIX_USE_PROC_LINK=n
    - &benchmark-plain-slurm-h1-20 RAILUP_COMMAND=exec railup-allreduce -b 8 -e 33554432 -f 2 -n 10 -w 1
    - sh
    - -c
    - |
      ulimit -l "$(ulimit -H -l)" 2>/dev/null
      export RAILUP_RUN=railup-mark OMPI_MCA_pml=ob1 'OMPI_MCA_btl=^openib,ofi,uct' OMPI_MCA_btl_tcp_if_include=eth0 OMPI_MCA_mpi_yield_when_idle=1 NCCL_BUFFSIZE=8388608
      export RANK="${OMPI_COMM_WORLD_RANK:-$SLURM_PROCID}" WORLD_SIZE="${OMPI_COMM_WORLD_SIZE:-$SLURM_NTASKS}"
      export LOCAL_RANK="${OMPI_COMM_WORLD_LOCAL_RANK:-$SLURM_LOCALID}"
      exec sh -c "$RAILUP_COMMAND"
  started:
    h1:
      command:
      - bash
      - -c
      - *benchmark-plain-slurm-h1-2
      - bash
      - --jobid=7
      - --overlap
      - --cpu-bind=none
      - --ntasks=2
      - --nodes=2
      - --ntasks-per-node=1
      - --nodelist=h1,h2
      - --overcommit
      - --kill-on-bad-exit=1
      - --
      - env
      - PMIX_MCA_gds=hash
      - PMIX_MCA_psec=^munge
      - OMPI_MCA_btl_vader_single_copy_mechanism=none
      - OMPI_MCA_smsc=^cma
      - UCX_POSIX_USE_PROC_LINK=n
      - *benchmark-plain-slurm-h1-20
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - sh
      - -c
      - |-
        ulimit -l "$(ulimit -H -l)" 2>/dev/null
        export RAILUP_RUN=railup-mark OMPI_MCA_pml=ob1 'OMPI_MCA_btl=^openib,ofi,uct' OMPI_MCA_btl_tcp_if_include=eth0 OMPI_MCA_mpi_yield_when_idle=1
        [4 lines as above, 01c95e59]
      private: |
        export NCCL_BUFFSIZE=8388608
run plain mpirun:
  h1:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: &run-plain-mpirun-command [sh, /railup/entry.sh, sh, /railup/mpi.sh, head, mpirun, --allow-run-as-root, --map-by, slot, --bind-to, none, --mca, railup_run, railup-run-job-00000001, --mca, prte_railup_run,
      railup-run-job-00000001, -np, '2', -H, 'localhost:1,10.0.0.2:1', env, RAILUP_RUN=railup-run-job-00000001, sh, /railup/mpi.sh, rank, sh, /railup/command.sh]
    env: &run-plain-mpirun-env
      EPOCHS: '3'
      GLOO_SOCKET_IFNAME: eth0
      MASTER_ADDR: 10.0.0.1
      MASTER_PORT: '40000'
      NCCL_BUFFSIZE: '8388608'
      NCCL_SOCKET_IFNAME: =eth0
      OMPI_MCA_btl: ^openib,ofi,uct
      OMPI_MCA_btl_tcp_if_include: eth0
      OMPI_MCA_pml: ob1
      PYTHONUNBUFFERED: '1'
      RAILUP_WORKERS: 10.0.0.2
      RAILUP_WORKLOAD: job-00000001
    files: &run-plain-mpirun-files
      /railup/command: python train.py
      /railup/command.sh: &run-plain-mpirun--railup-command-sh |
        # Run the user's command. It waits in a file, so that no launcher on the way can read anything into it.
        railup_command=$(cat "${0%/*}/command"; echo .)
        exec sh -c "${railup_command%.}"
      /railup/entry.sh: &run-plain-mpirun--railup-entry-sh |
        # A container's first program: entry.sh PROGRAM...
        # A container ends with its first program. After SIGTERM this one waits for all the others, which may be saving their work.
        railup_stopping=
        trap 'railup_stopping=yes' TERM
        "$@"
        railup_status=$?
        while [ "$railup_stopping" ] && kill -0 -1 2>/dev/null; do
            sleep 0.2
        done
        exit $railup_status
      /railup/home/.openmpi/mca-params.conf: &run-plain-mpirun--railup-home-openmpi-mca-params-conf |
        btl_tcp_if_include = eth0
        orte_oob_tcp_if_include = eth0
        prte_if_include = eth0
      /railup/home/.prte/mca-params.conf: *run-plain-mpirun--railup-home-openmpi-mca-params-conf
      /railup/home/.ssh/authorized_keys: |
        ssh-ed25519 h1
        ssh-ed25519 h2
      /railup/home/.ssh/config: &run-plain-mpirun--railup-home-ssh-config |
        Host h1 10.0.0.1
         HostName 10.0.0.1
         Port 40000
         User ops
        Host h2 10.0.0.2
         HostName 10.0.0.2
         Port 40000
         User ops
        Host *
            BatchMode yes
            ConnectTimeout 20
            StrictHostKeyChecking yes
            UpdateHostKeys no
            ConnectionAttempts 30
      /railup/home/.ssh/known_hosts: |
        [10.0.0.1]:40000 ssh-ed25519 h1
        [10.0.0.2]:40000 ssh-ed25519 h2
      /railup/jupyter.sh: &run-plain-mpirun--railup-jupyter-sh |
        # Start JupyterLab on the loopback. The token goes from file to file, and is in no argument or variable.
        set -e
        railup_here=${0%/*}
        railup_own=$(mktemp -d)
        if ! python3 -c 'import jupyterlab' 2>/dev/null; then
            echo "The image has no JupyterLab, so pip installs it for this workload." >&2
            python3 -m pip install --quiet --no-cache-dir --target "$railup_own/lab" jupyterlab >&2
            export PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}$railup_own/lab" JUPYTERLAB_DIR="$railup_own/lab/share/jupyter/lab"
            export JUPYTER_PATH="$railup_own/lab/share/jupyter" JUPYTER_CONFIG_PATH="$railup_own/lab/etc/jupyter"
        fi
        if [ -z "$RAILUP_PORT" ]; then
            RAILUP_PORT=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
            echo "$RAILUP_PORT" >"$railup_here/port"
        fi
        # The file takes the place of the image's own settings, which may turn the token off.
        railup_token=$(cat "$railup_here/token")
        printf '{"IdentityProvider": {"token": "%s"}, "ServerApp": {"token": "%s"}}' "$railup_token" "$railup_token" >"$railup_own/settings.json"
        export JUPYTER_RUNTIME_DIR="$railup_own/runtime" SHELL="$(command -v bash || command -v sh)"
        exec python3 -m jupyterlab --config="$railup_own/settings.json" --no-browser --allow-root \
            --ip=127.0.0.1 --port="$RAILUP_PORT" --port-retries=0
      /railup/lacks.sh: &run-plain-mpirun--railup-lacks-sh |
        # Print each of the arguments that the image lacks.
        PATH=$PATH:/usr/sbin:/sbin
        has_module() {
            python3 -c 'import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))' "$1"
        }
        for need; do
            case $need in
                jupyterlab) has_module jupyterlab || has_module pip ;;
                PyTorch) has_module torch ;;
                libibverbs) ldconfig -p | grep libibverbs.so || (IFS=:; find $LD_LIBRARY_PATH -maxdepth 1 | grep libibverbs.so) ;;
                *) command -v "$need" ;;
            esac >/dev/null 2>&1 || echo "$need"
        done
      /railup/mpi.sh: &run-plain-mpirun--railup-mpi-sh |
        # The parts of a job under mpirun: mpi.sh PART [ARGUMENT...]
        railup_home=/railup/home
        railup_part=$1
        shift
        case $railup_part in
            head)
                # Run mpirun. A session to each of the other containers lasts as long as this container, and so ends them.
                export -p >$railup_home/environment
                for railup_worker in $RAILUP_WORKERS; do
                    sleep 2147483647 | ssh "$railup_worker" tie &
                done >/dev/null 2>&1
                HOME=$railup_home exec "$@"
                ;;
            worker)
                export -p >$railup_home/environment
                mkdir -p /run/sshd 2>/dev/null
                "$(PATH=$PATH:/usr/sbin; command -v sshd)" -D -e -f /railup/sshd_config &
                railup_ticks=0
                until [ -e $railup_home/untied ]; do
                    kill -0 $! 2>/dev/null || exit 1
                    if [ ! -e $railup_home/tied ] && [ $((railup_ticks += 1)) -gt 1500 ]; then
                        echo "mpirun did not log in within 5 minutes." >&2
                        exit 1
                    fi
                    sleep 0.2
                done
                ;;
            login)
                # sshd would give Open MPI's daemon neither the image's variables nor the job's.
                if [ "$SSH_ORIGINAL_COMMAND" = tie ]; then
                    : >$railup_home/tied
                    cat >/dev/null
                    : >$railup_home/untied
                else
                    . $railup_home/environment
                    HOME=$railup_home exec sh -c "$SSH_ORIGINAL_COMMAND"
                fi
                ;;
            rank)
                # This host's own settings win over those that mpirun brought. The rest is what torch.distributed reads.
                . $railup_home/environment
                export RANK="$OMPI_COMM_WORLD_RANK" WORLD_SIZE="$OMPI_COMM_WORLD_SIZE"
                export LOCAL_RANK="$OMPI_COMM_WORLD_LOCAL_RANK" LOCAL_WORLD_SIZE="$OMPI_COMM_WORLD_LOCAL_SIZE"
                exec "$@"
                ;;
        esac
      /railup/sshd_config: |
        HostKey /railup/home/.ssh/id_ed25519
        AuthorizedKeysFile /railup/home/.ssh/authorized_keys
        ForceCommand sh /railup/mpi.sh login
        AuthenticationMethods publickey
        PermitRootLogin prohibit-password
        AllowAgentForwarding no
        AllowTcpForwarding no
        UsePAM no
        StrictModes no
        ClientAliveInterval 15
        ClientAliveCountMax 8
        MaxStartups 1024
        LogLevel ERROR
        PidFile none
        ListenAddress 10.0.0.1:40000
        AllowUsers ops
    hostname: h1
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
  h2:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: [sh, /railup/entry.sh, sh, /railup/mpi.sh, worker]
    env: *run-plain-mpirun-env
    files: &run-plain-mpirun-files_
      /railup/command: python train.py
      /railup/command.sh: *run-plain-mpirun--railup-command-sh
      /railup/entry.sh: *run-plain-mpirun--railup-entry-sh
      /railup/home/.openmpi/mca-params.conf: *run-plain-mpirun--railup-home-openmpi-mca-params-conf
      /railup/home/.prte/mca-params.conf: *run-plain-mpirun--railup-home-openmpi-mca-params-conf
      /railup/home/.ssh/authorized_keys: |
        ssh-ed25519 h1
        ssh-ed25519 h2
      /railup/home/.ssh/config: *run-plain-mpirun--railup-home-ssh-config
      /railup/home/.ssh/known_hosts: |
        [10.0.0.1]:40000 ssh-ed25519 h1
        [10.0.0.2]:40000 ssh-ed25519 h2
      /railup/jupyter.sh: *run-plain-mpirun--railup-jupyter-sh
      /railup/lacks.sh: *run-plain-mpirun--railup-lacks-sh
      /railup/mpi.sh: *run-plain-mpirun--railup-mpi-sh
      /railup/sshd_config: |
        [14 lines as above, d26c9483]
        ListenAddress 10.0.0.2:40000
        AllowUsers ops
    hostname: h2
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
run plain torchrun:
  h1:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: &run-plain-torchrun-command [sh, /railup/entry.sh, python3, -m, torch.distributed.run, --nnodes=2, --node_rank=0, --nproc_per_node=1, --master_addr=10.0.0.1, --master_port=40000, --max_restarts=0,
      --no_python, --, sh, /railup/command.sh]
    env: &run-plain-torchrun-env
      EPOCHS: '3'
      GLOO_SOCKET_IFNAME: eth0
      NCCL_BUFFSIZE: '8388608'
      NCCL_SOCKET_IFNAME: =eth0
      OMPI_MCA_btl: ^openib,ofi,uct
      OMPI_MCA_btl_tcp_if_include: eth0
      OMPI_MCA_pml: ob1
      PYTHONUNBUFFERED: '1'
      RAILUP_WORKLOAD: job-00000001
    files: &run-plain-torchrun-files
      /railup/command: python train.py
      /railup/command.sh: *run-plain-mpirun--railup-command-sh
      /railup/entry.sh: *run-plain-mpirun--railup-entry-sh
      /railup/jupyter.sh: *run-plain-mpirun--railup-jupyter-sh
      /railup/lacks.sh: *run-plain-mpirun--railup-lacks-sh
      /railup/mpi.sh: *run-plain-mpirun--railup-mpi-sh
    hostname: h1
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
  h2:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: &run-plain-torchrun-command_ [sh, /railup/entry.sh, python3, -m, torch.distributed.run, --nnodes=2, --node_rank=1, --nproc_per_node=1, --master_addr=10.0.0.1, --master_port=40000, --max_restarts=0,
      --no_python, --, sh, /railup/command.sh]
    env: *run-plain-torchrun-env
    files: *run-plain-torchrun-files
    hostname: h2
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
benchmark softroce mpirun:
  shown:
    h1: [mpirun, --allow-run-as-root, --map-by, slot, --bind-to, none, --mca, railup_run, railup-mark, --mca, prte_railup_run, railup-mark, -np, '2', -H, 'localhost:1,10.0.0.2:1', env, RAILUP_RUN=railup-mark,
      OMPI_MCA_pml=ucx, OMPI_MCA_pml_ucx_tls=any, OMPI_MCA_pml_ucx_devices=any, 'UCX_NET_DEVICES=rdma0:1', 'UCX_TLS=rc_verbs,ud_verbs,self,sm', UCX_IB_GID_INDEX=1, UCX_UD_VERBS_ETH_DGID_CHECK=n, OMPI_MCA_mpi_yield_when_idle=1,
      NCCL_BUFFSIZE=8388608, timeout, --foreground, --signal=KILL, '610', railup-allreduce, -b, '8', -e, '1048576', -f, '2', -n, '10', -w, '1']
  started:
    h1:
      command: [mpirun, -x, RAILUP_ENV, --allow-run-as-root, --map-by, slot, --bind-to, none, --mca, railup_run, railup-mark, --mca, prte_railup_run, railup-mark, -np, '2', -H, 'localhost:1,10.0.0.2:1',
        env, RAILUP_RUN=railup-mark, OMPI_MCA_pml=ucx, OMPI_MCA_pml_ucx_tls=any, OMPI_MCA_pml_ucx_devices=any, 'UCX_NET_DEVICES=rdma0:1', 'UCX_TLS=rc_verbs,ud_verbs,self,sm', UCX_IB_GID_INDEX=1, UCX_UD_VERBS_ETH_DGID_CHECK=n,
        OMPI_MCA_mpi_yield_when_idle=1, sh, -c, *benchmark-plain-mpirun-command-26, sh, timeout, --foreground, --signal=KILL, '610', railup-allreduce, -b, '8', -e, '1048576', -f, '2', -n, '10', -w, '1']
      private: case ${SSH_CONNECTION% *} in *) export NCCL_BUFFSIZE=8388608;; esac
benchmark softroce torchrun:
  shown:
    h1:
    - env
    - RAILUP_RUN=railup-mark
    - GLOO_SOCKET_IFNAME=eth0
    - NCCL_BUFFSIZE=8388608
    - python3
    - -m
    - torch.distributed.run
    - --nnodes=2
    - --node_rank=0
    - --nproc_per_node=1
    - --master_addr=10.0.0.1
    - --master_port=24542
    - --max_restarts=0
    - --no_python
    - --
    - timeout
    - --foreground
    - --signal=KILL
    - '610'
    - python3
    - -c
    - *benchmark-plain-torchrun-h1-21
    - -b
    - '8'
    - -e
    - '1048576'
    - -f
    - '2'
    - -n
    - '10'
    - -w
    - '1'
    - --collective
    - all_reduce
    - --backend
    - gloo
    h2:
    - env
    - RAILUP_RUN=railup-mark
    - GLOO_SOCKET_IFNAME=eth0
    - NCCL_BUFFSIZE=8388608
    - python3
    - -m
    - torch.distributed.run
    - --nnodes=2
    - --node_rank=1
    - --nproc_per_node=1
    - --master_addr=10.0.0.1
    - --master_port=24542
    - --max_restarts=0
    - --no_python
    - --
    - timeout
    - --foreground
    - --signal=KILL
    - '610'
    - python3
    - -c
    - *benchmark-plain-torchrun-h1-21
    - -b
    - '8'
    - -e
    - '1048576'
    - -f
    - '2'
    - -n
    - '10'
    - -w
    - '1'
    - --collective
    - all_reduce
    - --backend
    - gloo
  started:
    h1:
      command:
      - env
      - RAILUP_RUN=railup-mark
      - GLOO_SOCKET_IFNAME=eth0
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - python3
      - -m
      - torch.distributed.run
      - --nnodes=2
      - --node_rank=0
      - --nproc_per_node=1
      - --master_addr=10.0.0.1
      - --master_port=24542
      - --max_restarts=0
      - --no_python
      - --
      - timeout
      - --foreground
      - --signal=KILL
      - '610'
      - python3
      - -c
      - *benchmark-plain-torchrun-h1-21
      - -b
      - '8'
      - -e
      - '1048576'
      - -f
      - '2'
      - -n
      - '10'
      - -w
      - '1'
      - --collective
      - all_reduce
      - --backend
      - gloo
      private: export NCCL_BUFFSIZE=8388608
    h2:
      command:
      - env
      - RAILUP_RUN=railup-mark
      - GLOO_SOCKET_IFNAME=eth0
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - python3
      - -m
      - torch.distributed.run
      - --nnodes=2
      - --node_rank=1
      - --nproc_per_node=1
      - --master_addr=10.0.0.1
      - --master_port=24542
      - --max_restarts=0
      - --no_python
      - --
      - timeout
      - --foreground
      - --signal=KILL
      - '610'
      - python3
      - -c
      - *benchmark-plain-torchrun-h1-21
      - -b
      - '8'
      - -e
      - '1048576'
      - -f
      - '2'
      - -n
      - '10'
      - -w
      - '1'
      - --collective
      - all_reduce
      - --backend
      - gloo
      private: export NCCL_BUFFSIZE=8388608
benchmark softroce slurm:
  shown:
    h1:
    - bash
    - -c
    - &benchmark-softroce-slurm-h1-2 |-
      [4 lines as above, 98099be6]
      cdi_request=('' softroce /etc/cdi /var/run/cdi)
      IFS= read -r -d '' cdi_program <<'END_OF_CDI_PROGRAM' || true
      """Print Apptainer's flags for the node's RDMA CDI device: HAS_DEVICE_FLAG WANTED NIC_NAMES FOLDER..."""

      # ruff: noqa: UP006, UP035, UP045

      import glob
      import json
      import os
      import re
      import sys
      from typing import Any, Dict, Iterator, List, Optional

      Edits = List[Dict[str, Any]]


      def load(path: str) -> Any:
          with open(path, encoding="utf-8") as file:
              if path.endswith(".json"):
                  return json.load(file)
              import yaml

              return yaml.safe_load(file)


      def devices_in(folders: List[str]) -> Dict[str, Edits]:
          found = {}
          for folder in folders:
              for path in sorted(glob.glob(folder + "/*.json") + glob.glob(folder + "/*.yaml")):
                  try:
                      spec = load(path)
                      for device in spec["devices"]:
                          edits = [spec.get("containerEdits") or {}, device.get("containerEdits") or {}]
                          found[f"{spec['kind']}={device['name']}"] = edits
                  except Exception as error:
                      print(f"railup: {path} is passed over: {error!r}", file=sys.stderr)
          return found


      def choose(names: List[str], nic_names: List[str]) -> Optional[str]:
          """The site's device for this NIC, then the site's for any RDMA, then railup's; one for all ports comes first."""
          ranked = []
          for name in names:
              vendor, _, rest = name.lower().partition("/")
              kind, _, device = rest.partition("=")
              parts = re.split(r"[^a-z]+", rest)
              fits = any(word in parts for word in nic_names)
              if fits or (device == "all" and ("rdma" in parts or "infiniband" in parts)):
                  ranked.append(("railup" in vendor, not fits, device not in ("all", kind), name))
          return min(ranked)[-1] if ranked else None


      def equal_binds(all_edits: Edits) -> Iterator[str]:
          """What --device would apply. Apptainer runs no hooks either way."""
          for edits in all_edits:
              for node in edits.get("deviceNodes") or []:
                  yield f"--bind={node.get('hostPath') or node['path']}:{node['path']}"
              for mount in edits.get("mounts") or []:
                  if mount.get("type") in (None, "", "bind", "none"):
                      mode = ":ro" if "ro" in (mount.get("options") or []) else ""
                      yield f"--bind={mount['hostPath']}:{mount['containerPath']}{mode}"
              yield from edits.get("env") or []


      def main(has_device_flag: str, wanted: str, nic_names: str, *folders: str) -> None:
          devices = {} if wanted == "none" else devices_in(list(folders))
          name = wanted or choose(list(devices), nic_names.split(","))
          if name in (None, "none"):
              return
          if has_device_flag == "true":
              flags = [f"--device={name}", "--cdi-dirs=" + ",".join(filter(os.path.isdir, folders))]
          elif name in devices:
              flags = list(equal_binds(devices[name]))
          else:
              sys.exit(f"railup: {os.uname()[1]} has no CDI device {name}. It has: {', '.join(devices) or 'none'}.")
          if os.environ.get("SLURM_PROCID", "0") == "0" and not os.environ.get("APPTAINER_SILENT"):
              way = "--device" if has_device_flag == "true" else "binds"
              print(f"railup: using the CDI device {name}, through {way}", file=sys.stderr)
          print("\n".join(flags))


      if __name__ == "__main__":
          main(*sys.argv[1:])
      END_OF_CDI_PROGRAM
      cdi_program=${cdi_program%?}
      [81 lines as above, bddd43c3]
    - bash
    - --jobid=7
    - --overlap
    - --cpu-bind=none
    - --ntasks=2
    - --nodes=2
    - --ntasks-per-node=1
    - --nodelist=h1,h2
    - --overcommit
    - --kill-on-bad-exit=1
    - --
    - env
    - PMIX_MCA_gds=hash
    - PMIX_MCA_psec=^munge
    - OMPI_MCA_btl_vader_single_copy_mechanism=none
    - OMPI_MCA_smsc=^cma
    - UCX_POSIX_USE_PROC_LINK=n
    - RAILUP_COMMAND=exec railup-allreduce -b 8 -e 1048576 -f 2 -n 10 -w 1
    - sh
    - -c
    - |-
      ulimit -l "$(ulimit -H -l)" 2>/dev/null
      export RAILUP_RUN=railup-mark OMPI_MCA_pml=ucx OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any UCX_NET_DEVICES=rdma0:1 UCX_TLS=rc_verbs,ud_verbs,self,sm UCX_IB_GID_INDEX=1 UCX_UD_VERBS_ETH_DGID_CHECK=n OMPI_MCA_mpi_yield_when_idle=1 NCCL_BUFFSIZE=8388608
      [4 lines as above, 01c95e59]
  started:
    h1:
      command:
      - bash
      - -c
      - *benchmark-softroce-slurm-h1-2
      - bash
      - --jobid=7
      - --overlap
      - --cpu-bind=none
      - --ntasks=2
      - --nodes=2
      - --ntasks-per-node=1
      - --nodelist=h1,h2
      - --overcommit
      - --kill-on-bad-exit=1
      - --
      - env
      - PMIX_MCA_gds=hash
      - PMIX_MCA_psec=^munge
      - OMPI_MCA_btl_vader_single_copy_mechanism=none
      - OMPI_MCA_smsc=^cma
      - UCX_POSIX_USE_PROC_LINK=n
      - RAILUP_COMMAND=exec railup-allreduce -b 8 -e 1048576 -f 2 -n 10 -w 1
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - sh
      - -c
      - |-
        ulimit -l "$(ulimit -H -l)" 2>/dev/null
        export RAILUP_RUN=railup-mark OMPI_MCA_pml=ucx OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any UCX_NET_DEVICES=rdma0:1 UCX_TLS=rc_verbs,ud_verbs,self,sm UCX_IB_GID_INDEX=1 UCX_UD_VERBS_ETH_DGID_CHECK=n OMPI_MCA_mpi_yield_when_idle=1
        [4 lines as above, 01c95e59]
      private: |
        export NCCL_BUFFSIZE=8388608
perftest softroce:
- client: [ib_write_bw, -d, rdma0, -i, '1', -s, '65536', -t, '8', -x, '1', -D, '3', -F, --report_gbits, -p, '18515', 10.0.0.1]
  server:
  - sh
  - -c
  - &perftest-softroce-server-2 |
    # Start a perftest server, given as the arguments, on a free port. Say which once it listens, so that the client
    # neither comes too early nor reaches someone else's server.
    port=18600
    has_socket() {
        grep -qs "^ *[0-9]*: [0-9A-F]*:$(printf %04X $port) [0-9A-F:]* $1" /proc/net/tcp /proc/net/tcp6
    }
    while has_socket; do port=$((port + 1)); done
    {
        until has_socket 0A; do
            kill -0 $$ 2>/dev/null || exit
            sleep 0.1
        done
        printf '\nrailup: listening on %s\n' $port
    } &
    exec "$@" -p $port
  - sh
  - ib_write_bw
  - -d
  - rdma0
  - -i
  - '1'
  - -s
  - '65536'
  - -t
  - '8'
  - -x
  - '1'
  - -D
  - '3'
  - -F
  - --report_gbits
run softroce mpirun:
  h1:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: *run-plain-mpirun-command
    env: &run-softroce-mpirun-env
      EPOCHS: '3'
      GLOO_SOCKET_IFNAME: eth0
      MASTER_ADDR: 10.0.0.1
      MASTER_PORT: '40000'
      NCCL_BUFFSIZE: '8388608'
      NCCL_IB_GID_INDEX: '1'
      NCCL_IB_HCA: =rdma0:1,rdma1:1
      NCCL_SOCKET_IFNAME: =eth0
      OMPI_MCA_pml: ucx
      OMPI_MCA_pml_ucx_devices: any
      OMPI_MCA_pml_ucx_tls: any
      PYTHONUNBUFFERED: '1'
      RAILUP_WORKERS: 10.0.0.2
      RAILUP_WORKLOAD: job-00000001
      UCX_IB_GID_INDEX: '1'
      UCX_NET_DEVICES: rdma0:1
      UCX_TLS: rc_verbs,ud_verbs,self,sm
      UCX_UD_VERBS_ETH_DGID_CHECK: n
    files: *run-plain-mpirun-files
    hostname: h1
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
  h2:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: [sh, /railup/entry.sh, sh, /railup/mpi.sh, worker]
    env: *run-softroce-mpirun-env
    files: *run-plain-mpirun-files_
    hostname: h2
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
run softroce torchrun:
  h1:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: *run-plain-torchrun-command
    env: &run-softroce-torchrun-env
      EPOCHS: '3'
      GLOO_SOCKET_IFNAME: eth0
      NCCL_BUFFSIZE: '8388608'
      NCCL_IB_GID_INDEX: '1'
      NCCL_IB_HCA: =rdma0:1,rdma1:1
      NCCL_SOCKET_IFNAME: =eth0
      OMPI_MCA_pml: ucx
      OMPI_MCA_pml_ucx_devices: any
      OMPI_MCA_pml_ucx_tls: any
      PYTHONUNBUFFERED: '1'
      RAILUP_WORKLOAD: job-00000001
      UCX_IB_GID_INDEX: '1'
      UCX_NET_DEVICES: rdma0:1
      UCX_TLS: rc_verbs,ud_verbs,self,sm
      UCX_UD_VERBS_ETH_DGID_CHECK: n
    files: *run-plain-torchrun-files
    hostname: h1
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
  h2:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: *run-plain-torchrun-command_
    env: *run-softroce-torchrun-env
    files: *run-plain-torchrun-files
    hostname: h2
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
benchmark nvidia-mellanox mpirun:
  shown:
    h1: [mpirun, --allow-run-as-root, --map-by, slot, --bind-to, none, --mca, railup_run, railup-mark, --mca, prte_railup_run, railup-mark, -np, '4', -H, 'localhost:2,10.0.0.2:2', env, RAILUP_RUN=railup-mark,
      NCCL_SOCKET_IFNAME==eth0, 'NCCL_IB_HCA==rdma0:1,rdma1:1', NCCL_IB_GID_INDEX=3, NCCL_BUFFSIZE=8388608, OMPI_MCA_pml=ob1, 'OMPI_MCA_btl=^openib,ofi,uct', OMPI_MCA_btl_tcp_if_include=eth0, OMPI_MCA_coll_hcoll_enable=0,
      OMPI_MCA_coll_ucc_enable=0, NCCL_MNNVL_ENABLE=0, NCCL_NET=IB, NCCL_ALGO=Ring, NCCL_DEBUG=INFO, 'NCCL_DEBUG_SUBSYS=INIT,ENV', NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log, timeout, --foreground, --signal=KILL,
      '610', all_reduce_perf, -b, '8', -e, '8589934592', -f, '2', -n, '20', -w, '5', -g, '1', -c, '1']
  started:
    h1:
      command: [mpirun, -x, RAILUP_ENV, --allow-run-as-root, --map-by, slot, --bind-to, none, --mca, railup_run, railup-mark, --mca, prte_railup_run, railup-mark, -np, '4', -H, 'localhost:2,10.0.0.2:2',
        env, RAILUP_RUN=railup-mark, NCCL_SOCKET_IFNAME==eth0, 'NCCL_IB_HCA==rdma0:1,rdma1:1', NCCL_IB_GID_INDEX=3, OMPI_MCA_pml=ob1, 'OMPI_MCA_btl=^openib,ofi,uct', OMPI_MCA_btl_tcp_if_include=eth0, OMPI_MCA_coll_hcoll_enable=0,
        OMPI_MCA_coll_ucc_enable=0, NCCL_MNNVL_ENABLE=0, NCCL_NET=IB, NCCL_ALGO=Ring, NCCL_DEBUG=INFO, 'NCCL_DEBUG_SUBSYS=INIT,ENV', NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log, sh, -c, *benchmark-plain-mpirun-command-26,
        sh, timeout, --foreground, --signal=KILL, '610', all_reduce_perf, -b, '8', -e, '8589934592', -f, '2', -n, '20', -w, '5', -g, '1', -c, '1']
      private: case ${SSH_CONNECTION% *} in *) export NCCL_BUFFSIZE=8388608;; esac
benchmark nvidia-mellanox torchrun:
  shown:
    h1:
    - env
    - RAILUP_RUN=railup-mark
    - NCCL_SOCKET_IFNAME==eth0
    - NCCL_IB_HCA==rdma0:1,rdma1:1
    - NCCL_IB_GID_INDEX=3
    - NCCL_BUFFSIZE=8388608
    - NCCL_MNNVL_ENABLE=0
    - NCCL_NET=IB
    - NCCL_ALGO=Ring
    - NCCL_DEBUG=INFO
    - NCCL_DEBUG_SUBSYS=INIT,ENV
    - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
    - python3
    - -m
    - torch.distributed.run
    - --nnodes=2
    - --node_rank=0
    - --nproc_per_node=2
    - --master_addr=10.0.0.1
    - --master_port=24542
    - --max_restarts=0
    - --no_python
    - --
    - timeout
    - --foreground
    - --signal=KILL
    - '610'
    - python3
    - -c
    - *benchmark-plain-torchrun-h1-21
    - -b
    - '8'
    - -e
    - '8589934592'
    - -f
    - '2'
    - -n
    - '20'
    - -w
    - '5'
    - --collective
    - all_reduce
    - --backend
    - nccl
    h2:
    - env
    - RAILUP_RUN=railup-mark
    - NCCL_SOCKET_IFNAME==eth0
    - NCCL_IB_HCA==rdma0:1,rdma1:1
    - NCCL_IB_GID_INDEX=3
    - NCCL_BUFFSIZE=8388608
    - NCCL_MNNVL_ENABLE=0
    - NCCL_NET=IB
    - NCCL_ALGO=Ring
    - NCCL_DEBUG=INFO
    - NCCL_DEBUG_SUBSYS=INIT,ENV
    - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
    - python3
    - -m
    - torch.distributed.run
    - --nnodes=2
    - --node_rank=1
    - --nproc_per_node=2
    - --master_addr=10.0.0.1
    - --master_port=24542
    - --max_restarts=0
    - --no_python
    - --
    - timeout
    - --foreground
    - --signal=KILL
    - '610'
    - python3
    - -c
    - *benchmark-plain-torchrun-h1-21
    - -b
    - '8'
    - -e
    - '8589934592'
    - -f
    - '2'
    - -n
    - '20'
    - -w
    - '5'
    - --collective
    - all_reduce
    - --backend
    - nccl
  started:
    h1:
      command:
      - env
      - RAILUP_RUN=railup-mark
      - NCCL_SOCKET_IFNAME==eth0
      - NCCL_IB_HCA==rdma0:1,rdma1:1
      - NCCL_IB_GID_INDEX=3
      - NCCL_MNNVL_ENABLE=0
      - NCCL_NET=IB
      - NCCL_ALGO=Ring
      - NCCL_DEBUG=INFO
      - NCCL_DEBUG_SUBSYS=INIT,ENV
      - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - python3
      - -m
      - torch.distributed.run
      - --nnodes=2
      - --node_rank=0
      - --nproc_per_node=2
      - --master_addr=10.0.0.1
      - --master_port=24542
      - --max_restarts=0
      - --no_python
      - --
      - timeout
      - --foreground
      - --signal=KILL
      - '610'
      - python3
      - -c
      - *benchmark-plain-torchrun-h1-21
      - -b
      - '8'
      - -e
      - '8589934592'
      - -f
      - '2'
      - -n
      - '20'
      - -w
      - '5'
      - --collective
      - all_reduce
      - --backend
      - nccl
      private: export NCCL_BUFFSIZE=8388608
    h2:
      command:
      - env
      - RAILUP_RUN=railup-mark
      - NCCL_SOCKET_IFNAME==eth0
      - NCCL_IB_HCA==rdma0:1,rdma1:1
      - NCCL_IB_GID_INDEX=3
      - NCCL_MNNVL_ENABLE=0
      - NCCL_NET=IB
      - NCCL_ALGO=Ring
      - NCCL_DEBUG=INFO
      - NCCL_DEBUG_SUBSYS=INIT,ENV
      - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - python3
      - -m
      - torch.distributed.run
      - --nnodes=2
      - --node_rank=1
      - --nproc_per_node=2
      - --master_addr=10.0.0.1
      - --master_port=24542
      - --max_restarts=0
      - --no_python
      - --
      - timeout
      - --foreground
      - --signal=KILL
      - '610'
      - python3
      - -c
      - *benchmark-plain-torchrun-h1-21
      - -b
      - '8'
      - -e
      - '8589934592'
      - -f
      - '2'
      - -n
      - '20'
      - -w
      - '5'
      - --collective
      - all_reduce
      - --backend
      - nccl
      private: export NCCL_BUFFSIZE=8388608
benchmark nvidia-mellanox slurm:
  shown:
    h1:
    - bash
    - -c
    - &benchmark-nvidia-mellanox-slurm-h1-2 |-
      [4 lines as above, 98099be6]
      cdi_request=('' mellanox,mlx /etc/cdi /var/run/cdi)
      [165 lines as above, 16260e57]
    - bash
    - --jobid=7
    - --overlap
    - --cpu-bind=none
    - --ntasks=4
    - --nodes=2
    - --ntasks-per-node=2
    - --nodelist=h1,h2
    - --overcommit
    - --kill-on-bad-exit=1
    - --
    - env
    - PMIX_MCA_gds=hash
    - PMIX_MCA_psec=^munge
    - OMPI_MCA_btl_vader_single_copy_mechanism=none
    - OMPI_MCA_smsc=^cma
    - UCX_POSIX_USE_PROC_LINK=n
    - &benchmark-nvidia-mellanox-slurm-h1-20 RAILUP_COMMAND=exec all_reduce_perf -b 8 -e 8589934592 -f 2 -n 20 -w 5 -g 1 -c 1
    - sh
    - -c
    - |-
      ulimit -l "$(ulimit -H -l)" 2>/dev/null
      export RAILUP_RUN=railup-mark NCCL_SOCKET_IFNAME==eth0 NCCL_IB_HCA==rdma0:1,rdma1:1 NCCL_IB_GID_INDEX=3 NCCL_BUFFSIZE=8388608 OMPI_MCA_pml=ob1 'OMPI_MCA_btl=^openib,ofi,uct' OMPI_MCA_btl_tcp_if_include=eth0 OMPI_MCA_coll_hcoll_enable=0 OMPI_MCA_coll_ucc_enable=0 NCCL_MNNVL_ENABLE=0 NCCL_NET=IB NCCL_ALGO=Ring NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=INIT,ENV NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
      [4 lines as above, 01c95e59]
  started:
    h1:
      command:
      - bash
      - -c
      - *benchmark-nvidia-mellanox-slurm-h1-2
      - bash
      - --jobid=7
      - --overlap
      - --cpu-bind=none
      - --ntasks=4
      - --nodes=2
      - --ntasks-per-node=2
      - --nodelist=h1,h2
      - --overcommit
      - --kill-on-bad-exit=1
      - --
      - env
      - PMIX_MCA_gds=hash
      - PMIX_MCA_psec=^munge
      - OMPI_MCA_btl_vader_single_copy_mechanism=none
      - OMPI_MCA_smsc=^cma
      - UCX_POSIX_USE_PROC_LINK=n
      - *benchmark-nvidia-mellanox-slurm-h1-20
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - sh
      - -c
      - |-
        ulimit -l "$(ulimit -H -l)" 2>/dev/null
        export RAILUP_RUN=railup-mark NCCL_SOCKET_IFNAME==eth0 NCCL_IB_HCA==rdma0:1,rdma1:1 NCCL_IB_GID_INDEX=3 OMPI_MCA_pml=ob1 'OMPI_MCA_btl=^openib,ofi,uct' OMPI_MCA_btl_tcp_if_include=eth0 OMPI_MCA_coll_hcoll_enable=0 OMPI_MCA_coll_ucc_enable=0 NCCL_MNNVL_ENABLE=0 NCCL_NET=IB NCCL_ALGO=Ring NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=INIT,ENV NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
        [4 lines as above, 01c95e59]
      private: |
        export NCCL_BUFFSIZE=8388608
perftest nvidia-mellanox: &perftest-nvidia-mellanox
- client: [ib_write_bw, -d, rdma0, -i, '1', -s, '1048576', -q, '4', -t, '32', -x, '3', -D, '3', -F, --report_gbits, -p, '18515', 10.0.0.1]
  server:
  - sh
  - -c
  - *perftest-softroce-server-2
  - sh
  - ib_write_bw
  - -d
  - rdma0
  - -i
  - '1'
  - -s
  - '1048576'
  - -q
  - '4'
  - -t
  - '32'
  - -x
  - '3'
  - -D
  - '3'
  - -F
  - --report_gbits
run nvidia-mellanox mpirun:
  h1:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: &run-nvidia-mellanox-mpirun-command [sh, /railup/entry.sh, sh, /railup/mpi.sh, head, mpirun, --allow-run-as-root, --map-by, slot, --bind-to, none, --mca, railup_run, railup-run-job-00000001,
      --mca, prte_railup_run, railup-run-job-00000001, -np, '4', -H, 'localhost:2,10.0.0.2:2', env, RAILUP_RUN=railup-run-job-00000001, sh, /railup/mpi.sh, rank, sh, /railup/command.sh]
    env: &run-nvidia-mellanox-mpirun-env
      EPOCHS: '3'
      GLOO_SOCKET_IFNAME: eth0
      MASTER_ADDR: 10.0.0.1
      MASTER_PORT: '40000'
      NCCL_BUFFSIZE: '8388608'
      NCCL_IB_GID_INDEX: '3'
      NCCL_IB_HCA: =rdma0:1,rdma1:1
      NCCL_SOCKET_IFNAME: =eth0
      OMPI_MCA_btl: ^openib,ofi,uct
      OMPI_MCA_btl_tcp_if_include: eth0
      OMPI_MCA_pml: ob1
      PYTHONUNBUFFERED: '1'
      RAILUP_WORKERS: 10.0.0.2
      RAILUP_WORKLOAD: job-00000001
    files: *run-plain-mpirun-files
    hostname: h1
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
  h2:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: [sh, /railup/entry.sh, sh, /railup/mpi.sh, worker]
    env: *run-nvidia-mellanox-mpirun-env
    files: *run-plain-mpirun-files_
    hostname: h2
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
run nvidia-mellanox torchrun:
  h1:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: &run-nvidia-mellanox-torchrun-command [sh, /railup/entry.sh, python3, -m, torch.distributed.run, --nnodes=2, --node_rank=0, --nproc_per_node=2, --master_addr=10.0.0.1, --master_port=40000,
      --max_restarts=0, --no_python, --, sh, /railup/command.sh]
    env: &run-nvidia-mellanox-torchrun-env
      EPOCHS: '3'
      GLOO_SOCKET_IFNAME: eth0
      NCCL_BUFFSIZE: '8388608'
      NCCL_IB_GID_INDEX: '3'
      NCCL_IB_HCA: =rdma0:1,rdma1:1
      NCCL_SOCKET_IFNAME: =eth0
      OMPI_MCA_btl: ^openib,ofi,uct
      OMPI_MCA_btl_tcp_if_include: eth0
      OMPI_MCA_pml: ob1
      PYTHONUNBUFFERED: '1'
      RAILUP_WORKLOAD: job-00000001
    files: *run-plain-torchrun-files
    hostname: h1
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
  h2:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: &run-nvidia-mellanox-torchrun-command_ [sh, /railup/entry.sh, python3, -m, torch.distributed.run, --nnodes=2, --node_rank=1, --nproc_per_node=2, --master_addr=10.0.0.1, --master_port=40000,
      --max_restarts=0, --no_python, --, sh, /railup/command.sh]
    env: *run-nvidia-mellanox-torchrun-env
    files: *run-plain-torchrun-files
    hostname: h2
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
benchmark nvidia-efa mpirun:
  shown:
    h1:
    - mpirun
    - --allow-run-as-root
    - --map-by
    - slot
    - --bind-to
    - none
    - --mca
    - railup_run
    - railup-mark
    - --mca
    - prte_railup_run
    - railup-mark
    - -np
    - '4'
    - -H
    - localhost:2,10.0.0.2:2
    - env
    - RAILUP_RUN=railup-mark
    - NCCL_SOCKET_IFNAME==eth0
    - NCCL_BUFFSIZE=8388608
    - OMPI_MCA_pml=ob1
    - OMPI_MCA_btl=^openib,ofi,uct
    - OMPI_MCA_btl_tcp_if_include=eth0
    - OMPI_MCA_coll_hcoll_enable=0
    - OMPI_MCA_coll_ucc_enable=0
    - NCCL_MNNVL_ENABLE=0
    - NCCL_NET=AWS Libfabric
    - FI_PROVIDER=efa
    - NCCL_ALGO=Ring
    - NCCL_DEBUG=INFO
    - NCCL_DEBUG_SUBSYS=INIT,ENV
    - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
    - sh
    - -c
    - &benchmark-nvidia-efa-mpirun-h1-34 |
      [ "${RAILUP_NODES:-} ${NCCL_NET:-}" != '1 AWS Libfabric' ] || unset NCCL_NET
      # NCCL reaches EFA only through Amazon's plugin. NVIDIA's images have it under a name that NCCL does not try by itself.
      railup_use_efa_plugin() {
          for railup_folder in $(echo "${LD_LIBRARY_PATH:-}" | tr : '\n' | grep ofi) /opt/amazon/ofi-nccl/lib* \
              /opt/amazon/ofi-nccl/lib/*-linux-gnu /opt/amazon/aws-ofi-nccl/lib* /opt/aws-ofi-nccl/install/lib*; do
              for railup_suffix; do
                  [ -e "$railup_folder/libnccl-net${railup_suffix:+-$railup_suffix}.so" ] || continue
                  if [ -n "$railup_suffix" ]; then
                      export NCCL_NET_PLUGIN="$railup_suffix"
                  elif grep -qs '^NCCL_NET_PLUGIN=' /etc/nccl.conf "${NCCL_CONF_FILE:-}"; then
                      export NCCL_NET_PLUGIN=libnccl-net.so # else NCCL would take the file's value
                  else
                      unset NCCL_NET_PLUGIN
                  fi
                  export LD_LIBRARY_PATH="$railup_folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
                  for railup_folder in /opt/amazon/efa/lib*; do
                      [ ! -d "$railup_folder" ] || LD_LIBRARY_PATH="$LD_LIBRARY_PATH:$railup_folder"
                  done
                  return 0
      [4 lines as above, c8986e53]
      railup_use_any_efa_plugin() { railup_use_efa_plugin ofi aws-ofi aws '' || :; }
      # Whether NCCL, as things stand, would load a plugin that links libfabric.
      railup_has_efa_plugin() {
          LD_TRACE_LOADED_OBJECTS=1 LD_PRELOAD="${NCCL_NET_PLUGIN:-} libnccl-net${NCCL_NET_PLUGIN:+-$NCCL_NET_PLUGIN}.so" \
              /bin/sh -c : 2>/dev/null | grep -q 'libfabric\.so.* => /'
      }
      case ${railup_plugin_choice:-}:${NCCL_NET_PLUGIN:-} in
          null:*) unset NCCL_NET_PLUGIN; railup_use_efa_plugin '' || : ;;
          given:/* | :/*ofi*) [ -e "$NCCL_NET_PLUGIN" ] || railup_use_any_efa_plugin ;;
          given:?*)
              railup_use_efa_plugin "$(echo "$NCCL_NET_PLUGIN" | sed 's/^libnccl-net-*//; s/\.so$//')" ||
                  railup_has_efa_plugin || railup_use_any_efa_plugin
              ;;
          *) railup_use_any_efa_plugin ;;
      esac
      if [ "${NCCL_NET:-}" = 'AWS Libfabric' ] && ! railup_has_efa_plugin; then
          echo "railup: found no EFA plugin that NCCL would load in this image, and NCCL stops without one." \
              "Run 'provision' to build the cluster's image with it, or allow TCP with --env NCCL_NET=Socket." >&2
      fi
      exec "$@"
    - sh
    - timeout
    - --foreground
    - --signal=KILL
    - '610'
    - all_reduce_perf
    - -b
    - '8'
    - -e
    - '8589934592'
    - -f
    - '2'
    - -n
    - '20'
    - -w
    - '5'
    - -g
    - '1'
    - -c
    - '1'
  started:
    h1:
      command:
      - mpirun
      - -x
      - RAILUP_ENV
      - --allow-run-as-root
      - --map-by
      - slot
      - --bind-to
      - none
      - --mca
      - railup_run
      - railup-mark
      - --mca
      - prte_railup_run
      - railup-mark
      - -np
      - '4'
      - -H
      - localhost:2,10.0.0.2:2
      - env
      - RAILUP_RUN=railup-mark
      - NCCL_SOCKET_IFNAME==eth0
      - OMPI_MCA_pml=ob1
      - OMPI_MCA_btl=^openib,ofi,uct
      - OMPI_MCA_btl_tcp_if_include=eth0
      - OMPI_MCA_coll_hcoll_enable=0
      - OMPI_MCA_coll_ucc_enable=0
      - NCCL_MNNVL_ENABLE=0
      - NCCL_NET=AWS Libfabric
      - FI_PROVIDER=efa
      - NCCL_ALGO=Ring
      - NCCL_DEBUG=INFO
      - NCCL_DEBUG_SUBSYS=INIT,ENV
      - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - sh
      - -c
      - *benchmark-nvidia-efa-mpirun-h1-34
      - sh
      - timeout
      - --foreground
      - --signal=KILL
      - '610'
      - all_reduce_perf
      - -b
      - '8'
      - -e
      - '8589934592'
      - -f
      - '2'
      - -n
      - '20'
      - -w
      - '5'
      - -g
      - '1'
      - -c
      - '1'
      private: case ${SSH_CONNECTION% *} in *) export NCCL_BUFFSIZE=8388608;; esac
benchmark nvidia-efa torchrun:
  shown:
    h1:
    - env
    - RAILUP_RUN=railup-mark
    - NCCL_SOCKET_IFNAME==eth0
    - NCCL_BUFFSIZE=8388608
    - NCCL_MNNVL_ENABLE=0
    - NCCL_NET=AWS Libfabric
    - FI_PROVIDER=efa
    - NCCL_ALGO=Ring
    - NCCL_DEBUG=INFO
    - NCCL_DEBUG_SUBSYS=INIT,ENV
    - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
    - sh
    - -c
    - *benchmark-nvidia-efa-mpirun-h1-34
    - sh
    - python3
    - -m
    - torch.distributed.run
    - --nnodes=2
    - --node_rank=0
    - --nproc_per_node=2
    - --master_addr=10.0.0.1
    - --master_port=24542
    - --max_restarts=0
    - --no_python
    - --
    - timeout
    - --foreground
    - --signal=KILL
    - '610'
    - python3
    - -c
    - *benchmark-plain-torchrun-h1-21
    - -b
    - '8'
    - -e
    - '8589934592'
    - -f
    - '2'
    - -n
    - '20'
    - -w
    - '5'
    - --collective
    - all_reduce
    - --backend
    - nccl
    h2:
    - env
    - RAILUP_RUN=railup-mark
    - NCCL_SOCKET_IFNAME==eth0
    - NCCL_BUFFSIZE=8388608
    - NCCL_MNNVL_ENABLE=0
    - NCCL_NET=AWS Libfabric
    - FI_PROVIDER=efa
    - NCCL_ALGO=Ring
    - NCCL_DEBUG=INFO
    - NCCL_DEBUG_SUBSYS=INIT,ENV
    - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
    - sh
    - -c
    - *benchmark-nvidia-efa-mpirun-h1-34
    - sh
    - python3
    - -m
    - torch.distributed.run
    - --nnodes=2
    - --node_rank=1
    - --nproc_per_node=2
    - --master_addr=10.0.0.1
    - --master_port=24542
    - --max_restarts=0
    - --no_python
    - --
    - timeout
    - --foreground
    - --signal=KILL
    - '610'
    - python3
    - -c
    - *benchmark-plain-torchrun-h1-21
    - -b
    - '8'
    - -e
    - '8589934592'
    - -f
    - '2'
    - -n
    - '20'
    - -w
    - '5'
    - --collective
    - all_reduce
    - --backend
    - nccl
  started:
    h1:
      command:
      - env
      - RAILUP_RUN=railup-mark
      - NCCL_SOCKET_IFNAME==eth0
      - NCCL_MNNVL_ENABLE=0
      - NCCL_NET=AWS Libfabric
      - FI_PROVIDER=efa
      - NCCL_ALGO=Ring
      - NCCL_DEBUG=INFO
      - NCCL_DEBUG_SUBSYS=INIT,ENV
      - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - sh
      - -c
      - *benchmark-nvidia-efa-mpirun-h1-34
      - sh
      - python3
      - -m
      - torch.distributed.run
      - --nnodes=2
      - --node_rank=0
      - --nproc_per_node=2
      - --master_addr=10.0.0.1
      - --master_port=24542
      - --max_restarts=0
      - --no_python
      - --
      - timeout
      - --foreground
      - --signal=KILL
      - '610'
      - python3
      - -c
      - *benchmark-plain-torchrun-h1-21
      - -b
      - '8'
      - -e
      - '8589934592'
      - -f
      - '2'
      - -n
      - '20'
      - -w
      - '5'
      - --collective
      - all_reduce
      - --backend
      - nccl
      private: export NCCL_BUFFSIZE=8388608
    h2:
      command:
      - env
      - RAILUP_RUN=railup-mark
      - NCCL_SOCKET_IFNAME==eth0
      - NCCL_MNNVL_ENABLE=0
      - NCCL_NET=AWS Libfabric
      - FI_PROVIDER=efa
      - NCCL_ALGO=Ring
      - NCCL_DEBUG=INFO
      - NCCL_DEBUG_SUBSYS=INIT,ENV
      - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - sh
      - -c
      - *benchmark-nvidia-efa-mpirun-h1-34
      - sh
      - python3
      - -m
      - torch.distributed.run
      - --nnodes=2
      - --node_rank=1
      - --nproc_per_node=2
      - --master_addr=10.0.0.1
      - --master_port=24542
      - --max_restarts=0
      - --no_python
      - --
      - timeout
      - --foreground
      - --signal=KILL
      - '610'
      - python3
      - -c
      - *benchmark-plain-torchrun-h1-21
      - -b
      - '8'
      - -e
      - '8589934592'
      - -f
      - '2'
      - -n
      - '20'
      - -w
      - '5'
      - --collective
      - all_reduce
      - --backend
      - nccl
      private: export NCCL_BUFFSIZE=8388608
benchmark nvidia-efa slurm:
  shown:
    h1:
    - bash
    - -c
    - &benchmark-nvidia-efa-slurm-h1-2 |-
      [4 lines as above, 98099be6]
      cdi_request=('' efa /etc/cdi /var/run/cdi)
      [165 lines as above, 16260e57]
    - bash
    - --jobid=7
    - --overlap
    - --cpu-bind=none
    - --ntasks=4
    - --nodes=2
    - --ntasks-per-node=2
    - --nodelist=h1,h2
    - --overcommit
    - --kill-on-bad-exit=1
    - --
    - env
    - PMIX_MCA_gds=hash
    - PMIX_MCA_psec=^munge
    - OMPI_MCA_btl_vader_single_copy_mechanism=none
    - OMPI_MCA_smsc=^cma
    - UCX_POSIX_USE_PROC_LINK=n
    - *benchmark-nvidia-mellanox-slurm-h1-20
    - sh
    - -c
    - |-
      ulimit -l "$(ulimit -H -l)" 2>/dev/null
      export RAILUP_RUN=railup-mark NCCL_SOCKET_IFNAME==eth0 NCCL_BUFFSIZE=8388608 OMPI_MCA_pml=ob1 'OMPI_MCA_btl=^openib,ofi,uct' OMPI_MCA_btl_tcp_if_include=eth0 OMPI_MCA_coll_hcoll_enable=0 OMPI_MCA_coll_ucc_enable=0 NCCL_MNNVL_ENABLE=0 'NCCL_NET=AWS Libfabric' FI_PROVIDER=efa NCCL_ALGO=Ring NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=INIT,ENV NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
      [46 lines as above, 3b728575]
  started:
    h1:
      command:
      - bash
      - -c
      - *benchmark-nvidia-efa-slurm-h1-2
      - bash
      - --jobid=7
      - --overlap
      - --cpu-bind=none
      - --ntasks=4
      - --nodes=2
      - --ntasks-per-node=2
      - --nodelist=h1,h2
      - --overcommit
      - --kill-on-bad-exit=1
      - --
      - env
      - PMIX_MCA_gds=hash
      - PMIX_MCA_psec=^munge
      - OMPI_MCA_btl_vader_single_copy_mechanism=none
      - OMPI_MCA_smsc=^cma
      - UCX_POSIX_USE_PROC_LINK=n
      - *benchmark-nvidia-mellanox-slurm-h1-20
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - sh
      - -c
      - |-
        ulimit -l "$(ulimit -H -l)" 2>/dev/null
        export RAILUP_RUN=railup-mark NCCL_SOCKET_IFNAME==eth0 OMPI_MCA_pml=ob1 'OMPI_MCA_btl=^openib,ofi,uct' OMPI_MCA_btl_tcp_if_include=eth0 OMPI_MCA_coll_hcoll_enable=0 OMPI_MCA_coll_ucc_enable=0 NCCL_MNNVL_ENABLE=0 'NCCL_NET=AWS Libfabric' FI_PROVIDER=efa NCCL_ALGO=Ring NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=INIT,ENV NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
        [46 lines as above, 3b728575]
      private: |
        export NCCL_BUFFSIZE=8388608
perftest nvidia-efa:
- client: [ib_read_bw, -d, rdma0, -i, '1', -c, SRD, -s, '1048576', -q, '4', -t, '32', -x, '0', -D, '3', -F, --report_gbits, -p, '18515', 10.0.0.1]
  server:
  - sh
  - -c
  - *perftest-softroce-server-2
  - sh
  - ib_read_bw
  - -d
  - rdma0
  - -i
  - '1'
  - -c
  - SRD
  - -s
  - '1048576'
  - -q
  - '4'
  - -t
  - '32'
  - -x
  - '0'
  - -D
  - '3'
  - -F
  - --report_gbits
- client: [ib_send_bw, -d, rdma0, -i, '1', -c, SRD, -s, '8192', -q, '4', -x, '0', -D, '3', -F, --report_gbits, -p, '18515', 10.0.0.1]
  server:
  - sh
  - -c
  - *perftest-softroce-server-2
  - sh
  - ib_send_bw
  - -d
  - rdma0
  - -i
  - '1'
  - -c
  - SRD
  - -s
  - '8192'
  - -q
  - '4'
  - -x
  - '0'
  - -D
  - '3'
  - -F
  - --report_gbits
run nvidia-efa mpirun:
  h1:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command:
    - sh
    - /railup/entry.sh
    - sh
    - -c
    - *benchmark-nvidia-efa-mpirun-h1-34
    - sh
    - sh
    - /railup/mpi.sh
    - head
    - mpirun
    - --allow-run-as-root
    - --map-by
    - slot
    - --bind-to
    - none
    - --mca
    - railup_run
    - railup-run-job-00000001
    - --mca
    - prte_railup_run
    - railup-run-job-00000001
    - -np
    - '4'
    - -H
    - localhost:2,10.0.0.2:2
    - env
    - RAILUP_RUN=railup-run-job-00000001
    - sh
    - /railup/mpi.sh
    - rank
    - sh
    - /railup/command.sh
    env: &run-nvidia-efa-mpirun-env
      EPOCHS: '3'
      FI_PROVIDER: efa
      GLOO_SOCKET_IFNAME: eth0
      MASTER_ADDR: 10.0.0.1
      MASTER_PORT: '40000'
      NCCL_BUFFSIZE: '8388608'
      NCCL_NET: AWS Libfabric
      NCCL_SOCKET_IFNAME: =eth0
      OMPI_MCA_btl: ^openib,ofi,uct
      OMPI_MCA_btl_tcp_if_include: eth0
      OMPI_MCA_pml: ob1
      PYTHONUNBUFFERED: '1'
      RAILUP_WORKERS: 10.0.0.2
      RAILUP_WORKLOAD: job-00000001
    files: *run-plain-mpirun-files
    hostname: h1
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
  h2:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command:
    - sh
    - /railup/entry.sh
    - sh
    - -c
    - *benchmark-nvidia-efa-mpirun-h1-34
    - sh
    - sh
    - /railup/mpi.sh
    - worker
    env: *run-nvidia-efa-mpirun-env
    files: *run-plain-mpirun-files_
    hostname: h2
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
run nvidia-efa torchrun:
  h1:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command:
    - sh
    - /railup/entry.sh
    - sh
    - -c
    - *benchmark-nvidia-efa-mpirun-h1-34
    - sh
    - python3
    - -m
    - torch.distributed.run
    - --nnodes=2
    - --node_rank=0
    - --nproc_per_node=2
    - --master_addr=10.0.0.1
    - --master_port=40000
    - --max_restarts=0
    - --no_python
    - --
    - sh
    - /railup/command.sh
    env: &run-nvidia-efa-torchrun-env
      EPOCHS: '3'
      FI_PROVIDER: efa
      GLOO_SOCKET_IFNAME: eth0
      NCCL_BUFFSIZE: '8388608'
      NCCL_NET: AWS Libfabric
      NCCL_SOCKET_IFNAME: =eth0
      OMPI_MCA_btl: ^openib,ofi,uct
      OMPI_MCA_btl_tcp_if_include: eth0
      OMPI_MCA_pml: ob1
      PYTHONUNBUFFERED: '1'
      RAILUP_WORKLOAD: job-00000001
    files: *run-plain-torchrun-files
    hostname: h1
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
  h2:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command:
    - sh
    - /railup/entry.sh
    - sh
    - -c
    - *benchmark-nvidia-efa-mpirun-h1-34
    - sh
    - python3
    - -m
    - torch.distributed.run
    - --nnodes=2
    - --node_rank=1
    - --nproc_per_node=2
    - --master_addr=10.0.0.1
    - --master_port=40000
    - --max_restarts=0
    - --no_python
    - --
    - sh
    - /railup/command.sh
    env: *run-nvidia-efa-torchrun-env
    files: *run-plain-torchrun-files
    hostname: h2
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
benchmark amd-broadcom mpirun:
  shown:
    h1: [mpirun, --allow-run-as-root, --map-by, slot, --bind-to, none, --mca, railup_run, railup-mark, --mca, prte_railup_run, railup-mark, -np, '4', -H, 'localhost:2,10.0.0.2:2', env, RAILUP_RUN=railup-mark,
      NCCL_SOCKET_IFNAME==eth0, 'NCCL_IB_HCA==rdma0:1,rdma1:1', NCCL_IB_GID_INDEX=3, HSA_NO_SCRATCH_RECLAIM=1, NCCL_BUFFSIZE=8388608, OMPI_MCA_pml=ob1, 'OMPI_MCA_btl=^openib,ofi,uct', OMPI_MCA_btl_tcp_if_include=eth0,
      OMPI_MCA_coll_hcoll_enable=0, OMPI_MCA_coll_ucc_enable=0, NCCL_MNNVL_ENABLE=0, NCCL_NET=IB, NCCL_ALGO=Ring, NCCL_DEBUG=INFO, 'NCCL_DEBUG_SUBSYS=INIT,ENV', NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log,
      timeout, --foreground, --signal=KILL, '610', all_reduce_perf, -b, '8', -e, '8589934592', -f, '2', -n, '20', -w, '5', -g, '1', -c, '1']
  started:
    h1:
      command: [mpirun, -x, RAILUP_ENV, --allow-run-as-root, --map-by, slot, --bind-to, none, --mca, railup_run, railup-mark, --mca, prte_railup_run, railup-mark, -np, '4', -H, 'localhost:2,10.0.0.2:2',
        env, RAILUP_RUN=railup-mark, NCCL_SOCKET_IFNAME==eth0, 'NCCL_IB_HCA==rdma0:1,rdma1:1', NCCL_IB_GID_INDEX=3, HSA_NO_SCRATCH_RECLAIM=1, OMPI_MCA_pml=ob1, 'OMPI_MCA_btl=^openib,ofi,uct', OMPI_MCA_btl_tcp_if_include=eth0,
        OMPI_MCA_coll_hcoll_enable=0, OMPI_MCA_coll_ucc_enable=0, NCCL_MNNVL_ENABLE=0, NCCL_NET=IB, NCCL_ALGO=Ring, NCCL_DEBUG=INFO, 'NCCL_DEBUG_SUBSYS=INIT,ENV', NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log,
        sh, -c, *benchmark-plain-mpirun-command-26, sh, timeout, --foreground, --signal=KILL, '610', all_reduce_perf, -b, '8', -e, '8589934592', -f, '2', -n, '20', -w, '5', -g, '1', -c, '1']
      private: case ${SSH_CONNECTION% *} in *) export NCCL_BUFFSIZE=8388608;; esac
benchmark amd-broadcom torchrun:
  shown:
    h1:
    - env
    - RAILUP_RUN=railup-mark
    - NCCL_SOCKET_IFNAME==eth0
    - NCCL_IB_HCA==rdma0:1,rdma1:1
    - NCCL_IB_GID_INDEX=3
    - HSA_NO_SCRATCH_RECLAIM=1
    - NCCL_BUFFSIZE=8388608
    - NCCL_MNNVL_ENABLE=0
    - NCCL_NET=IB
    - NCCL_ALGO=Ring
    - NCCL_DEBUG=INFO
    - NCCL_DEBUG_SUBSYS=INIT,ENV
    - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
    - python3
    - -m
    - torch.distributed.run
    - --nnodes=2
    - --node_rank=0
    - --nproc_per_node=2
    - --master_addr=10.0.0.1
    - --master_port=24542
    - --max_restarts=0
    - --no_python
    - --
    - timeout
    - --foreground
    - --signal=KILL
    - '610'
    - python3
    - -c
    - *benchmark-plain-torchrun-h1-21
    - -b
    - '8'
    - -e
    - '8589934592'
    - -f
    - '2'
    - -n
    - '20'
    - -w
    - '5'
    - --collective
    - all_reduce
    - --backend
    - nccl
    h2:
    - env
    - RAILUP_RUN=railup-mark
    - NCCL_SOCKET_IFNAME==eth0
    - NCCL_IB_HCA==rdma0:1,rdma1:1
    - NCCL_IB_GID_INDEX=3
    - HSA_NO_SCRATCH_RECLAIM=1
    - NCCL_BUFFSIZE=8388608
    - NCCL_MNNVL_ENABLE=0
    - NCCL_NET=IB
    - NCCL_ALGO=Ring
    - NCCL_DEBUG=INFO
    - NCCL_DEBUG_SUBSYS=INIT,ENV
    - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
    - python3
    - -m
    - torch.distributed.run
    - --nnodes=2
    - --node_rank=1
    - --nproc_per_node=2
    - --master_addr=10.0.0.1
    - --master_port=24542
    - --max_restarts=0
    - --no_python
    - --
    - timeout
    - --foreground
    - --signal=KILL
    - '610'
    - python3
    - -c
    - *benchmark-plain-torchrun-h1-21
    - -b
    - '8'
    - -e
    - '8589934592'
    - -f
    - '2'
    - -n
    - '20'
    - -w
    - '5'
    - --collective
    - all_reduce
    - --backend
    - nccl
  started:
    h1:
      command:
      - env
      - RAILUP_RUN=railup-mark
      - NCCL_SOCKET_IFNAME==eth0
      - NCCL_IB_HCA==rdma0:1,rdma1:1
      - NCCL_IB_GID_INDEX=3
      - HSA_NO_SCRATCH_RECLAIM=1
      - NCCL_MNNVL_ENABLE=0
      - NCCL_NET=IB
      - NCCL_ALGO=Ring
      - NCCL_DEBUG=INFO
      - NCCL_DEBUG_SUBSYS=INIT,ENV
      - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - python3
      - -m
      - torch.distributed.run
      - --nnodes=2
      - --node_rank=0
      - --nproc_per_node=2
      - --master_addr=10.0.0.1
      - --master_port=24542
      - --max_restarts=0
      - --no_python
      - --
      - timeout
      - --foreground
      - --signal=KILL
      - '610'
      - python3
      - -c
      - *benchmark-plain-torchrun-h1-21
      - -b
      - '8'
      - -e
      - '8589934592'
      - -f
      - '2'
      - -n
      - '20'
      - -w
      - '5'
      - --collective
      - all_reduce
      - --backend
      - nccl
      private: export NCCL_BUFFSIZE=8388608
    h2:
      command:
      - env
      - RAILUP_RUN=railup-mark
      - NCCL_SOCKET_IFNAME==eth0
      - NCCL_IB_HCA==rdma0:1,rdma1:1
      - NCCL_IB_GID_INDEX=3
      - HSA_NO_SCRATCH_RECLAIM=1
      - NCCL_MNNVL_ENABLE=0
      - NCCL_NET=IB
      - NCCL_ALGO=Ring
      - NCCL_DEBUG=INFO
      - NCCL_DEBUG_SUBSYS=INIT,ENV
      - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - python3
      - -m
      - torch.distributed.run
      - --nnodes=2
      - --node_rank=1
      - --nproc_per_node=2
      - --master_addr=10.0.0.1
      - --master_port=24542
      - --max_restarts=0
      - --no_python
      - --
      - timeout
      - --foreground
      - --signal=KILL
      - '610'
      - python3
      - -c
      - *benchmark-plain-torchrun-h1-21
      - -b
      - '8'
      - -e
      - '8589934592'
      - -f
      - '2'
      - -n
      - '20'
      - -w
      - '5'
      - --collective
      - all_reduce
      - --backend
      - nccl
      private: export NCCL_BUFFSIZE=8388608
benchmark amd-broadcom slurm:
  shown:
    h1:
    - bash
    - -c
    - &benchmark-amd-broadcom-slurm-h1-2 |-
      [4 lines as above, 98099be6]
      cdi_request=('' broadcom,bnxt /etc/cdi /var/run/cdi)
      [165 lines as above, 16260e57]
    - bash
    - --jobid=7
    - --overlap
    - --cpu-bind=none
    - --ntasks=4
    - --nodes=2
    - --ntasks-per-node=2
    - --nodelist=h1,h2
    - --overcommit
    - --kill-on-bad-exit=1
    - --
    - env
    - PMIX_MCA_gds=hash
    - PMIX_MCA_psec=^munge
    - OMPI_MCA_btl_vader_single_copy_mechanism=none
    - OMPI_MCA_smsc=^cma
    - UCX_POSIX_USE_PROC_LINK=n
    - *benchmark-nvidia-mellanox-slurm-h1-20
    - sh
    - -c
    - |-
      ulimit -l "$(ulimit -H -l)" 2>/dev/null
      export RAILUP_RUN=railup-mark NCCL_SOCKET_IFNAME==eth0 NCCL_IB_HCA==rdma0:1,rdma1:1 NCCL_IB_GID_INDEX=3 HSA_NO_SCRATCH_RECLAIM=1 NCCL_BUFFSIZE=8388608 OMPI_MCA_pml=ob1 'OMPI_MCA_btl=^openib,ofi,uct' OMPI_MCA_btl_tcp_if_include=eth0 OMPI_MCA_coll_hcoll_enable=0 OMPI_MCA_coll_ucc_enable=0 NCCL_MNNVL_ENABLE=0 NCCL_NET=IB NCCL_ALGO=Ring NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=INIT,ENV NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
      [4 lines as above, 01c95e59]
  started:
    h1:
      command:
      - bash
      - -c
      - *benchmark-amd-broadcom-slurm-h1-2
      - bash
      - --jobid=7
      - --overlap
      - --cpu-bind=none
      - --ntasks=4
      - --nodes=2
      - --ntasks-per-node=2
      - --nodelist=h1,h2
      - --overcommit
      - --kill-on-bad-exit=1
      - --
      - env
      - PMIX_MCA_gds=hash
      - PMIX_MCA_psec=^munge
      - OMPI_MCA_btl_vader_single_copy_mechanism=none
      - OMPI_MCA_smsc=^cma
      - UCX_POSIX_USE_PROC_LINK=n
      - *benchmark-nvidia-mellanox-slurm-h1-20
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - sh
      - -c
      - |-
        ulimit -l "$(ulimit -H -l)" 2>/dev/null
        export RAILUP_RUN=railup-mark NCCL_SOCKET_IFNAME==eth0 NCCL_IB_HCA==rdma0:1,rdma1:1 NCCL_IB_GID_INDEX=3 HSA_NO_SCRATCH_RECLAIM=1 OMPI_MCA_pml=ob1 'OMPI_MCA_btl=^openib,ofi,uct' OMPI_MCA_btl_tcp_if_include=eth0 OMPI_MCA_coll_hcoll_enable=0 OMPI_MCA_coll_ucc_enable=0 NCCL_MNNVL_ENABLE=0 NCCL_NET=IB NCCL_ALGO=Ring NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=INIT,ENV NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
        [4 lines as above, 01c95e59]
      private: |
        export NCCL_BUFFSIZE=8388608
perftest amd-broadcom: *perftest-nvidia-mellanox
run amd-broadcom mpirun:
  h1:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: *run-nvidia-mellanox-mpirun-command
    env: &run-amd-broadcom-mpirun-env
      EPOCHS: '3'
      GLOO_SOCKET_IFNAME: eth0
      HSA_NO_SCRATCH_RECLAIM: '1'
      MASTER_ADDR: 10.0.0.1
      MASTER_PORT: '40000'
      NCCL_BUFFSIZE: '8388608'
      NCCL_IB_GID_INDEX: '3'
      NCCL_IB_HCA: =rdma0:1,rdma1:1
      NCCL_SOCKET_IFNAME: =eth0
      OMPI_MCA_btl: ^openib,ofi,uct
      OMPI_MCA_btl_tcp_if_include: eth0
      OMPI_MCA_pml: ob1
      PYTHONUNBUFFERED: '1'
      RAILUP_WORKERS: 10.0.0.2
      RAILUP_WORKLOAD: job-00000001
    files: *run-plain-mpirun-files
    hostname: h1
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
  h2:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: [sh, /railup/entry.sh, sh, /railup/mpi.sh, worker]
    env: *run-amd-broadcom-mpirun-env
    files: *run-plain-mpirun-files_
    hostname: h2
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
run amd-broadcom torchrun:
  h1:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: *run-nvidia-mellanox-torchrun-command
    env: &run-amd-broadcom-torchrun-env
      EPOCHS: '3'
      GLOO_SOCKET_IFNAME: eth0
      HSA_NO_SCRATCH_RECLAIM: '1'
      NCCL_BUFFSIZE: '8388608'
      NCCL_IB_GID_INDEX: '3'
      NCCL_IB_HCA: =rdma0:1,rdma1:1
      NCCL_SOCKET_IFNAME: =eth0
      OMPI_MCA_btl: ^openib,ofi,uct
      OMPI_MCA_btl_tcp_if_include: eth0
      OMPI_MCA_pml: ob1
      PYTHONUNBUFFERED: '1'
      RAILUP_WORKLOAD: job-00000001
    files: *run-plain-torchrun-files
    hostname: h1
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
  h2:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: *run-nvidia-mellanox-torchrun-command_
    env: *run-amd-broadcom-torchrun-env
    files: *run-plain-torchrun-files
    hostname: h2
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
benchmark amd-ainic mpirun:
  shown:
    h1: [mpirun, --allow-run-as-root, --map-by, slot, --bind-to, none, --mca, railup_run, railup-mark, --mca, prte_railup_run, railup-mark, -np, '4', -H, 'localhost:2,10.0.0.2:2', env, RAILUP_RUN=railup-mark,
      NCCL_SOCKET_IFNAME==eth0, RCCL_AINIC_ROCE=1, 'NCCL_IB_HCA==rdma0:1,rdma1:1', NCCL_IB_GID_INDEX=1, HSA_NO_SCRATCH_RECLAIM=1, NCCL_BUFFSIZE=8388608, OMPI_MCA_pml=ob1, 'OMPI_MCA_btl=^openib,ofi,uct',
      OMPI_MCA_btl_tcp_if_include=eth0, OMPI_MCA_coll_hcoll_enable=0, OMPI_MCA_coll_ucc_enable=0, NCCL_MNNVL_ENABLE=0, NCCL_ALGO=Ring, NCCL_DEBUG=INFO, 'NCCL_DEBUG_SUBSYS=INIT,ENV', NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log,
      timeout, --foreground, --signal=KILL, '610', all_reduce_perf, -b, '8', -e, '8589934592', -f, '2', -n, '20', -w, '5', -g, '1', -c, '1']
  started:
    h1:
      command: [mpirun, -x, RAILUP_ENV, --allow-run-as-root, --map-by, slot, --bind-to, none, --mca, railup_run, railup-mark, --mca, prte_railup_run, railup-mark, -np, '4', -H, 'localhost:2,10.0.0.2:2',
        env, RAILUP_RUN=railup-mark, NCCL_SOCKET_IFNAME==eth0, RCCL_AINIC_ROCE=1, 'NCCL_IB_HCA==rdma0:1,rdma1:1', NCCL_IB_GID_INDEX=1, HSA_NO_SCRATCH_RECLAIM=1, OMPI_MCA_pml=ob1, 'OMPI_MCA_btl=^openib,ofi,uct',
        OMPI_MCA_btl_tcp_if_include=eth0, OMPI_MCA_coll_hcoll_enable=0, OMPI_MCA_coll_ucc_enable=0, NCCL_MNNVL_ENABLE=0, NCCL_ALGO=Ring, NCCL_DEBUG=INFO, 'NCCL_DEBUG_SUBSYS=INIT,ENV', NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log,
        sh, -c, *benchmark-plain-mpirun-command-26, sh, timeout, --foreground, --signal=KILL, '610', all_reduce_perf, -b, '8', -e, '8589934592', -f, '2', -n, '20', -w, '5', -g, '1', -c, '1']
      private: case ${SSH_CONNECTION% *} in *) export NCCL_BUFFSIZE=8388608;; esac
benchmark amd-ainic torchrun:
  shown:
    h1:
    - env
    - RAILUP_RUN=railup-mark
    - NCCL_SOCKET_IFNAME==eth0
    - RCCL_AINIC_ROCE=1
    - NCCL_IB_HCA==rdma0:1,rdma1:1
    - NCCL_IB_GID_INDEX=1
    - HSA_NO_SCRATCH_RECLAIM=1
    - NCCL_BUFFSIZE=8388608
    - NCCL_MNNVL_ENABLE=0
    - NCCL_ALGO=Ring
    - NCCL_DEBUG=INFO
    - NCCL_DEBUG_SUBSYS=INIT,ENV
    - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
    - python3
    - -m
    - torch.distributed.run
    - --nnodes=2
    - --node_rank=0
    - --nproc_per_node=2
    - --master_addr=10.0.0.1
    - --master_port=24542
    - --max_restarts=0
    - --no_python
    - --
    - timeout
    - --foreground
    - --signal=KILL
    - '610'
    - python3
    - -c
    - *benchmark-plain-torchrun-h1-21
    - -b
    - '8'
    - -e
    - '8589934592'
    - -f
    - '2'
    - -n
    - '20'
    - -w
    - '5'
    - --collective
    - all_reduce
    - --backend
    - nccl
    h2:
    - env
    - RAILUP_RUN=railup-mark
    - NCCL_SOCKET_IFNAME==eth0
    - RCCL_AINIC_ROCE=1
    - NCCL_IB_HCA==rdma0:1,rdma1:1
    - NCCL_IB_GID_INDEX=1
    - HSA_NO_SCRATCH_RECLAIM=1
    - NCCL_BUFFSIZE=8388608
    - NCCL_MNNVL_ENABLE=0
    - NCCL_ALGO=Ring
    - NCCL_DEBUG=INFO
    - NCCL_DEBUG_SUBSYS=INIT,ENV
    - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
    - python3
    - -m
    - torch.distributed.run
    - --nnodes=2
    - --node_rank=1
    - --nproc_per_node=2
    - --master_addr=10.0.0.1
    - --master_port=24542
    - --max_restarts=0
    - --no_python
    - --
    - timeout
    - --foreground
    - --signal=KILL
    - '610'
    - python3
    - -c
    - *benchmark-plain-torchrun-h1-21
    - -b
    - '8'
    - -e
    - '8589934592'
    - -f
    - '2'
    - -n
    - '20'
    - -w
    - '5'
    - --collective
    - all_reduce
    - --backend
    - nccl
  started:
    h1:
      command:
      - env
      - RAILUP_RUN=railup-mark
      - NCCL_SOCKET_IFNAME==eth0
      - RCCL_AINIC_ROCE=1
      - NCCL_IB_HCA==rdma0:1,rdma1:1
      - NCCL_IB_GID_INDEX=1
      - HSA_NO_SCRATCH_RECLAIM=1
      - NCCL_MNNVL_ENABLE=0
      - NCCL_ALGO=Ring
      - NCCL_DEBUG=INFO
      - NCCL_DEBUG_SUBSYS=INIT,ENV
      - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - python3
      - -m
      - torch.distributed.run
      - --nnodes=2
      - --node_rank=0
      - --nproc_per_node=2
      - --master_addr=10.0.0.1
      - --master_port=24542
      - --max_restarts=0
      - --no_python
      - --
      - timeout
      - --foreground
      - --signal=KILL
      - '610'
      - python3
      - -c
      - *benchmark-plain-torchrun-h1-21
      - -b
      - '8'
      - -e
      - '8589934592'
      - -f
      - '2'
      - -n
      - '20'
      - -w
      - '5'
      - --collective
      - all_reduce
      - --backend
      - nccl
      private: export NCCL_BUFFSIZE=8388608
    h2:
      command:
      - env
      - RAILUP_RUN=railup-mark
      - NCCL_SOCKET_IFNAME==eth0
      - RCCL_AINIC_ROCE=1
      - NCCL_IB_HCA==rdma0:1,rdma1:1
      - NCCL_IB_GID_INDEX=1
      - HSA_NO_SCRATCH_RECLAIM=1
      - NCCL_MNNVL_ENABLE=0
      - NCCL_ALGO=Ring
      - NCCL_DEBUG=INFO
      - NCCL_DEBUG_SUBSYS=INIT,ENV
      - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - python3
      - -m
      - torch.distributed.run
      - --nnodes=2
      - --node_rank=1
      - --nproc_per_node=2
      - --master_addr=10.0.0.1
      - --master_port=24542
      - --max_restarts=0
      - --no_python
      - --
      - timeout
      - --foreground
      - --signal=KILL
      - '610'
      - python3
      - -c
      - *benchmark-plain-torchrun-h1-21
      - -b
      - '8'
      - -e
      - '8589934592'
      - -f
      - '2'
      - -n
      - '20'
      - -w
      - '5'
      - --collective
      - all_reduce
      - --backend
      - nccl
      private: export NCCL_BUFFSIZE=8388608
benchmark amd-ainic slurm:
  shown:
    h1:
    - bash
    - -c
    - &benchmark-amd-ainic-slurm-h1-2 |-
      [4 lines as above, 98099be6]
      cdi_request=('' ainic,ionic,pensando /etc/cdi /var/run/cdi)
      [165 lines as above, 16260e57]
    - bash
    - --jobid=7
    - --overlap
    - --cpu-bind=none
    - --ntasks=4
    - --nodes=2
    - --ntasks-per-node=2
    - --nodelist=h1,h2
    - --overcommit
    - --kill-on-bad-exit=1
    - --
    - env
    - PMIX_MCA_gds=hash
    - PMIX_MCA_psec=^munge
    - OMPI_MCA_btl_vader_single_copy_mechanism=none
    - OMPI_MCA_smsc=^cma
    - UCX_POSIX_USE_PROC_LINK=n
    - *benchmark-nvidia-mellanox-slurm-h1-20
    - sh
    - -c
    - |-
      ulimit -l "$(ulimit -H -l)" 2>/dev/null
      export RAILUP_RUN=railup-mark NCCL_SOCKET_IFNAME==eth0 RCCL_AINIC_ROCE=1 NCCL_IB_HCA==rdma0:1,rdma1:1 NCCL_IB_GID_INDEX=1 HSA_NO_SCRATCH_RECLAIM=1 NCCL_BUFFSIZE=8388608 OMPI_MCA_pml=ob1 'OMPI_MCA_btl=^openib,ofi,uct' OMPI_MCA_btl_tcp_if_include=eth0 OMPI_MCA_coll_hcoll_enable=0 OMPI_MCA_coll_ucc_enable=0 NCCL_MNNVL_ENABLE=0 NCCL_ALGO=Ring NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=INIT,ENV NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
      [4 lines as above, 01c95e59]
  started:
    h1:
      command:
      - bash
      - -c
      - *benchmark-amd-ainic-slurm-h1-2
      - bash
      - --jobid=7
      - --overlap
      - --cpu-bind=none
      - --ntasks=4
      - --nodes=2
      - --ntasks-per-node=2
      - --nodelist=h1,h2
      - --overcommit
      - --kill-on-bad-exit=1
      - --
      - env
      - PMIX_MCA_gds=hash
      - PMIX_MCA_psec=^munge
      - OMPI_MCA_btl_vader_single_copy_mechanism=none
      - OMPI_MCA_smsc=^cma
      - UCX_POSIX_USE_PROC_LINK=n
      - *benchmark-nvidia-mellanox-slurm-h1-20
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - sh
      - -c
      - |-
        ulimit -l "$(ulimit -H -l)" 2>/dev/null
        export RAILUP_RUN=railup-mark NCCL_SOCKET_IFNAME==eth0 RCCL_AINIC_ROCE=1 NCCL_IB_HCA==rdma0:1,rdma1:1 NCCL_IB_GID_INDEX=1 HSA_NO_SCRATCH_RECLAIM=1 OMPI_MCA_pml=ob1 'OMPI_MCA_btl=^openib,ofi,uct' OMPI_MCA_btl_tcp_if_include=eth0 OMPI_MCA_coll_hcoll_enable=0 OMPI_MCA_coll_ucc_enable=0 NCCL_MNNVL_ENABLE=0 NCCL_ALGO=Ring NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=INIT,ENV NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
        [4 lines as above, 01c95e59]
      private: |
        export NCCL_BUFFSIZE=8388608
perftest amd-ainic: &perftest-amd-ainic
- client: [ib_write_bw, -d, rdma0, -i, '1', -s, '1048576', -q, '4', -t, '32', -x, '1', -D, '3', -F, --report_gbits, -p, '18515', 10.0.0.1]
  server:
  - sh
  - -c
  - *perftest-softroce-server-2
  - sh
  - ib_write_bw
  - -d
  - rdma0
  - -i
  - '1'
  - -s
  - '1048576'
  - -q
  - '4'
  - -t
  - '32'
  - -x
  - '1'
  - -D
  - '3'
  - -F
  - --report_gbits
run amd-ainic mpirun:
  h1:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: *run-nvidia-mellanox-mpirun-command
    env: &run-amd-ainic-mpirun-env
      EPOCHS: '3'
      GLOO_SOCKET_IFNAME: eth0
      HSA_NO_SCRATCH_RECLAIM: '1'
      MASTER_ADDR: 10.0.0.1
      MASTER_PORT: '40000'
      NCCL_BUFFSIZE: '8388608'
      NCCL_IB_GID_INDEX: '1'
      NCCL_IB_HCA: =rdma0:1,rdma1:1
      NCCL_SOCKET_IFNAME: =eth0
      OMPI_MCA_btl: ^openib,ofi,uct
      OMPI_MCA_btl_tcp_if_include: eth0
      OMPI_MCA_pml: ob1
      PYTHONUNBUFFERED: '1'
      RAILUP_WORKERS: 10.0.0.2
      RAILUP_WORKLOAD: job-00000001
      RCCL_AINIC_ROCE: '1'
    files: *run-plain-mpirun-files
    hostname: h1
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
  h2:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: [sh, /railup/entry.sh, sh, /railup/mpi.sh, worker]
    env: *run-amd-ainic-mpirun-env
    files: *run-plain-mpirun-files_
    hostname: h2
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
run amd-ainic torchrun:
  h1:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: *run-nvidia-mellanox-torchrun-command
    env: &run-amd-ainic-torchrun-env
      EPOCHS: '3'
      GLOO_SOCKET_IFNAME: eth0
      HSA_NO_SCRATCH_RECLAIM: '1'
      NCCL_BUFFSIZE: '8388608'
      NCCL_IB_GID_INDEX: '1'
      NCCL_IB_HCA: =rdma0:1,rdma1:1
      NCCL_SOCKET_IFNAME: =eth0
      OMPI_MCA_btl: ^openib,ofi,uct
      OMPI_MCA_btl_tcp_if_include: eth0
      OMPI_MCA_pml: ob1
      PYTHONUNBUFFERED: '1'
      RAILUP_WORKLOAD: job-00000001
      RCCL_AINIC_ROCE: '1'
    files: *run-plain-torchrun-files
    hostname: h1
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
  h2:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: *run-nvidia-mellanox-torchrun-command_
    env: *run-amd-ainic-torchrun-env
    files: *run-plain-torchrun-files
    hostname: h2
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
benchmark amd-mango mpirun:
  shown:
    h1: [mpirun, --allow-run-as-root, --map-by, slot, --bind-to, none, --mca, railup_run, railup-mark, --mca, prte_railup_run, railup-mark, -np, '4', -H, 'localhost:2,10.0.0.2:2', env, RAILUP_RUN=railup-mark,
      NCCL_SOCKET_IFNAME==eth0, 'NCCL_IB_HCA==rdma0:1,rdma1:1', NCCL_IB_GID_INDEX=1, HSA_NO_SCRATCH_RECLAIM=1, NCCL_BUFFSIZE=8388608, OMPI_MCA_pml=ob1, 'OMPI_MCA_btl=^openib,ofi,uct', OMPI_MCA_btl_tcp_if_include=eth0,
      OMPI_MCA_coll_hcoll_enable=0, OMPI_MCA_coll_ucc_enable=0, NCCL_MNNVL_ENABLE=0, NCCL_NET=IB, NCCL_ALGO=Ring, NCCL_DEBUG=INFO, 'NCCL_DEBUG_SUBSYS=INIT,ENV', NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log,
      timeout, --foreground, --signal=KILL, '610', all_reduce_perf, -b, '8', -e, '8589934592', -f, '2', -n, '20', -w, '5', -g, '1', -c, '1']
  started:
    h1:
      command: [mpirun, -x, RAILUP_ENV, --allow-run-as-root, --map-by, slot, --bind-to, none, --mca, railup_run, railup-mark, --mca, prte_railup_run, railup-mark, -np, '4', -H, 'localhost:2,10.0.0.2:2',
        env, RAILUP_RUN=railup-mark, NCCL_SOCKET_IFNAME==eth0, 'NCCL_IB_HCA==rdma0:1,rdma1:1', NCCL_IB_GID_INDEX=1, HSA_NO_SCRATCH_RECLAIM=1, OMPI_MCA_pml=ob1, 'OMPI_MCA_btl=^openib,ofi,uct', OMPI_MCA_btl_tcp_if_include=eth0,
        OMPI_MCA_coll_hcoll_enable=0, OMPI_MCA_coll_ucc_enable=0, NCCL_MNNVL_ENABLE=0, NCCL_NET=IB, NCCL_ALGO=Ring, NCCL_DEBUG=INFO, 'NCCL_DEBUG_SUBSYS=INIT,ENV', NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log,
        sh, -c, *benchmark-plain-mpirun-command-26, sh, timeout, --foreground, --signal=KILL, '610', all_reduce_perf, -b, '8', -e, '8589934592', -f, '2', -n, '20', -w, '5', -g, '1', -c, '1']
      private: case ${SSH_CONNECTION% *} in *) export NCCL_BUFFSIZE=8388608;; esac
benchmark amd-mango torchrun:
  shown:
    h1:
    - env
    - RAILUP_RUN=railup-mark
    - NCCL_SOCKET_IFNAME==eth0
    - NCCL_IB_HCA==rdma0:1,rdma1:1
    - NCCL_IB_GID_INDEX=1
    - HSA_NO_SCRATCH_RECLAIM=1
    - NCCL_BUFFSIZE=8388608
    - NCCL_MNNVL_ENABLE=0
    - NCCL_NET=IB
    - NCCL_ALGO=Ring
    - NCCL_DEBUG=INFO
    - NCCL_DEBUG_SUBSYS=INIT,ENV
    - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
    - python3
    - -m
    - torch.distributed.run
    - --nnodes=2
    - --node_rank=0
    - --nproc_per_node=2
    - --master_addr=10.0.0.1
    - --master_port=24542
    - --max_restarts=0
    - --no_python
    - --
    - timeout
    - --foreground
    - --signal=KILL
    - '610'
    - python3
    - -c
    - *benchmark-plain-torchrun-h1-21
    - -b
    - '8'
    - -e
    - '8589934592'
    - -f
    - '2'
    - -n
    - '20'
    - -w
    - '5'
    - --collective
    - all_reduce
    - --backend
    - nccl
    h2:
    - env
    - RAILUP_RUN=railup-mark
    - NCCL_SOCKET_IFNAME==eth0
    - NCCL_IB_HCA==rdma0:1,rdma1:1
    - NCCL_IB_GID_INDEX=1
    - HSA_NO_SCRATCH_RECLAIM=1
    - NCCL_BUFFSIZE=8388608
    - NCCL_MNNVL_ENABLE=0
    - NCCL_NET=IB
    - NCCL_ALGO=Ring
    - NCCL_DEBUG=INFO
    - NCCL_DEBUG_SUBSYS=INIT,ENV
    - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
    - python3
    - -m
    - torch.distributed.run
    - --nnodes=2
    - --node_rank=1
    - --nproc_per_node=2
    - --master_addr=10.0.0.1
    - --master_port=24542
    - --max_restarts=0
    - --no_python
    - --
    - timeout
    - --foreground
    - --signal=KILL
    - '610'
    - python3
    - -c
    - *benchmark-plain-torchrun-h1-21
    - -b
    - '8'
    - -e
    - '8589934592'
    - -f
    - '2'
    - -n
    - '20'
    - -w
    - '5'
    - --collective
    - all_reduce
    - --backend
    - nccl
  started:
    h1:
      command:
      - env
      - RAILUP_RUN=railup-mark
      - NCCL_SOCKET_IFNAME==eth0
      - NCCL_IB_HCA==rdma0:1,rdma1:1
      - NCCL_IB_GID_INDEX=1
      - HSA_NO_SCRATCH_RECLAIM=1
      - NCCL_MNNVL_ENABLE=0
      - NCCL_NET=IB
      - NCCL_ALGO=Ring
      - NCCL_DEBUG=INFO
      - NCCL_DEBUG_SUBSYS=INIT,ENV
      - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - python3
      - -m
      - torch.distributed.run
      - --nnodes=2
      - --node_rank=0
      - --nproc_per_node=2
      - --master_addr=10.0.0.1
      - --master_port=24542
      - --max_restarts=0
      - --no_python
      - --
      - timeout
      - --foreground
      - --signal=KILL
      - '610'
      - python3
      - -c
      - *benchmark-plain-torchrun-h1-21
      - -b
      - '8'
      - -e
      - '8589934592'
      - -f
      - '2'
      - -n
      - '20'
      - -w
      - '5'
      - --collective
      - all_reduce
      - --backend
      - nccl
      private: export NCCL_BUFFSIZE=8388608
    h2:
      command:
      - env
      - RAILUP_RUN=railup-mark
      - NCCL_SOCKET_IFNAME==eth0
      - NCCL_IB_HCA==rdma0:1,rdma1:1
      - NCCL_IB_GID_INDEX=1
      - HSA_NO_SCRATCH_RECLAIM=1
      - NCCL_MNNVL_ENABLE=0
      - NCCL_NET=IB
      - NCCL_ALGO=Ring
      - NCCL_DEBUG=INFO
      - NCCL_DEBUG_SUBSYS=INIT,ENV
      - NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - python3
      - -m
      - torch.distributed.run
      - --nnodes=2
      - --node_rank=1
      - --nproc_per_node=2
      - --master_addr=10.0.0.1
      - --master_port=24542
      - --max_restarts=0
      - --no_python
      - --
      - timeout
      - --foreground
      - --signal=KILL
      - '610'
      - python3
      - -c
      - *benchmark-plain-torchrun-h1-21
      - -b
      - '8'
      - -e
      - '8589934592'
      - -f
      - '2'
      - -n
      - '20'
      - -w
      - '5'
      - --collective
      - all_reduce
      - --backend
      - nccl
      private: export NCCL_BUFFSIZE=8388608
benchmark amd-mango slurm:
  shown:
    h1:
    - bash
    - -c
    - &benchmark-amd-mango-slurm-h1-2 |-
      [4 lines as above, 98099be6]
      cdi_request=('' mango /etc/cdi /var/run/cdi)
      [165 lines as above, 16260e57]
    - bash
    - --jobid=7
    - --overlap
    - --cpu-bind=none
    - --ntasks=4
    - --nodes=2
    - --ntasks-per-node=2
    - --nodelist=h1,h2
    - --overcommit
    - --kill-on-bad-exit=1
    - --
    - env
    - PMIX_MCA_gds=hash
    - PMIX_MCA_psec=^munge
    - OMPI_MCA_btl_vader_single_copy_mechanism=none
    - OMPI_MCA_smsc=^cma
    - UCX_POSIX_USE_PROC_LINK=n
    - *benchmark-nvidia-mellanox-slurm-h1-20
    - sh
    - -c
    - |-
      ulimit -l "$(ulimit -H -l)" 2>/dev/null
      export RAILUP_RUN=railup-mark NCCL_SOCKET_IFNAME==eth0 NCCL_IB_HCA==rdma0:1,rdma1:1 NCCL_IB_GID_INDEX=1 HSA_NO_SCRATCH_RECLAIM=1 NCCL_BUFFSIZE=8388608 OMPI_MCA_pml=ob1 'OMPI_MCA_btl=^openib,ofi,uct' OMPI_MCA_btl_tcp_if_include=eth0 OMPI_MCA_coll_hcoll_enable=0 OMPI_MCA_coll_ucc_enable=0 NCCL_MNNVL_ENABLE=0 NCCL_NET=IB NCCL_ALGO=Ring NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=INIT,ENV NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
      [4 lines as above, 01c95e59]
  started:
    h1:
      command:
      - bash
      - -c
      - *benchmark-amd-mango-slurm-h1-2
      - bash
      - --jobid=7
      - --overlap
      - --cpu-bind=none
      - --ntasks=4
      - --nodes=2
      - --ntasks-per-node=2
      - --nodelist=h1,h2
      - --overcommit
      - --kill-on-bad-exit=1
      - --
      - env
      - PMIX_MCA_gds=hash
      - PMIX_MCA_psec=^munge
      - OMPI_MCA_btl_vader_single_copy_mechanism=none
      - OMPI_MCA_smsc=^cma
      - UCX_POSIX_USE_PROC_LINK=n
      - *benchmark-nvidia-mellanox-slurm-h1-20
      - sh
      - -c
      - *benchmark-plain-mpirun-command-26
      - sh
      - sh
      - -c
      - |-
        ulimit -l "$(ulimit -H -l)" 2>/dev/null
        export RAILUP_RUN=railup-mark NCCL_SOCKET_IFNAME==eth0 NCCL_IB_HCA==rdma0:1,rdma1:1 NCCL_IB_GID_INDEX=1 HSA_NO_SCRATCH_RECLAIM=1 OMPI_MCA_pml=ob1 'OMPI_MCA_btl=^openib,ofi,uct' OMPI_MCA_btl_tcp_if_include=eth0 OMPI_MCA_coll_hcoll_enable=0 OMPI_MCA_coll_ucc_enable=0 NCCL_MNNVL_ENABLE=0 NCCL_NET=IB NCCL_ALGO=Ring NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=INIT,ENV NCCL_DEBUG_FILE=/tmp/railup-mark.%h.%p.log
        [4 lines as above, 01c95e59]
      private: |
        export NCCL_BUFFSIZE=8388608
perftest amd-mango: *perftest-amd-ainic
run amd-mango mpirun:
  h1:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: *run-nvidia-mellanox-mpirun-command
    env: &run-amd-mango-mpirun-env
      EPOCHS: '3'
      GLOO_SOCKET_IFNAME: eth0
      HSA_NO_SCRATCH_RECLAIM: '1'
      MASTER_ADDR: 10.0.0.1
      MASTER_PORT: '40000'
      NCCL_BUFFSIZE: '8388608'
      NCCL_IB_GID_INDEX: '1'
      NCCL_IB_HCA: =rdma0:1,rdma1:1
      NCCL_SOCKET_IFNAME: =eth0
      OMPI_MCA_btl: ^openib,ofi,uct
      OMPI_MCA_btl_tcp_if_include: eth0
      OMPI_MCA_pml: ob1
      PYTHONUNBUFFERED: '1'
      RAILUP_WORKERS: 10.0.0.2
      RAILUP_WORKLOAD: job-00000001
    files: *run-plain-mpirun-files
    hostname: h1
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
  h2:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: [sh, /railup/entry.sh, sh, /railup/mpi.sh, worker]
    env: *run-amd-mango-mpirun-env
    files: *run-plain-mpirun-files_
    hostname: h2
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
run amd-mango torchrun:
  h1:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: *run-nvidia-mellanox-torchrun-command
    env: &run-amd-mango-torchrun-env
      EPOCHS: '3'
      GLOO_SOCKET_IFNAME: eth0
      HSA_NO_SCRATCH_RECLAIM: '1'
      NCCL_BUFFSIZE: '8388608'
      NCCL_IB_GID_INDEX: '1'
      NCCL_IB_HCA: =rdma0:1,rdma1:1
      NCCL_SOCKET_IFNAME: =eth0
      OMPI_MCA_btl: ^openib,ofi,uct
      OMPI_MCA_btl_tcp_if_include: eth0
      OMPI_MCA_pml: ob1
      PYTHONUNBUFFERED: '1'
      RAILUP_WORKLOAD: job-00000001
    files: *run-plain-torchrun-files
    hostname: h1
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
  h2:
    addresses: {h1: 10.0.0.1, h2: 10.0.0.2}
    command: *run-nvidia-mellanox-torchrun-command_
    env: *run-amd-mango-torchrun-env
    files: *run-plain-torchrun-files
    hostname: h2
    mounts: []
    site_files: []
    work_top: railup-work
    workdir: null
queued apptainer: |
  #!/bin/bash
  #SBATCH --job-name=wl-00000001
  #SBATCH --nodes=1
  #SBATCH --ntasks-per-node=1
  #SBATCH --gpus-per-node=2
  #SBATCH --partition=gpu
  #SBATCH --account=vision
  #SBATCH --time=60
  #SBATCH --output=/home/ops/wl/stdout
  #SBATCH --error=/home/ops/wl/stderr
  #SBATCH --no-requeue
  #SBATCH --ignore-pbs

  folder=/home/ops/wl limit=3600 grace=10
  # The node was not surveyed, so the job adds the files that site_confs name there, and keeps those that exist.
  # The arguments are the targets of its mounts. A mount at a file's place, or above it, has the last word.
  find_site_files() {
      local wanted=("${site_files[@]}") name path target
      while IFS== read -r name path; do
          case $name in
              NCCL_TOPO_FILE | NCCL_GRAPH_FILE) [ ! -f "$path" ] || wanted+=("$path") ;;
              NCCL_NET) entry+=(env NCCL_NET=Socket) ;; # one node needs no network, and the image may lack the site's
          esac
      done <<<"$(grep -ahs ^NCCL_ "${site_confs[@]}")"
      site_files=()
      for path in "${wanted[@]}"; do
          for target in "$@" "${site_files[@]}"; do
              [[ $path/ != "$target"/* ]] || continue 2
          done
          [[ ! -r $path || ! $path =~ ^/[[:alnum:]_./@+=~-]+$ ]] || site_files+=("$path")
      done
  }

  if [ -e /dev/kfd ]; then
  vendor=amd unsuited=''
  image_source=docker://rocm/pytorch:rocm7.1_ubuntu24.04_py3.12_pytorch_release_2.8.0
  image="$HOME"/.railup/images/rocm-pytorch-rocm7.1_ubuntu24.04_py3.12_pytorch_release_2.8.0-ea45666f.sif
  container_flags=(--mount type=bind,src=/home/ops/wl/inside,dst=/railup --mount type=bind,src=/work/wl-00000001,dst=/work --pwd /work)
  with_gpus=true
  cdi_request=()
  cdi_program=
  site_files=(/etc/rccl.conf /etc/crusoe/nccl_topo /run/nvidia-topologyd/virtualTopology.xml)
  entry=(env HSA_NO_SCRATCH_RECLAIM=1)
  [78 lines as above, 81240fe4]
  site_files+=("/boot/config-$(uname -r)")
  site_confs=(/etc/rccl.conf)
  find_site_files /railup /work
  else
  vendor=nvidia unsuited=''
  image_source=docker://pytorch/pytorch:2.9.1-cuda12.8-cudnn9-runtime
  image="$HOME"/.railup/images/pytorch-pytorch-2.9.1-cuda12.8-cudnn9-runtime-a9d80b26.sif
  container_flags=(--mount type=bind,src=/home/ops/wl/inside,dst=/railup --mount type=bind,src=/work/wl-00000001,dst=/work --pwd /work)
  with_gpus=true
  cdi_request=()
  cdi_program=
  site_files=(/etc/nccl.conf /etc/crusoe/nccl_topo /run/nvidia-topologyd/virtualTopology.xml)
  [79 lines as above, a3742c1e]
  site_confs=(/etc/nccl.conf)
  find_site_files /railup /work
  fi
  run_workload() {
      srun_container --ntasks=1 --mpi=none --cpu-bind=none -- sh -c '. /railup/environment && exec "$@"' sh sh /railup/command.sh
  }

  # The job itself. It keeps the limit to the second, where Slurm counts whole minutes and may allow some more.
  note() {
      echo "$(date -u +%FT%TZ) $SLURMD_NODENAME $*" >>"$folder/syslog"
  }
  runs() {
      kill -0 "$step" 2>/dev/null
  }
  is_locked() {
      [ "${SLURM_JOB_GPUS:-}" ] && grep -qs @railup.lock /proc/net/unix
  }
  # A benchmark that holds the node's lock sees this job before its next launch, and stops. Other runs may take hours.
  make_way() {
      local most=$((SECONDS + 900))
      if is_locked; then note "It waits for another railup run, such as a benchmark, to leave the GPUs."; fi
      while is_locked && [ ! "$cancelled" ] && [ $SECONDS -lt "$limit" ] && [ $SECONDS -lt $most ]; do sleep 1; done
  }

  cancelled= code=1
  trap 'cancelled=yes' TERM
  echo "$(date +%s) $SLURMD_NODENAME $vendor" >"$folder/started"
  note "Started as Slurm's job $SLURM_JOB_ID. It may run until $(date -u +%FT%TZ -d "$limit seconds")."
  if [ "$unsuited" ]; then
      echo "railup: $unsuited" >&2
  elif prepare_image && make_way && [ ! "$cancelled" ] && [ $SECONDS -lt "$limit" ]; then
      # srun takes the subshell's place. It answers SIGTERM by killing the container's processes.
      (srun() { exec srun "$@"; }; run_workload) &
      step=$!
      while runs && [ ! "$cancelled" ] && [ $SECONDS -lt "$limit" ]; do sleep 1; done
      if runs && [ ! "$cancelled" ]; then
          : >"$folder/overdue"
          note "Sent SIGTERM. It reached its maximum runtime."
          scancel --signal=TERM "$SLURM_JOB_ID" &
      fi
      for ((waited = 0; waited < grace; waited++)); do runs && sleep 1; done
      runs && kill "$step" && note "Sent SIGKILL."
      while runs; do sleep 1; done
      wait "$step"
      code=$?
  elif [ $SECONDS -ge "$limit" ]; then
      : >"$folder/overdue"
  fi
  rm -f "$folder/inside/environment"
  echo "$(date +%s) $code" >"$folder/ended"
  exit $code
queued pyxis: |-
  [36 lines as above, 9c3a706d]
  image="$HOME"/.railup/images/rocm-pytorch-rocm7.1_ubuntu24.04_py3.12_pytorch_release_2.8.0-ea45666f.sqsh
  container_mounts=/home/ops/wl/inside:/railup,/work/wl-00000001:/work
  container_flags=(--container-workdir=/work)
  [4 lines as above, e8b89c74]
      $(where_is enroot) import --output "$1" "$image_source"
  }

  # Variables are set inside the container, since under Pyxis the image's own beat the job's.
  srun_container() {
      local options=() all=$container_mounts path
      while [ "$1" != -- ]; do options+=("$1"); shift; done
      for path in "${site_files[@]}"; do all+=${all:+,}$path:$path:ro+nofail; done
      [ ! "$all" ] || options+=("--container-mounts=$all")
      srun --export=ALL "${options[@]}" --container-image="$image" "${container_flags[@]}" "${entry[@]}" "${@:2}"
  [41 lines as above, 0d61f424]
  image="$HOME"/.railup/images/pytorch-pytorch-2.9.1-cuda12.8-cudnn9-runtime-a9d80b26.sqsh
  container_mounts=/home/ops/wl/inside:/railup,/work/wl-00000001:/work
  container_flags=(--container-workdir=/work)
  [4 lines as above, d8bc356e]
      $(where_is enroot) import --output "$1" "$image_source"
  }

  # Variables are set inside the container, since under Pyxis the image's own beat the job's.
  srun_container() {
      local options=() all=$container_mounts path
      while [ "$1" != -- ]; do options+=("$1"); shift; done
      for path in "${site_files[@]}"; do all+=${all:+,}$path:$path:ro+nofail; done
      [ ! "$all" ] || options+=("--container-mounts=$all")
      srun --export=ALL "${options[@]}" --container-image="$image" "${container_flags[@]}" "${entry[@]}" "${@:2}"
  [87 lines as above, 95276718]
