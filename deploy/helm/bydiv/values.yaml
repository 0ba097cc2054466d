# A Secret that holds the files of `bydiv credentials`. Each pod gets only what it needs.
credentialsSecret: bydiv-credentials
imagePullSecrets: []
logFormat: json

coordinator:
  image: bydiv-coordinator:latest
  port: 7467
  serviceType: ClusterIP
  # Options of `bydiv coordinator`, such as {lease-seconds: 120}.
  options: {}
  # SQLite needs a block device or a local disk, not NFS. Where the driver offers it,
  # ReadWriteOncePod is the safer mode.
  storage: {size: 20Gi, className: "", accessMode: ReadWriteOnce}
  # The name of a file on the backup volume. It is copied once, and is then the database for as
  # long as this stays set.
  restoreFrom: ""
  resources:
    requests: {cpu: 500m, memory: 512Mi}
  nodeSelector: {}
  tolerations: []

worker:
  image: bydiv-worker:latest
  # A Deployment runs `replicas` pods, and a DaemonSet one on each node that nodeSelector matches.
  kind: Deployment
  replicas: 1
  # For each pod. With 0 it works on the CPU.
  gpus: 1
  # Options of `bydiv worker`, such as {bench: search}.
  options: {}
  resources:
    requests: {cpu: 1, memory: 1Gi}
  # For a DaemonSet, the default is nvidia.com/gpu.present: "true".
  nodeSelector: {}
  tolerations:
    - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
  runtimeClassName: ""
  priorityClassName: ""

# The status page and /metrics, over HTTPS and for a reader's or an operator's token.
metrics:
  enabled: true
  port: 7468
  # For the Prometheus Operator. The Secret holds the keys `token` and `ca.crt`.
  serviceMonitor: {enabled: false, secret: bydiv-metrics, labels: {}}

backup:
  enabled: true
  schedule: "17 3 * * *"
  keep: 7
  storage: {size: 50Gi, className: "", accessMode: ReadWriteOnce}
