# Names, addresses and process keeping, for the other scripts here.

export NOVA_CACHE=${NOVA_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/nova}
export PATH=$NOVA_CACHE/tools/envtest/bin:$NOVA_CACHE/tools/dns/bin:$PATH:/usr/sbin:/sbin
state=$(realpath -m "${NOVA_CLUSTER:-$NOVA_CACHE/cluster}")
# Namespaces and cgroups are named after the state's folder, so that two clusters keep apart.
prefix=nova-$(cksum <<<"$state" | cut -d' ' -f1)

nodes=(hall attic)
daemons=(dns scheduler controller-manager api-server etcd)
controllers=(blkio cpu cpuacct cpuset devices freezer memory pids systemd)
control_address=10.77.0.1
declare -A node_address=([hall]=10.77.0.2 [attic]=10.77.0.3)
declare -A pod_range=([hall]=10.42.0.0/24 [attic]=10.42.1.0/24)

fail() {
  echo "cluster: $*" >&2
  exit 1
}

# await WHAT COMMAND... repeats the command until it succeeds.
await() {
  local what=$1 deadline=$((SECONDS + 180))
  shift
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || fail "gave up waiting for $what; see $state/logs"
    sleep 0.25
  done
}

# identify PID prints the id with its start time, which tells it from a later process of that id.
# A zombie has no identity.
identify() { awk '$3 != "Z" { print $1, $22 }' "/proc/$1/stat" 2>/dev/null; }

pid_of() { cut -d' ' -f1 "$state/pids/$1"; }

is_running() { [ -s "$state/pids/$1" ] && [ "$(identify "$(pid_of "$1")")" = "$(<"$state/pids/$1")" ]; }

has_ended() { ! is_running "$1"; }

stop() {
  if is_running "$1"; then
    kill -KILL "$(pid_of "$1")"
    await "$1 to end" has_ended "$1"
  fi
  rm -f "$state/pids/$1"
}

add_network() {
  ip netns add "$prefix-$1"
  ip -n "$prefix-$1" link set lo up
  ip netns exec "$prefix-$1" sysctl -qw net.ipv4.ip_forward=1
}

remove_network() { [ ! -e "/run/netns/$prefix-$1" ] || ip netns delete "$prefix-$1"; }

# enter_network PROGRAM... becomes the program, with none of the caller's proxies or kubeconfigs.
enter_network() {
  exec nsenter --net="/run/netns/$prefix-control" \
    env -i PATH="$PATH" TERM="${TERM:-dumb}" HOME="$state/home" KUBECONFIG="$state/pki/admin.kubeconfig" "$@"
}

kube() { (enter_network kubectl "$@"); }
