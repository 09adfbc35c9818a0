kind: KubeletConfiguration
apiVersion: kubelet.config.k8s.io/v1beta1
authentication:
  x509:
    clientCAFile: /var/lib/config/authority.crt
clusterDomain: cluster.local
clusterDNS: [10.77.0.1]
resolvConf: ""
failSwapOn: false
volumePluginDir: /var/lib/volume-plugins
# The disk is the machine's, and how full that is must evict no pod and delete no image.
evictionHard:
  memory.available: 100Mi
imageGCHighThresholdPercent: 100
