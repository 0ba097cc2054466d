{{- $labels := include "bydiv.labels" (list . "worker") }}
{{- $values := .Values.worker }}
{{- $gpus := int $values.gpus }}
{{- $resources := deepCopy $values.resources }}
{{- $nodes := $values.nodeSelector }}
{{- if $gpus }}
{{- $resources = mergeOverwrite $resources (dict "limits" (dict "nvidia.com/gpu" $gpus)) }}
{{- if and (eq $values.kind "DaemonSet") (not $nodes) }}
{{- $nodes = dict "nvidia.com/gpu.present" "true" }}
{{- end }}
{{- end }}
apiVersion: apps/v1
kind: {{ $values.kind }}
metadata:
  name: {{ include "bydiv.name" . }}-worker
  labels: {{- $labels | nindent 4 }}
spec:
  # A new pod could not start before an old one had freed its GPUs.
  {{- if eq $values.kind "Deployment" }}
  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 25%}}
  replicas: {{ $values.replicas }}
  {{- else }}
  updateStrategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 25%}}
  {{- end }}
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      {{- include "bydiv.pod" . | nindent 6 }}
      nodeSelector: {{ toJson $nodes }}
      tolerations: {{ toJson $values.tolerations }}
      {{- with $values.runtimeClassName }}
      runtimeClassName: {{ quote . }}
      {{- end }}
      {{- with $values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      containers:
        # It needs no probes: it exits when a GPU faults or hangs, and waits out the coordinator.
        - name: worker
          image: {{ quote $values.image }}
          {{- include "bydiv.container" . | nindent 10 }}
          command:
            - bydiv
            - worker
            - --coordinator={{ include "bydiv.address" . }}
            - --credentials=/srv/bydiv/credentials/worker.credentials
            - --device={{ if $gpus }}gpu{{ else }}cpu{{ end }}
          env:
            # A GPU is known by its UUID, and a CPU by this name, which must then be unique.
            - name: BYDIV_NAME
              valueFrom:
                fieldRef: {fieldPath: {{ if $gpus }}spec.nodeName{{ else }}metadata.name{{ end }}}
            - {name: CUDA_CACHE_PATH, value: /tmp/cuda}
            {{- include "bydiv.variables" (list . $values.options) | nindent 12 }}
          resources: {{ toJson $resources }}
          volumeMounts: {{- include "bydiv.mounts" . | nindent 12 }}
      volumes: {{- include "bydiv.volumes" (list . "worker") | nindent 8 }}
