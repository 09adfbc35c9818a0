# The nodes, seen from outside. Each has a disk, $state/NODE/lib, which it sees as /var/lib.

# No registry is reachable, so the image that holds a pod's namespaces is made here.
build_pause_image() {
  local dir=$state/pause
  mkdir -p "$dir"
  cc -static -Os -o "$dir/pause" "$here/pause.c"
  tar -C "$dir" --mode=755 -cf "$dir/layer.tar" pause
  printf '{"os":"linux","architecture":"%s","config":{"Entrypoint":["/pause"]},"rootfs":{"type":"layers","diff_ids":["sha256:%s"]}}' \
    "$(dpkg --print-architecture)" "$(sha256sum <"$dir/layer.tar" | cut -d' ' -f1)" >"$dir/config.json"
  echo '[{"RepoTags":["nova.home.arpa/pause:1"],"Config":"config.json","Layers":["layer.tar"]}]' >"$dir/manifest.json"
  tar -C "$dir" -cf "$state/pause.tar" manifest.json config.json layer.tar
}

configure_node() {
  local node=$1 etc=$state/$1/lib/config
  mkdir -p "$etc/cni" "$state/$node/lib/volume" "$state/logs/$node"
  cp "$here/containerd.toml" "$here/kubelet.yaml" "$etc"
  cp "$pki/authority.crt" "$etc"
  cat >"$etc/cni/pods.conflist" <<JSON
{"name": "pods", "cniVersion": "1.0.0", "plugins": [{
  "type": "bridge", "bridge": "pods", "isDefaultGateway": true, "hairpinMode": true,
  "ipam": {"type": "host-local", "dataDir": "/run/addresses", "subnet": "${pod_range[$node]}"}
}]}
JSON
}

connect_node() {
  local node=$1 other address=${node_address[$1]}
  local inside=(ip -n "$prefix-$node") outside=(ip -n "$prefix-control")
  add_network "$node"
  "${outside[@]}" link add "$node" type veth peer name eth0 address "02:77:00:00:00:0${address##*.}" netns "$prefix-$node"
  "${outside[@]}" link set "$node" master lan up
  "${outside[@]}" route replace "${pod_range[$node]}" via "$address"
  # From outside the nodes, Services are reached through hall.
  [ "$node" != hall ] || "${outside[@]}" route replace 10.43.0.0/16 via "$address"
  "${inside[@]}" address add "$address/24" dev eth0
  "${inside[@]}" link set eth0 up
  "${inside[@]}" route add default via "$control_address"
  for other in "${nodes[@]}"; do
    [ "$other" = "$node" ] || "${inside[@]}" route add "${pod_range[$other]}" via "${node_address[$other]}"
  done
}

# The cgroups lie below the caller's, whose limits therefore hold. Their paths are written down
# because another shell may take the cluster down.
join_cgroups() {
  local controller parent group
  for controller in "${controllers[@]}"; do
    parent=/sys/fs/cgroup/$controller$(sed -n "s/^[0-9]*:\(name=\)\?$controller://p" /proc/self/cgroup)
    group=$parent/$prefix-$1
    echo "$group" >>"$state/$1/cgroups"
    mkdir -p "$group"
    [ "$controller" != cpuset ] || cp "$parent"/cpuset.{cpus,mems} "$group"
    # A whole node would otherwise weigh as much as one compiler beside it.
    [ "$controller" != cpu ] || echo 8192 >"$group/cpu.shares"
    echo "$BASHPID" >"$group/cgroup.procs"
  done
}

remove_cgroups() {
  local group
  [ -e "$state/$1/cgroups" ] || return 0
  while read -r group; do
    [ ! -d "$group" ] || await "$group to empty" find "$group" -depth -type d -delete
  done <"$state/$1/cgroups"
  rm "$state/$1/cgroups"
}

power_on() {
  local node=$1
  ! is_running "$node" || return 0
  power_off "$node"
  # A kubelet spends seconds on each cgroup that a dead pod left.
  remove_cgroups "$node"
  connect_node "$node"
  (
    join_cgroups "$node"
    exec setsid ip netns exec "$prefix-$node" unshare --fork --kill-child --pid --mount-proc --uts --ipc --cgroup \
      env -i PATH="$PATH" "$here/init" "$state" "$node" "${node_address[$node]}" "${controllers[@]}"
  ) </dev/null >>"$state/logs/$node/init.log" 2>&1 &
  await "$node to boot" has_forked $!
  identify "$(pgrep --parent $!)" >"$state/pids/$node"
}

# Until the process has become unshare, its children are not the node's first process.
has_forked() { [ "$(<"/proc/$1/comm")" = unshare ] && pgrep --parent "$1"; }

# The cable goes first: a host without power closes no connection and refuses none.
power_off() {
  ip -n "$prefix-control" link delete "$1" 2>/dev/null || true
  stop "$1"
  remove_network "$1"
}

on_node() {
  is_running "$1" || fail "$1 is switched off"
  nsenter --target "$(pid_of "$1")" --mount --net --pid --uts "${@:2}"
}

import_images() {
  local node job jobs=()
  for node in "${nodes[@]}"; do
    on_node "$node" ctr --namespace k8s.io images import - <"$1" >>"$state/logs/$node/import.log" &
    jobs+=($!)
  done
  for job in "${jobs[@]}"; do
    wait "$job"
  done
}

takes_pods() {
  [ "$(kube get node "$1" -o 'jsonpath={.status.conditions[?(@.type=="Ready")].status}{.spec.taints}')" = True ]
}

start_nodes() {
  local node
  build_pause_image
  for node in "${nodes[@]}"; do
    configure_node "$node"
    power_on "$node"
  done
  for node in "${nodes[@]}"; do
    await "$node to be ready" takes_pods "$node"
  done
  import_images "$state/pause.tar"
  kube label node hall node-role.kubernetes.io/control-plane=true >/dev/null
  await "the controller manager" kube get serviceaccount default
}
