# etcd, Kubernetes' servers and DNS, as plain processes beside the bridge that joins the nodes. No
# timing is set, so a failure takes as long to notice as it does in a household's cluster.

pki=$state/pki

# issue NAME SUBJECT [OPTION...] writes a certificate, its key and a kubeconfig that uses them.
issue() {
  local name=$1 subject=$2
  shift 2
  openssl req -x509 -noenc -days 365 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj "$subject" \
    -out "$pki/$name.crt" -keyout "$pki/$name.key" "$@" 2>>"$state/logs/openssl.log"
  cat >"$pki/$name.kubeconfig" <<YAML
kind: Config
apiVersion: v1
clusters:
  - name: test
    cluster: {server: "https://$control_address:6443", certificate-authority: "$pki/authority.crt"}
users:
  - name: $name
    user: {client-certificate: "$pki/$name.crt", client-key: "$pki/$name.key"}
contexts:
  - name: test
    context: {cluster: test, user: $name}
current-context: test
YAML
}

issue_certificates() {
  local node signed=(-CA "$pki/authority.crt" -CAkey "$pki/authority.key" -addext basicConstraints=CA:FALSE)
  issue authority /CN=nova-test-cluster
  issue api-server /CN=kube-apiserver "${signed[@]}" -addext "subjectAltName=IP:$control_address,IP:10.43.0.1"
  issue admin /O=system:masters/CN=admin "${signed[@]}"
  issue kube-proxy /CN=system:kube-proxy "${signed[@]}"
  for node in "${nodes[@]}"; do
    issue "$node" "/O=system:nodes/CN=system:node:$node" "${signed[@]}"
  done
  openssl ecparam -genkey -noout -name prime256v1 -out "$pki/accounts.key"
}

# daemon NAME PROGRAM... starts a program that outlives this script.
daemon() {
  local name=$1
  shift
  enter_network setsid "$@" </dev/null >>"$state/logs/$name.log" 2>&1 &
  identify $! >"$state/pids/$name"
}

start_api_server() {
  is_running api-server || daemon api-server kube-apiserver \
    --etcd-servers=http://127.0.0.1:2379 --advertise-address="$control_address" --service-cluster-ip-range=10.43.0.0/16 \
    --client-ca-file="$pki/authority.crt" --tls-cert-file="$pki/api-server.crt" --tls-private-key-file="$pki/api-server.key" \
    --service-account-issuer=https://kubernetes.default.svc \
    --service-account-key-file="$pki/accounts.key" --service-account-signing-key-file="$pki/accounts.key" \
    --kubelet-client-certificate="$pki/admin.crt" --kubelet-client-key="$pki/admin.key" \
    --kubelet-preferred-address-types=InternalIP \
    --authorization-mode=Node,RBAC --enable-admission-plugins=NodeRestriction --allow-privileged
  await "the API server" kube get --raw /readyz

  local alone=(--kubeconfig="$pki/admin.kubeconfig" --leader-elect=false --secure-port=0)
  is_running controller-manager || daemon controller-manager kube-controller-manager "${alone[@]}" --root-ca-file="$pki/authority.crt" \
    --service-account-private-key-file="$pki/accounts.key" --flex-volume-plugin-dir="$state/home/volume-plugins"
  is_running scheduler || daemon scheduler kube-scheduler "${alone[@]}"
}

# The three go together, as in k3s. A controller manager that outlives its API server can stop
# updating EndpointSlices for good.
stop_api_server() {
  local name
  for name in api-server controller-manager scheduler; do stop "$name"; done
}

start_control_plane() {
  add_network control
  ln -s "/run/netns/$prefix-control" "$state/network"
  # A bridge with no address of its own borrows a port's, and loses it when that node's cable is pulled.
  ip -n "$prefix-control" link add lan address 02:77:00:00:00:01 type bridge
  ip -n "$prefix-control" address add "$control_address/24" dev lan
  ip -n "$prefix-control" link set lan up
  issue_certificates
  daemon etcd etcd --data-dir "$state/etcd"
  start_api_server
  printf 'cluster.local {\n  bind %s\n  kubernetes {\n    kubeconfig "%s" test\n  }\n}\n' \
    "$control_address" "$pki/admin.kubeconfig" >"$state/Corefile"
  daemon dns coredns -conf "$state/Corefile"
  kube apply -f "$here/addons.yaml" >/dev/null
}
